/* The numbers in the error proofs, for Frama-C, Gappa and Sollya alike. Errors are in units of U. */
#ifndef ROPELAB_LOGIC_CONSTANTS_H
#define ROPELAB_LOGIC_CONSTANTS_H

#include "error_bounds.h"

#ifdef DTYPE_F64
#define U 0x1p-53                /* the unit roundoff */
#define ETA (0x1p-1000 / 0x1p75) /* half the smallest subnormal, which Frama-C cannot read whole */
#define LARGEST_INPUT 0x1p1012   /* up to here, no rotation overflows */
#define ANGLE_ERROR 2.625        /* the distance from the computed (cos, sin) to the true one ... */
#define DIAGONAL_ERROR 2.9375    /* ... and the same next to an odd multiple of π/4 */
#define FUSED_ERROR 4.65625      /* end to end, at gain 1 */
#define FORMS_ERROR 5.0
#define CHECKED_ERROR BOUND_EXACT_F64
#else
#define U 0x1p-24
#define ETA 0x1p-150
#define LARGEST_INPUT 0x1p116
#define ANGLE_ERROR 1.71875
#define DIAGONAL_ERROR 2.203125
#define FUSED_ERROR 3.8125
#define FORMS_ERROR 4.21875
#define CHECKED_ERROR BOUND_EXACT_F32
#endif

/* What is assumed of a plan's frequency hi + lo, in quarter turns per position. */
#define LARGEST_HI 0x1p10
#define LARGEST_LO 0x1p-43
#define FREQUENCY_ERROR 0x1p-86

/* A remainder r, in quarter turns, is next to a diagonal if ||r| - 1/2| <= 2^-11. */
#define DIAGONAL_START 0x1.ff8p-2
#define DIAGONAL_END 0x1.004p-1
#define DIAGONAL_COS 0.7109375 /* there, neither |cos| nor |sin| is larger */

/* Rounding moves a remainder by less than this. */
#define REMAINDER_SLACK 0x1p-20

#endif
