/* Checks of a call's positions and tables. Each array is viewed as a tensor, to find its span. */
#include "call/validate.h"
#include "positions.h"
#include "spec/plan.h"

#include <math.h>
#include <stddef.h>

static ropelab_tensor positions_view(const ropelab_call *call, int64_t batches, int64_t tokens) {
    const ropelab_positions *p = &call->positions;
    if (p->values)
        return (ropelab_tensor){(void *)p->values,
                                ROPELAB_F64,
                                {call->plan->axes, batches, tokens, 1},
                                {p->axis_stride, p->batch_stride, 1, 0}};
    return (ropelab_tensor){(void *)p->row_offsets, ROPELAB_F64, {1, batches, 1, 1}, {0, 1, 0, 0}};
}

static ropelab_tensor table_view(const ropelab_call *call, void *table, int64_t batches) {
    const ropelab_tables *t = &call->tables;
    return (ropelab_tensor){table,
                            t->dtype,
                            {batches, 1, t->rows, call->plan->pairs},
                            {t->batch_stride, 0, t->row_stride, t->pair_stride}};
}

static const char *tables_problem(const ropelab_call *call, int64_t batches) {
    const ropelab_tables *t = &call->tables;
    if (!t->cos || !t->sin)
        return "tables need both cos and sin";
    if ((unsigned)t->dtype >= ROPELAB_DTYPES)
        return "the tables have an unknown dtype";
    if (((uintptr_t)t->cos | (uintptr_t)t->sin) & (dtype_size(t->dtype) - 1))
        return "a table is not aligned to its dtype";
    if (call->plan->axes > 1 && call->positions.values && call->positions.axis_stride)
        return "positions on several axes cannot select the rows of a table";
    if (call->recipe != ROPELAB_EXACT)
        return "give tables or an angle recipe, not both";
    if (t->pair_stride == 0 && call->plan->pairs > 1)
        return "the tables need a pair stride, which is usually 1";
    const ropelab_tensor view = table_view(call, t->cos, batches);
    span covered;
    return t->rows > 0 && tensor_span(&view, &covered) ? NULL : "the tables are empty or too large";
}

static inline bool position_is_usable(double position, const ropelab_tables *tables) {
    if (!(fabs(position) <= ROPELAB_MAX_POSITION))
        return false;
    return !tables->cos || (position >= 0 && (int64_t)position < tables->rows &&
                            (double)(int64_t)position == position);
}

/* Consecutive positions need only their ends checked, and repeated rows only one of them. */
static bool positions_are_usable(const ropelab_call *call, int64_t batches, int64_t tokens) {
    const ropelab_positions *p = &call->positions;
    const int axes = p->values && p->axis_stride ? call->plan->axes : 1;
    const int64_t rows = p->row_offsets || (p->values && p->batch_stride) ? batches : 1;
    const int64_t step = p->values || tokens == 1 ? 1 : tokens - 1;
    for (int axis = 0; axis < axes; axis++)
        for (int64_t batch = 0; batch < rows; batch++)
            for (int64_t token = 0; token < tokens; token += step)
                if (!position_is_usable(position_at(p, axis, batch, token), &call->tables))
                    return false;
    return true;
}

const char *ropelab_angles_problem(const ropelab_call *call, int64_t batches, int64_t tokens) {
    const ropelab_positions *p = &call->positions;
    if (p->values) {
        const ropelab_tensor view = positions_view(call, batches, tokens);
        span covered;
        if (p->offset != 0 || p->row_offsets)
            return "give offsets or explicit positions, not both";
        if (!tensor_span(&view, &covered))
            return "the positions' strides are too large";
    }
    const bool has_tables = call->tables.cos || call->tables.sin;
    const char *problem = has_tables ? tables_problem(call, batches) : NULL;
    if (problem || positions_are_usable(call, batches, tokens))
        return problem;
    return has_tables ? "a position is not the number of a row of the tables"
                      : "a position is not a number, or lies beyond 2^31 from zero";
}

static inline bool view_meets(ropelab_tensor view, span written) {
    span covered;
    return view.data && tensor_span(&view, &covered) && spans_meet(covered, written);
}

bool ropelab_angles_meet(const ropelab_call *call, int64_t batches, int64_t tokens, span written) {
    return view_meets(positions_view(call, batches, tokens), written) ||
           view_meets(table_view(call, call->tables.cos, batches), written) ||
           view_meets(table_view(call, call->tables.sin, batches), written);
}
