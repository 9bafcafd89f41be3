#include "verify/turns.h"

#include <stdlib.h>

/* As row_radius, allowing too for a gain that is yet to be found and for a narrow table. */
static double reach(const row *r, int64_t i) {
    const hypothesis *h = &r->model->is;
    const double table = h->narrow_steps & NARROW_TABLE ? format_of(h->narrow->digits).roundoff : 0;
    return row_radius(r, i) + (0x1p-22 + 2 * table) * r->length[i];
}

/* Where pairs do not turn as one, lengths say nothing, but the side that reads no overwritten value
 * is the prediction times the gain if the angles are right. */
static lengths regress_gain(row *r, row_set rows) {
    const int side = r->model->is.wiring == WIRED_SECOND_OVERWRITTEN;
    double product = 0, squares = 0;
    for (int64_t k = 0; k < rows.count; k++) {
        row_passes(r, row_at(rows, k));
        for (int64_t i = 0; i < r->pairs; i++) {
            if (!row_pair_counts(r, i))
                continue;
            const double bound = reach(r, i) + r->arc[i] * r->length[i],
                         t = r->predicted[side][i] / bound;
            product += t * r->got[side][i] / bound;
            squares += t * t;
        }
    }
    const double gain = r->model->rungs.gain * product / squares;
    return (lengths){.gain = {gain, to_digits(gain, 8), 0}};
}

static lengths confine_gain(row *r, row_set rows) {
    const model *m = r->model;
    /* Each pair confines the ratio of the gains to an interval. */
    double low = 0, high = INFINITY, weight = 0, sum = 0, squares = 0, count = 0;
    bool own_gain = true;
    for (int64_t k = 0; k < rows.count && low <= high; k++) {
        row_passes(r, row_at(rows, k));
        for (int64_t i = 0; i < r->pairs; i++) {
            if (!row_pair_counts(r, i))
                continue;
            const double ratio = 1 + r->stretch[i], slack = reach(r, i) / r->length[i];
            const double lost = m->radius.absolute / r->length[i], relative = slack - lost;
            low = larger(low, (ratio - lost) / (1 + relative));
            high = smaller(high, (ratio + lost) / (1 - relative));
            own_gain &= fabs(r->stretch[i]) * r->length[i] <= row_radius(r, i);
            weight += 1 / (slack * slack);
            sum += r->stretch[i] / (slack * slack);
            squares += r->stretch[i] * r->stretch[i] / (slack * slack);
            count++;
        }
    }
    const double mean = count > 0 ? sum / weight : 0, gain = m->rungs.gain * (1 + mean);
    const double variance = count > 0 ? larger(squares / weight - mean * mean, 0) / count : 0;
    const double spread = 3 * m->rungs.gain * sqrt(variance);
    const int digits = (int)smaller(larger(1.5 + log10(gain / spread), 3), 9);
    const estimate fitted = {gain, to_digits(gain, digits), spread};
    return (lengths){low <= high, low <= high && own_gain, fitted};
}

lengths lengths_measure(const model *m, row_set rows) {
    row r;
    if (!row_open(&r, m))
        return (lengths){0};
    const lengths found = model_is_rigid(m) ? confine_gain(&r, rows) : regress_gain(&r, rows);
    row_close(&r);
    return found;
}

double misfit_measure(const model *m, row_set rows, int64_t *work) {
    row r;
    if (!row_open(&r, m))
        return INFINITY;
    double sum = 0, count = 0;
    for (int64_t k = 0; k < rows.count && isfinite(sum); k++) {
        sum += row_passes(&r, row_at(rows, k)) ? 0 : INFINITY;
        for (int64_t i = 0; i < r.pairs; i++) {
            const bool counts = row_pair_counts(&r, i);
            sum += counts ? r.excess[i] : 0;
            count += counts;
        }
        count += (double)m->subject->channels / 2 - (double)r.pairs;
        *work += r.pairs;
    }
    row_close(&r);
    return sum / larger(count, 1);
}

/* The normal equations for a pair's cosine and sine, each output weighted by its bound. */
typedef struct {
    double cc, cs, ss, cy, sy, count;
} normal_equations;

static void add_output(normal_equations *n, double of_cos, double of_sin, double y, double bound) {
    const double c = of_cos / bound, s = of_sin / bound;
    n->cc += c * c;
    n->cs += c * s;
    n->ss += s * s;
    n->cy += c * y / bound;
    n->sy += s * y / bound;
}

static void add_row(normal_equations *pairs, const row *r) {
    const wiring wired = r->model->is.wiring;
    for (int64_t i = 0; i < r->pairs; i++) {
        if (!row_pair_counts(r, i))
            continue;
        const double a = r->a[i], b = r->b[i],
                     bound = reach(r, i) * (model_is_rigid(r->model) ? 1 : 2);
        const double y1 = r->got[0][i], y2 = r->got[1][i];
        add_output(&pairs[i], a,
                   wired == WIRED_FIRST_SIGN_WRONG     ? b
                   : wired == WIRED_SECOND_OVERWRITTEN ? -y2
                                                       : -b,
                   y1, bound);
        if (wired != WIRED_FOR_OTHER_PAIRING) /* where the second side has another angle */
            add_output(&pairs[i], b,
                       wired == WIRED_SECOND_SIGN_WRONG   ? -a
                       : wired == WIRED_FIRST_OVERWRITTEN ? y1
                                                          : a,
                       y2, bound);
        pairs[i].count++;
    }
}

/* The weighted errors have a norm of at most √count, so the solution's is at most √(count/λ), with
 * λ the smaller eigenvalue. */
static reading solve(const normal_equations *n, const model *m) {
    const double determinant = n->cc * n->ss - n->cs * n->cs;
    const double least = (n->cc + n->ss) / 2 - hypot((n->cc - n->ss) / 2, n->cs);
    phasor z = {(n->ss * n->cy - n->cs * n->sy) / determinant,
                (n->cc * n->sy - n->cs * n->cy) / determinant};
    const double sine = sqrt(n->count / least) / hypot(z.cos, z.sin);
    if (!(sine < 0.9))
        return (reading){.tolerance = INFINITY};
    if (m->subject->given.backward)
        z.sin = -z.sin;
    if (m->is.wiring == WIRED_SINE_FOR_COSINE)
        z = (phasor){z.sin, z.cos};
    return (reading){.phase = atan2(z.sin, z.cos), .tolerance = asin(sine)};
}

bool turns_measure(turns *t, const model *m, row_set rows) {
    const int64_t pairs = m->rungs.pairs, cells = fewer(TURN_TOKENS, rows.count + 1) * pairs;
    *t = (turns){.pairs = pairs, .readings = malloc(cells * sizeof(reading))};
    normal_equations *sums = calloc(cells, sizeof *sums);
    row r;
    const bool ready = t->readings && sums && row_open(&r, m);
    for (int64_t k = 0; ready && k < rows.count; k++) {
        row_passes(&r, row_at(rows, k));
        if (r.new_angles && t->tokens == TURN_TOKENS)
            break;
        if (r.new_angles)
            t->at[t->tokens++] = r.at;
        add_row(sums + (t->tokens - 1) * pairs, &r);
    }
    for (int64_t cell = 0; ready && cell < t->tokens * pairs; cell++)
        t->readings[cell] = solve(&sums[cell], m);
    if (ready)
        row_close(&r);
    free(sums);
    return ready;
}

void turns_free(turns *t) {
    free(t->readings);
    *t = (turns){0};
}
