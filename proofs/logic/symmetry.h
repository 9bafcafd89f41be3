/* Quarter turns keep an angle accurate. */
#ifndef ROPELAB_LOGIC_SYMMETRY_H
#define ROPELAB_LOGIC_SYMMETRY_H

#include "logic/error.h"

/*@ lemma accurate_turned: \forall number c, s, cos, sin; accurate(c, s, cos, sin) ==>
        accurate(-s, c, -sin, cos) && accurate(-c, -s, -cos, -sin) && accurate(s, -c, sin, -cos);
*/

#endif
