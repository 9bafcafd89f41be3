/* The per-element bound of the grade `exact`, from the constants that the proofs share. */
#ifndef ROPELAB_ORACLE_BOUND_H
#define ROPELAB_ORACLE_BOUND_H

#include "error_bounds.h"
#include "ropelab.h"

#include <float.h>
#include <math.h>

typedef struct {
    double roundoff; /* u: half the gap above 1 */
    double least;    /* the smallest subnormal */
    double least_normal, greatest;
} number_format;

static inline number_format format_of(ropelab_dtype dtype) {
    switch (dtype) {
    case ROPELAB_F64:
        return (number_format){0x1p-53, 0x1p-1074, DBL_MIN, DBL_MAX};
    case ROPELAB_F16:
        return (number_format){0x1p-11, 0x1p-24, 0x1p-14, 65504};
    case ROPELAB_BF16:
        return (number_format){0x1p-8, 0x1p-133, FLT_MIN, 0x1.fep127};
    default:
        return (number_format){0x1p-24, 0x1p-149, FLT_MIN, FLT_MAX};
    }
}

/* |error| <= of_length·(gain × the input pair's length) + of_value·|true value| + underflow */
typedef struct {
    double of_length, of_value, underflow;
} element_bound;

static inline element_bound exact_bound(ropelab_dtype dtype, double gain) {
    const bool f64 = dtype == ROPELAB_F64;
    const number_format work = format_of(f64 ? ROPELAB_F64 : ROPELAB_F32), out = format_of(dtype);
    const double units = (f64 ? BOUND_EXACT_F64 : BOUND_EXACT_F32) + (gain == 1 ? 0 : BOUND_GAIN);
    const element_bound wide = {units * work.roundoff, 0, BOUND_UNDERFLOW / 2 * work.least};
    if (f64 || dtype == ROPELAB_F32)
        return wide;
    /* Narrowing y + e moves it by at most u·(|y| + |e|), or by half the smallest subnormal. */
    return (element_bound){wide.of_length * (1 + out.roundoff), out.roundoff,
                           wide.underflow * (1 + out.roundoff) + out.least / 2};
}

static inline double bound_at(element_bound bound, double scaled_length, double true_value) {
    return bound.of_length * scaled_length + bound.of_value * fabs(true_value) + bound.underflow;
}

#endif
