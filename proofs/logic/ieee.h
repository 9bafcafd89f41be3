/* Identities of IEEE 754 arithmetic that hold bit for bit, which make the four forms equal. */
#ifndef ROPELAB_LOGIC_IEEE_H
#define ROPELAB_LOGIC_IEEE_H

#include "logic/arithmetic.h"

/*@ lemma times_commutes: \forall real x, y; same(times(x, y), times(y, x));
    lemma plus_commutes: \forall real x, y; same(plus(x, y), plus(y, x));
    lemma plus_negated: \forall real x, y; same(plus(x, negated(y)), minus(x, y));
    lemma negated_times: \forall real x, y; same(times(negated(x), y), negated(times(x, y)));
*/

#endif
