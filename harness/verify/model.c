#include "verify/model.h"

#include "element.h"
#include "positions.h"
#include "spec/plan.h"
#include "spec/problems.h"

#include <stdlib.h>

double narrowed(double value, const narrow_type *type) {
    number_format format = format_of(type->range);
    format.roundoff = format_of(type->digits).roundoff;
    const double spacing = spacing_at(value, format);
    const double rounded = type->to_whole(value / spacing) * spacing;
    return fabs(rounded) > format.greatest ? copysign(INFINITY, value) : rounded;
}

static double narrowed_at(const hypothesis *h, unsigned step, double value) {
    return h->narrow_steps & step ? narrowed(value, h->narrow) : value;
}

hypothesis as_described(const subject *s) {
    hypothesis h = {.spec = *s->given.spec,
                    .positions = s->given.positions,
                    .after = s->given.after,
                    .work = s->work,
                    .output = s->output};
    h.spec.rotary_dim = spec_rotary_dim(&h.spec);
    if (s->given.tables.cos)
        h.spec.gain = 1;
    for (int axis = 0; axis < ROPELAB_MAX_AXES; axis++)
        h.axis_source[axis] = (uint8_t)axis;
    return h;
}

/* Everything that follows from the hypothesis and its ladder. */
static bool complete(model *m) {
    const ropelab_spec *spec = &m->is.spec;
    const int64_t pairs = m->rungs.pairs;
    m->drift = calloc(pairs, sizeof *m->drift);
    if (!m->drift) {
        model_destroy(m);
        return false;
    }
    for (int64_t i = 0; i < pairs && !model_has_tables(m); i++)
        m->drift[i] = standard_drift(spec, i, m->rungs.frequency[i].hi);
    m->radius = standard_radius_of(m->subject->input, m->is.work, m->is.output, m->rungs.gain);

    const bool reversed = m->subject->given.backward != m->is.half_to_adjacent;
    const pair_channels second = oracle_channels(spec->pairing, reversed, pairs, 1);
    m->first = oracle_channels(spec->pairing, reversed, pairs, 0);
    m->in_step = second.in[0];
    m->out_step = second.out[0];
    for (int side = 0; side < 2; side++) {
        m->first.in[side] += spec->rotary_start;
        m->first.out[side] += spec->rotary_start;
    }
    return true;
}

bool model_described(model *m, const subject *s, reason *why) {
    *m = (model){.subject = s, .is = as_described(s), .from_oracle = true};
    if (!ladder_create(&m->is.spec, &m->rungs, why))
        return false;
    return complete(m) || refuse(why, "out of memory");
}

/* 1/theta^(2i/R), with the exponent and the power rounded. */
static double narrow_power(const hypothesis *h, int64_t pair) {
    const double exponent = narrowed(2 * (double)pair / (double)h->spec.rotary_dim, h->narrow);
    const double power = pow(h->spec.theta, exponent);
    return (h->spec.clockwise ? -1 : 1) / fmin(narrowed(power, h->narrow), DBL_MAX);
}

bool model_create(model *m, const subject *s, const hypothesis *h) {
    *m = (model){.subject = s, .is = *h};
    ropelab_plan *plan;
    if (ropelab_plan_create(&h->spec, &plan).code != ROPELAB_OK)
        return false;
    m->rungs = (ladder){.pairs = plan->pairs,
                        .frequency = calloc(plan->pairs, sizeof(twofold)),
                        .axis = malloc(plan->pairs),
                        .axes = plan->axes,
                        .gain = ropelab_plan_gain(plan)};
    const bool allocated = m->rungs.frequency && m->rungs.axis;
    for (int64_t i = 0; allocated && i < plan->pairs; i++) {
        const double w = h->frequency ? h->frequency[i] : ropelab_plan_frequency(plan, i);
        m->rungs.frequency[i].hi = h->narrow_steps & NARROW_POWER ? narrow_power(h, i) : w;
        m->rungs.axis[i] = (h->axis ? h->axis : plan->axis)[i];
    }
    ropelab_plan_destroy(plan);
    if (!allocated)
        model_destroy(m);
    return allocated && complete(m);
}

void model_destroy(model *m) {
    ladder_destroy(&m->rungs);
    free(m->drift);
    m->drift = NULL;
}

double model_vagueness(const model *m, double position) {
    double sum = 0;
    for (int64_t i = 0; i < m->rungs.pairs; i++)
        sum += smaller(m->drift[i] * position, 1);
    return sum / (double)m->rungs.pairs;
}

static int64_t index_taken(const model *m, row_index at) {
    const subject *s = m->subject;
    switch (m->is.index) {
    case INDEX_OF_FIRST_TOKEN:
        return 0;
    case INDEX_OF_HEAD:
        return at.head;
    case INDEX_OF_BATCH:
        return at.batch;
    case INDEX_HT_READ_AS_TH:
        return (at.head * s->tokens + at.token) / s->heads;
    case INDEX_TH_READ_AS_HT:
        return (at.token * s->heads + at.head) % s->tokens;
    case INDEX_BT_READ_AS_TB:
        return (at.batch * s->tokens + at.token) / s->batches;
    case INDEX_TB_READ_AS_BT:
        return (at.token * s->batches + at.batch) % s->tokens;
    default:
        return at.token;
    }
}

void model_position(const model *m, row_index at, double *position) {
    const hypothesis *h = &m->is;
    /* Past the last token, positions count on. */
    const int64_t index = index_taken(m, at), token = fewer(index, m->subject->tokens - 1);
    for (int axis = 0; axis < m->rungs.axes; axis++) {
        const double given = position_at(&h->positions, h->axis_source[axis], at.batch, token);
        position[axis] =
            narrowed_at(h, NARROW_POSITION, given + (double)(index - token) + h->shift);
    }
}

int64_t model_entry(const model *m, int64_t pair, int side) {
    const int64_t pairs = m->rungs.pairs;
    switch (m->is.wiring) {
    case WIRED_TO_NEXT:
        return (pair + 1) % pairs;
    case WIRED_TO_PREVIOUS:
        return (pair + pairs - 1) % pairs;
    case WIRED_IN_REVERSE:
        return pairs - 1 - pair;
    case WIRED_TO_HALF_INDEX:
        return pair / 2;
    case WIRED_TO_DOUBLE_INDEX:
        return 2 * pair % pairs;
    case WIRED_FOR_OTHER_PAIRING: /* a table as wide as the slice, indexed by channel */
        return m->out_step == 2 ? (2 * pair + side) % pairs : (pair + side * pairs) / 2;
    default:
        return pair;
    }
}

double model_angle(const model *m, int64_t entry, const double *position, double nudge) {
    const double w = m->rungs.frequency[entry].hi + nudge * m->drift[entry];
    const double p = position[m->rungs.axis[entry]];
    return narrowed_at(&m->is, NARROW_ANGLE, p * narrowed_at(&m->is, NARROW_FREQUENCY, w));
}

static phasor from_tables(const model *m, int64_t entry, int64_t batch, double position) {
    const ropelab_tables *t = &m->subject->given.tables;
    if (!(position >= 0 && position < (double)t->rows))
        return (phasor){NAN, NAN};
    const int64_t at =
        batch * t->batch_stride + (int64_t)position * t->row_stride + entry * t->pair_stride;
    const double turn = m->is.spec.clockwise == m->subject->given.spec->clockwise ? 1 : -1;
    return (phasor){element_get(t->cos, t->dtype, at), turn * element_get(t->sin, t->dtype, at)};
}

phasor model_phasor(const model *m, int64_t entry, int64_t batch, const double *position,
                    double nudge) {
    phasor z;
    if (model_has_tables(m))
        z = from_tables(m, entry, batch, position[0]);
    else
        sincos(model_angle(m, entry, position, nudge), &z.sin, &z.cos);
    if (m->is.wiring == WIRED_SINE_FOR_COSINE)
        z = (phasor){z.sin, z.cos};
    const double gain = m->rungs.gain;
    return (phasor){gain * z.cos, (m->subject->given.backward ? -gain : gain) * z.sin};
}
