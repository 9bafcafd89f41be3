/* The specification of the exact angles. */
#ifndef ROPELAB_LOGIC_ANGLES_H
#define ROPELAB_LOGIC_ANGLES_H

#include "logic/gain.h"
#include "logic/quadrants.h"
#include "logic/symmetry.h"
#include "model/fma.h"
#include "ropelab.h"

/*@ logic integer integer_in(double shifted) = \floor(shifted - 0x1.8p52);
    predicate holds_integer(double shifted) =
        shifted - 0x1.8p52 == integer_in(shifted) && \abs(integer_in(shifted)) <= LARGEST_TURNS;
*/

#include "angles/quadrant.h"

/*@ predicate reducible(double p, double hi, double lo) =
        \is_finite(p) && \is_finite(hi) && \is_finite(lo) &&
        \abs(p) <= ROPELAB_MAX_POSITION && \abs(hi) <= LARGEST_HI && \abs(lo) <= LARGEST_LO;

    // The true frequency may be any w this close to hi + lo.
    predicate stands_for(number hi, number lo, number w) = \abs(w - (hi + lo)) <= FREQUENCY_ERROR;

    // (c, s) is accurate for what is left of p·w quarter turns after k whole ones.
    predicate accurate_past(real c, real s, double p, double hi, double lo, integer k) =
        \is_finite(c) && \is_finite(s) &&
        \forall number w; stands_for(hi, lo, w) ==>
            accurate(c, s, cos_past(p * w, k), sin_past(p * w, k));

    predicate is_exact(real c, real s, double p, double hi, double lo) =
        accurate_past(c, s, p, hi, lo, 0);

    // reduce(p, hi, lo) gives k and r. Only Gappa, which reads that function, knows more.
    axiomatic Reduction {
        predicate reduces_to(double p, double hi, double lo, integer k, real r);
    }

    predicate accurate_for_remainder(real c, real s, real r) =
        \forall double p, hi, lo, integer k; reducible(p, hi, lo) && reduces_to(p, hi, lo, k, r) ==>
            accurate_past(c, s, p, hi, lo, k);

    // What the first pass hands to the second.
    predicate is_reduced(real r, integer q, double p, double hi, double lo) =
        reducible(p, hi, lo) &&
        \exists integer k; \abs(k) <= LARGEST_TURNS && q == modulo_4(k) && reduces_to(p, hi, lo, k, r);

    predicate finishes(real c, real s, real r, integer q) =
        \forall double p, hi, lo; is_reduced(r, q, p, hi, lo) ==> is_exact(c, s, p, hi, lo);

    predicate input_beside(double *x, integer count, real *rest, integer n) =
        \valid_read(x + (0 .. count - 1)) && \separated(x + (0 .. count - 1), rest + (0 .. n - 1));

    predicate can_reduce(real *rest, quadrant *quadrants, double *position, bool per_pair,
                         double *hi, double *lo, integer n) =
        1 <= n && \valid(rest + (0 .. n - 1)) && \valid(quadrants + (0 .. n - 1)) &&
        input_beside(position, per_pair ? n : 1, rest, n) &&
        input_beside(hi, n, rest, n) && input_beside(lo, n, rest, n) &&
        \forall integer i; 0 <= i < n ==> reducible(position[per_pair ? i : 0], hi[i], lo[i]);

    predicate reduced_up_to(real *rest, quadrant *quadrants, double *position, bool per_pair,
                            double *hi, double *lo, integer done) =
        \forall integer i; 0 <= i < done ==>
            is_reduced(rest[i], quadrants[i], position[per_pair ? i : 0], hi[i], lo[i]);

    predicate can_finish(real *cos, real *sin, quadrant *quadrants, integer n) =
        0 <= n && \valid(cos + (0 .. n - 1)) && \valid(sin + (0 .. n - 1)) &&
        \valid_read(quadrants + (0 .. n - 1)) && \separated(cos + (0 .. n - 1), sin + (0 .. n - 1));

    predicate finished_up_to{Then, Now}(real *cos, real *sin, quadrant *quadrants, integer done) =
        \forall integer i; 0 <= i < done ==>
            finishes(\at(cos[i], Now), \at(sin[i], Now), \at(cos[i], Then), \at(quadrants[i], Then));
*/

#endif
