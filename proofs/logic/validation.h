/* What validation may be given. */
#ifndef ROPELAB_LOGIC_VALIDATION_H
#define ROPELAB_LOGIC_VALIDATION_H

#include "logic/call.h"

#define IS_OPERAND(x) (\valid(x) && \valid_read((x)->in) && \valid_read((x)->out))

/*@ predicate is_argument(ropelab_call *call) =
        call == \null || \valid_read(call) && (call->plan == \null || is_plan(call->plan));

    predicate nothing_to_do(ropelab_call *call) = is_empty(&call->q) && is_empty(&call->k);
*/

#include "model/checks.h"

#endif
