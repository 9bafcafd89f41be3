/* ropelab_prepare: the angles that a call would compute, kept as tables. */
#include "angles/angles.h"
#include "call/validate.h"
#include "spec/plan.h"
#include "status.h"

#include <stddef.h>

static const char *room_problem(const ropelab_call *call, int64_t batches, int64_t tokens,
                                const ropelab_tables *to) {
    const int64_t pairs = call->plan->pairs;
    const ropelab_tensor cos = ropelab_dense(to->cos, to->dtype, "bhtd", batches, 1, tokens, pairs);
    const ropelab_tensor sin = ropelab_dense(to->sin, to->dtype, "bhtd", batches, 1, tokens, pairs);
    span cos_span, sin_span;
    if (!to->cos || !to->sin)
        return "tables need both cos and sin";
    if (!tensor_span(&cos, &cos_span) || !tensor_span(&sin, &sin_span))
        return "the tables are too large to address";
    const char *problem = ropelab_angles_problem(call, batches, tokens);
    if (problem)
        return problem;
    if (spans_meet(cos_span, sin_span) || ropelab_angles_meet(call, batches, tokens, cos_span) ||
        ropelab_angles_meet(call, batches, tokens, sin_span))
        return "the tables overlap each other or the positions";
    return NULL;
}

static const char *prepare_problem(const ropelab_call *call, int64_t batches, int64_t tokens,
                                   const ropelab_tables *to) {
    if (to->dtype != ROPELAB_F32 && to->dtype != ROPELAB_F64)
        return "prepared angles are f32 or f64";
    if (!ropelab_recipe_name(call->recipe))
        return "unknown recipe";
    if (batches < 0 || tokens < 0 || tokens > MAX_REACH / call->plan->pairs)
        return "the number of batch rows or tokens is negative or too large";
    return batches && tokens ? room_problem(call, batches, tokens, to) : NULL;
}

ropelab_status ropelab_prepare(const ropelab_plan *plan, const ropelab_positions *positions,
                               int64_t batches, int64_t tokens, ropelab_recipe recipe,
                               ropelab_tables *tables) {
    if (!plan || !positions || !tables)
        return status_of(ROPELAB_BAD_ARGUMENT, "an argument is NULL");
    const ropelab_call call = {
        .plan = plan, .q.dtype = tables->dtype, .positions = *positions, .recipe = recipe};
    const char *problem = prepare_problem(&call, batches, tokens, tables);
    if (problem)
        return status_of(ROPELAB_BAD_ARGUMENT, problem);
    tables->rows = tokens;
    tables->batch_stride = batches > 1 ? tokens * plan->pairs : 0;
    tables->row_stride = plan->pairs;
    tables->pair_stride = 1;
    for (int64_t row = 0; row < batches * tokens; row++) {
        const int64_t byte = row * plan->pairs * dtype_size(tables->dtype);
        angles_of_token(&call, row / tokens, row % tokens, (char *)tables->cos + byte,
                        (char *)tables->sin + byte);
    }
    return status_ok();
}
