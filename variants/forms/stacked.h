/* stacked: two products at full width.
 *
 *     x' = x·[cos, cos] + rotate_half(x)·[sin, sin]        rotate_half([a, b]) = [-b, a]
 *
 * Adjacent pairing repeats each table entry, and turns each pair of neighbours instead.
 */
#ifndef ROPELAB_FORMS_STACKED_H
#define ROPELAB_FORMS_STACKED_H

#include "kernel/pairs.h"

/*@ requires 1 <= n <= ROW_PAIRS && \valid(wide + (0 .. 2 * n - 1));
    requires beside(values, n, wide, 2 * n);
    assigns wide[0 .. 2 * n - 1];
    ensures repeats(wide, values, n, half, n); */
SPECIALISED void repeat(real *wide, const real *values, int64_t n, bool half) {
#pragma omp simd
    /*@ loop invariant 0 <= i <= n && repeats(wide, values, n, half, i);
        loop assigns i, wide[0 .. 2 * n - 1];
        loop variant n - i; */
    for (int64_t i = 0; i < n; i++) {
        const real value = values[i];
        wide[first_of(i, half)] = value;
        wide[second_of(i, n, half)] = value;
    }
}

/*@ requires 1 <= n <= ROW_PAIRS && \valid(turned + (0 .. 2 * n - 1));
    requires beside(in, 2 * n, turned, 2 * n);
    assigns turned[0 .. 2 * n - 1];
    ensures quarter_turned(turned, in, n, half, n); */
SPECIALISED void rotate_half(real *turned, const real *in, int64_t n, bool half) {
#pragma omp simd
    /*@ loop invariant 0 <= i <= n && quarter_turned(turned, in, n, half, i);
        loop assigns i, turned[0 .. 2 * n - 1];
        loop variant n - i; */
    for (int64_t i = 0; i < n; i++) {
        const int64_t j = first_of(i, half), k = second_of(i, n, half);
        turned[j] = -in[k];
        turned[k] = in[j];
    }
}

/* The wide cosines, then the wide sines. */
/*@ requires table_room(table, cos, sin, n);
    assigns table[0 .. 4 * n - 1];
    ensures repeats(table, cos, n, half, n) && repeats(table + 2 * n, sin, n, half, n); */
SPECIALISED void stacked_table(real *table, const real *cos, const real *sin, int64_t n,
                               bool half) {
    repeat(table, cos, n, half);
    repeat(table + 2 * n, sin, n, half);
}

/*@ requires row_of_reals(out, in, cos, sin, n) && beside(table, 4 * n, out, 2 * n);
    requires repeats(table, cos, n, half, n) && repeats(table + 2 * n, sin, n, half, n);
    assigns out[0 .. 2 * n - 1];
    ensures plainly_rotated{Pre, Post}(out, in, cos, sin, n, half, n); */
SPECIALISED void stacked_row(real *out, const real *in, const real *table, int64_t n, bool half)
/*@ ghost (const real *cos, const real *sin) */ {
    _Alignas(64) real turned[2 * ROW_PAIRS];
    rotate_half(turned, in, n, half);
#pragma omp simd
    /*@ loop invariant 0 <= j <= 2 * n;
        loop invariant stacked_so_far{LoopEntry, Here}(out, in, &turned[0], table, n, j);
        loop assigns j, out[0 .. 2 * n - 1];
        loop variant 2 * n - j; */
    for (int64_t j = 0; j < 2 * n; j++)
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): all 2n are set
        out[j] = in[j] * table[j] + turned[j] * table[2 * n + j];
}

#endif
