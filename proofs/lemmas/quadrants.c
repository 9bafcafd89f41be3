/* The quadrant step is right, by induction on the number of quarter turns. */
#include "logic/quadrants.h"

/*@ ghost
/@ assigns \nothing;
   ensures \forall number t; cos_past(t, k) == -sin_past(t, k + 1);
   ensures \forall number t; sin_past(t, k) == cos_past(t, k + 1); @/
void one_quarter_turn(long long k) {
    /@ assert \forall number t; cos_past(t, k) == \cos((t - (k + 1)) * pi / 2 + 0.5 * pi); @/
    /@ assert \forall number t; sin_past(t, k) == \sin((t - (k + 1)) * pi / 2 + 0.5 * pi); @/
}

void quarter_turns(void) {
    /@ loop invariant 0 <= n <= LARGEST_TURNS;
       loop invariant \forall number t, integer k; -n <= k <= n ==> quadrant_rule(t, k);
       loop assigns n;
       loop variant LARGEST_TURNS - n; @/
    for (long long n = 0; n < LARGEST_TURNS; n++) {
        one_quarter_turn(n);
        /@ assert \forall number t; quadrant_rule(t, n) ==> quadrant_rule(t, n + 1); @/
        one_quarter_turn(-n - 1);
        /@ assert \forall number t; quadrant_rule(t, -n) ==> quadrant_rule(t, -n - 1); @/
    }
}
*/
