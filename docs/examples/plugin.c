/* A plug-in for `ropelab check` and `ropelab bench`. Put your own kernel in place of rotate_row. */
#include <math.h>
#include <ropelab_plugin.h>

/* One head of one token. Both channels of a pair are read before either is written, so y may be x. */
static void rotate_row(const float *x, float *y, int64_t pairs, float position, float theta) {
    for (int64_t i = 0; i < pairs; i++) {
        const float angle = position * powf(theta, -(float)i / (float)pairs);
        const float a = x[i], b = x[i + pairs], c = cosf(angle), s = sinf(angle);
        y[i] = a * c - b * s;
        y[i + pairs] = a * s + b * c;
    }
}

/* Shapes and strides are listed as batch, head, token, channel, whatever the order in memory. */
static float *row(const ropelab_plugin_tensor *x, int64_t b, int64_t h, int64_t t) {
    return (float *)x->data + b * x->stride[0] + h * x->stride[1] + t * x->stride[2];
}

static int rotate(const ropelab_plugin_call *call) {
    const int64_t *shape = call->q.shape;
    if (shape[3] > 128) /* Skip what your kernel does not take. Skips are counted. */
        return ROPELAB_PLUGIN_SKIPPED;
    for (int64_t b = 0; b < shape[0]; b++)
        for (int64_t h = 0; h < shape[1]; h++)
            for (int64_t t = 0; t < shape[2]; t++)
                rotate_row(row(&call->q, b, h, t), row(&call->q_out, b, h, t), call->rotary_dim / 2,
                           (float)call->positions[b * shape[2] + t], (float)call->theta);
    return ROPELAB_PLUGIN_DONE;
}

/* Calls stay within what is declared here. Each feature adds cases to the sweep. */
const ropelab_plugin_info ropelab_plugin = {
    .version = ROPELAB_PLUGIN_VERSION,
    .name = "example",
    .rotate = rotate,
    .dtypes = ROPELAB_PLUGIN_F32,
    .pairings = ROPELAB_PLUGIN_HALF,
    .features = ROPELAB_PLUGIN_STRIDES | ROPELAB_PLUGIN_IN_PLACE | ROPELAB_PLUGIN_ROW_POSITIONS |
                ROPELAB_PLUGIN_ANY_ORDER,
};
