/* The reasons why a pair that failed the bound may yet agree with the model. */
#include "verify/row.h"

static void set_aside(row *r, int64_t i) {
    r->length[i] = r->stretch[i] = r->excess[i] = 0;
    r->predicted[0][i] = r->predicted[1][i] = r->error[0][i] = r->error[1][i] = 0;
}

/* The input or a given table is not finite, or a result may not fit its type. */
static bool cannot_be_judged(const row *r, int64_t i) {
    const model *m = r->model;
    if (!isfinite(r->a[i]) || !isfinite(r->b[i]) || (m->from_oracle && !isfinite(r->gain[i])))
        return true;
    const double greatest =
        smaller(format_of(m->is.work).greatest, format_of(m->is.output).greatest);
    for (int side = 0; side < 2; side++) {
        /* Neither product, nor their sum, is larger than this. */
        const double reach = fabs(r->of_a[side][i] * r->a[i]) + fabs(r->of_b[side][i] * r->b[i]) +
                             (m->radius.relative + r->arc[i]) * r->length[i];
        const double input = larger(fabs(r->a[i]), fabs(r->b[i]));
        if (larger(reach, input) > greatest && !(fabs(r->got[side][i]) < greatest))
            return true;
    }
    return false;
}

/* A channel whose partner is excused is judged alone. */
static bool is_excused(const row *r, int64_t i) {
    const model *m = r->model;
    const double bound =
        (row_radius(r, i) + r->arc[i] * r->length[i]) * (model_is_rigid(m) ? 1 : 2);
    int excused = 0, sound = 0;
    for (int side = 0; side < 2; side++)
        if (row_excuses(r, model_output_channel(m, i, side)))
            excused++;
        else
            sound += fabs(r->error[side][i]) <= bound;
    return excused > 0 && excused + sound == 2;
}

static double clamped(double value, double centre, double reach) {
    return smaller(larger(value, centre - reach), centre + reach);
}

/* Among the table entries that the angle's allowance admits, the nearest to what the data show. */
static phasor nearest_entry(const row *r, int64_t i, phasor z) {
    const double a = r->a[i], b = r->b[i], y1 = r->got[0][i], y2 = r->got[1][i];
    const double square = a * a + b * b, reach = (r->arc[i] + 0x1p-21) * r->gain[i];
    return (phasor){clamped((a * y1 + b * y2) / square, z.cos, reach),
                    clamped((a * y2 - b * y1) / square, z.sin, reach)};
}

/* Float32 errors can carry a value across a tie, and it then rounds to the other neighbour. The
 * entry that fits stays in place for the token's other heads. */
static bool rounds_another_way(row *r, int64_t i) {
    const model *m = r->model;
    if (!isfinite(r->gain[i])) /* a narrow position or angle overflowed */
        return isnan(r->got[0][i]) && isnan(r->got[1][i]);
    static const double nudges[] = {0, -1, 1, 0}; /* the last restores the pair */
    for (int k = 0; k < COUNT(nudges); k++) {
        phasor z[2];
        for (int side = 0; side < 2; side++)
            z[side] = model_phasor(m, model_entry(m, i, side), r->at.batch, r->position, nudges[k]);
        if (m->is.narrow_steps & NARROW_TABLE && model_is_rigid(m) && k + 1 < COUNT(nudges))
            z[0] = z[1] = nearest_entry(r, i, z[0]);
        row_set_pair(r, i, z[0], z[1]);
        if (row_measure(r, i, i + 1) <= 1)
            return true;
    }
    return false;
}

static void review(row *r, int64_t i, bool hopeless) {
    const hypothesis *h = &r->model->is;
    if (cannot_be_judged(r, i)) {
        set_aside(r, i);
        r->skipped++;
    } else if ((h->leaves_copies || h->leaves_blanks) && is_excused(r, i)) {
        set_aside(r, i);
    } else if (h->narrow_steps && !hopeless && rounds_another_way(r, i)) {
        if (!isfinite(r->gain[i]))
            set_aside(r, i);
    } else if (!isfinite(r->excess[i])) {
        r->excess[i] = r->error[0][i] = r->error[1][i] = INFINITY;
        r->stretch[i] = 0;
    }
}

double row_review(row *r) {
    double worst = 0;
    for (int64_t i = 0; i < r->pairs; i++) {
        if (!(r->excess[i] <= 1))
            review(r, i, worst > 1);
        worst = larger(worst, r->excess[i]);
    }
    return worst;
}
