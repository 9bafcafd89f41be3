/* The walk over a tensor. It takes the tokens a tile at a time, computes the tile's angles once,
 * and uses them for every head of q and k, in the order that the output lies in memory. */
#include "angles/fill.h"
#include "kernel/channels.h"
#include "kernel/kernel.h"
#include "kernel/rows.h"
#include "spec/plan.h"

#include <stdlib.h>

static void rotate_rows(const rows *run, ropelab_form form) {
    if (form == ROPELAB_FUSED)
        fused_rows(run);
    else
        document_rows(run, form);
}

/* Rotates the tile's pairs of one head through a contiguous copy. */
static void rotate_piece(const ropelab_call *call, const tile *at, const rows *head,
                         int64_t out_step, int64_t in_step) {
    element piece[2 * ROW_PAIRS];
    const int64_t n = at->pairs;
    const int64_t first = head->half ? at->pair : 2 * at->pair;
    const int64_t second = head->half ? first + call->plan->pairs : first + n;
    copy_channels(piece, 1, head->in + first * in_step, in_step, n);
    copy_channels(piece + n, 1, head->in + second * in_step, in_step, n);
    const rows run = {piece,      piece,      head->cos,         head->sin,
                      .count = 1, .pairs = n, .half = head->half};
    rotate_rows(&run, call->form);
    copy_channels(head->out + first * out_step, out_step, piece, 1, n);
    copy_channels(head->out + second * out_step, out_step, piece + n, 1, n);
}

static void pass_through(const ropelab_plan *plan, element *out, int64_t out_step,
                         const element *in, int64_t in_step) {
    const int64_t after = plan->head_dim - plan->rotary_start - 2 * plan->pairs;
    if (plan->rotary_start > 0)
        copy_channels(out - plan->rotary_start * out_step, out_step,
                      in - plan->rotary_start * in_step, in_step, plan->rotary_start);
    if (after > 0)
        copy_channels(out + 2 * plan->pairs * out_step, out_step, in + 2 * plan->pairs * in_step,
                      in_step, after);
}

static void rotate_run(const ropelab_call *call, const tile *at, rows run, int64_t out_step,
                       int64_t in_step) {
    const ropelab_plan *plan = call->plan;
    const bool first = at->pair == 0, last = at->pair + at->pairs == plan->pairs;
    const bool mixed = plan->pairing == ROPELAB_ADJACENT_TO_HALF;
    if (first && run.in != run.out && 2 * plan->pairs < plan->head_dim)
        for (int64_t r = 0; r < run.count; r++)
            pass_through(plan, run.out + r * run.out_stride, out_step, run.in + r * run.in_stride,
                         in_step);
    if (mixed && call->backward) {
        for (int64_t r = 0; first && r < run.count; r++) {
            element *row = run.out + r * run.out_stride;
            if (run.in != run.out)
                copy_channels(row, out_step, run.in + r * run.in_stride, in_step, 2 * plan->pairs);
            half_to_adjacent(row, out_step, plan->pairs);
        }
        run.in = run.out;
        run.in_stride = run.out_stride;
        in_step = out_step;
    }
    if (first && last && in_step == 1 && out_step == 1)
        rotate_rows(&run, call->form);
    else
        for (int64_t r = 0; r < run.count; r++) {
            const rows head = {run.out + r * run.out_stride, run.in + r * run.in_stride,
                               run.cos + r * run.angle_stride, run.sin + r * run.angle_stride,
                               .half = run.half};
            rotate_piece(call, at, &head, out_step, in_step);
        }
    if (mixed && !call->backward && last)
        for (int64_t r = 0; r < run.count; r++)
            adjacent_to_half(run.out + r * run.out_stride, out_step, plan->pairs);
}

static int64_t tile_origin(const ropelab_tensor *x, const tile *at, int64_t channel) {
    return at->batch * x->stride[ROPELAB_BATCH] + at->token * x->stride[ROPELAB_TOKEN] +
           channel * x->stride[ROPELAB_CHANNEL];
}

static void rotate_tile(const ropelab_call *call, const tile *at, const tile_angles *angles,
                        const ropelab_tensor *out, const ropelab_tensor *in) {
    const int64_t heads = in->shape[ROPELAB_HEAD];
    if (heads == 0)
        return;
    const bool along_heads =
        heads > 1 &&
        (at->tokens == 1 || llabs(out->stride[ROPELAB_HEAD]) < llabs(out->stride[ROPELAB_TOKEN]));
    const int inner = along_heads ? ROPELAB_HEAD : ROPELAB_TOKEN;
    const int outer = along_heads ? ROPELAB_TOKEN : ROPELAB_HEAD;
    element *to = (element *)out->data + tile_origin(out, at, call->plan->rotary_start);
    const element *from = (const element *)in->data + tile_origin(in, at, call->plan->rotary_start);
    for (int64_t i = 0; i < (along_heads ? at->tokens : heads); i++) {
        const int64_t first_angle = along_heads ? i * angles->stride : 0;
        const rows run = {
            .out = to + i * out->stride[outer],
            .in = from + i * in->stride[outer],
            .cos = angles->cos + first_angle,
            .sin = angles->sin + first_angle,
            .count = along_heads ? heads : at->tokens,
            .out_stride = out->stride[inner],
            .in_stride = in->stride[inner],
            .angle_stride = along_heads ? 0 : angles->stride,
            .pairs = at->pairs,
            .half = call->plan->pairing == ROPELAB_HALF,
        };
        rotate_run(call, at, run, out->stride[ROPELAB_CHANNEL], in->stride[ROPELAB_CHANNEL]);
    }
}

void INSTANCE(walk)(const ropelab_call *call, int64_t first, int64_t last) {
    const int64_t tokens = call->q.shape[ROPELAB_TOKEN], pairs = call->plan->pairs;
    const int64_t tile_tokens = TILE_ANGLES / padded_pairs(min_index(pairs, ROW_PAIRS));
    angle_scratch scratch;
    while (first < last) {
        tile at = {.batch = first / tokens, .token = first % tokens};
        at.tokens = min_index(tile_tokens, min_index(tokens - at.token, last - first));
        for (; at.pair < pairs; at.pair += ROW_PAIRS) {
            at.pairs = min_index(ROW_PAIRS, pairs - at.pair);
            const tile_angles angles = angles_of_tile(call, &at, &scratch);
            rotate_tile(call, &at, &angles, &call->q_out, &call->q);
            rotate_tile(call, &at, &angles, &call->k_out, &call->k);
        }
        first += at.tokens;
    }
}
