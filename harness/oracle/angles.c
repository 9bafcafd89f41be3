/* Cosines and sines of position × frequency, by Taylor series around the nearest quarter turn.
 * There are no branches or calls, so that compilers can vectorise it. */
#include "oracle/oracle.h"
#include "oracle/vectorised.h"

#include <math.h>

static const twofold QUARTER_TURN = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

/* angle = rest + k·π/2, with |rest| <= π/4 or barely more. */
typedef struct {
    twofold rest;
    double cos_k, sin_k; /* of k·π/2: each is -1, 0 or 1 */
} reduced_angle;

/* Requires |x| < 2^51. */
static inline double nearest_whole(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

static inline reduced_angle reduce(double position, twofold frequency) {
    const twofold angle = exact_product(position, frequency.hi);
    const double k = nearest_whole(angle.hi * (1 / QUARTER_TURN.hi));
    const twofold turned = exact_product(k, QUARTER_TURN.hi);
    /* The first difference cancels exactly. The small terms are below 2^-51 of the angle. */
    const double small = (angle.lo - turned.lo) + (position * frequency.lo - k * QUARTER_TURN.lo);
    const double quadrant = k - 4 * nearest_whole(k / 4); /* -2 to 2 */
    return (reduced_angle){exact_sum(angle.hi - turned.hi, small), 1 - fabs(quadrant),
                           quadrant * (2 - fabs(quadrant))};
}

/* With z = r², cos r = 1 - z/2! + z²/4! - z³/6! + z⁴·cos_tail(z). */
static inline double cos_tail(double z) {
    const double last = 1 / 20922789888000.0 - z * (1 / 6402373705728000.0);
    const double middle = 1 / 479001600.0 - z * (1 / 87178291200.0 - z * last);
    return 1 / 40320.0 - z * (1 / 3628800.0 - z * middle);
}

/* sin(r)/r = 1 - z/3! + z²/5! - z³/7! + z⁴·sin_tail(z). */
static inline double sin_tail(double z) {
    const double last = 1 / 355687428096000.0 - z * (1 / 121645100408832000.0);
    const double middle = 1 / 6227020800.0 - z * (1 / 1307674368000.0 - z * last);
    return 1 / 362880.0 - z * (1 / 39916800.0 - z * middle);
}

/* On entry, cos holds each pair's position. */
VECTORISED static void turn(int64_t pairs, const twofold *frequency, double *cos, double *sin) {
#pragma omp simd
    for (int64_t i = 0; i < pairs; i++) {
        const reduced_angle a = reduce(cos[i], frequency[i]);
        const double r = a.rest.hi, z = r * r;
        const double c_rest = z * (0.5 - z * (1 / 24.0 - z * (1 / 720.0 - z * cos_tail(z))));
        const double s_rest = z * (1 / 6.0 - z * (1 / 120.0 - z * (1 / 5040.0 - z * sin_tail(z))));
        const double c = 1 - (c_rest + r * a.rest.lo), s = r - (r * s_rest - a.rest.lo);
        cos[i] = c * a.cos_k - s * a.sin_k;
        sin[i] = s * a.cos_k + c * a.sin_k;
    }
}

void oracle_angles(const ladder *rungs, const double *position, double *cos, double *sin) {
    for (int64_t i = 0; i < rungs->pairs; i++) /* a gather would keep the other loop scalar */
        cos[i] = position[rungs->axis[i]];
    turn(rungs->pairs, rungs->frequency, cos, sin);
}

/* 1 - z·inner/divisor: one step of a series in nested form. */
static inline twofold nest(twofold z, twofold inner, double divisor) {
    const twofold term = twofold_multiply(z, inner);
    const double quotient = term.hi / divisor;
    const twofold back = exact_product(quotient, divisor);
    const double remainder = ((term.hi - back.hi) - back.lo) + term.lo;
    return twofold_add((twofold){1, 0}, (twofold){-quotient, -remainder / divisor});
}

/* x·f + y·g, where one of f and g is 0 and the other ±1. */
static inline twofold select_signed(twofold x, double f, twofold y, double g) {
    return (twofold){x.hi * f + y.hi * g, x.lo * f + y.lo * g};
}

void oracle_fine_angles(const ladder *rungs, const double *position, twofold *cos, twofold *sin) {
    for (int64_t i = 0; i < rungs->pairs; i++) {
        const reduced_angle a = reduce(position[rungs->axis[i]], rungs->frequency[i]);
        const twofold z = twofold_multiply(a.rest, a.rest);
        /* The tails are below 2^-17 of the result, so one double is enough for them. */
        twofold c = exact_sum(1, -720 * z.hi * cos_tail(z.hi));
        twofold s = exact_sum(1, -5040 * z.hi * sin_tail(z.hi));
        c = nest(z, nest(z, nest(z, c, 5 * 6), 3 * 4), 1 * 2);
        s = twofold_multiply(a.rest, nest(z, nest(z, nest(z, s, 6 * 7), 4 * 5), 2 * 3));
        cos[i] = select_signed(c, a.cos_k, s, -a.sin_k);
        sin[i] = select_signed(s, a.cos_k, c, a.sin_k);
    }
}
