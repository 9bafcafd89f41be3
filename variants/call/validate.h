/* Everything that is checked before a call writes anything. */
#ifndef ROPELAB_CALL_VALIDATE_H
#define ROPELAB_CALL_VALIDATE_H

#include "call/tensor.h"

/* Accepts any form, blas included. */
/*@ requires is_argument(call);
    assigns \nothing;
    ensures \result.code == ROPELAB_OK ==> has_plan(call) && (nothing_to_do(call) || walkable(call)); */
ropelab_status ropelab_call_validate(const ropelab_call *call);

/* What is wrong with the positions or tables of batches x tokens > 0, or NULL. */
const char *ropelab_angles_problem(const ropelab_call *call, int64_t batches, int64_t tokens);

/* Does the span meet those positions or tables, which have no problem? */
bool ropelab_angles_meet(const ropelab_call *call, int64_t batches, int64_t tokens, span written);

/*@ requires \valid_read(call);
    assigns \nothing;
    ensures \result != 0 <==> nothing_to_do(call); */
static inline bool call_is_empty(const ropelab_call *call) {
    return tensor_is_empty(&call->q) && tensor_is_empty(&call->k);
}

#endif
