#include "spec/double_double.h"

static dd times_power_of_two(dd x, int exponent) {
    return (dd){ldexp(x.hi, exponent), ldexp(x.lo, exponent)};
}

/* e^x - 1 for |x| < 0.7: a Taylor series at x / 2^8, whose first omitted term is below 2^-110 of
 * the sum, then eight doublings by e^2y - 1 = m·(m + 2), with m = e^y - 1. */
static dd small_expm1(dd x) {
    enum { HALVINGS = 8, TERMS = 10 };
    const dd y = times_power_of_two(x, -HALVINGS);
    dd m = dd_of(0);
    for (int term = TERMS; term > 0; term--)
        m = dd_mul(dd_div(y, dd_of(term)), dd_add(m, dd_of(1)));
    for (int i = 0; i < HALVINGS; i++)
        m = dd_mul(m, dd_add(m, dd_of(2)));
    return m;
}

/* e^x = 2^k · e^(x - k·ln 2) */
dd ropelab_dd_exp(dd x) {
    if (!(fabs(x.hi) < 800))
        return dd_of(exp(x.hi));
    const double k = rint(x.hi / DD_LN_2.hi);
    const dd reduced = dd_sub(x, dd_mul(DD_LN_2, dd_of(k)));
    return times_power_of_two(dd_add(small_expm1(reduced), dd_of(1)), (int)k);
}

/* With x = 2^k·f and y near ln f, one Newton step: ln f = y + f·e^-y - 1. */
dd ropelab_dd_log(dd x) {
    int k = 0;
    const dd guess = dd_of(log(frexp(x.hi, &k)));
    const dd f = times_power_of_two(x, -k);
    const dd correction = dd_sub(dd_mul(f, ropelab_dd_exp(dd_neg(guess))), dd_of(1));
    return dd_add(dd_mul(DD_LN_2, dd_of(k)), dd_add(guess, correction));
}

/* One Newton step from the double root. */
dd ropelab_dd_sqrt(dd x) {
    const dd root = dd_of(sqrt(x.hi));
    return times_power_of_two(dd_add(root, dd_div(x, root)), -1);
}
