/* matrix: a 2x2 matrix per position and pair.
 *
 *     [a']   [cos  -sin] [a]
 *     [b'] = [sin   cos] [b]
 */
#include "forms/forms.h"

void matrix_table(real *table, const real *cos, const real *sin, int64_t n) {
#pragma omp simd
    for (int64_t i = 0; i < n; i++) {
        table[4 * i] = cos[i];
        table[4 * i + 1] = -sin[i];
        table[4 * i + 2] = sin[i];
        table[4 * i + 3] = cos[i];
    }
}

/* Pair i is at step·i and step·i + partner. */
SPECIALISED void multiply(real *out, const real *in, const real *table, int64_t n, int64_t step,
                          int64_t partner) {
#pragma omp simd
    for (int64_t i = 0; i < n; i++) {
        const real a = in[step * i], b = in[step * i + partner];
        const real first = table[4 * i] * a + table[4 * i + 1] * b;
        const real second = table[4 * i + 2] * a + table[4 * i + 3] * b;
        out[step * i] = first;
        out[step * i + partner] = second;
    }
}

void matrix_row(real *out, const real *in, const real *table, int64_t n, bool half) {
    if (half)
        multiply(out, in, table, n, 1, n);
    else
        multiply(out, in, table, n, 2, 1);
}
