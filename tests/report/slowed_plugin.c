/* A plain f32 kernel for trying the speed gate. With -DSLOWED, every fourth call does its work
 * twice, which makes it 25% slower. */
#include <ropelab_plugin.h>

#include <math.h>

enum { MAX_PAIRS = 256 };

static void rotate_all(const ropelab_plugin_call *call) {
    const ropelab_plugin_tensor *q = &call->q;
    const int64_t pairs = call->rotary_dim / 2;
    for (int64_t token = 0; token < q->shape[0] * q->shape[2]; token++) {
        float cosines[MAX_PAIRS], sines[MAX_PAIRS];
        for (int64_t i = 0; i < pairs; i++) {
            cosines[i] = (float)cos(call->positions[token] * call->frequencies[i]);
            sines[i] = (float)sin(call->positions[token] * call->frequencies[i]);
        }
        for (int64_t row = token * q->shape[1]; row < (token + 1) * q->shape[1]; row++) {
            const float *in = (const float *)q->data + row * 2 * pairs;
            float *out = (float *)call->q_out.data + row * 2 * pairs;
            for (int64_t i = 0; i < pairs; i++) {
                out[i] = in[i] * cosines[i] - in[i + pairs] * sines[i];
                out[i + pairs] = in[i] * sines[i] + in[i + pairs] * cosines[i];
            }
        }
    }
}

static int rotate(const ropelab_plugin_call *call) {
    if (call->rotary_dim > 2 * MAX_PAIRS)
        return ROPELAB_PLUGIN_SKIPPED;
#ifdef SLOWED
    static unsigned calls;
    if (calls++ % 4 == 0)
        rotate_all(call);
#endif
    rotate_all(call);
    return ROPELAB_PLUGIN_DONE;
}

const ropelab_plugin_info ropelab_plugin = {.version = ROPELAB_PLUGIN_VERSION,
                                            .name = "trial",
                                            .rotate = rotate,
                                            .dtypes = ROPELAB_PLUGIN_F32,
                                            .pairings = ROPELAB_PLUGIN_HALF};
