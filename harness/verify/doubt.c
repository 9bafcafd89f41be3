#include "verify/doubt.h"

#include "io/json.h"
#include "verify/faults/faults.h"

/* Replaces the row's output by what the other model would give, correctly rounded. */
static void imitate(row *r, const row *other) {
    const model *m = other->model;
    memcpy(r->y, r->x, m->subject->channels * sizeof *r->y);
    for (int64_t i = 0; i < other->pairs; i++) {
        const double a = r->x[m->first.in[0] + i * m->in_step],
                     b = r->x[m->first.in[1] + i * m->in_step];
        for (int side = 0; side < 2; side++) {
            const double y = other->of_a[side][i] * a + other->of_b[side][i] * b;
            r->y[model_output_channel(m, i, side)] =
                m->is.output == ROPELAB_F64 ? y : nearest_in(y, format_of(m->is.output));
        }
    }
}

/* `faulty` is NULL for an implementation that does nothing. */
static bool would_pass(const model *m, const hypothesis *faulty, row_set rows) {
    model wrong = {0};
    row r = {0}, other = {0};
    bool passes =
        row_open(&r, m) &&
        (!faulty || (model_create(&wrong, m->subject, faulty) && row_open(&other, &wrong)));
    for (int64_t k = 0; passes && k < rows.count; k++) {
        row_load(&r, row_at(rows, k));
        if (faulty) {
            row_load(&other, r.at);
            imitate(&r, &other);
        } else {
            memcpy(r.y, r.x, m->subject->channels * sizeof *r.y);
        }
        row_judge(&r);
        passes = r.worst <= 1;
    }
    row_close(&r);
    row_close(&other);
    model_destroy(&wrong);
    return passes;
}

static bool would_pass_throughout(const model *m, const hypothesis *faulty, row_set sampled) {
    return would_pass(m, faulty, sampled) && would_pass(m, faulty, every_row(&m->is.after));
}

/* Whether at this position some pair's angle differs from `other`'s, or from zero, by its
 * allowance and twice the radius: once for the bound, and once for the wrong output's own error. */
static bool parts_at(const model *m, const model *other, double position) {
    hypothesis h = m->is;
    if (h.spec.schedule.kind == ROPELAB_DYNAMIC)
        h.spec.schedule.sequence_length = larger(h.spec.schedule.sequence_length, position + 1);
    model there;
    if (!model_create(&there, m->subject, &h))
        return false;
    bool parts = false;
    for (int64_t i = 0; i < there.rungs.pairs; i++) {
        const double gap = there.rungs.frequency[i].hi - (other ? other->rungs.frequency[i].hi : 0);
        parts |= position * (fabs(gap) - there.drift[i]) > 2 * m->radius.relative;
    }
    model_destroy(&there);
    return parts;
}

/* To two digits, or 0 if there is none. */
static double deciding_position(const model *m, const hypothesis *faulty) {
    model other = {0};
    if (model_has_tables(m) || (faulty && !model_create(&other, m->subject, faulty)))
        return 0;
    double position = 1;
    while (position <= ROPELAB_MAX_POSITION && !parts_at(m, faulty ? &other : NULL, position))
        position = to_digits(ceil(position * 1.1), 2);
    model_destroy(&other);
    return position <= ROPELAB_MAX_POSITION ? position : 0;
}

static void explain(const model *m, const char *passer, double deciding, json_t *answer) {
    row_index unused;
    const double farthest = farthest_position(m->subject, m->rungs.axes, &unused);
    json_t *text;
    if (every_row(&m->is.after).count == 0)
        text = json_string("The tensors are empty.");
    else if (deciding > farthest)
        text = json_sprintf("%s would pass too, since the positions reach only %.10g. Position "
                            "%.10g or beyond would decide.",
                            passer, farthest, deciding);
    else if (deciding > 0)
        text = json_sprintf(
            "%s would pass too: where it would differ, the input is zero, tiny or not finite, or "
            "float32 angles may be anything. Values near 1 at positions from %.10g to about %.10g "
            "would decide.",
            passer, deciding, larger(2 * deciding, 10000));
    else
        text = json_sprintf("%s would pass too: nothing turns where the input has values to turn.",
                            passer);
    json_object_set_new(answer, "reason", text);
    if (deciding > 0)
        json_object_set_new(answer, "deciding_position", json_from_double(deciding));
}

static bool is_scheduled(const model *m) {
    const ropelab_schedule_kind kind = m->is.spec.schedule.kind;
    return kind != ROPELAB_PLAIN && kind != ROPELAB_CUSTOM && !model_has_tables(m);
}

bool doubt_is_decisive(const model *m, row_set sampled, json_t *answer) {
    const hypothesis plain = without_schedule(m, false);
    const bool plain_passes = is_scheduled(m) && would_pass_throughout(m, &plain, sampled);
    /* A schedule that never differs from plain RoPE, such as a factor of 1, scales nothing. */
    const double for_schedule = plain_passes ? deciding_position(m, &plain) : 0;
    if (would_pass_throughout(m, NULL, sampled)) {
        explain(m, "The unrotated input", larger(deciding_position(m, NULL), for_schedule), answer);
        return true;
    }
    if (for_schedule == 0)
        return false;
    char passer[64];
    snprintf(passer, sizeof passer, "Plain RoPE, without the %s schedule,",
             ropelab_schedule_name(m->is.spec.schedule.kind));
    explain(m, passer, for_schedule, answer);
    return true;
}

typedef struct {
    const model *model;
    row_set rows;
    json_t *names, *examples;
    hypothesis faulty; /* changed before each trial, which restores it */
} trials;

static void try_fault(trials *t, bool applies, const char *fault, const char *example) {
    const size_t count = json_array_size(t->names);
    const bool listed =
        count && strcmp(json_string_value(json_array_get(t->names, count - 1)), fault) == 0;
    if (applies && !listed && would_pass(t->model, &t->faulty, t->rows)) {
        json_array_append_new(t->names, json_string(fault));
        json_array_append_new(t->examples, json_string(example));
    }
    t->faulty = t->model->is;
}

static void try_ladder_faults(trials *t) {
    const model *m = t->model;
    hypothesis *h = &t->faulty;
    const ropelab_schedule_kind kind = m->is.spec.schedule.kind;
    h->spec.theta = h->spec.theta == 10000 ? 500000 : 10000;
    try_fault(t, kind != ROPELAB_CUSTOM, "theta", "another base");
    *h = without_schedule(m, true);
    try_fault(t, is_scheduled(m), "scaling", "the frequencies left unscaled");
    h->spec.gain = 1;
    try_fault(t, m->rungs.gain != 1, "gain", "the attention factor left out");
    memset(h->axis_source, 0, sizeof h->axis_source);
    try_fault(t, m->rungs.axes > 1, "axes", "one position axis for all pairs");
    h->narrow = &narrow_bf16;
    h->narrow_steps = NARROW_POSITION;
    try_fault(t, true, "precision", "positions in bf16");
    h->narrow = &narrow_f16;
    h->narrow_steps = NARROW_POSITION;
    try_fault(t, true, "precision", "positions in f16");
    h->narrow = &narrow_f16;
    h->narrow_steps = NARROW_FREQUENCY;
    try_fault(t, true, "precision", "frequencies in f16");
}

void doubt_list_untested(const model *m, row_set sampled, json_t *answer) {
    trials t = {m, sampled, json_array(), json_array(), m->is};
    hypothesis *h = &t.faulty;
    h->spec.pairing = h->spec.pairing == ROPELAB_HALF ? ROPELAB_ADJACENT : ROPELAB_HALF;
    try_fault(&t, m->rungs.pairs > 1, "pairing", "the other pairing");
    h->wiring = WIRED_FOR_OTHER_PAIRING;
    try_fault(&t, m->rungs.pairs > 1, "table-index", "a table laid out for the other pairing");
    h->spec.clockwise = !h->spec.clockwise;
    try_fault(&t, true, "direction", "turning the other way");
    h->wiring = WIRED_FIRST_OVERWRITTEN;
    try_fault(&t, true, "aliasing", "reading an overwritten input");
    h->shift = 1;
    try_fault(&t, true, "offset", "positions out by one");
    h->positions = (ropelab_positions){0};
    try_fault(&t, true, "offset", "the cache's length left out");
    h->positions.offset += h->positions.row_offsets ? h->positions.row_offsets[0] : 0;
    h->positions.row_offsets = NULL;
    h->positions.batch_stride = 0;
    try_fault(&t, true, "positions", "row 0's positions for every batch row");
    h->index = INDEX_OF_HEAD;
    try_fault(&t, true, "layout", "heads taken for tokens");
    if (!model_has_tables(m))
        try_ladder_faults(&t);
    json_object_set_new(answer, "untested", t.names);
    json_object_set_new(answer, "untested_examples", t.examples);
}
