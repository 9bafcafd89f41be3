/* Branch-free scalar code, which the compiler vectorises: every ISA does the same operations. */
#include "angles/exact.h"

#include "angles/coefficients.h"
#include "angles/quadrant.h"

#ifdef DTYPE_F64
#define TOP_TERMS(P, z) fma(z, fma(z, fma(z, P##_6, P##_5), P##_4), P##_3)
#else
#define TOP_TERMS(P, z) P##_3
#endif

/* P_1 + P_2·z + ..., by Horner's rule */
#define HIGHER_TERMS(P, z) real_fma(z, real_fma(z, TOP_TERMS(P, z), P##_2), P##_1)

typedef struct {
    real cos, sin;
} direction;

/* An angle of k + r quarter turns: k + INTEGER_SHIFT, and the cosine and sine of r. */
typedef struct {
    double shifted;
    real cos, sin;
} reduced;

/* proofs/angles/ translates this body for Gappa, so it must stay a list of constants. */
/*@ requires reducible(p, hi, lo);
    assigns \nothing;
    ensures reduces(p, hi, lo, \result.shifted, \result.cos, \result.sin); */
SPECIALISED reduced reduce(double p, double hi, double lo) {
    /* p·(hi + lo) = k + r with k an integer. The FMAs cancel k before anything is rounded.
     * |p·hi| < 2^41 gives |p·lo| < 2^-12, and so |r| <= 1/2 + 2^-11. */
    const double shifted = fma(p, hi, INTEGER_SHIFT);
    const double k = shifted - INTEGER_SHIFT;
    const double rest = fma(p, lo, fma(p, hi, -k));
    const real r = (real)rest;
    /* cos(r·π/2) and sin(r·π/2). The leading product is left unrounded inside the last FMA. */
    const real z = r * r;
    const real c = real_fma(z, real_fma(z, HIGHER_TERMS(COS, z), COS_0), 1);
    const real s = real_fma(r, SIN_0, (r * z) * HIGHER_TERMS(SIN, z));
    return (reduced){shifted, c, s};
}

/*@ requires reducible(p, hi, lo);
    assigns \nothing;
    ensures is_exact(\result.cos, \result.sin, p, hi, lo); */
SPECIALISED direction exact_angle(double p, double hi, double lo) {
    const reduced r = reduce(p, hi, lo);
    /* k mod 4 = 0, 1, 2, 3 gives (c, s), (-s, c), (-c, -s), (s, -c). */
    //@ ghost quarter_turns();
    const quadrant q = quadrant_of(r.shifted);
    const real x = q % 2 ? -r.sin : r.cos, y = q % 2 ? r.cos : r.sin;
    return (direction){q / 2 ? -x : x, q / 2 ? -y : y};
}

void exact_angles(real *cos, real *sin, const double *position, const double *hi, const double *lo,
                  int64_t n) {
#pragma omp simd
    /*@ loop invariant 0 <= i <= n && exact_up_to(cos, sin, position, hi, lo, i);
        loop assigns i, cos[0 .. n - 1], sin[0 .. n - 1];
        loop variant n - i; */
    for (int64_t i = 0; i < n; i++) {
        const direction angle = exact_angle(position[i], hi[i], lo[i]);
        cos[i] = angle.cos;
        sin[i] = angle.sin;
    }
}

/* The gain is kept in two parts, so that it costs one rounding and not two. */
void apply_gain(real *values, double hi, double lo, int64_t n) {
    const real head = (real)hi, tail = (real)((hi - head) + lo);
#pragma omp simd
    /*@ loop invariant 0 <= i <= n && gained_up_to{Pre, Here}(values, hi, lo, n, i);
        loop assigns i, values[0 .. n - 1];
        loop variant n - i; */
    for (int64_t i = 0; i < n; i++)
        values[i] = real_fma(values[i], head, values[i] * tail);
}
