/* stacked: two products at full width.
 *
 *     x' = x·[cos, cos] + rotate_half(x)·[sin, sin]        rotate_half([a, b]) = [-b, a]
 *
 * Adjacent pairing repeats each table entry, and turns each pair of neighbours instead.
 */
#include "forms/forms.h"

/* Pair i is at step·i and step·i + partner. */
SPECIALISED void repeat(real *wide, const real *values, int64_t n, int64_t step, int64_t partner) {
#pragma omp simd
    for (int64_t i = 0; i < n; i++)
        wide[step * i] = wide[step * i + partner] = values[i];
}

SPECIALISED void rotate_half(real *turned, const real *in, int64_t n, int64_t step,
                             int64_t partner) {
#pragma omp simd
    for (int64_t i = 0; i < n; i++) {
        turned[step * i] = -in[step * i + partner];
        turned[step * i + partner] = in[step * i];
    }
}

/* The wide cosines, then the wide sines. */
void stacked_table(real *table, const real *cos, const real *sin, int64_t n, bool half) {
    if (half) {
        repeat(table, cos, n, 1, n);
        repeat(table + 2 * n, sin, n, 1, n);
    } else {
        repeat(table, cos, n, 2, 1);
        repeat(table + 2 * n, sin, n, 2, 1);
    }
}

void stacked_row(real *out, const real *in, const real *table, int64_t n, bool half) {
    real turned[2 * ROW_PAIRS];
    if (half)
        rotate_half(turned, in, n, 1, n);
    else
        rotate_half(turned, in, n, 2, 1);
#pragma omp simd
    for (int64_t j = 0; j < 2 * n; j++)
        out[j] = in[j] * table[j] + turned[j] * table[2 * n + j];
}
