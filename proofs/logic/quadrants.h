/* Angles in quarter turns. */
#ifndef ROPELAB_LOGIC_QUADRANTS_H
#define ROPELAB_LOGIC_QUADRANTS_H

#define LARGEST_TURNS (1LL << 42)

/*@ logic integer modulo_4(integer k) = (k + 4 * LARGEST_TURNS) % 4;

    // The cosine and sine of what is left of t quarter turns after k whole ones.
    logic number cos_past(number t, integer k) = \cos((t - k) * pi / 2);
    logic number sin_past(number t, integer k) = \sin((t - k) * pi / 2);

    predicate quadrant_rule(number t, integer k) =
        \let c = cos_past(t, k); \let s = sin_past(t, k); \let q = modulo_4(k);
        cos_past(t, 0) == (q == 0 ? c : q == 1 ? -s : q == 2 ? -c : s) &&
        sin_past(t, 0) == (q == 0 ? s : q == 1 ? c : q == 2 ? -s : -c);
*/

/*@ ghost
/@ assigns \nothing;
   ensures \forall number t, integer k; \abs(k) <= LARGEST_TURNS ==> quadrant_rule(t, k); @/
void quarter_turns(void); */

#endif
