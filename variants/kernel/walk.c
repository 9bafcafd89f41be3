/* The walk over a tensor. It takes the tokens a tile at a time, computes the tile's angles once,
 * and uses them for every head of q and k, in the order that the output lies in memory. */
#include "fused/vec.h"
#include "kernel/heads.h"
#include "kernel/kernel.h"
#include "spec/plan.h"

#include <stdlib.h>

static int64_t tile_origin(const ropelab_tensor *x, const tile *at) {
    return at->batch * x->stride[ROPELAB_BATCH] + at->token * x->stride[ROPELAB_TOKEN];
}

/* A run goes along the heads of one token, or along the tokens of one head. */
static bool runs_along_heads(const ropelab_tensor *out, const tile *at) {
    return out->shape[ROPELAB_HEAD] > 1 &&
           (at->tokens == 1 ||
            llabs(out->stride[ROPELAB_HEAD]) < llabs(out->stride[ROPELAB_TOKEN]));
}

/* Streaming needs every piece of a head to be a multiple of 16 bytes, at such an address. It pays
 * only if whole lines are written. */
static bool can_stream(const ropelab_plan *plan, const ropelab_tensor *out, int inner) {
    const int64_t *stride = out->stride;
    return (uintptr_t)out->data % 16 == 0 && stride[ROPELAB_CHANNEL] == 1 &&
           (stride[ROPELAB_BATCH] | stride[ROPELAB_HEAD] | stride[ROPELAB_TOKEN]) % 8 == 0 &&
           (plan->head_dim | plan->rotary_start | 2 * plan->pairs) % 16 == 0 &&
           stride[inner] == plan->head_dim;
}

/* An ordinary store first reads its line, which streaming avoids. The next run is prefetched, since
 * the hardware cannot foresee the jump to it. */
static traffic beyond_the_caches(const ropelab_plan *plan, const ropelab_tensor *out,
                                 const ropelab_tensor *in, int inner, int outer) {
    const bool apart = out->data != in->data, stream = apart && can_stream(plan, out, inner);
    return (traffic){in->stride[outer], apart && !stream ? out->stride[outer] : 0, stream};
}

static void rotate_tile(const ropelab_call *call, const tile *at, const tile_angles *angles,
                        const ropelab_tensor *out, const ropelab_tensor *in, bool large) {
    if (out->shape[ROPELAB_HEAD] == 0)
        return;
    const bool along_heads = runs_along_heads(out, at);
    const int inner = along_heads ? ROPELAB_HEAD : ROPELAB_TOKEN;
    const int outer = along_heads ? ROPELAB_TOKEN : ROPELAB_HEAD;
    const int64_t runs = along_heads ? at->tokens : out->shape[ROPELAB_HEAD];
    heads run = {
        .count = along_heads ? out->shape[ROPELAB_HEAD] : at->tokens,
        .out_stride = out->stride[inner],
        .in_stride = in->stride[inner],
        .angle_stride = along_heads ? 0 : angles->stride,
        .out_step = out->stride[ROPELAB_CHANNEL],
        .in_step = in->stride[ROPELAB_CHANNEL],
        .hints = large ? beyond_the_caches(call->plan, out, in, inner, outer) : (traffic){0},
    };
    for (int64_t i = 0; i < runs; i++) {
        run.out = (element *)out->data + tile_origin(out, at) + i * out->stride[outer];
        run.in = (const element *)in->data + tile_origin(in, at) + i * in->stride[outer];
        run.cos = angles->cos + (along_heads ? i * angles->stride : 0);
        run.sin = angles->sin + (along_heads ? i * angles->stride : 0);
        rotate_heads(call, at, &run);
    }
}

void INSTANCE(walk)(const ropelab_call *call, int64_t first, int64_t last, bool large) {
    const int64_t tokens = call->q.shape[ROPELAB_TOKEN], pairs = call->plan->pairs;
    const int64_t tile_tokens = TILE_ANGLES / padded_pairs(min_index(pairs, ROW_PAIRS));
    angle_scratch scratch;
    while (first < last) {
        tile at = {.batch = first / tokens, .token = first % tokens};
        at.tokens = min_index(tile_tokens, min_index(tokens - at.token, last - first));
        for (; at.pair < pairs; at.pair += ROW_PAIRS) {
            at.pairs = min_index(ROW_PAIRS, pairs - at.pair);
            const tile_angles angles = angles_of_tile(call, &at, &scratch);
            rotate_tile(call, &at, &angles, &call->q_out, &call->q, large);
            rotate_tile(call, &at, &angles, &call->k_out, &call->k, large);
        }
        first += at.tokens;
    }
    if (large)
        stream_fence();
}
