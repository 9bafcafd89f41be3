/* The specification of the gain, which is the sum of two doubles hi and lo. */
#ifndef ROPELAB_LOGIC_GAIN_H
#define ROPELAB_LOGIC_GAIN_H

#include "logic/arithmetic.h"

/*@ logic real gain_head(double hi) = (real)hi;
    logic real gain_tail(double hi, double lo) =
        (real)\add_double(\sub_double(hi, (double)gain_head(hi)), lo);
    logic real gained(real x, double hi, double lo) =
        fused(x, gain_head(hi), times(x, gain_tail(hi, lo)));

    predicate gained_up_to{Then, Now}(real *values, double hi, double lo, integer n, integer done) =
        \forall integer i; 0 <= i < n ==> \let x = \at(values[i], Then);
            same(\at(values[i], Now), i < done ? gained(x, hi, lo) : x);
*/

#endif
