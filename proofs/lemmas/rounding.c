/* The rounding error of both specifications and of the gain, and that nothing overflows. */
#include "logic/error.h"
#include "logic/gain.h"

/* The largest gain, with room for the error of a cosine. */
#define LARGEST_FACTOR (ROPELAB_MAX_GAIN + 1)

/*@ predicate within(real x, number limit) = \is_finite(x) && -limit <= x <= limit;
    predicate in_range(real a, real b, real c, real s) =
        within(a, LARGEST_INPUT) && within(b, LARGEST_INPUT) &&
        within(c, LARGEST_FACTOR) && within(s, LARGEST_FACTOR);
*/

/*@ requires within(x, LARGEST_INPUT) && within(y, LARGEST_FACTOR);
    assigns \nothing;
    ensures \abs(x * y) <= LARGEST_INPUT * LARGEST_FACTOR;
    ensures \is_finite(times(x, y)) && rounds(times(x, y), x * y); */
void product_rounds(real x, real y) {}

/*@ requires in_range(a, b, c, s);
    assigns \nothing;
    ensures finite: \is_finite(plain_first(a, b, c, s)) && \is_finite(plain_second(a, b, c, s));
    ensures first: plain_sum(plain_first(a, b, c, s), a * c, -(b * s));
    ensures second: plain_sum(plain_second(a, b, c, s), b * c, a * s); */
void plain_error(real a, real b, real c, real s) {
    product_rounds(a, c), product_rounds(b, s), product_rounds(b, c), product_rounds(a, s);
}

/*@ requires in_range(a, b, c, s);
    assigns \nothing;
    ensures finite: \is_finite(fused_first(a, b, c, s)) && \is_finite(fused_second(a, b, c, s));
    ensures first: fused_sum(fused_first(a, b, c, s), a * c, -(b * s));
    ensures second: fused_sum(fused_second(a, b, c, s), b * c, a * s); */
void fused_error(real a, real b, real c, real s) {
    product_rounds(a, c), product_rounds(b, s), product_rounds(b, c), product_rounds(a, s);
}

/*@ predicate is_gain(double hi, double lo) =
        \is_finite(hi) && 1 / ROPELAB_MAX_GAIN <= hi <= ROPELAB_MAX_GAIN &&
        \is_finite(lo) && \abs(lo) <= 0x1p-52 * hi; */

/*@ predicate splits(number head, number tail, number g) =
        0 <= g <= 2 * ROPELAB_MAX_GAIN &&
        \abs(tail) <= 4 * U * g && \abs(head + tail - g) <= 16 * U * U * g;
    predicate splits_product(number x, number head, number tail, number g) =
        \abs(g * x) <= 4 * ROPELAB_MAX_GAIN && \abs(x * tail) <= 4 * U * \abs(g * x) &&
        \abs(x * head + x * tail - g * x) <= 16 * U * U * \abs(g * x);

    lemma product_splits: \forall number x, head, tail, g;
        -2 <= x <= 2 && splits(head, tail, g) ==> splits_product(x, head, tail, g);
*/

/*@ requires is_gain(hi, lo) && within(x, 2);
    assigns \nothing;
    ensures \is_finite(gained(x, hi, lo)) && scales(gained(x, hi, lo), x, hi + lo); */
void gain_error(real x, double hi, double lo) {
    //@ assert \is_finite(gain_head(hi)) && \is_finite(gain_tail(hi, lo));
    //@ assert splits(gain_head(hi), gain_tail(hi, lo), hi + lo);
    //@ assert splits_product(x, gain_head(hi), gain_tail(hi, lo), hi + lo);
}
