/* The arithmetic that the walk needs of a call, and that validation establishes. */
#ifndef ROPELAB_LOGIC_CALL_H
#define ROPELAB_LOGIC_CALL_H

#include "logic/reach.h"
#include "spec/plan.h"

#define BATCHES(x) (x)->shape[ROPELAB_BATCH]
#define HEADS(x) (x)->shape[ROPELAB_HEAD]
#define TOKENS(x) (x)->shape[ROPELAB_TOKEN]
#define CHANNELS(x) (x)->shape[ROPELAB_CHANNEL]

/*@ // As ropelab_plan_create makes it.
    predicate is_plan(ropelab_plan *plan) =
        \valid_read(plan) && 0 <= plan->rotary_start && 1 <= plan->pairs &&
        plan->rotary_start + 2 * plan->pairs <= plan->head_dim <= ROPELAB_MAX_HEAD_DIM;
    predicate has_plan(ropelab_call *call) = \valid_read(call) && is_plan(call->plan);

    predicate is_empty(ropelab_tensor *x) =
        BATCHES(x) == 0 || HEADS(x) == 0 || TOKENS(x) == 0 || CHANNELS(x) == 0;

    predicate addressable(ropelab_tensor *x) =
        spans(x->shape[0], x->stride[0]) && spans(x->shape[1], x->stride[1]) &&
        spans(x->shape[2], x->stride[2]) && spans(x->shape[3], x->stride[3]);

    predicate same_shape(ropelab_tensor *x, ropelab_tensor *y) =
        BATCHES(x) == BATCHES(y) && HEADS(x) == HEADS(y) &&
        TOKENS(x) == TOKENS(y) && CHANNELS(x) == CHANNELS(y);

    predicate fits_call(ropelab_call *call, ropelab_tensor *out, ropelab_tensor *in) =
        same_shape(out, in) && BATCHES(in) == BATCHES(&call->q) && TOKENS(in) == TOKENS(&call->q) &&
        CHANNELS(in) == call->plan->head_dim && BATCHES(in) >= 0 && TOKENS(in) >= 0 &&
        (is_empty(in) || addressable(in) && addressable(out));

    // An absent k has no heads.
    predicate walkable(ropelab_call *call) =
        BATCHES(&call->q) >= 1 && TOKENS(&call->q) >= 1 &&
        modest(reach(BATCHES(&call->q), TOKENS(&call->q))) &&
        fits_call(call, &call->q_out, &call->q) &&
        (HEADS(&call->k_out) == 0 || fits_call(call, &call->k_out, &call->k));
*/

#endif
