/* The four forms on rows of any dtype. */
#ifndef ROPELAB_LOGIC_DOCUMENTS_H
#define ROPELAB_LOGIC_DOCUMENTS_H

#include "logic/forms.h"
#include "logic/rows.h"
#include "model/vec.h"

/*@ // `plainly_rotated`, between a widening and a narrowing.
    predicate elements_rotated{Then, Now}(element *out, element *in, real *cos, real *sin,
                                          integer n, bool half) =
        \forall integer i; 0 <= i < n ==>
            \let a = widened(\at(in[first_of(i, half)], Then));
            \let b = widened(\at(in[second_of(i, n, half)], Then));
            \let c = \at(cos[i], Then);
            \let s = \at(sin[i], Then);
            identical(\at(out[first_of(i, half)], Now), narrowed(plain_first(a, b, c, s))) &&
            identical(\at(out[second_of(i, n, half)], Now), narrowed(plain_second(a, b, c, s)));

    predicate arranged(real *table, real *cos, real *sin, integer n, bool half, ropelab_form form) =
        (form == ROPELAB_MATRIX ==> holds_matrices(table, cos, sin, n)) &&
        (form == ROPELAB_STACKED ==>
             repeats(table, cos, n, half, n) && repeats(table + 2 * n, sin, n, half, n));

    // Channel j is among [from, to) of either half of a row.
    predicate in_halves(integer j, integer n, integer from, integer to) =
        from <= j < to || n + from <= j < n + to;

    predicate widened_between(real *wide, element *in, integer n, integer from, integer to) =
        \forall integer j; in_halves(j, n, from, to) ==> same(wide[j], widened(in[j]));
    predicate narrowed_between(element *out, real *wide, integer n, integer from, integer to) =
        \forall integer j; in_halves(j, n, from, to) ==> identical(out[j], narrowed(wide[j]));

    predicate can_widen(real *wide, element *in, integer n) =
        1 <= n <= ROW_PAIRS && \valid(wide + (0 .. 2 * n - 1)) && \valid_read(in + (0 .. 2 * n - 1));
    predicate can_narrow(element *out, real *wide, integer n) =
        1 <= n <= ROW_PAIRS && \valid(out + (0 .. 2 * n - 1)) &&
        \valid_read(wide + (0 .. 2 * n - 1));

    // The lane that holds channel j.
    logic real lane_of(vec_pair x, integer n, integer from, integer j) =
        j < n ? x.a.lane[j - from] : x.b.lane[j - n - from];
    predicate lanes_widen(vec_pair x, element *in, integer n, integer from, integer to) =
        \forall integer j; in_halves(j, n, from, to) ==> same(lane_of(x, n, from, j), widened(in[j]));
    predicate lanes_hold(vec_pair x, real *wide, integer n, integer from, integer to) =
        \forall integer j; in_halves(j, n, from, to) ==> same(lane_of(x, n, from, j), wide[j]);
*/

#endif
