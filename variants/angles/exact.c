/* Branch-free scalar code, which the compiler vectorises: every ISA does the same operations. */
#include "angles/exact.h"

#include "angles/coefficients.h"

#include <string.h>

/* Doubles near this are 1 apart, so adding it rounds to an integer, left in the low bits. */
#define INTEGER_SHIFT 0x1.8p52

#ifdef DTYPE_F64
#define TOP_TERMS(P, z) fma(z, fma(z, fma(z, P##_6, P##_5), P##_4), P##_3)
typedef uint64_t quadrant;
#else
#define TOP_TERMS(P, z) P##_3
typedef uint32_t quadrant;
#endif

/* P_1 + P_2·z + ..., by Horner's rule */
#define HIGHER_TERMS(P, z) real_fma(z, real_fma(z, TOP_TERMS(P, z), P##_2), P##_1)

/* sin(r·π/2). The leading product is left unrounded inside the last FMA. */
static inline real sin_kernel(real r) {
    const real z = r * r;
    return real_fma(r, SIN_0, (r * z) * HIGHER_TERMS(SIN, z));
}

/* cos(r·π/2) */
static inline real cos_kernel(real r) {
    const real z = r * r;
    return real_fma(z, real_fma(z, HIGHER_TERMS(COS, z), COS_0), 1);
}

static inline quadrant low_bits(double shifted) {
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return (quadrant)bits;
}

void exact_angles(real *cos, real *sin, const double *position, const double *hi, const double *lo,
                  int64_t n) {
#pragma omp simd
    for (int64_t i = 0; i < n; i++) {
        /* p·(hi + lo) = k + r with k an integer. The FMAs cancel k before anything is rounded.
         * |p·hi| < 2^41 gives |p·lo| < 2^-12, and so |r| <= 1/2 + 2^-11. */
        const double shifted = fma(position[i], hi[i], INTEGER_SHIFT);
        const double k = shifted - INTEGER_SHIFT;
        const real r = (real)fma(position[i], lo[i], fma(position[i], hi[i], -k));
        const real c = cos_kernel(r), s = sin_kernel(r);

        /* k mod 4 = 0, 1, 2, 3 gives (c, s), (-s, c), (-c, -s), (s, -c). */
        const quadrant q = low_bits(shifted);
        const real x = q & 1 ? -s : c, y = q & 1 ? c : s;
        cos[i] = q & 2 ? -x : x;
        sin[i] = q & 2 ? -y : y;
    }
}

/* The gain is kept in two parts, so that it costs one rounding and not two. */
void apply_gain(real *values, double hi, double lo, int64_t n) {
    const real head = (real)hi, tail = (real)((hi - head) + lo);
#pragma omp simd
    for (int64_t i = 0; i < n; i++)
        values[i] = real_fma(values[i], head, values[i] * tail);
}
