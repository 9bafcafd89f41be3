/* The matrix and the angle's allowance of each pair, found once for all the heads of a token. */
#include "verify/row.h"

static phasor as_stored(const model *m, phasor z) {
    if (!(m->is.narrow_steps & NARROW_TABLE))
        return z;
    return (phasor){narrowed(z.cos, m->is.narrow), narrowed(z.sin, m->is.narrow)};
}

void row_set_pair(row *r, int64_t pair, phasor first, phasor second) {
    const model *m = r->model;
    const phasor p = as_stored(m, first), q = as_stored(m, second);
    double y1[2] = {p.cos, -p.sin}, y2[2] = {q.sin, q.cos}; /* the weights of a and b */
    if (m->is.wiring == WIRED_FIRST_SIGN_WRONG) {
        y1[1] = p.sin;
    } else if (m->is.wiring == WIRED_SECOND_SIGN_WRONG) {
        y2[0] = -q.sin;
    } else if (m->is.wiring == WIRED_FIRST_OVERWRITTEN) { /* y2 = y1·sin + b·cos */
        y2[0] = q.sin * y1[0];
        y2[1] += q.sin * y1[1];
    } else if (m->is.wiring == WIRED_SECOND_OVERWRITTEN) { /* y1 = a·cos - y2·sin */
        y1[0] -= p.sin * y2[0];
        y1[1] = -p.sin * y2[1];
    }
    r->of_a[0][pair] = y1[0];
    r->of_b[0][pair] = y1[1];
    r->of_a[1][pair] = y2[0];
    r->of_b[1][pair] = y2[1];
    r->gain[pair] = sqrt(p.cos * p.cos + p.sin * p.sin);
}

VECTORISED static void set_rotations(const row *shared, double gain, double turn) {
    const row r = *shared;
#pragma omp simd
    for (int64_t i = 0; i < r.pairs; i++) {
        r.of_b[1][i] = r.of_a[0][i] *= gain;
        r.of_b[0][i] = -(r.of_a[1][i] *= turn * gain);
        r.gain[i] = gain;
    }
}

static void set_exact_angles(row *r) {
    const model *m = r->model;
    const double gain = m->rungs.gain, turn = m->subject->given.backward ? -1 : 1;
    oracle_angles(&m->rungs, r->position, r->of_a[0], r->of_a[1]);
    set_rotations(r, gain, turn);
    if (m->is.output != ROPELAB_F64)
        return;
    oracle_fine_angles(&m->rungs, r->position, r->fine_cos, r->fine_sin);
    for (int64_t i = 0; i < r->pairs; i++) {
        r->fine_cos[i] = twofold_scale(r->fine_cos[i], gain);
        r->fine_sin[i] = twofold_scale(r->fine_sin[i], turn * gain);
    }
}

static void set_modelled_angles(row *r) {
    const model *m = r->model;
    for (int64_t i = 0; i < r->pairs; i++) {
        const int64_t first = model_entry(m, i, 0), second = model_entry(m, i, 1);
        const phasor z = model_phasor(m, first, r->at.batch, r->position, 0);
        row_set_pair(r, i, z,
                     second == first ? z : model_phasor(m, second, r->at.batch, r->position, 0));
        r->fine_cos[i] = (twofold){z.cos, 0};
        r->fine_sin[i] = (twofold){z.sin, 0};
    }
}

/* The end of each arc, from the tangent of half its angle. x + x³/2 is above tan x up to 0.9, so
 * no arc is cut short; longer ones become the whole circle. */
VECTORISED static void set_arc_ends(const row *shared) {
    const row r = *shared;
#pragma omp simd
    for (int64_t i = 0; i < r.pairs; i++) {
        const double half = r.arc[i] / 2, t = half < 0.9 ? half * (1 + half * half / 2) : 0x1p40;
        const double inverse = 1 / (1 + t * t);
        r.arc_cos[i] = (1 - t * t) * inverse;
        r.arc_sin[i] = 2 * t * inverse;
    }
}

static double allowance(const row *r, int64_t entry) {
    return r->model->drift[entry] * fabs(r->position[r->model->rungs.axis[entry]]);
}

void row_find_angles(row *r) {
    const model *m = r->model;
    if (m->from_oracle && !model_has_tables(m))
        set_exact_angles(r);
    else
        set_modelled_angles(r);
    if (m->is.wiring == WIRED_SOUNDLY)
        for (int64_t i = 0; i < r->pairs; i++)
            r->arc[i] = allowance(r, i);
    else
        for (int64_t i = 0; i < r->pairs; i++)
            r->arc[i] =
                larger(allowance(r, model_entry(m, i, 0)), allowance(r, model_entry(m, i, 1)));
    set_arc_ends(r);
}
