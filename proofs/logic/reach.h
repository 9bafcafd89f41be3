/* How far an axis of n elements reaches, at a stride of either sign. */
#ifndef ROPELAB_LOGIC_REACH_H
#define ROPELAB_LOGIC_REACH_H

/* What validation must hold every extent, stride and reach to. */
#define REACH_LIMIT (1LL << 52)

/*@ // Without the needless case, Why3 would inline the name by which the lemmas are found.
    logic integer reach(integer i, integer stride) = stride == 1 ? i : i * stride;
    logic integer low(integer n, integer stride) = stride < 0 ? reach(n - 1, stride) : 0;
    logic integer high(integer n, integer stride) = stride < 0 ? 0 : reach(n - 1, stride);

    predicate modest(integer x) = -REACH_LIMIT <= x <= REACH_LIMIT;
    predicate spans(integer n, integer stride) =
        1 <= n && modest(n - 1) && modest(stride) &&
        -REACH_LIMIT <= low(n, stride) <= 0 <= high(n, stride) <= REACH_LIMIT;

    lemma no_reach: \forall integer i, s; i == 0 || s == 0 ==> reach(i, s) == 0;

    lemma reach_within: \forall integer i, n, s; 0 <= i < n ==>
        low(n, s) <= reach(i, s) <= high(n, s);

    lemma prefix_within: \forall integer m, n, s; 1 <= m <= n ==>
        low(n, s) <= low(m, s) && high(m, s) <= high(n, s);

    lemma part_within: \forall integer i, m, n, s; 0 <= i && 1 <= m && i + m <= n ==>
        low(n, s) <= reach(i, s) + low(m, s) && reach(i, s) + high(m, s) <= high(n, s);
*/

#endif
