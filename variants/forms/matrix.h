/* matrix: a 2x2 matrix per position and pair.
 *
 *     [a']   [cos  -sin] [a]
 *     [b'] = [sin   cos] [b]
 */
#ifndef ROPELAB_FORMS_MATRIX_H
#define ROPELAB_FORMS_MATRIX_H

#include "kernel/pairs.h"

/*@ requires table_room(table, cos, sin, n);
    assigns table[0 .. 4 * n - 1];
    ensures holds_matrices(table, cos, sin, n); */
SPECIALISED void matrix_table(real *table, const real *cos, const real *sin, int64_t n) {
#pragma omp simd
    /*@ loop invariant 0 <= i <= n && holds_matrices(table, cos, sin, i);
        loop assigns i, table[0 .. 4 * n - 1];
        loop variant n - i; */
    for (int64_t i = 0; i < n; i++) {
        table[4 * i] = cos[i];
        table[4 * i + 1] = -sin[i];
        table[4 * i + 2] = sin[i];
        table[4 * i + 3] = cos[i];
    }
}

/*@ requires row_of_reals(out, in, cos, sin, n) && beside(table, 4 * n, out, 2 * n);
    requires holds_matrices(table, cos, sin, n);
    assigns out[0 .. 2 * n - 1];
    ensures plainly_rotated{Pre, Post}(out, in, cos, sin, n, half, n); */
SPECIALISED void matrix_row(real *out, const real *in, const real *table, int64_t n, bool half)
/*@ ghost (const real *cos, const real *sin) */ {
#pragma omp simd
    /*@ loop invariant 0 <= i <= n && unread_kept{Pre, Here}(in, n, half, i);
        loop invariant plainly_rotated{Pre, Here}(out, in, cos, sin, n, half, i);
        loop assigns i, out[0 .. 2 * n - 1];
        loop variant n - i; */
    for (int64_t i = 0; i < n; i++) {
        const int64_t j = first_of(i, half), k = second_of(i, n, half);
        const real first = table[4 * i] * in[j] + table[4 * i + 1] * in[k];
        const real second = table[4 * i + 2] * in[j] + table[4 * i + 3] * in[k];
        out[j] = first;
        out[k] = second;
    }
}

#endif
