/* Numbers held as the unevaluated sum of two doubles: about 104 bits, with no long double. */
#ifndef ROPELAB_SPEC_DOUBLE_DOUBLE_H
#define ROPELAB_SPEC_DOUBLE_DOUBLE_H

#include <math.h>

typedef struct {
    double hi, lo; /* |lo| <= ulp(hi) / 2 */
} dd;

#define DD_TWO_PI ((dd){0x1.921fb54442d18p+2, 0x1.1a62633145c07p-52})
#define DD_TWO_OVER_PI ((dd){0x1.45f306dc9c883p-1, -0x1.6b01ec5417056p-55})
#define DD_LN_2 ((dd){0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56})

static inline dd dd_of(double x) {
    return (dd){x, 0};
}

static inline dd dd_neg(dd x) {
    return (dd){-x.hi, -x.lo};
}

/* a + b exactly (Knuth's two-sum). */
static inline dd dd_sum(double a, double b) {
    const double sum = a + b, b_part = sum - a;
    return (dd){sum, (a - (sum - b_part)) + (b - b_part)};
}

static inline dd dd_add(dd x, dd y) {
    const dd high = dd_sum(x.hi, y.hi), low = dd_sum(x.lo, y.lo);
    const dd partial = dd_sum(high.hi, high.lo + low.hi);
    return dd_sum(partial.hi, partial.lo + low.lo);
}

static inline dd dd_sub(dd x, dd y) {
    return dd_add(x, dd_neg(y));
}

static inline dd dd_mul(dd x, dd y) {
    const double product = x.hi * y.hi;
    return dd_sum(product, fma(x.hi, y.hi, -product) + (x.hi * y.lo + x.lo * y.hi));
}

/* Two steps of long division. */
static inline dd dd_div(dd x, dd y) {
    const double quotient = x.hi / y.hi;
    return dd_sum(quotient, dd_sub(x, dd_mul(y, dd_of(quotient))).hi / y.hi);
}

dd ropelab_dd_exp(dd x);
dd ropelab_dd_log(dd x);
dd ropelab_dd_sqrt(dd x);

#endif
