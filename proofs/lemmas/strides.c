/* Proves logic/reach.h and logic/strides.h, and the contract of reach(). The two lemmas here are
 * kept out of the other proofs, because each use of `adds` invites another. */
#include "logic/strides.h"

/*@ logic integer reach_on(integer i, integer j, integer s) = reach(i + j, s);
    predicate adds(integer i, integer s) =
        \forall integer j; reach_on(i, j, s) == reach(i, s) + reach(j, s);

    lemma adding_shifts: \forall integer i, s; adds(i, s) ==> shifts(i, s);
    lemma reach_adds: \forall integer i, s; adds(i, s);
*/

#include "kernel/reach.h"

/*@ ghost
void rows_without_gaps(int64_t count, int64_t width) {
    /@ loop invariant 0 <= r <= count && fills(count, width, reach(r, width));
       loop assigns r;
       loop variant count - r; @/
    for (int64_t r = 0; r < count; r++) {
        /@ assert reach(r + 1, width) == reach(r, width) + width; @/
    }
    /@ assert reach(count, width) == reach(count - 1, width) + width; @/
}

void either_order(int64_t s, int64_t t) {}
*/
