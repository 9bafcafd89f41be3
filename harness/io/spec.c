/* Between options and a ropelab_spec, in both directions. */
#include "io/spec.h"

#include "io/count.h"
#include "io/implied.h"
#include "io/json.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>

/* Sets of schedules. */
enum {
    LINEAR = 1 << ROPELAB_LINEAR,
    DYNAMIC = 1 << ROPELAB_DYNAMIC,
    YARN = 1 << ROPELAB_YARN,
    LLAMA3 = 1 << ROPELAB_LLAMA3,
    LONGROPE = 1 << ROPELAB_LONGROPE,
    PROPORTIONAL = 1 << ROPELAB_PROPORTIONAL,
    CUSTOM = 1 << ROPELAB_CUSTOM,
    BY_LENGTH = DYNAMIC | YARN | LLAMA3 | LONGROPE,
};

/* The fields of a ropelab_schedule. Each is named as its option is. */
typedef struct {
    const char *key;
    size_t offset;
    enum { REAL, WHOLE, SWITCH, PER_PAIR } type;
    unsigned used_by, needed_by;
} parameter;

#define FIELD(name) #name, offsetof(ropelab_schedule, name)
static const parameter parameters[] = {
    {FIELD(factor), REAL, LINEAR | BY_LENGTH | PROPORTIONAL, LINEAR | BY_LENGTH},
    {FIELD(original_length), REAL, BY_LENGTH, BY_LENGTH},
    {FIELD(sequence_length), REAL, DYNAMIC | LONGROPE, 0},
    {FIELD(beta_fast), REAL, YARN, 0},
    {FIELD(beta_slow), REAL, YARN, 0},
    {FIELD(untruncated), SWITCH, YARN, 0},
    {FIELD(mscale), REAL, YARN, 0},
    {FIELD(mscale_all_dim), REAL, YARN, 0},
    {FIELD(low_freq_factor), REAL, LLAMA3, LLAMA3},
    {FIELD(high_freq_factor), REAL, LLAMA3, LLAMA3},
    {FIELD(short_factor), PER_PAIR, LONGROPE, LONGROPE},
    {FIELD(long_factor), PER_PAIR, LONGROPE, LONGROPE},
    {FIELD(moving_pairs), WHOLE, PROPORTIONAL, PROPORTIONAL},
    {FIELD(frequencies), PER_PAIR, CUSTOM, CUSTOM},
    {0},
};

static bool given(const json_t *options, const char *key) {
    const json_t *value = option_value(options, key);
    return value && !json_is_false(value);
}

/* ---- Settings ---- */

bool settings_override(json_t *settings, const json_t *options, reason *why) {
    int before = ROPELAB_PLAIN;
    if (!option_choice(settings, "schedule", &schedule_words, &before, why))
        return false;
    int kind = given(options, "frequencies") ? ROPELAB_CUSTOM : before;
    if (!option_choice(options, "schedule", &schedule_words, &kind, why))
        return false;
    if (kind != before)
        json_object_del(settings, "gain");
    if (axes_given(options))
        axes_forget(settings);
    for (const parameter *p = parameters; p->key; p++) /* any schedule may be told the length */
        if (given(options, p->key) && !(p->used_by & 1u << kind) &&
            p->offset != offsetof(ropelab_schedule, sequence_length))
            return refuse(why, "%s has no effect on the %s schedule; give --schedule",
                          option_spell(p->key).text, ropelab_schedule_name(kind));
    for (const option_row *const *table = spec_tables; *table; table++)
        for (const option_row *row = *table; row->key; row++)
            if (option_value(options, row->key))
                json_object_set(settings, row->key, json_object_get(options, row->key));
    json_object_set_new(settings, "schedule", json_string(ropelab_schedule_name(kind)));
    return true;
}

bool options_have_ladder(const json_t *options) {
    static const char *const keys[] = {"config",      "theta", "schedule",
                                       "frequencies", "gain",  "clockwise"};
    for (int i = 0; i < COUNT(keys); i++)
        if (given(options, keys[i]))
            return true;
    return axes_given(options);
}

/* ---- From settings ---- */

/* The library takes 0 for "not given", so a 0 must not reach it. */
static bool read_positive(const json_t *settings, const char *key, double *value, reason *why) {
    *value = option_number(settings, key, *value);
    return !given(settings, key) || *value > 0 ||
           refuse(why, "%s must be positive, not %g", option_spell(key).text, *value);
}

static bool read_slice(ropelab_spec *spec, const json_t *settings, reason *why) {
    const int64_t head = spec->head_dim = option_integer(settings, "head_dim", 0);
    if (head < 2 || head > ROPELAB_MAX_HEAD_DIM)
        return refuse(why, "a head must have 2 to 2^24 channels, not %" PRId64, head);
    const int64_t start = spec->rotary_start = option_integer(settings, "rotary_start", 0);
    if (start < 0 || start >= head)
        return refuse(why, "--rotary-start %" PRId64 " lies outside the head of %" PRId64, start,
                      head);
    const int64_t width = spec->rotary_dim = option_integer(settings, "rotary_dim", head - start);
    if (width <= 0 || width > head - start)
        return refuse(why, "--rotary-dim must be 2 to %" PRId64 " here, not %" PRId64, head - start,
                      width);
    return width % 2 == 0 ||
           refuse(why, "the rotary width %" PRId64 " is odd; give an even --rotary-dim", width);
}

/* `values` stands for the option, if it is not NULL. */
static bool read_per_pair(description *d, const char *key, const array *values,
                          const double **field, reason *why) {
    array opened = {0};
    if (!values && !array_from_option(&opened, d->settings, key, why))
        return false;
    values = values ? values : &opened;
    double **slot = d->owned.per_pair;
    while (*slot)
        slot++;
    if (array_count(values) == d->spec.rotary_dim / 2)
        *field = *slot = array_doubles(values, why);
    else
        reason_format(why, "%s has %" PRId64 " values, for %" PRId64 " pairs",
                      option_spell(key).text, array_count(values), d->spec.rotary_dim / 2);
    array_close(&opened);
    return *slot;
}

static bool read_parameter(description *d, const parameter *p, const array *frequencies,
                           reason *why) {
    void *field = (char *)&d->spec.schedule + p->offset;
    switch (p->type) {
    case REAL:
        return read_positive(d->settings, p->key, field, why);
    case WHOLE:
        *(int64_t *)field = option_integer(d->settings, p->key, 0);
        return true;
    case SWITCH:
        *(bool *)field = true;
        return true;
    default:
        return read_per_pair(d, p->key, frequencies, field, why);
    }
}

static bool read_schedule(description *d, const array *frequencies, reason *why) {
    int kind = ROPELAB_PLAIN;
    if (!option_choice(d->settings, "schedule", &schedule_words, &kind, why))
        return false;
    d->spec.schedule.kind = kind;
    for (const parameter *p = parameters; p->key; p++) {
        const bool used = given(d->settings, p->key) && p->used_by & 1u << kind;
        if (!used && p->needed_by & 1u << kind)
            return refuse(why, "the %s schedule needs %s%s", ropelab_schedule_name(kind),
                          option_spell(p->key).text,
                          given(d->settings, "config") ? ", which the config does not give" : "");
        if (used && !read_parameter(d, p, frequencies, why))
            return false;
    }
    d->follows_length = (DYNAMIC | LONGROPE) & 1u << kind && !given(d->settings, "sequence_length");
    if (d->follows_length)
        d->spec.schedule.sequence_length = d->positions.length > 1 ? d->positions.length : 1;
    return true;
}

bool spec_read(description *d, const array *frequencies, reason *why) {
    ropelab_spec *spec = &d->spec;
    int pairing = 0;
    if (!option_choice(d->settings, "pairing", &pairing_words, &pairing, why))
        return false;
    if (!pairing)
        return refuse(why, "give --pairing adjacent or half, or a --config that settles it");
    spec->pairing = pairing;
    spec->theta = DEFAULT_THETA;
    spec->clockwise = option_flag(d->settings, "clockwise");
    return read_positive(d->settings, "theta", &spec->theta, why) &&
           read_positive(d->settings, "gain", &spec->gain, why) &&
           read_slice(spec, d->settings, why) && read_schedule(d, frequencies, why) &&
           axes_read(d, why);
}

/* ---- To options ---- */

static json_t *parameter_json(const parameter *p, const ropelab_schedule *schedule, int64_t pairs) {
    const void *field = (const char *)schedule + p->offset;
    switch (p->type) {
    case REAL:
        return *(const double *)field != 0 ? json_from_double(*(const double *)field) : NULL;
    case WHOLE:
        return json_integer(*(const int64_t *)field);
    case SWITCH:
        return *(const bool *)field ? json_true() : NULL;
    default:
        return json_from_doubles(*(const double *const *)field, pairs);
    }
}

/* jansson sets no key for a value of NULL. */
json_t *spec_options(const ropelab_spec *spec) {
    const ropelab_schedule_kind kind = spec->schedule.kind;
    const int64_t width = spec_rotary_width(spec);
    json_t *options = json_pack("{s:s*, s:o*, s:I, s:o*, s:o*, s:o*, s:s*}", "pairing",
                                ropelab_pairing_name(spec->pairing), "theta",
                                kind == ROPELAB_CUSTOM ? NULL : json_from_double(spec->theta),
                                "rotary_dim", (json_int_t)width, "rotary_start",
                                spec->rotary_start ? json_integer(spec->rotary_start) : NULL,
                                "gain", spec->gain != 0 ? json_from_double(spec->gain) : NULL,
                                "clockwise", spec->clockwise ? json_true() : NULL, "schedule",
                                kind == ROPELAB_PLAIN ? NULL : ropelab_schedule_name(kind));
    for (const parameter *p = parameters; p->key; p++)
        if (p->used_by & 1u << kind)
            json_object_set_new(options, p->key, parameter_json(p, &spec->schedule, width / 2));
    axes_add_options(options, &spec->axes, width / 2);
    return options;
}
