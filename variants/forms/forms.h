/* The four document forms. A row is 2n contiguous reals, and `out` is `in` or apart from it. Every
 * product and sum is rounded, so all four meet one specification, in proofs/logic/forms.h, bit for
 * bit. A ghost parameter exists only in the proof. */
#ifndef ROPELAB_FORMS_FORMS_H
#define ROPELAB_FORMS_FORMS_H

#include "kernel/pairs.h"

#define matrix_table INSTANCE(matrix_table)
#define matrix_row INSTANCE(matrix_row)
#define split_row INSTANCE(split_row)
#define stacked_table INSTANCE(stacked_table)
#define stacked_row INSTANCE(stacked_row)
#define broadcast_row INSTANCE(broadcast_row)

/*@ requires table_room(table, cos, sin, n);
    assigns table[0 .. 4 * n - 1];
    ensures holds_matrices(table, cos, sin, n); */
void matrix_table(real *table, const real *cos, const real *sin, int64_t n);

/*@ requires row_of_reals(out, in, cos, sin, n) && beside(table, 4 * n, out, 2 * n);
    requires holds_matrices(table, cos, sin, n);
    assigns out[0 .. 2 * n - 1];
    ensures plainly_rotated{Pre, Post}(out, in, cos, sin, n, half, n); */
void matrix_row(real *out, const real *in, const real *table, int64_t n, bool half)
    /*@ ghost (const real *cos, const real *sin) */;

/*@ requires table_room(table, cos, sin, n);
    assigns table[0 .. 4 * n - 1];
    ensures repeats(table, cos, n, half, n) && repeats(table + 2 * n, sin, n, half, n); */
void stacked_table(real *table, const real *cos, const real *sin, int64_t n, bool half);

/*@ requires row_of_reals(out, in, cos, sin, n) && beside(table, 4 * n, out, 2 * n);
    requires repeats(table, cos, n, half, n) && repeats(table + 2 * n, sin, n, half, n);
    assigns out[0 .. 2 * n - 1];
    ensures plainly_rotated{Pre, Post}(out, in, cos, sin, n, half, n); */
void stacked_row(real *out, const real *in, const real *table, int64_t n, bool half)
    /*@ ghost (const real *cos, const real *sin) */;

/*@ requires row_of_reals(out, in, cos, sin, n);
    assigns out[0 .. 2 * n - 1];
    ensures plainly_rotated{Pre, Post}(out, in, cos, sin, n, half, n); */
void split_row(real *out, const real *in, const real *cos, const real *sin, int64_t n, bool half);

/*@ requires row_of_reals(out, in, cos, sin, n);
    assigns out[0 .. 2 * n - 1];
    ensures plainly_rotated{Pre, Post}(out, in, cos, sin, n, half, n); */
void broadcast_row(real *out, const real *in, const real *cos, const real *sin, int64_t n,
                   bool half);

#endif
