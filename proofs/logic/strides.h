/* Strided memory. Every product of an index and a stride is a `reach`, and its lemmas are all
 * that the other proofs need to know of multiplication. */
#ifndef ROPELAB_LOGIC_STRIDES_H
#define ROPELAB_LOGIC_STRIDES_H

#include "kernel/instance.h"
#include "logic/reach.h"

/* A predicate here would become a trigger, which no goal contains. */
#define AHEAD(y, x, distance) (\base_addr(y) == \base_addr(x) && (y) - (x) == (distance))

/*@ // p is x[j·step] for some j in [from, to) ...
    predicate in_line(element *p, element *x, integer step, integer from, integer to) =
        \exists integer j; from <= j < to && AHEAD(p, x, reach(j, step));

    // ... or in such a line at x + r·stride, for some r in [first, last).
    predicate in_grid(element *p, element *x, integer stride, integer first, integer last,
                      integer step, integer from, integer to) =
        \exists integer r; first <= r < last && in_line(p, x + reach(r, stride), step, from, to);

    // ... or in such a grid at x + h·outer, for some h below count.
    predicate in_block(element *p, element *x, integer count, integer outer, integer stride,
                       integer first, integer last, integer step, integer from, integer to) =
        \exists integer h; 0 <= h < count &&
            in_grid(p, x + reach(h, outer), stride, first, last, step, from, to);

    predicate readable_line(element *x, integer step, integer n) =
        spans(n, step) && \valid_read(x + (low(n, step) .. high(n, step)));
    predicate writable_line(element *x, integer step, integer n) =
        spans(n, step) && \valid(x + (low(n, step) .. high(n, step)));

    predicate readable_angles(real *cos, real *sin, integer stride, integer count, integer pairs) =
        spans(count, stride) &&
        \valid_read(cos + (low(count, stride) .. high(count, stride) + pairs - 1)) &&
        \valid_read(sin + (low(count, stride) .. high(count, stride) + pairs - 1));

    lemma unit_line: \forall element *p, *x, integer from, to;
        in_line(p, x, 1, from, to) <==>
        \base_addr(p) == \base_addr(x) && from <= reach(p - x, 1) < to;

    // What starts i strides into a line or a grid is part of it.
    predicate shifts(integer i, integer s) =
        (\forall element *p, *x, *y, integer n, from, to;
             AHEAD(y, x, reach(i, s)) && from <= i && i + n <= to && in_line(p, y, s, 0, n) ==>
             in_line(p, x, s, from, to)) &&
        (\forall element *p, *x, *y, integer n, first, last, step, from, to, wider_from, wider_to;
             AHEAD(y, x, reach(i, s)) && first <= i && i + n <= last &&
             wider_from <= from && to <= wider_to && in_grid(p, y, s, 0, n, step, from, to) ==>
             in_grid(p, x, s, first, last, step, wider_from, wider_to));

    // Rows without gaps fill this many elements.
    predicate fills(integer count, integer width, integer elements) =
        \forall element *p, *x; \base_addr(p) == \base_addr(x) && 0 <= p - x < elements ==>
            in_grid(p, x, width, 0, count, 1, 0, width);
*/

/*@ ghost
/@ requires 1 <= count && 1 <= width;
   assigns \nothing;
   ensures fills(count, width, reach(count - 1, width) + width); @/
void rows_without_gaps(int64_t count, int64_t width);

/@ assigns \nothing;
   ensures \forall element *p, *x, integer m, n, step, from, to;
       in_block(p, x, n, t, s, 0, m, step, from, to) ==>
       in_block(p, x, m, s, t, 0, n, step, from, to); @/
void either_order(int64_t s, int64_t t); */

#endif
