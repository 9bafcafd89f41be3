#include "check/catalogue.h"

#include "check/random.h"
#include "io/count.h"

#include <math.h>

#define YARN(scale) .kind = ROPELAB_YARN, .factor = (scale), .original_length = 4096
#define LLAMA3(high)                                                                    \
    .kind = ROPELAB_LLAMA3, .factor = 8, .original_length = 8192, .low_freq_factor = 1, \
    .high_freq_factor = (high)

static const struct {
    const char *name;
    ropelab_spec spec;
} models[] = {
    {"plain", {.theta = 1e4}},
    {"large-theta", {.theta = 5e5}},
    {"clockwise", {.theta = 1e4, .clockwise = true}},
    {"gain", {.theta = 1e4, .gain = 0.3}},
    {"linear", {.theta = 1e6, .schedule = {ROPELAB_LINEAR, .factor = 3}}},
    {"dynamic",
     {.theta = 1e4, .schedule = {ROPELAB_DYNAMIC, .factor = 2, .original_length = 2048}}},
    {"yarn", {.theta = 1e6, .schedule = {YARN(4)}}},
    {"yarn-untruncated", {.theta = 1.5e5, .schedule = {YARN(32), .untruncated = true}}},
    {"yarn-mscales",
     {.theta = 1e4,
      .schedule = {YARN(40), .beta_fast = 16, .beta_slow = 2, .mscale = 1,
                   .mscale_all_dim = 0.707}}},
    {"llama3", {.theta = 5e5, .schedule = {LLAMA3(4)}}},
    {"llama3-step", {.theta = 5e5, .schedule = {LLAMA3(1)}}},
    {"longrope",
     {.theta = 1e4, .schedule = {ROPELAB_LONGROPE, .factor = 32, .original_length = 4096}}},
    {"proportional", {.theta = 1e6, .schedule = {ROPELAB_PROPORTIONAL, .factor = 2}}},
    {"own-frequencies", {.theta = 1e4, .schedule.kind = ROPELAB_CUSTOM}},
    {"flux", {.theta = 1e4, .axes = {ROPELAB_AXIS_LADDERS, .count = 3}}},
    {"vision", {.theta = 100, .axes = {ROPELAB_AXIS_LADDERS, .count = 2}}},
    {"mrope-blocks", {.theta = 1e6, .axes = {ROPELAB_AXIS_BLOCKS, .count = 3}}},
    {"mrope-cycle", {.theta = 5e5, .axes = {ROPELAB_AXIS_CYCLE, .count = 3}}},
    {"mrope-yarn",
     {.theta = 1e6, .schedule = {YARN(4)}, .axes = {ROPELAB_AXIS_BLOCKS, .count = 3}}},
    {"own-axes", {.theta = 1e4, .axes = {ROPELAB_AXIS_CUSTOM, .count = ROPELAB_MAX_AXES}}},
};
_Static_assert(COUNT(models) == MODELS, "MODELS counts the catalogue");

const char *catalogue_name(int model) {
    return models[model].name;
}

ropelab_spec catalogue_model(int model) {
    return models[model].spec;
}

static void cut_slice(ropelab_spec *spec, slice_kind slice) {
    const int64_t pairs = spec->head_dim / 2;
    spec->rotary_dim = 2 * (slice == SLICE_WHOLE ? pairs : (3 * pairs + 7) / 8);
    const int64_t spare = spec->head_dim - spec->rotary_dim;
    if (slice == SLICE_TRAILING)
        spec->rotary_start = spare;
    if (slice == SLICE_INNER && spare > 0)
        spec->rotary_start = spare / 2 | 1; /* odd, so that adjacent pairs are misaligned */
}

static void share_pairs(ropelab_axes *axes, int64_t pairs) {
    axes->pairs[0] = pairs;
    for (int axis = 1; axis < axes->count; axis++) {
        axes->pairs[axis] = axes->count == 2 ? pairs / 2 : 5 * pairs / 16;
        axes->pairs[0] -= axes->pairs[axis];
    }
}

ropelab_spec catalogue_spec(const scenario *s, double *lists, uint8_t *of_pair) {
    ropelab_spec spec = catalogue_model(s->model);
    spec.head_dim = s->head_dim;
    spec.pairing = s->pairing;
    cut_slice(&spec, s->slice);
    const int64_t pairs = spec.rotary_dim / 2;
    generator g = {s->seed};
    if (spec.schedule.kind == ROPELAB_LONGROPE) {
        for (int64_t i = 0; i < 2 * pairs; i++)
            lists[i] = 1 + (i < pairs ? 1 : 40) * random_fraction(&g);
        spec.schedule.short_factor = lists;
        spec.schedule.long_factor = lists + pairs;
    }
    if (spec.schedule.kind == ROPELAB_CUSTOM) { /* of either sign, up to the limit */
        for (int64_t i = 0; i < pairs; i++)
            lists[i] = ldexp(ROPELAB_MAX_FREQUENCY * random_signed(&g), -(int)(i % 24));
        spec.schedule.frequencies = lists;
    }
    if (spec.schedule.kind == ROPELAB_PROPORTIONAL)
        spec.schedule.moving_pairs = (pairs + 3) / 4;
    if (spec.axes.kind == ROPELAB_AXIS_CUSTOM) {
        for (int64_t i = 0; i < pairs; i++)
            of_pair[i] = (uint8_t)random_below(&g, spec.axes.count);
        spec.axes.of_pair = of_pair;
    } else if (spec.axes.kind != ROPELAB_ONE_AXIS) {
        share_pairs(&spec.axes, pairs);
    }
    return spec;
}
