/* Faults of the schedule. */
#include "verify/faults/faults.h"

hypothesis without_schedule(const model *m, bool keep_gain) {
    hypothesis h = m->is;
    h.spec.schedule = (ropelab_schedule){0};
    h.spec.gain = keep_gain ? m->rungs.gain : 1;
    return h;
}

static const char *name_of(const ropelab_schedule *s) {
    return ropelab_schedule_name(s->kind);
}

static void propose_variants(branch *b) {
    hypothesis h = b->model->is;
    ropelab_schedule *s = &h.spec.schedule;
    if (s->kind == ROPELAB_YARN) {
        s->untruncated = !s->untruncated;
        propose(b, &h,
                (claim){"scaling", FIXED,
                        "the config's `truncate` is not obeyed; ggml, for one, always truncates"},
                "It %s the ends of YaRN's ramp to whole pairs",
                s->untruncated ? "does not round" : "rounds");
    } else if (s->kind == ROPELAB_LONGROPE) {
        const bool was_long = s->sequence_length > s->original_length;
        s->sequence_length = s->original_length + (was_long ? 0 : 1);
        propose(b, &h,
                (claim){"scaling", FIXED,
                        "the list is chosen once, or from the call's token count, instead of from "
                        "its largest position"},
                "It uses LongRoPE's %s factors where the %s ones apply",
                was_long ? "short" : "long", was_long ? "long" : "short");
    } else if (s->kind == ROPELAB_LLAMA3) {
        const double ends[] = {s->low_freq_factor, s->high_freq_factor};
        for (int k = 0; k < 2; k++) {
            s->low_freq_factor = s->high_freq_factor = ends[k];
            propose(
                b, &h,
                (claim){"scaling", FIXED,
                        "the smooth band between the two wavelengths is left out"},
                "It steps from unscaled to scaled frequencies at %g turns, without llama3's ramp",
                ends[k]);
        }
    }
}

static void propose_other_kinds(branch *b) {
    static const char cause[] = "rope_type is not read, or is taken for another";
    const ropelab_spec *was = &b->model->is.spec;
    const ropelab_schedule *s = &was->schedule;
    const ropelab_schedule others[] = {
        {.kind = ROPELAB_LINEAR, .factor = s->factor},
        {.kind = ROPELAB_YARN, .factor = s->factor, .original_length = s->original_length},
        {.kind = ROPELAB_LLAMA3,
         .factor = s->factor,
         .original_length = s->original_length,
         .low_freq_factor = 1,
         .high_freq_factor = 4}};
    hypothesis h = without_schedule(b->model, true);
    for (int k = 0; k < COUNT(others); k++) {
        h.spec.schedule = others[k];
        if (others[k].kind != s->kind)
            propose(b, &h, (claim){"scaling", FIXED, cause},
                    "It applies %s scaling; the description says %s", name_of(&others[k]),
                    name_of(s));
    }
    h = without_schedule(b->model, true);
    h.spec.theta *= pow(s->factor, (double)was->rotary_dim / (double)(was->rotary_dim - 2));
    propose(b, &h, (claim){"scaling", FIXED, cause},
            "It raises theta by static NTK scaling; the description says %s", name_of(s));
}

void other_schedule(branch *b) {
    static const char cause[] =
        "rope_scaling or rope_parameters is not read, which short prompts do not show";
    const ropelab_schedule *s = &b->model->is.spec.schedule;
    if (s->kind == ROPELAB_PLAIN)
        return;
    hypothesis h = without_schedule(b->model, true);
    propose(b, &h, (claim){"scaling", FIXED, cause},
            "It uses the plain frequencies, without the %s schedule", name_of(s));
    h = without_schedule(b->model, false);
    if (b->model->rungs.gain != 1 && b->model->is.spec.gain == b->subject->given.spec->gain)
        propose(b, &h, (claim){"scaling", ONE_NUMBER, cause},
                "It is plain RoPE, without the %s schedule or its attention factor", name_of(s));
    propose_variants(b);
    if (b->so_far->count == 0 && branch_ends_with(b, FIXED))
        propose_other_kinds(b);
}

typedef struct {
    unsigned kinds;
    size_t field;
    const char *name;
    double unset, low, high;
    bool whole;
    const char *cause;
} knob;

static void turn_knob(branch *b, hypothesis h, const knob *k, int64_t pair_limit) {
    double *field = field_of(&h, k->field), values[MOST_VALUES];
    const ropelab_schedule *s = &h.spec.schedule;
    const double was = *field != 0 ? *field : k->unset;
    value_range range = {was, k->low, k->high, 0, k->whole};
    if (k->field == FIELD(spec.schedule.low_freq_factor))
        range.high = s->high_freq_factor * (1 - 1e-9);
    if (k->field == FIELD(spec.schedule.high_freq_factor))
        range.low = s->low_freq_factor * (1 + 1e-9);
    const int count = values_to_try(b, &h, (parameter){k->field, range, pair_limit, false}, values);
    for (int j = 0; j < count; j++) {
        *field = values[j];
        h.far_fetched = b->model->is.far_fetched || (!k->whole && digits_of(values[j]) > 2);
        for (int keep_gain = 0; keep_gain < (b->model->rungs.gain == 1 ? 1 : 2) && values[j] != was;
             keep_gain++) {
            h.spec.gain = keep_gain ? b->model->rungs.gain : b->model->is.spec.gain;
            propose(b, &h, (claim){"scaling", ONE_NUMBER, k->cause},
                    "It applies %s scaling with %s %.7g; the description says %.10g", name_of(s),
                    k->name, values[j], was);
        }
    }
}

enum {
    LINEAR = 1 << ROPELAB_LINEAR | 1 << ROPELAB_PROPORTIONAL,
    DYNAMIC = 1 << ROPELAB_DYNAMIC,
    YARN = 1 << ROPELAB_YARN,
    LLAMA3 = 1 << ROPELAB_LLAMA3
};
static const char fixed[] =
    "a constant from another model is built in, where the config should be read";
static const knob knobs[] = {
    {DYNAMIC, FIELD(spec.schedule.sequence_length), "a sequence length of", 0, 1, 1e12, true,
     "the frequencies are left over from a longer call, or were made once for the longest"},
    {LINEAR | DYNAMIC | YARN | LLAMA3, FIELD(spec.schedule.factor), "factor", 1, 1.0 / 512, 1e6,
     false, "another model's factor, or one that is applied twice or inverted"},
    {DYNAMIC | YARN | LLAMA3, FIELD(spec.schedule.original_length), "an original length of", 0, 1,
     1e9, true,
     "max_position_embeddings is taken for original_max_position_embeddings, or the reverse"},
    {YARN, FIELD(spec.schedule.beta_fast), "beta_fast", 32, 1e-3, 1e5, false, fixed},
    {YARN, FIELD(spec.schedule.beta_slow), "beta_slow", 1, 1e-3, 1e5, false, fixed},
    {LLAMA3, FIELD(spec.schedule.low_freq_factor), "low_freq_factor", 0, 1e-3, 1e5, false, fixed},
    {LLAMA3, FIELD(spec.schedule.high_freq_factor), "high_freq_factor", 0, 1e-3, 1e5, false, fixed},
};
enum { FACTOR_KNOB = 1 };

/* Plain RoPE is linear scaling by 1. */
static hypothesis with_a_factor(const branch *b) {
    hypothesis h = b->model->is;
    if (h.spec.schedule.kind == ROPELAB_PLAIN)
        h.spec.schedule = (ropelab_schedule){.kind = ROPELAB_LINEAR};
    return h;
}

static bool has_described_kind(const branch *b) {
    return b->model->is.spec.schedule.kind == b->subject->given.spec->schedule.kind;
}

/* The first pair's frequency depends on a linear factor and not on theta, which may be wrong too. */
void fitted_first_pair(branch *b) {
    const hypothesis h = with_a_factor(b);
    if (has_described_kind(b) && h.spec.schedule.kind == ROPELAB_LINEAR &&
        !branch_ends_with(b, ONE_NUMBER))
        turn_knob(b, h, &knobs[FACTOR_KNOB], 1);
}

void fitted_schedule(branch *b) {
    const hypothesis h = with_a_factor(b);
    for (int k = 0; k < COUNT(knobs) && has_described_kind(b); k++)
        if (knobs[k].kinds & 1U << h.spec.schedule.kind)
            turn_knob(b, h, &knobs[k], 0);
}
