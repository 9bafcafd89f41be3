/* Branch-free scalar code, which the compiler vectorises: every ISA does the same operations. */
#include "angles/exact.h"

#include "angles/coefficients.h"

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

/* An angle of k + r quarter turns, with k + INTEGER_SHIFT in place of k. */
typedef struct {
    double shifted;
    real r;
} reduced;

/* proofs/angles/ joins this body and the next for Gappa, so each must stay a list of constants. */
/*@ requires reducible(p, hi, lo);
    assigns \nothing;
    ensures holds_integer(\result.shifted);
    ensures reduces_to(p, hi, lo, integer_in(\result.shifted), \result.r); */
SPECIALISED reduced reduce(double p, double hi, double lo) {
    /* p·(hi + lo) = k + r with k an integer. The FMAs cancel k before anything is rounded.
     * |p·hi| < 2^41 gives |p·lo| < 2^-12, and so |r| <= 1/2 + 2^-11. */
    const double shifted = fma(p, hi, INTEGER_SHIFT);
    const double k = shifted - INTEGER_SHIFT;
    const double rest = fma(p, lo, fma(p, hi, -k));
    const real r = (real)rest;
    return (reduced){shifted, r};
}

/*@ assigns \nothing;
    ensures accurate_for_remainder(\result.cos, \result.sin, r); */
SPECIALISED direction evaluate(real r) {
    /* cos(r·π/2) and sin(r·π/2). The leading product is left unrounded inside the last FMA. */
    const real z = r * r;
    const real c = real_fma(z, real_fma(z, HIGHER_TERMS(COS, z), COS_0), 1);
    const real s = real_fma(r, SIN_0, (r * z) * HIGHER_TERMS(SIN, z));
    return (direction){c, s};
}

/*@ requires can_reduce(rest, quadrants, position, per_pair, hi, lo, n);
    assigns rest[0 .. n - 1], quadrants[0 .. n - 1];
    ensures reduced_up_to(rest, quadrants, position, per_pair, hi, lo, n); */
SPECIALISED void reduce_each(real *rest, quadrant *quadrants, const double *position, bool per_pair,
                             const double *hi, const double *lo, int64_t n) {
    const double shared = *position;
#pragma omp simd
    /*@ loop invariant 0 <= i <= n && reduced_up_to(rest, quadrants, position, per_pair, hi, lo, i);
        loop assigns i, rest[0 .. n - 1], quadrants[0 .. n - 1];
        loop variant n - i; */
    for (int64_t i = 0; i < n; i++) {
        const reduced angle = reduce(per_pair ? position[i] : shared, hi[i], lo[i]);
        rest[i] = angle.r;
        quadrants[i] = quadrant_of(angle.shifted);
    }
}

void reduce_angles(real *rest, quadrant *quadrants, const double *position, bool per_pair,
                   const double *hi, const double *lo, int64_t n) {
    if (per_pair)
        reduce_each(rest, quadrants, position, true, hi, lo, n);
    else
        reduce_each(rest, quadrants, position, false, hi, lo, n);
}

/*@ assigns \nothing;
    ensures finishes(\result.cos, \result.sin, r, q); */
SPECIALISED direction finish(real r, quadrant q) {
    const direction past = evaluate(r);
    /* q = 0, 1, 2, 3 gives (c, s), (-s, c), (-c, -s), (s, -c). */
    //@ ghost quarter_turns();
    const real x = q % 2 ? -past.sin : past.cos, y = q % 2 ? past.cos : past.sin;
    return (direction){q / 2 ? -x : x, q / 2 ? -y : y};
}

void finish_angles(real *cos, real *sin, const quadrant *quadrants, int64_t n) {
#pragma omp simd
    /*@ loop invariant 0 <= i <= n && finished_up_to{Pre, Here}(cos, sin, quadrants, i);
        loop invariant \forall integer j; i <= j < n ==> same(cos[j], \at(cos[j], Pre));
        loop assigns i, cos[0 .. n - 1], sin[0 .. n - 1];
        loop variant n - i; */
    for (int64_t i = 0; i < n; i++) {
        const direction angle = finish(cos[i], quadrants[i]);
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
