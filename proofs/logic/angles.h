/* The specification of the exact angles. */
#ifndef ROPELAB_LOGIC_ANGLES_H
#define ROPELAB_LOGIC_ANGLES_H

#include "logic/error.h"
#include "logic/gain.h"
#include "logic/quadrants.h"
#include "model/fma.h"
#include "ropelab.h"

/*@ predicate reducible(double p, double hi, double lo) =
        \is_finite(p) && \is_finite(hi) && \is_finite(lo) &&
        \abs(p) <= ROPELAB_MAX_POSITION && \abs(hi) <= LARGEST_HI && \abs(lo) <= LARGEST_LO;

    // The true frequency may be any w this close to hi + lo.
    predicate stands_for(number hi, number lo, number w) = \abs(w - (hi + lo)) <= FREQUENCY_ERROR;

    logic integer integer_in(double shifted) = \floor(shifted - 0x1.8p52);
    predicate holds_integer(double shifted) =
        shifted - 0x1.8p52 == integer_in(shifted) && \abs(integer_in(shifted)) <= LARGEST_TURNS;

    // (c, s) is accurate for what is left of p·w quarter turns after k whole ones.
    predicate accurate_past(real c, real s, double p, double hi, double lo, integer k) =
        \is_finite(c) && \is_finite(s) &&
        \forall number w; stands_for(hi, lo, w) ==>
            accurate(c, s, cos_past(p * w, k), sin_past(p * w, k));

    predicate reduces(double p, double hi, double lo, double shifted, real c, real s) =
        holds_integer(shifted) && accurate_past(c, s, p, hi, lo, integer_in(shifted));

    predicate is_exact(real c, real s, double p, double hi, double lo) =
        accurate_past(c, s, p, hi, lo, 0);

    predicate exact_up_to(real *cos, real *sin, double *position, double *hi, double *lo,
                          integer done) =
        \forall integer i; 0 <= i < done ==> is_exact(cos[i], sin[i], position[i], hi[i], lo[i]);

    predicate input_beside(double *x, real *cos, real *sin, integer n) =
        \valid_read(x + (0 .. n - 1)) &&
        \separated(x + (0 .. n - 1), cos + (0 .. n - 1), sin + (0 .. n - 1));

    predicate angle_arrays(real *cos, real *sin, double *position, double *hi, double *lo,
                           integer n) =
        \valid(cos + (0 .. n - 1)) && \valid(sin + (0 .. n - 1)) &&
        input_beside(position, cos, sin, n) &&
        input_beside(hi, cos, sin, n) && input_beside(lo, cos, sin, n) &&
        \forall integer i; 0 <= i < n ==> reducible(position[i], hi[i], lo[i]);

    lemma accurate_turned: \forall number c, s, cos, sin; accurate(c, s, cos, sin) ==>
        accurate(-s, c, -sin, cos) && accurate(-c, -s, -cos, -sin) && accurate(s, -c, sin, -cos);
*/

#endif
