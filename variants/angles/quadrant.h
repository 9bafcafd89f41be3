/* Rounding a number of quarter turns to an integer k, and reading k mod 4. */
#ifndef ROPELAB_ANGLES_QUADRANT_H
#define ROPELAB_ANGLES_QUADRANT_H

#include "kernel/instance.h"

#include <string.h>

/* Doubles near this are 1 apart, so adding it rounds to an integer, left in the low bits. */
#define INTEGER_SHIFT 0x1.8p52

/* As wide as a real, so that one vector of these selects in one vector of those. */
#ifdef DTYPE_F64
typedef uint64_t quadrant;
#else
typedef uint32_t quadrant;
#endif

/*@ requires holds_integer(shifted);
    assigns \nothing;
    ensures \result == modulo_4(integer_in(shifted)); */
SPECIALISED quadrant quadrant_of(double shifted) {
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return (quadrant)bits % 4;
}

#endif
