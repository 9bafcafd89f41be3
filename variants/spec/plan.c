#include "spec/plan.h"

#include "angles/recipes.h"
#include "call/caches.h"
#include "spec/problems.h"
#include "spec/schedules.h"
#include "status.h"

#include <stdlib.h>
#include <string.h>

enum { LINE = 64, TYPICAL_L2 = 1 << 20, TYPICAL_L3 = 32 << 20 };

static size_t whole_lines(size_t bytes) {
    return (bytes + LINE - 1) / LINE * LINE;
}

/* The plan and its arrays, zeroed, in one block. */
static ropelab_plan *allocate(int64_t pairs) {
    const size_t length = padded_pairs(pairs), header = whole_lines(sizeof(ropelab_plan));
    const size_t bytes =
        header + whole_lines(length * ((2 + ROPELAB_RECIPES) * sizeof(double) + 1));
    ropelab_plan *plan = aligned_alloc(LINE, bytes);
    if (!plan)
        return NULL;
    memset(plan, 0, bytes);
    double *arrays = (double *)plan + header / sizeof(double);
    plan->pairs = pairs;
    plan->l2_bytes = ropelab_cache_size(2) ? ropelab_cache_size(2) : TYPICAL_L2;
    plan->l3_bytes = ropelab_cache_size(3) ? ropelab_cache_size(3) : TYPICAL_L3;
    plan->quarters_hi = arrays;
    plan->quarters_lo = arrays + length;
    for (int recipe = 0; recipe < ROPELAB_RECIPES; recipe++)
        plan->frequency[recipe] = arrays + (2 + recipe) * length;
    plan->axis = (uint8_t *)(arrays + (2 + ROPELAB_RECIPES) * length);
    return plan;
}

static int axis_of(const ropelab_axes *axes, int64_t pair) {
    int axis = 0;
    switch (axes->kind) {
    case ROPELAB_ONE_AXIS:
        return 0;
    case ROPELAB_AXIS_CUSTOM:
        return axes->of_pair[pair];
    case ROPELAB_AXIS_CYCLE:
        axis = (int)(pair % axes->count);
        return pair < axes->count * axes->pairs[axis] ? axis : 0;
    default:
        while (pair >= axes->pairs[axis])
            pair -= axes->pairs[axis++];
        return axis;
    }
}

/* One plain ladder, from pair `first` on: exactly, and as each recipe computes it. */
static void start_ladder(ropelab_plan *plan, dd *w, int64_t first, int64_t pairs, double theta) {
    ropelab_plain_ladder(w + first, pairs, theta);
    for (int64_t i = 0; i < pairs; i++) {
        plan->frequency[ROPELAB_EXACT][first + i] = w[first + i].hi;
        for (int recipe = ROPELAB_EXACT + 1; recipe < ROPELAB_RECIPES; recipe++)
            plan->frequency[recipe][first + i] = recipe_of(recipe)->rung(theta, i, pairs);
    }
}

static void start_ladders(ropelab_plan *plan, dd *w, const ropelab_spec *spec) {
    const double theta = spec->schedule.kind == ROPELAB_CUSTOM ? 1 : spec->theta;
    const bool several = spec->axes.kind == ROPELAB_AXIS_LADDERS;
    for (int64_t first = 0, pairs = 0; first < plan->pairs; first += pairs) {
        pairs = several ? spec->axes.pairs[axis_of(&spec->axes, first)] : plan->pairs;
        start_ladder(plan, w, first, pairs, theta);
    }
}

/* A recipe's frequency is its own rung, stretched as the schedule stretches the exact rung. */
static void set_frequency(ropelab_plan *plan, int64_t pair, dd w) {
    const dd quarters = dd_mul(w, DD_TWO_OVER_PI);
    const double stretch = w.hi / plan->frequency[ROPELAB_EXACT][pair];
    plan->quarters_hi[pair] = quarters.hi;
    plan->quarters_lo[pair] = quarters.lo;
    plan->frequency[ROPELAB_EXACT][pair] = w.hi;
    for (int recipe = ROPELAB_EXACT + 1; recipe < ROPELAB_RECIPES; recipe++)
        plan->frequency[recipe][pair] *= stretch;
}

static const char *resolve(ropelab_plan *plan, dd *w, const ropelab_spec *spec) {
    const dd gain = spec->gain != 0 ? dd_of(spec->gain) : ropelab_schedule_gain(&spec->schedule);
    if (!(gain.hi >= 1 / ROPELAB_MAX_GAIN && gain.hi <= ROPELAB_MAX_GAIN))
        return "the gain must be from 1/1024 to 1024";
    plan->gain_hi = gain.hi;
    plan->gain_lo = gain.lo;
    plan->head_dim = spec->head_dim;
    plan->rotary_start = spec->rotary_start;
    plan->pairing = spec->pairing;
    plan->axes = spec->axes.kind == ROPELAB_ONE_AXIS ? 1 : spec->axes.count;

    start_ladders(plan, w, spec);
    ropelab_schedule_bend(w, plan->pairs, spec);
    for (int64_t i = 0; i < plan->pairs; i++) {
        if (!(fabs(w[i].hi) <= ROPELAB_MAX_FREQUENCY))
            return "a frequency is not a number, or above 1024 radians per position";
        set_frequency(plan, i, spec->clockwise ? dd_neg(w[i]) : w[i]);
        plan->axis[i] = (uint8_t)axis_of(&spec->axes, i);
    }
    return NULL;
}

ropelab_status ropelab_plan_create(const ropelab_spec *spec, ropelab_plan **plan) {
    const char *problem = spec && plan ? ropelab_spec_problem(spec) : "an argument is NULL";
    if (problem)
        return status_of(ROPELAB_BAD_ARGUMENT, problem);
    const int64_t pairs = spec_rotary_dim(spec) / 2;
    ropelab_plan *made = allocate(pairs);
    dd *w = calloc(pairs, sizeof *w);
    const ropelab_status status = made && w
                                      ? status_of(ROPELAB_BAD_ARGUMENT, resolve(made, w, spec))
                                      : status_of(ROPELAB_NO_MEMORY, "out of memory");
    free(w);
    if (status.code == ROPELAB_OK)
        *plan = made;
    else
        free(made);
    return status;
}

void ropelab_plan_destroy(ropelab_plan *plan) {
    free(plan);
}

int64_t ropelab_plan_pairs(const ropelab_plan *plan) {
    return plan->pairs;
}

double ropelab_plan_gain(const ropelab_plan *plan) {
    return plan->gain_hi;
}

double ropelab_plan_frequency(const ropelab_plan *plan, int64_t pair) {
    return plan->frequency[ROPELAB_EXACT][pair];
}
