/* Comes before every file that Frama-C reads. */
#ifndef ROPELAB_LOGIC_PRELUDE_H
#define ROPELAB_LOGIC_PRELUDE_H

#define INSTANCE_SUFFIX proof
#define ROPELAB_VEC_HEADER "model/vec.h"

/* Frama-C 25 cannot parse these, and neither changes what a program means to WP. */
#define _Alignas(bytes)
#define simdlen(lanes)

/*@ // In variants/, `real` is float or double, which hides ACSL's own.
    type number = real;

    // Defined in provers/notions.mlw.
    axiomatic Pi { logic number pi; }
*/

#endif
