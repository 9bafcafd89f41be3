/* The one specification of the four forms' rows, and of the tables that two of them arrange. */
#ifndef ROPELAB_LOGIC_FORMS_H
#define ROPELAB_LOGIC_FORMS_H

#include "logic/ieee.h"
#include "logic/row.h"

/*@ // `count` values can be read from x, and none is among the `size` values at out.
    predicate beside(real *x, integer count, real *out, integer size) =
        \valid_read(x + (0 .. count - 1)) &&
        \separated(x + (0 .. count - 1), out + (0 .. size - 1));

    predicate row_of_reals(real *out, real *in, real *cos, real *sin, integer n) =
        1 <= n <= ROW_PAIRS && \valid(out + (0 .. 2 * n - 1)) &&
        (in == out || beside(in, 2 * n, out, 2 * n)) &&
        beside(cos, n, out, 2 * n) && beside(sin, n, out, 2 * n);

    // The first `done` pairs of out are, now, those of in, then, rotated.
    predicate plainly_rotated{Then, Now}(real *out, real *in, real *cos, real *sin, integer n,
                                         bool half, integer done) =
        \forall integer i; 0 <= i < done ==>
            \let a = \at(in[first_of(i, half)], Then);
            \let b = \at(in[second_of(i, n, half)], Then);
            \let c = \at(cos[i], Then);
            \let s = \at(sin[i], Then);
            same(\at(out[first_of(i, half)], Now), plain_first(a, b, c, s)) &&
            same(\at(out[second_of(i, n, half)], Now), plain_second(a, b, c, s));

    // The other pairs of in are still as they were, which is what makes a row safe in place.
    predicate unread_kept{Then, Now}(real *in, integer n, bool half, integer done) =
        \forall integer i; done <= i < n ==>
            same(\at(in[first_of(i, half)], Now), \at(in[first_of(i, half)], Then)) &&
            same(\at(in[second_of(i, n, half)], Now), \at(in[second_of(i, n, half)], Then));

    predicate table_room(real *table, real *cos, real *sin, integer n) =
        1 <= n <= ROW_PAIRS && \valid(table + (0 .. 4 * n - 1)) &&
        beside(cos, n, table, 4 * n) && beside(sin, n, table, 4 * n);

    predicate holds_matrices(real *table, real *cos, real *sin, integer done) =
        \forall integer i; 0 <= i < done ==>
            same(table[4 * i], cos[i]) && same(table[4 * i + 1], negated(sin[i])) &&
            same(table[4 * i + 2], sin[i]) && same(table[4 * i + 3], cos[i]);

    // Both channels of each pair of wide hold that pair's value.
    predicate repeats(real *wide, real *values, integer n, bool half, integer done) =
        \forall integer i; 0 <= i < done ==>
            same(wide[first_of(i, half)], values[i]) && same(wide[second_of(i, n, half)], values[i]);

    // Each pair (a, b) of in is (-b, a) in turned.
    predicate quarter_turned(real *turned, real *in, integer n, bool half, integer done) =
        \forall integer i; 0 <= i < done ==>
            same(turned[first_of(i, half)], negated(in[second_of(i, n, half)])) &&
            same(turned[second_of(i, n, half)], in[first_of(i, half)]);

    predicate stacked_so_far{Then, Now}(real *out, real *in, real *turned, real *table,
                                        integer n, integer done) =
        (\forall integer j; done <= j < 2 * n ==> same(\at(in[j], Now), \at(in[j], Then))) &&
        (\forall integer j; 0 <= j < done ==>
            same(\at(out[j], Now),
                 \at(plus(times(in[j], table[j]), times(turned[j], table[2 * n + j])), Then)));

    predicate taken_apart(real *re, real *im, real *in, integer n, bool half, integer done) =
        \forall integer i; 0 <= i < done ==>
            same(re[i], in[first_of(i, half)]) && same(im[i], in[second_of(i, n, half)]);
*/

#endif
