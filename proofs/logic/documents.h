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

    // Channel j belongs to one of pairs [from, to).
    predicate in_pairs(integer j, integer n, bool half, integer from, integer to) =
        half ? from <= j < to || n + from <= j < n + to : 2 * from <= j < 2 * to;

    predicate widened_between(real *wide, element *in, integer n, bool half, integer from,
                              integer to) =
        \forall integer j; in_pairs(j, n, half, from, to) ==> same(wide[j], widened(in[j]));
    predicate narrowed_between(element *out, real *wide, integer n, bool half, integer from,
                               integer to) =
        \forall integer j; in_pairs(j, n, half, from, to) ==> identical(out[j], narrowed(wide[j]));

    predicate can_widen(real *wide, element *in, integer n) =
        1 <= n <= ROW_PAIRS && \valid(wide + (0 .. 2 * n - 1)) && \valid_read(in + (0 .. 2 * n - 1));
    predicate can_narrow(element *out, real *wide, integer n) =
        1 <= n <= ROW_PAIRS && \valid(out + (0 .. 2 * n - 1)) &&
        \valid_read(wide + (0 .. 2 * n - 1));

    // Where the second half of the channels of m pairs starts, and the lane that holds channel j.
    logic integer second_run(integer i, integer m, integer n, bool half) = half ? n + i : 2 * i + m;
    logic real lane_of(vec_pair x, integer n, bool half, integer from, integer to, integer j) =
        \let second = second_run(from, to - from, n, half);
        j < second ? x.a.lane[j - first_of(from, half)] : x.b.lane[j - second];

    predicate lanes_widen(vec_pair x, element *in, integer n, bool half, integer from, integer to) =
        \forall integer j; in_pairs(j, n, half, from, to) ==>
            same(lane_of(x, n, half, from, to, j), widened(in[j]));
    predicate lanes_hold(vec_pair x, real *wide, integer n, bool half, integer from, integer to) =
        \forall integer j; in_pairs(j, n, half, from, to) ==>
            same(lane_of(x, n, half, from, to, j), wide[j]);
*/

#endif
