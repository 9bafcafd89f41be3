/* The arithmetic type chosen by REAL_BITS, and its exponential, in a shape that vectorises. */
#ifndef ROPELAB_BLAS_REAL_H
#define ROPELAB_BLAS_REAL_H

#include "ropelab.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The Taylor remainder of e^z on |z| <= ln(2)/2 is below u/8 at degree 7 in f32, and 13 in f64. */
#if REAL_BITS == 64
typedef double real;
typedef uint64_t real_bits;
#define REAL_DTYPE ROPELAB_F64
#define REAL_MAX DBL_MAX
enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023, TAYLOR_DEGREE = 13 };
#else
typedef float real;
typedef uint32_t real_bits;
#define REAL_DTYPE ROPELAB_F32
#define REAL_MAX FLT_MAX
enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127, TAYLOR_DEGREE = 7 };
#endif

/* 2^x for x <= 0, within 3 units of roundoff. Results near underflow become 0; NaN stays NaN. */
static inline real power_of_two(real x) {
    /* x = n + r with |r| <= 1/2, exactly. The sum leaves n's biased exponent in its low bits. */
    const real shift = (real)((real_bits)3 << (FRACTION_BITS - 1)) + EXPONENT_BIAS;
    const real shifted = x + shift, r = x - (shifted - shift);

    /* 2^r = Σ (r·ln 2)^k / k!. Unrolling turns the coefficients into constants. */
    double coefficient[TAYLOR_DEGREE + 1] = {1};
#pragma GCC unroll 16
    for (int k = 1; k <= TAYLOR_DEGREE; k++)
        coefficient[k] = coefficient[k - 1] * M_LN2 / k;
    real series = (real)coefficient[TAYLOR_DEGREE];
#pragma GCC unroll 16
    for (int k = TAYLOR_DEGREE - 1; k >= 0; k--)
        series = series * r + (real)coefficient[k];

    real_bits bits;
    real scale;
    memcpy(&bits, &shifted, sizeof bits);
    bits <<= FRACTION_BITS;
    memcpy(&scale, &bits, sizeof scale);
    return x < 2 - EXPONENT_BIAS ? 0 : series * scale;
}

#endif
