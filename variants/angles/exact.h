/* Cosines and sines that are accurate at every position. */
#ifndef ROPELAB_ANGLES_EXACT_H
#define ROPELAB_ANGLES_EXACT_H

#include "kernel/instance.h"

/* Of the angles position[i]·(hi[i] + lo[i]), in quarter turns, for i < n. */
#define exact_angles INSTANCE(exact_angles)
/*@ requires 0 <= n && angle_arrays(cos, sin, position, hi, lo, n);
    assigns cos[0 .. n - 1], sin[0 .. n - 1];
    ensures exact_up_to(cos, sin, position, hi, lo, n); */
void exact_angles(real *cos, real *sin, const double *position, const double *hi, const double *lo,
                  int64_t n);

/* Multiplies n values by the gain hi + lo. */
#define apply_gain INSTANCE(apply_gain)
/*@ requires 0 <= n && \valid(values + (0 .. n - 1));
    assigns values[0 .. n - 1];
    ensures gained_up_to{Pre, Post}(values, hi, lo, n, n); */
void apply_gain(real *values, double hi, double lo, int64_t n);

#endif
