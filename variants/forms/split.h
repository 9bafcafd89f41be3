/* split: take the real and imaginary parts apart, multiply as complex numbers, and stack them.
 *
 *     re' = re·cos - im·sin        im' = re·sin + im·cos
 */
#ifndef ROPELAB_FORMS_SPLIT_H
#define ROPELAB_FORMS_SPLIT_H

#include "kernel/pairs.h"

/*@ requires row_of_reals(out, in, cos, sin, n);
    assigns out[0 .. 2 * n - 1];
    ensures plainly_rotated{Pre, Post}(out, in, cos, sin, n, half, n); */
SPECIALISED void split_row(real *out, const real *in, const real *cos, const real *sin, int64_t n,
                           bool half) {
    _Alignas(64) real re[ROW_PAIRS], im[ROW_PAIRS];
#pragma omp simd
    /*@ loop invariant 0 <= i <= n && taken_apart(&re[0], &im[0], in, n, half, i);
        loop assigns i, re[0 .. n - 1], im[0 .. n - 1];
        loop variant n - i; */
    for (int64_t i = 0; i < n; i++) {
        re[i] = in[first_of(i, half)];
        im[i] = in[second_of(i, n, half)];
    }
#pragma omp simd
    /*@ loop invariant 0 <= i <= n;
        loop invariant plainly_rotated{Pre, Here}(out, in, cos, sin, n, half, i);
        loop assigns i, out[0 .. 2 * n - 1];
        loop variant n - i; */
    for (int64_t i = 0; i < n; i++) {
        const real new_re = re[i] * cos[i] - im[i] * sin[i];
        const real new_im = re[i] * sin[i] + im[i] * cos[i];
        out[first_of(i, half)] = new_re;
        out[second_of(i, n, half)] = new_im;
    }
}

#endif
