/* An f32 kernel for half pairing, with the faults that FAULT selects. */
#include "ropelab_plugin.h"

#include <math.h>
#include <signal.h>

static const enum {
    SOUND,
    WRITES_NOTHING,
    WRONG_WHEN_LARGE,
    CRASHES,
    CRASHES_ON_LOAD
} fault = FAULT;

__attribute__((constructor)) static void load(void) {
    if (fault == CRASHES_ON_LOAD)
        raise(SIGILL);
}

static float *row_of(const ropelab_plugin_tensor *x, int64_t b, int64_t h, int64_t t) {
    return (float *)x->data + b * x->stride[0] + h * x->stride[1] + t * x->stride[2];
}

static int rotate(const ropelab_plugin_call *call) {
    if (fault == CRASHES)
        raise(SIGILL);
    const int64_t *shape = call->q.shape, pairs = call->rotary_dim / 2;
    const int64_t rows = shape[0] * shape[1] * shape[2] * (fault != WRITES_NOTHING);
    for (int64_t row = 0; row < rows; row++) {
        const int64_t t = row % shape[2], h = row / shape[2] % shape[1],
                      b = row / shape[2] / shape[1];
        const float *x = row_of(&call->q, b, h, t);
        float *y = row_of(&call->q_out, b, h, t);
        const double sign = fault == WRONG_WHEN_LARGE && shape[2] == 777 ? -1 : 1;
        for (int64_t i = 0; i < pairs; i++) {
            const double angle = sign * call->positions[b * shape[2] + t] * call->frequencies[i];
            const double first = x[i], second = x[i + pairs];
            y[i] = (float)(first * cos(angle) - second * sin(angle));
            y[i + pairs] = (float)(first * sin(angle) + second * cos(angle));
        }
    }
    return ROPELAB_PLUGIN_DONE;
}

const ropelab_plugin_info ropelab_plugin = {
    .version = ROPELAB_PLUGIN_VERSION,
    .name = "mine <100%>",
    .rotate = rotate,
    .dtypes = ROPELAB_PLUGIN_F32,
    .pairings = ROPELAB_PLUGIN_HALF,
    .features = ROPELAB_PLUGIN_STRIDES | ROPELAB_PLUGIN_IN_PLACE,
};
