/* The error bounds that the proofs establish and the checker enforces.
 *
 * u is the unit roundoff of the arithmetic: 2^-53 for f64, and 2^-24 for the other dtypes. An
 * element's error is measured against the length of its input pair times the gain.
 */
#ifndef ROPELAB_ERROR_BOUNDS_H
#define ROPELAB_ERROR_BOUNDS_H

/* Any form on exact angles, at any position, in units of u. */
#define BOUND_EXACT_F32 4.0
#define BOUND_EXACT_F64 8.0

/* Added to that when the gain is not 1. A 16-bit output adds one rounding to its dtype. */
#define BOUND_GAIN 1.0

/* Underflow, in units of half the smallest subnormal of the arithmetic. */
#define BOUND_UNDERFLOW 4.0

#endif
