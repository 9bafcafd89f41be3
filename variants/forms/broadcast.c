/* broadcast: the parts are views of the row, and one row of the tables serves every head, which
 * the walk gives a table stride of 0.
 *
 *     re' = cos·re - sin·im        im' = sin·re + cos·im
 */
#include "forms/forms.h"

/* Pair i is at step·i and step·i + partner. */
SPECIALISED void through_views(real *out, const real *in, const real *cos, const real *sin,
                               int64_t n, int64_t step, int64_t partner) {
#pragma omp simd
    for (int64_t i = 0; i < n; i++) {
        const real re = in[step * i], im = in[step * i + partner];
        const real new_re = cos[i] * re - sin[i] * im;
        const real new_im = sin[i] * re + cos[i] * im;
        out[step * i] = new_re;
        out[step * i + partner] = new_im;
    }
}

void broadcast_row(real *out, const real *in, const real *cos, const real *sin, int64_t n,
                   bool half) {
    if (half)
        through_views(out, in, cos, sin, n, 1, n);
    else
        through_views(out, in, cos, sin, n, 2, 1);
}
