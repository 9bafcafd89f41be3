/* Branch and bound. Over an interval of the parameter each angle sweeps an arc, and an interval is
 * dropped when one arc misses its reading. What survives is polished by Gauss-Newton. */
#include "verify/unwrap.h"

#include "verify/numbers.h"

#include <stdlib.h>

enum { MOST_DEPTH = 56, MOST_SPLITS = 1500, POLISH_STEPS = 6 };
#define USELESS 1.5       /* radians: a reading with more tolerance says nothing */
#define COMFORTABLE 0.6   /* of the tolerance: leaves room for the rows that were not read */
#define LINEAR_ENOUGH 4.0 /* tolerances swept */

/* It works on u, which is the value or its logarithm. */
typedef struct {
    const phase_problem *problem;
    value_range range;
    double *stack; /* a vector of angles per level, and four more */
    int splits;
    estimate found;
} solver;

static double value_of(const solver *s, double u) {
    return s->range.step > 0 ? u : exp(u);
}

static double u_of(const solver *s, double value) {
    return s->range.step > 0 ? value : log(value);
}

static const double *probe(const solver *s, int slot, double value) {
    double *angles = s->stack + slot * s->problem->count;
    s->problem->angles(s->problem->context, value, angles);
    return angles;
}

enum { SLOT_NEAR = MOST_DEPTH, SLOT_FAR, SLOT_HERE, SLOT_BESIDE, SLOTS };

static double tolerance_at(reading r, double angle) {
    return r.tolerance + r.slip * fabs(angle);
}

typedef struct {
    double squares; /* of residuals over tolerances */
    double count;
    bool agrees;
} fitness;

static fitness fitness_at(const solver *s, double value) {
    const double *angles = probe(s, SLOT_HERE, value);
    fitness f = {.agrees = value >= s->range.low && value <= s->range.high};
    for (int64_t k = 0; k < s->problem->count; k++) {
        const reading r = s->problem->readings[k];
        const double tolerance = tolerance_at(r, angles[k]);
        if (tolerance > USELESS)
            continue;
        const double residual = wrapped(r.phase - angles[k]) / tolerance;
        f.squares += residual * residual;
        f.count++;
        f.agrees &= fabs(residual) <= 1;
    }
    return f;
}

/* The Gauss-Newton step from u, with slopes taken across `width`. */
static double newton_step(const solver *s, double u, double width, double *curvature) {
    if (value_of(s, u + width) > s->range.high)
        width = -width;
    const double *here = probe(s, SLOT_HERE, value_of(s, u));
    const double *beside = probe(s, SLOT_BESIDE, value_of(s, u + width));
    double gradient = 0;
    *curvature = 0;
    for (int64_t k = 0; k < s->problem->count; k++) {
        const reading r = s->problem->readings[k];
        const double tolerance = tolerance_at(r, here[k]);
        const double slope = tolerance > USELESS ? 0 : (beside[k] - here[k]) / (width * tolerance);
        gradient += slope * wrapped(r.phase - here[k]) / tolerance;
        *curvature += slope * slope;
    }
    const double step = *curvature > 0 ? gradient / *curvature : 0;
    return s->range.step > 0 ? step : smaller(larger(step, -1), 1);
}

static double tidy(const solver *s, double best, fitness of_best) {
    if (s->range.whole && s->range.step > 0)
        return fitness_at(s, round(best)).agrees ? round(best) : best;
    /* Within four standard errors, or within what a float32 ladder can get wrong in every token. */
    const double most = of_best.squares * (1 + 16 / of_best.count);
    for (int digits = s->range.whole ? 0 : 1; digits < 9; digits++) {
        const double value = digits ? to_digits(best, digits) : exp2(round(log2(best)));
        if (fabs(value - best) > 0.25 * fabs(best))
            continue;
        const fitness f = fitness_at(s, value);
        if (f.agrees && (f.squares <= most || fabs(value - best) < 2e-5 * fabs(best)))
            return value;
    }
    return best;
}

static bool polish(solver *s, double u, double width) {
    fitness f = fitness_at(s, value_of(s, u));
    double curvature = 0;
    for (int k = 0; k < POLISH_STEPS; k++) {
        const double step = newton_step(s, u, width / 16, &curvature);
        const double value = smaller(larger(value_of(s, u + step), s->range.low), s->range.high);
        const fitness next = fitness_at(s, value);
        if (!(next.squares < f.squares))
            break;
        const bool settled = next.squares > f.squares * (1 - 1e-4);
        u = u_of(s, value);
        f = next;
        if (settled)
            break;
    }
    if (!f.agrees || f.count == 0)
        return false;
    const double best = value_of(s, u), spread = 3 * sqrt(f.squares / f.count / curvature);
    s->found = (estimate){best, tidy(s, best, f), s->range.step > 0 ? spread : best * spread};
    return true;
}

/* The most tolerances that any reading sweeps between the two ends, or -1 if one misses. */
static double sweep(const phase_problem *p, const double *from, const double *to) {
    double most = 0;
    for (int64_t k = 0; k < p->count; k++) {
        const double half = fabs(to[k] - from[k]) / 2, middle = (to[k] + from[k]) / 2;
        const double tolerance = tolerance_at(p->readings[k], fabs(middle) + half);
        if (!(fabs(wrapped(p->readings[k].phase - middle)) <= half + tolerance))
            return -1;
        if (tolerance <= USELESS)
            most = larger(most, half / smaller(tolerance, 0.1));
    }
    return most;
}

static bool descend(solver *s, double near, const double *at_near, double far, const double *at_far,
                    int depth) {
    const double swept = sweep(s->problem, at_near, at_far), middle = (near + far) / 2;
    if (swept < 0 || depth == MOST_DEPTH || s->splits++ > MOST_SPLITS)
        return false;
    if (swept < LINEAR_ENOUGH) {
        s->splits += 2 * POLISH_STEPS;
        return polish(s, middle, fabs(far - near));
    }
    const double *at_middle = probe(s, depth, value_of(s, middle));
    return descend(s, near, at_near, middle, at_middle, depth + 1) ||
           descend(s, middle, at_middle, far, at_far, depth + 1);
}

/* Searches on from *reached by one stride. A direction that proves too costly is closed. */
static bool advance(solver *s, double *reached, double stride, double limit) {
    const double near = *reached;
    if (near == limit)
        return false;
    const double far = stride > 0 ? smaller(near + stride, limit) : larger(near + stride, limit);
    s->splits = 0;
    const bool found = descend(s, near, probe(s, SLOT_NEAR, value_of(s, near)), far,
                               probe(s, SLOT_FAR, value_of(s, far)), 0);
    *reached = s->splits > MOST_SPLITS ? limit : far;
    return found;
}

bool phase_solve(const phase_problem *problem, value_range range, estimate *found) {
    if (problem->count == 0)
        return false;
    solver s = {problem, range, malloc(SLOTS * problem->count * sizeof(double)), 0, {0, 0, 0}};
    const double low = u_of(&s, range.low), high = u_of(&s, range.high);
    double up = smaller(larger(u_of(&s, range.start), low), high), down = up;
    double stride = range.step > 0 ? range.step : 0.5;
    bool solved = false;
    while (s.stack && !solved && (up != high || down != low)) {
        solved = advance(&s, &up, stride, high) || advance(&s, &down, -stride, low);
        stride *= range.step > 0 ? 8 : 2;
    }
    free(s.stack);
    *found = s.found;
    return solved;
}

typedef struct {
    const double *slopes;
    int64_t count;
} line;

static void linear_angles(void *context, double value, double *angles) {
    const line *l = context;
    for (int64_t k = 0; k < l->count; k++)
        angles[k] = value * l->slopes[k];
}

bool phase_solve_linear(const reading *readings, const double *slopes, int64_t count,
                        value_range range, estimate *found) {
    line l = {slopes, count};
    return phase_solve(&(phase_problem){readings, count, linear_angles, &l}, range, found);
}

bool phases_agree_linear(const reading *readings, const double *slopes, int64_t count,
                         double value) {
    for (int64_t k = 0; k < count; k++) {
        const double angle = value * slopes[k], tolerance = tolerance_at(readings[k], angle);
        if (tolerance <= USELESS &&
            !(fabs(wrapped(readings[k].phase - angle)) <= COMFORTABLE * tolerance))
            return false;
    }
    return true;
}
