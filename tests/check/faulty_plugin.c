/* A sound plug-in with every feature, unless the environment variable FAULT names a bug. */
#include "element.h"
#include "ropelab_plugin.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef VERSION
#define VERSION ROPELAB_PLUGIN_VERSION
#endif
#ifndef DTYPES
#define DTYPES (ROPELAB_PLUGIN_F32 | ROPELAB_PLUGIN_BF16)
#endif

typedef struct {
    int64_t batch, head, token;
} place;

static const char *fault = "";
static double stale_scale = 1;

static bool has(const char *name) {
    return strcmp(fault, name) == 0;
}

static int64_t row_start(const ropelab_plugin_tensor *x, place at) {
    if (has("strides"))
        return ((at.batch * x->shape[2] + at.token) * x->shape[1] + at.head) * x->shape[3];
    return at.batch * x->stride[0] + at.head * x->stride[1] + at.token * x->stride[2];
}

static double angle_of(const ropelab_plugin_call *call, place at, int64_t i) {
    const int64_t batch = has("first-row-positions") ? 0 : at.batch;
    const double position =
        call->positions[(call->axis[i] * call->q.shape[0] + batch) * call->q.shape[2] + at.token];
    const double angle = position * call->frequencies[i] * stale_scale;
    return call->backward && !has("backward") ? -angle : angle;
}

static void rotate_row(const ropelab_plugin_call *call, const ropelab_plugin_tensor *x,
                       const ropelab_plugin_tensor *y, place at) {
    const ropelab_dtype dtype = call->dtype == ROPELAB_PLUGIN_F32 ? ROPELAB_F32 : ROPELAB_BF16;
    const int64_t from = row_start(x, at), to = row_start(y, at), pairs = call->rotary_dim / 2;
    const bool half = call->pairing == ROPELAB_PLUGIN_HALF;
    for (int64_t c = 0; c < x->shape[3]; c++)
        element_set(y->data, dtype, to + c, element_get(x->data, dtype, from + c));
    for (int64_t i = 0; i < (has("tail") ? pairs / 8 * 8 : pairs); i++) {
        const int64_t first = call->rotary_start + (half ? i : 2 * i),
                      second = first + (half ? pairs : 1);
        const double angle = angle_of(call, at, i), c = call->gain * cos(angle),
                     s = call->gain * sin(angle);
        double a = element_get(x->data, dtype, from + first);
        const double b = element_get(x->data, dtype, from + second);
        element_set(y->data, dtype, to + first, a * c - b * s);
        if (has("clobber"))
            a = element_get(x->data, dtype, from + first);
        element_set(y->data, dtype, to + second, a * s + b * c);
    }
}

static void rotate_tensor(const ropelab_plugin_call *call, const ropelab_plugin_tensor *x,
                          const ropelab_plugin_tensor *y) {
    const int64_t batches = has("decode") && x->shape[2] == 1 ? 1 : x->shape[0];
#pragma omp parallel for num_threads(call->threads)
    for (int64_t b = 0; b < batches; b++)
        for (int64_t h = 0; h < x->shape[1]; h++)
            for (int64_t t = 0; t < x->shape[2]; t++)
                rotate_row(call, x, y, (place){b, h, t});
}

static void misbehave(const ropelab_plugin_call *call) {
    const int64_t *shape = call->q.shape, size = call->dtype == ROPELAB_PLUGIN_F32 ? 4 : 2;
    const int64_t end =
        row_start(&call->q_out, (place){shape[0] - 1, shape[1] - 1, shape[2] - 1}) + shape[3];
    if (has("past-the-end") || has("two-bugs"))
        memset((char *)call->q_out.data + end * size, 0, size);
    if (has("scratch") && call->q.data != call->q_out.data)
        memset(call->q.data, 0, shape[3] * size);
    if ((has("crash") || has("two-bugs")) && shape[1] > 8)
        ((volatile char *)call->q_out.data)[1 << 24] = 0;
    if (has("exit") && shape[1] > 8)
        _exit(7);
    while (has("hang") && shape[2] == 1)
        pause();
    if (has("state") && shape[2] > 2048)
        stale_scale = 0.5;
}

static int rotate(const ropelab_plugin_call *call) {
    const char *chosen = getenv("FAULT");
    fault = chosen ? chosen : "";
    if (has("skip") || (has("skip-bf16") && call->dtype == ROPELAB_PLUGIN_BF16))
        return ROPELAB_PLUGIN_SKIPPED;
    if (has("error") && call->k.data)
        return -22;
    if (has("chatter"))
        puts("debug output");
    rotate_tensor(call, &call->q, &call->q_out);
    if (call->k.data)
        rotate_tensor(call, &call->k, &call->k_out);
    misbehave(call);
    return ROPELAB_PLUGIN_DONE;
}

const ropelab_plugin_info ropelab_plugin = {
    .version = VERSION,
    .name = "faulty",
    .rotate = rotate,
    .dtypes = DTYPES,
    .pairings = ROPELAB_PLUGIN_HALF | ROPELAB_PLUGIN_ADJACENT,
    .features = (2 * ROPELAB_PLUGIN_AXES - 1) & ~ROPELAB_PLUGIN_ONLY_IN_PLACE,
};
