/* The two specifications of a rotation in floating point, in the precision that `real` has. */
#ifndef ROPELAB_LOGIC_ARITHMETIC_H
#define ROPELAB_LOGIC_ARITHMETIC_H

#include "kernel/instance.h"

#ifdef DTYPE_F64
#define IEEE(operation) operation##_double
#else
#define IEEE(operation) operation##_float
#endif

/*@ // Defined in provers/notions.mlw. Unlike ==, `same` tells +0 from -0, and holds of two NaNs.
    axiomatic Floats {
        predicate same(float x, float y);
        predicate same(double x, double y);
        logic float fused(float x, float y, float z);
        logic double fused(double x, double y, double z);
    }

    logic real plus(real x, real y) = IEEE(\add)(x, y);
    logic real minus(real x, real y) = IEEE(\sub)(x, y);
    logic real times(real x, real y) = IEEE(\mul)(x, y);
    logic real negated(real x) = IEEE(\neg)(x);

    // Pair (a, b), turned by cosine c and sine s, as the four forms compute it ...
    logic real plain_first(real a, real b, real c, real s) = minus(times(a, c), times(b, s));
    logic real plain_second(real a, real b, real c, real s) = plus(times(b, c), times(a, s));

    // ... and as `fused` does.
    logic real fused_first(real a, real b, real c, real s) = fused(a, c, negated(times(b, s)));
    logic real fused_second(real a, real b, real c, real s) = fused(b, c, times(a, s));
*/

#endif
