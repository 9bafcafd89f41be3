/* split: take the real and imaginary parts apart, multiply as complex numbers, and stack them.
 *
 *     re' = re·cos - im·sin        im' = re·sin + im·cos
 */
#include "forms/forms.h"

/* Pair i is at step·i and step·i + partner. */
SPECIALISED void through_parts(real *out, const real *in, const real *cos, const real *sin,
                               int64_t n, int64_t step, int64_t partner) {
    real re[ROW_PAIRS], im[ROW_PAIRS];
#pragma omp simd
    for (int64_t i = 0; i < n; i++) {
        re[i] = in[step * i];
        im[i] = in[step * i + partner];
    }
#pragma omp simd
    for (int64_t i = 0; i < n; i++) {
        const real new_re = re[i] * cos[i] - im[i] * sin[i];
        const real new_im = re[i] * sin[i] + im[i] * cos[i];
        out[step * i] = new_re;
        out[step * i + partner] = new_im;
    }
}

void split_row(real *out, const real *in, const real *cos, const real *sin, int64_t n, bool half) {
    if (half)
        through_parts(out, in, cos, sin, n, 1, n);
    else
        through_parts(out, in, cos, sin, n, 2, 1);
}
