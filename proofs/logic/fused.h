/* The specification of `fused`. */
#ifndef ROPELAB_LOGIC_FUSED_H
#define ROPELAB_LOGIC_FUSED_H

#include "logic/rows.h"
#include "model/vec.h"

/*@ // Pair i, rotated.
    logic real new_first(element *in, real *cos, real *sin, integer n, bool half, integer i) =
        fused_first(widened(in[first_of(i, half)]), widened(in[second_of(i, n, half)]),
                    cos[i], sin[i]);
    logic real new_second(element *in, real *cos, real *sin, integer n, bool half, integer i) =
        fused_second(widened(in[first_of(i, half)]), widened(in[second_of(i, n, half)]),
                     cos[i], sin[i]);

    // Pairs [from, to) of out are, now, those of in, then, rotated.
    predicate rotated{Then, Now}(element *out, element *in, real *cos, real *sin, integer n,
                                 bool half, integer from, integer to) =
        \forall integer i; from <= i < to ==>
            identical(\at(out[first_of(i, half)], Now),
                      narrowed(new_first{Then}(in, cos, sin, n, half, i))) &&
            identical(\at(out[second_of(i, n, half)], Now),
                      narrowed(new_second{Then}(in, cos, sin, n, half, i)));

    // The other pairs are as they were, which is what makes a row safe in place.
    predicate others_kept{Then, Now}(element *x, integer n, bool half, integer from, integer to) =
        \forall integer i; 0 <= i < n && !(from <= i < to) ==>
            identical(\at(x[first_of(i, half)], Now), \at(x[first_of(i, half)], Then)) &&
            identical(\at(x[second_of(i, n, half)], Now), \at(x[second_of(i, n, half)], Then));

    predicate lanes_rotated(vec_pair y, element *in, real *cos, real *sin, integer n, bool half,
                            integer from, integer to) =
        \forall integer i; from <= i < to ==>
            same(y.a.lane[i - from], new_first(in, cos, sin, n, half, i)) &&
            same(y.b.lane[i - from], new_second(in, cos, sin, n, half, i));
*/

#endif
