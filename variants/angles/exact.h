/* Cosines and sines that are accurate at every position, in two passes. As one, the chain of
 * dependent operations is so long that a core cannot overlap enough of them, and takes up to twice
 * the time. */
#ifndef ROPELAB_ANGLES_EXACT_H
#define ROPELAB_ANGLES_EXACT_H

#include "angles/quadrant.h"

/* Splits each of n angles, position·(hi[i] + lo[i]) quarter turns, into a quadrant and the rest.
 * There is one position, or one per pair. */
#define reduce_angles INSTANCE(reduce_angles)
/*@ requires can_reduce(rest, quadrants, position, per_pair, hi, lo, n);
    assigns rest[0 .. n - 1], quadrants[0 .. n - 1];
    ensures reduced_up_to(rest, quadrants, position, per_pair, hi, lo, n); */
void reduce_angles(real *rest, quadrant *quadrants, const double *position, bool per_pair,
                   const double *hi, const double *lo, int64_t n);

/* The cosines and sines of n reduced angles, whose rests are in `cos`. */
#define finish_angles INSTANCE(finish_angles)
/*@ requires can_finish(cos, sin, quadrants, n);
    assigns cos[0 .. n - 1], sin[0 .. n - 1];
    ensures finished_up_to{Pre, Post}(cos, sin, quadrants, n); */
void finish_angles(real *cos, real *sin, const quadrant *quadrants, int64_t n);

/* Multiplies n values by the gain hi + lo. */
#define apply_gain INSTANCE(apply_gain)
/*@ requires 0 <= n && \valid(values + (0 .. n - 1));
    assigns values[0 .. n - 1];
    ensures gained_up_to{Pre, Post}(values, hi, lo, n, n); */
void apply_gain(real *values, double hi, double lo, int64_t n);

#endif
