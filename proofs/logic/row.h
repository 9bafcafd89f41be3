/* One row: 2n contiguous values, which hold n pairs. */
#ifndef ROPELAB_LOGIC_ROW_H
#define ROPELAB_LOGIC_ROW_H

#include "logic/arithmetic.h"

#ifdef ELEMENT_IS_NARROW
/*@ // Any two functions will do. tests/trusted/ shows that they are exact and correctly rounded.
    axiomatic Conversions {
        logic real widened(element x);
        logic element narrowed(real x);
    }
    predicate identical(element x, element y) = x == y;
*/
#else
/*@ logic real widened(element x) = x;
    logic element narrowed(real x) = x;
    predicate identical(element x, element y) = same(x, y);
*/
#endif

/*@ // The channels of pair i.
    logic integer first_of(integer i, bool half) = half ? i : 2 * i;
    logic integer second_of(integer i, integer n, bool half) = half ? n + i : 2 * i + 1;

    predicate usable_row(element *out, element *in, real *cos, real *sin, integer n) =
        1 <= n <= ROW_PAIRS &&
        \valid(out + (0 .. 2 * n - 1)) && \valid_read(in + (0 .. 2 * n - 1)) &&
        \valid_read(cos + (0 .. n - 1)) && \valid_read(sin + (0 .. n - 1));

    // Channels [from, to) of out are those of in, or share nothing with them or with the angles.
    predicate apart(element *out, element *in, real *cos, real *sin, integer n, integer from,
                    integer to) =
        (out == in || \separated(out + (from .. to - 1), in + (from .. to - 1))) &&
        \separated(out + (from .. to - 1), cos + (0 .. n - 1)) &&
        \separated(out + (from .. to - 1), sin + (0 .. n - 1));

    predicate is_row(element *out, element *in, real *cos, real *sin, integer n) =
        usable_row(out, in, cos, sin, n) && apart(out, in, cos, sin, n, 0, 2 * n);

    predicate copyable(element *out, element *in, integer from, integer to) =
        -ROPELAB_MAX_HEAD_DIM <= from <= to <= 2 * ROPELAB_MAX_HEAD_DIM &&
        \valid(out + (from .. to - 1)) && \valid_read(in + (from .. to - 1)) &&
        (out == in || \separated(out + (from .. to - 1), in + (from .. to - 1)));

    // Channels [from, to) of out are, now, what those of in were, then.
    predicate copied{Then, Now}(element *out, element *in, integer from, integer to) =
        \forall integer j; from <= j < to ==> identical(\at(out[j], Now), \at(in[j], Then));
*/

#endif
