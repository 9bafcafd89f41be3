/* A run of whole heads, as kernel/run.h describes it. */
#ifndef ROPELAB_LOGIC_HEADS_H
#define ROPELAB_LOGIC_HEADS_H

#include "angles/tile.h"
#include "logic/call.h"
#include "logic/rows.h"

/*@ predicate pairs_of(tile at, ropelab_plan *plan) =
        0 <= at.pair && 1 <= at.pairs <= ROW_PAIRS && at.pair + at.pairs <= plan->pairs;

    predicate tile_of(tile at, ropelab_call *call) =
        pairs_of(at, call->plan) && 0 <= at.batch < BATCHES(&call->q) &&
        0 <= at.token && 1 <= at.tokens && at.token + at.tokens <= TOKENS(&call->q);

    // How many tokens' angles fit the scratch.
    logic integer tile_tokens(ropelab_plan *plan) =
        \let pairs = plan->pairs < ROW_PAIRS ? plan->pairs : ROW_PAIRS;
        TILE_ANGLES / ((pairs + PLAN_PADDING - 1) / PLAN_PADDING * PLAN_PADDING);

    predicate usable_heads(heads *run, integer width) =
        \valid_read(run) && usable_hints(run->hints) && 1 <= width <= ROPELAB_MAX_HEAD_DIM &&
        spans(run->count, run->out_stride) && spans(width, run->out_step) &&
        spans(run->count, run->in_stride) && spans(width, run->in_step) &&
        \valid(run->out + (low(run->count, run->out_stride) + low(width, run->out_step) ..
                           high(run->count, run->out_stride) + high(width, run->out_step))) &&
        \valid_read(run->in + (low(run->count, run->in_stride) + low(width, run->in_step) ..
                               high(run->count, run->in_stride) + high(width, run->in_step)));

    predicate usable_job(ropelab_call *call, tile *at, heads *run) =
        has_plan(call) && \valid_read(at) && pairs_of(*at, call->plan) &&
        usable_heads(run, call->plan->head_dim) &&
        readable_angles(run->cos, run->sin, run->angle_stride, run->count, at->pairs);

    predicate in_channels(element *p, heads *run, integer from, integer to) =
        in_grid(p, run->out, run->out_stride, 0, run->count, run->out_step, from, to);
    predicate in_slices(element *p, heads *run, ropelab_plan *plan) =
        in_channels(p, run, plan->rotary_start, plan->rotary_start + 2 * plan->pairs);

    // What is written: every channel, or in place only the slice.
    predicate in_heads(element *p, heads *run, ropelab_plan *plan) =
        run->in == run->out ? in_slices(p, run, plan) : in_channels(p, run, 0, plan->head_dim);
*/

#endif
