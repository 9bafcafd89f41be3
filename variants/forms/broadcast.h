/* broadcast: the parts are views of the row, and one row of the tables serves every head, which
 * the walk gives a table stride of 0.
 *
 *     re' = cos·re - sin·im        im' = sin·re + cos·im
 */
#ifndef ROPELAB_FORMS_BROADCAST_H
#define ROPELAB_FORMS_BROADCAST_H

#include "kernel/pairs.h"

/*@ requires row_of_reals(out, in, cos, sin, n);
    assigns out[0 .. 2 * n - 1];
    ensures plainly_rotated{Pre, Post}(out, in, cos, sin, n, half, n); */
SPECIALISED void broadcast_row(real *out, const real *in, const real *cos, const real *sin,
                               int64_t n, bool half) {
#pragma omp simd
    /*@ loop invariant 0 <= i <= n && unread_kept{Pre, Here}(in, n, half, i);
        loop invariant plainly_rotated{Pre, Here}(out, in, cos, sin, n, half, i);
        loop assigns i, out[0 .. 2 * n - 1];
        loop variant n - i; */
    for (int64_t i = 0; i < n; i++) {
        const int64_t j = first_of(i, half), k = second_of(i, n, half);
        const real new_re = cos[i] * in[j] - sin[i] * in[k];
        const real new_im = sin[i] * in[j] + cos[i] * in[k];
        out[j] = new_re;
        out[k] = new_im;
    }
}

#endif
