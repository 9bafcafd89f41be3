/* The walk over a tensor. It takes the tokens a tile at a time, computes the tile's angles once,
 * and uses them for every head of q and k, in the order that the output lies in memory. */
#include "fused/vec.h"
#include "kernel/heads.h"
#include "kernel/kernel.h"
#include "spec/plan.h"

#include <stdlib.h>

/*@ requires \valid_read(x) && addressable(x) && \valid_read(at);
    requires 0 <= at->batch < BATCHES(x) && 0 <= at->token < TOKENS(x);
    assigns \nothing;
    ensures \result == reach(at->batch, x->stride[ROPELAB_BATCH]) +
                       reach(at->token, x->stride[ROPELAB_TOKEN]);
    ensures shifts(at->token, x->stride[ROPELAB_TOKEN]); */
static int64_t tile_origin(const ropelab_tensor *x, const tile *at) {
    return reach(at->batch, x->stride[ROPELAB_BATCH]) + reach(at->token, x->stride[ROPELAB_TOKEN]);
}

/* A run goes along the heads of one token, or along the tokens of one head if those lie together
 * and are enough to repay starting it. */
/*@ requires \valid_read(out) && addressable(out) && \valid_read(at);
    assigns \nothing; */
static bool runs_along_heads(const ropelab_tensor *out, const tile *at) {
    return out->shape[ROPELAB_HEAD] > 1 &&
           (at->tokens == 1 || out->shape[ROPELAB_TOKEN] < 8 ||
            llabs(out->stride[ROPELAB_HEAD]) < llabs(out->stride[ROPELAB_TOKEN]));
}

/* Streaming needs every piece of a head to be a multiple of 16 bytes, at such an address. It pays
 * only if whole lines are written. */
/*@ requires is_plan(plan) && \valid_read(out);
    assigns \nothing; */
static bool can_stream(const ropelab_plan *plan, const ropelab_tensor *out, int64_t run_stride) {
    const int64_t *stride = out->stride;
    return (uintptr_t)out->data % 16 == 0 && stride[ROPELAB_CHANNEL] == 1 &&
           (stride[ROPELAB_BATCH] | stride[ROPELAB_HEAD] | stride[ROPELAB_TOKEN]) % 8 == 0 &&
           (plan->head_dim | plan->rotary_start | 2 * plan->pairs) % 16 == 0 &&
           run_stride == plan->head_dim;
}

/* The hardware's prefetcher does best alone, but cannot follow a jump: from one head's tokens to the
 * next's, which share their angles, or between the halves of a row more than four lines apart. */
/*@ requires is_plan(plan);
    assigns \nothing; */
static bool has_jumps(const ropelab_plan *plan, tile_axis outer) {
    return outer.angle == 0 || (plan->pairing == ROPELAB_HALF && plan->pairs / 4 > LINE);
}

/* Beyond the caches, an ordinary store first reads its line, which streaming avoids. The next run
 * is prefetched where the hardware needs the help. */
/*@ requires is_plan(plan) && \valid_read(out) && \valid_read(in);
    requires modest(outer.in) && modest(outer.out);
    assigns \nothing;
    ensures usable_hints(\result); */
SPECIALISED traffic hints_for(const ropelab_plan *plan, const ropelab_tensor *out,
                              const ropelab_tensor *in, tile_axis inner, tile_axis outer,
                              bool large) {
    if (!large)
        return (traffic){0};
    const bool apart = out->data != in->data, stream = apart && can_stream(plan, out, inner.out);
    const bool jumps = has_jumps(plan, outer);
    return (traffic){jumps ? outer.in : 0, jumps && apart && !stream ? outer.out : 0, stream};
}

/* A run along `inner` for each step along `outer`. Of `first`, the pointers and steps are given. */
/*@ requires has_plan(call) && \valid_read(at) && pairs_of(*at, call->plan) && usable_hints(hints);
    requires output_exists(first, inner, outer, call->plan->head_dim);
    requires input_exists(first, inner, outer, call->plan->head_dim);
    requires angles_exist(first, inner, outer, at->pairs);
    assigns { *p | element *p; in_runs(p, call, first, inner, outer) }; */
SPECIALISED void rotate_runs(const ropelab_call *call, const tile *at, const heads first,
                             tile_axis inner, tile_axis outer, traffic hints) {
    heads run = {.count = inner.count,
                 .out_stride = inner.out,
                 .in_stride = inner.in,
                 .angle_stride = inner.angle,
                 .out_step = first.out_step,
                 .in_step = first.in_step,
                 .hints = hints};
    /*@ loop invariant 0 <= i <= outer.count;
        loop assigns i, run.out, run.in, run.cos, run.sin,
                     { *p | element *p; in_runs{Pre}(p, call, first, inner, outer) };
        loop variant outer.count - i; */
    for (int64_t i = 0; i < outer.count; i++) {
        const int64_t angle = reach(i, outer.angle);
        run.out = first.out + reach(i, outer.out);
        run.in = first.in + reach(i, outer.in);
        run.cos = first.cos + angle;
        run.sin = first.sin + angle;
        rotate_heads(call, at, &run);
    }
}

/*@ requires has_plan(call) && \valid_read(at) && tile_of(*at, call);
    requires \valid_read(out) && \valid_read(in) && (HEADS(out) == 0 || fits_call(call, out, in));
    requires buffers_exist(out, in) && \valid_read(angles);
    requires readable_angles(angles->cos, angles->sin, angles->stride, at->tokens, at->pairs);
    assigns { *p | element *p; in_tile(p, call->plan, out, in, at) }; */
static void rotate_tile(const ropelab_call *call, const tile *at, const tile_angles *angles,
                        const ropelab_tensor *out, const ropelab_tensor *in, bool large) {
    if (out->shape[ROPELAB_HEAD] == 0)
        return;
    const heads first = {.out = (element *)out->data + tile_origin(out, at),
                         .in = (const element *)in->data + tile_origin(in, at),
                         .cos = angles->cos,
                         .sin = angles->sin,
                         .out_step = out->stride[ROPELAB_CHANNEL],
                         .in_step = in->stride[ROPELAB_CHANNEL]};
    const tile_axis by_head = {out->shape[ROPELAB_HEAD], out->stride[ROPELAB_HEAD],
                               in->stride[ROPELAB_HEAD], 0};
    const tile_axis by_token = {at->tokens, out->stride[ROPELAB_TOKEN], in->stride[ROPELAB_TOKEN],
                                angles->stride};
    if (runs_along_heads(out, at)) {
        //@ ghost either_order(by_head.out, by_token.out);
        rotate_runs(call, at, first, by_head, by_token,
                    hints_for(call->plan, out, in, by_head, by_token, large));
    } else {
        rotate_runs(call, at, first, by_token, by_head,
                    hints_for(call->plan, out, in, by_token, by_head, large));
    }
}

/*@ requires ready(call) && tile_of(at, call) && at.tokens <= tile_tokens(call->plan);
    assigns { *p | element *p; in_q_or_k(p, call, at.batch, at.token, at.token + at.tokens) }; */
SPECIALISED void rotate_q_and_k(const ropelab_call *call, const tile at, bool large) {
    angle_scratch scratch;
    const tile_angles angles = angles_of_tile(call, &at, &scratch);
    rotate_tile(call, &at, &angles, &call->q_out, &call->q, large);
    rotate_tile(call, &at, &angles, &call->k_out, &call->k, large);
}

/* The tile that starts at token `first`, counted across the batch rows. */
/*@ requires \valid_read(q) && TOKENS(q) >= 1 && most >= 1;
    requires 0 <= first < reach(BATCHES(q), TOKENS(q));
    assigns \nothing;
    ensures 0 <= \result.batch < BATCHES(q) && \result.pair == 0;
    ensures 0 <= \result.token == first - reach(\result.batch, TOKENS(q));
    ensures 1 <= \result.tokens <= most && \result.token + \result.tokens <= TOKENS(q); */
static tile tile_from(const ropelab_tensor *q, int64_t first, int64_t most) {
    const int64_t tokens = q->shape[ROPELAB_TOKEN], token = first % tokens;
    return (tile){first / tokens, token, .tokens = min_index(most, tokens - token)};
}

/*@ requires ready(call) && 0 <= first <= last <= reach(BATCHES(&call->q), TOKENS(&call->q));
    assigns { *p | element *p; in_tokens(p, call, first, last) }; */
void INSTANCE(walk)(const ropelab_call *call, int64_t first, int64_t last, bool large) {
    const int64_t pairs = call->plan->pairs;
    const int64_t tile_tokens = TILE_ANGLES / padded_pairs(min_index(pairs, ROW_PAIRS));
    /*@ loop invariant first <= next <= last;
        loop assigns next, { *p | element *p; in_tokens(p, call, first, last) };
        loop variant last - next; */
    for (int64_t next = first; next < last;) {
        tile at = tile_from(&call->q, next, min_index(tile_tokens, last - next));
        /*@ loop invariant 0 <= at.pair < pairs + ROW_PAIRS;
            loop assigns at.pair, at.pairs, { *p | element *p; in_tokens(p, call, first, last) };
            loop variant pairs - at.pair; */
        for (; at.pair < pairs; at.pair += ROW_PAIRS) {
            at.pairs = min_index(ROW_PAIRS, pairs - at.pair);
            rotate_q_and_k(call, at, large);
        }
        next += at.tokens;
    }
    if (large)
        stream_fence();
}
