#include "angles/fill.h"

#include "angles/exact.h"
#include "angles/recipes.h"
#include "element.h"
#include "kernel/kernel.h"
#include "positions.h"
#include "spec/plan.h"

/* Gives each of n pairs the token's position on that pair's axis. */
static void spread_positions(double *position, const ropelab_call *call, const tile *at,
                             int64_t token, int64_t n) {
    const uint8_t *axis_of_pair = call->plan->axis + at->pair;
    const double first = position_at(&call->positions, 0, at->batch, token);
#pragma omp simd
    for (int64_t i = 0; i < n; i++)
        position[i] = first;
    for (int axis = 1; axis < call->plan->axes; axis++) {
        const double on_axis = position_at(&call->positions, axis, at->batch, token);
#pragma omp simd simdlen(16)
        for (int64_t i = 0; i < n; i++)
            position[i] = axis_of_pair[i] == axis ? on_axis : position[i];
    }
}

static void exact_angles(angle_scratch *to, int64_t stride, const ropelab_call *call,
                         const tile *at) {
    const ropelab_plan *plan = call->plan;
    const bool per_pair = plan->axes > 1 && call->positions.values;
    _Alignas(64) quadrant quadrants[TILE_ANGLES];
    for (int64_t t = 0; t < at->tokens; t++) {
        _Alignas(64) double position[ROW_PAIRS];
        if (per_pair)
            spread_positions(position, call, at, at->token + t, stride);
        else
            position[0] = position_at(&call->positions, 0, at->batch, at->token + t);
        reduce_angles(to->cos + t * stride, quadrants + t * stride, position, per_pair,
                      plan->quarters_hi + at->pair, plan->quarters_lo + at->pair, stride);
    }
    finish_angles(to->cos, to->sin, quadrants, at->tokens * stride);
}

/* Every document rounds its table to float32, whatever the tensor's dtype. */
static void document_angles(angle_scratch *to, int64_t stride, const ropelab_call *call,
                            const tile *at) {
    const angle_recipe *recipe = recipe_of(call->recipe);
    const double *frequency = call->plan->frequency[call->recipe] + at->pair;
    for (int64_t t = 0; t < at->tokens; t++) {
        _Alignas(64) double position[ROW_PAIRS];
        spread_positions(position, call, at, at->token + t, stride);
        for (int64_t i = 0; i < stride; i++) {
            const double angle = recipe->angle(position[i], frequency[i]);
            to->cos[t * stride + i] = (float)cos(angle);
            to->sin[t * stride + i] = (float)sin(angle);
        }
    }
}

static void compute(angle_scratch *to, int64_t stride, const ropelab_call *call, const tile *at) {
    const ropelab_plan *plan = call->plan;
    if (call->recipe == ROPELAB_EXACT)
        exact_angles(to, stride, call, at);
    else
        document_angles(to, stride, call, at);
    if (plan->gain_hi != 1) {
        apply_gain(to->cos, plan->gain_hi, plan->gain_lo, at->tokens * stride);
        apply_gain(to->sin, plan->gain_hi, plan->gain_lo, at->tokens * stride);
    }
}

/* Where the tables hold the tile's first pair for one token. */
static int64_t table_index(const ropelab_call *call, const tile *at, int64_t token) {
    const ropelab_tables *tables = &call->tables;
    const int64_t row = (int64_t)position_at(&call->positions, 0, at->batch, token);
    return at->batch * tables->batch_stride + row * tables->row_stride +
           at->pair * tables->pair_stride;
}

static bool holds_rows_of_reals(const ropelab_tables *tables) {
    return tables->dtype == REAL_DTYPE && tables->pair_stride == 1;
}

static void read_row(real *to, const void *table, const ropelab_tables *tables, int64_t index,
                     int64_t n) {
    if (holds_rows_of_reals(tables))
        memcpy(to, (const real *)table + index, n * sizeof(real));
    else
        for (int64_t i = 0; i < n; i++)
            to[i] = (real)element_get(table, tables->dtype, index + i * tables->pair_stride);
}

static void look_up(angle_scratch *to, int64_t stride, const ropelab_call *call, const tile *at) {
    for (int64_t t = 0; t < at->tokens; t++) {
        const int64_t index = table_index(call, at, at->token + t);
        read_row(to->cos + t * stride, call->tables.cos, &call->tables, index, at->pairs);
        read_row(to->sin + t * stride, call->tables.sin, &call->tables, index, at->pairs);
    }
}

static void negate_sines(angle_scratch *scratch, int64_t stride, const tile *at) {
    for (int64_t t = 0; t < at->tokens; t++)
        for (int64_t i = t * stride; i < t * stride + at->pairs; i++)
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the same tile was filled
            scratch->sin[i] = -scratch->sin[i];
}

/* Tables are read where they lie if they hold the tile as the forms take it. Those that straddle
 * cache lines are copied all the same, once several heads would pay for each split load. */
static bool tables_serve_as_they_are(const ropelab_call *call, const tile *at) {
    const ropelab_tables *tables = &call->tables;
    const bool consecutive = !call->positions.values || at->tokens == 1;
    const bool aligned =
        ((uintptr_t)tables->cos | (uintptr_t)tables->sin | tables->row_stride * sizeof(real)) %
            64 ==
        0;
    return tables->cos && holds_rows_of_reals(tables) && consecutive && !call->backward &&
           (aligned || at->tokens == 1 || call->q.shape[ROPELAB_HEAD] < 4);
}

tile_angles angles_of_tile(const ropelab_call *call, const tile *at, angle_scratch *scratch) {
    const ropelab_tables *tables = &call->tables;
    if (tables_serve_as_they_are(call, at)) {
        const int64_t index = table_index(call, at, at->token);
        return (tile_angles){(const real *)tables->cos + index, (const real *)tables->sin + index,
                             tables->row_stride};
    }
    const int64_t stride = padded_pairs(at->pairs);
    if (tables->cos)
        look_up(scratch, stride, call, at);
    else
        compute(scratch, stride, call, at);
    if (call->backward)
        negate_sines(scratch, stride, at);
    return (tile_angles){scratch->cos, scratch->sin, stride};
}

void INSTANCE(token_angles)(const ropelab_call *call, int64_t batch, int64_t token, void *cosines,
                            void *sines) {
    angle_scratch scratch;
    for (int64_t pair = 0; pair < call->plan->pairs; pair += ROW_PAIRS) {
        const tile at = {batch, token, 1, pair, min_index(ROW_PAIRS, call->plan->pairs - pair)};
        const tile_angles angles = angles_of_tile(call, &at, &scratch);
        memcpy((real *)cosines + pair, angles.cos, at.pairs * sizeof(real));
        memcpy((real *)sines + pair, angles.sin, at.pairs * sizeof(real));
    }
}
