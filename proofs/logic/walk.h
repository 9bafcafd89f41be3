/* The memory that the walk may read, and exactly which it writes. */
#ifndef ROPELAB_LOGIC_WALK_H
#define ROPELAB_LOGIC_WALK_H

#include "logic/heads.h"
#include "model/vec.h"

#define OVER_AXES(f, x)                                                    \
    (f((x)->shape[0], (x)->stride[0]) + f((x)->shape[1], (x)->stride[1]) + \
     f((x)->shape[2], (x)->stride[2]) + f((x)->shape[3], (x)->stride[3]))
#define OVER_TILE(f, stride) (f(inner.count, inner.stride) + f(outer.count, outer.stride))
#define AGREE_ON(axis) (in->stride[axis] == out->stride[axis] || in->shape[axis] == 1)

/*@ // The caller's promise: each tensor lies in one buffer of elements.
    predicate buffers_exist(ropelab_tensor *out, ropelab_tensor *in) =
        HEADS(out) == 0 ||
        \valid((element *)out->data + (OVER_AXES(low, out) .. OVER_AXES(high, out))) &&
        \valid_read((element *)in->data + (OVER_AXES(low, in) .. OVER_AXES(high, in)));

    predicate in_place(ropelab_tensor *out, ropelab_tensor *in) =
        in->data == out->data && AGREE_ON(0) && AGREE_ON(1) && AGREE_ON(2) && AGREE_ON(3);

    predicate output_exists(heads first, tile_axis inner, tile_axis outer, integer width) =
        spans(inner.count, inner.out) && spans(outer.count, outer.out) &&
        spans(width, first.out_step) &&
        \valid(first.out + (OVER_TILE(low, out) + low(width, first.out_step) ..
                            OVER_TILE(high, out) + high(width, first.out_step)));

    predicate input_exists(heads first, tile_axis inner, tile_axis outer, integer width) =
        spans(inner.count, inner.in) && spans(outer.count, outer.in) &&
        spans(width, first.in_step) &&
        \valid_read(first.in + (OVER_TILE(low, in) + low(width, first.in_step) ..
                                OVER_TILE(high, in) + high(width, first.in_step)));

    predicate angles_exist(heads first, tile_axis inner, tile_axis outer, integer pairs) =
        spans(inner.count, inner.angle) && spans(outer.count, outer.angle) &&
        \valid_read(first.cos + (OVER_TILE(low, angle) .. OVER_TILE(high, angle) + pairs - 1)) &&
        \valid_read(first.sin + (OVER_TILE(low, angle) .. OVER_TILE(high, angle) + pairs - 1));

    predicate in_runs{L}(element *p, ropelab_call *call, heads first, tile_axis inner,
                         tile_axis outer) =
        \let start = call->plan->rotary_start;
        first.in == first.out && (outer.in == outer.out || outer.count == 1)
            ? in_block(p, first.out, outer.count, outer.out, inner.out, 0, inner.count,
                       first.out_step, start, start + 2 * call->plan->pairs)
            : in_block(p, first.out, outer.count, outer.out, inner.out, 0, inner.count,
                       first.out_step, 0, call->plan->head_dim);

    // p is channel [from, to) of some head, of a token in [first, last) of batch row b.
    predicate in_tensor(element *p, ropelab_tensor *x, integer b, integer first, integer last,
                        integer from, integer to) =
        in_block(p, (element *)x->data + reach(b, x->stride[ROPELAB_BATCH]), HEADS(x),
                 x->stride[ROPELAB_HEAD], x->stride[ROPELAB_TOKEN], first, last,
                 x->stride[ROPELAB_CHANNEL], from, to);

    // What is written: every channel, or in place only the slice.
    predicate in_batch_row(element *p, ropelab_plan *plan, ropelab_tensor *out, ropelab_tensor *in,
                           integer b, integer first, integer last) =
        \let start = plan->rotary_start;
        in_place(out, in) ? in_tensor(p, out, b, first, last, start, start + 2 * plan->pairs)
                          : in_tensor(p, out, b, first, last, 0, plan->head_dim);

    predicate in_tile(element *p, ropelab_plan *plan, ropelab_tensor *out, ropelab_tensor *in,
                      tile *at) =
        in_batch_row(p, plan, out, in, at->batch, at->token, at->token + at->tokens);

    predicate in_q_or_k(element *p, ropelab_call *call, integer b, integer first, integer last) =
        in_batch_row(p, call->plan, &call->q_out, &call->q, b, first, last) ||
        in_batch_row(p, call->plan, &call->k_out, &call->k, b, first, last);

    // The same, for a token in [first, last) counted across the batch rows.
    predicate in_tokens(element *p, ropelab_call *call, integer first, integer last) =
        \exists integer b; 0 <= b < BATCHES(&call->q) &&
            \let before = reach(b, TOKENS(&call->q));
            in_q_or_k(p, call, b, first < before ? 0 : first - before,
                      last - before < TOKENS(&call->q) ? last - before : TOKENS(&call->q));

    predicate ready(ropelab_call *call) =
        has_plan(call) && walkable(call) &&
        buffers_exist(&call->q_out, &call->q) && buffers_exist(&call->k_out, &call->k);
*/

#endif
