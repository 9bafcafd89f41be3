#include "spec/problems.h"

#include <math.h>
#include <stddef.h>

static bool positive(double x) {
    return isfinite(x) && x > 0;
}

static bool positive_or_unset(double x) {
    return x == 0 || positive(x);
}

static bool all_positive(const double *list, int64_t count) {
    for (int64_t i = 0; list && i < count; i++)
        if (!positive(list[i]))
            return false;
    return list != NULL;
}

static const char *slice_problem(const ropelab_spec *spec) {
    if (spec->head_dim < 2 || spec->head_dim > ROPELAB_MAX_HEAD_DIM)
        return "the head size must be from 2 to 2^24";
    if (spec->rotary_start < 0 || spec->rotary_start >= spec->head_dim || spec->rotary_dim < 0 ||
        spec->rotary_dim > spec->head_dim - spec->rotary_start)
        return "the rotary slice does not lie within the head";
    if (spec_rotary_dim(spec) % 2)
        return "the rotary width is odd, and channels turn in pairs";
    if (!ropelab_pairing_name(spec->pairing))
        return "the pairing must be adjacent, half or adjacent-to-half";
    return NULL;
}

/* The parameters that several schedules share. */
static const char *scaling_problem(const ropelab_schedule *s) {
    const bool by_length = s->kind == ROPELAB_DYNAMIC || s->kind == ROPELAB_LONGROPE;
    const bool by_turns = s->kind == ROPELAB_YARN || s->kind == ROPELAB_LLAMA3;
    const bool needs_factor = by_length || by_turns || s->kind == ROPELAB_LINEAR;
    if (needs_factor ? !positive(s->factor) : !positive_or_unset(s->factor))
        return "the schedule needs a factor above 0";
    if ((by_length || by_turns) && !positive(s->original_length))
        return "the schedule needs an original length above 0";
    if (by_length && !positive(s->sequence_length))
        return "the schedule needs the sequence length, usually 1 + the largest position";
    return NULL;
}

static const char *schedule_problem(const ropelab_spec *spec, int64_t pairs) {
    const ropelab_schedule *s = &spec->schedule;
    if (!ropelab_schedule_name(s->kind))
        return "unknown schedule";
    if (s->kind == ROPELAB_CUSTOM)
        return s->frequencies ? NULL : "a custom schedule needs a frequency for each pair";
    if (!positive(spec->theta))
        return "theta must be finite and above 0";
    if (s->kind == ROPELAB_YARN &&
        !(spec->theta > 1 && positive_or_unset(s->beta_fast) && positive_or_unset(s->beta_slow)))
        return "yarn needs theta above 1 and betas above 0";
    if (s->kind == ROPELAB_LLAMA3 &&
        !(positive(s->low_freq_factor) && positive(s->high_freq_factor) &&
          s->low_freq_factor <= s->high_freq_factor))
        return "llama3 needs 0 < low_freq_factor <= high_freq_factor";
    if (s->kind == ROPELAB_LONGROPE &&
        !(all_positive(s->short_factor, pairs) && all_positive(s->long_factor, pairs)))
        return "longrope needs a short and a long factor above 0 for each pair";
    if (s->kind == ROPELAB_PROPORTIONAL && (s->moving_pairs < 1 || s->moving_pairs > pairs))
        return "proportional needs from one pair to all of them to move";
    return scaling_problem(s);
}

static const char *sections_problem(const ropelab_axes *axes, int64_t pairs) {
    int64_t total = 0;
    for (int axis = 0; axis < axes->count; axis++) {
        if (axes->pairs[axis] < 0 || axes->pairs[axis] > ROPELAB_MAX_HEAD_DIM)
            return "an axis has a negative or absurd number of pairs";
        total += axes->pairs[axis];
    }
    if (axes->kind != ROPELAB_AXIS_CYCLE && total != pairs)
        return "the axes' sections do not add up to the rotary width";
    return NULL;
}

static const char *axes_problem(const ropelab_spec *spec, int64_t pairs) {
    const ropelab_axes *axes = &spec->axes;
    const ropelab_schedule_kind schedule = spec->schedule.kind;
    if (axes->kind == ROPELAB_ONE_AXIS)
        return axes->count > 1 ? "several position axes need a kind" : NULL;
    if ((unsigned)axes->kind >= ROPELAB_AXIS_KINDS)
        return "unknown kind of position axes";
    if (axes->count < 1 || axes->count > ROPELAB_MAX_AXES)
        return "there must be from 1 to 8 position axes";
    if (axes->kind == ROPELAB_AXIS_LADDERS && schedule != ROPELAB_PLAIN &&
        schedule != ROPELAB_LINEAR && schedule != ROPELAB_CUSTOM)
        return "axes with ladders of their own take the default, linear or custom schedule";
    if (axes->kind != ROPELAB_AXIS_CUSTOM)
        return sections_problem(axes, pairs);
    for (int64_t i = 0; i < pairs; i++)
        if (!axes->of_pair || axes->of_pair[i] >= axes->count)
            return "custom axes need an axis below the count for each pair";
    return NULL;
}

const char *ropelab_spec_problem(const ropelab_spec *spec) {
    const char *problem = slice_problem(spec);
    if (!problem)
        problem = schedule_problem(spec, spec_rotary_dim(spec) / 2);
    if (!problem)
        problem = axes_problem(spec, spec_rotary_dim(spec) / 2);
    return problem;
}
