/* The four document forms. A row is 2n contiguous reals, for 1 <= n <= ROW_PAIRS, and `out` is
 * `in` or apart from it. Every product and sum is rounded, so on one table they give the same bits.
 */
#ifndef ROPELAB_FORMS_FORMS_H
#define ROPELAB_FORMS_FORMS_H

#include "kernel/instance.h"

#define matrix_table INSTANCE(matrix_table)
#define matrix_row INSTANCE(matrix_row)
#define split_row INSTANCE(split_row)
#define stacked_table INSTANCE(stacked_table)
#define stacked_row INSTANCE(stacked_row)
#define broadcast_row INSTANCE(broadcast_row)

/* `table` holds 4n reals. */
void matrix_table(real *table, const real *cos, const real *sin, int64_t n);
void matrix_row(real *out, const real *in, const real *table, int64_t n, bool half);

void stacked_table(real *table, const real *cos, const real *sin, int64_t n, bool half);
void stacked_row(real *out, const real *in, const real *table, int64_t n, bool half);

void split_row(real *out, const real *in, const real *cos, const real *sin, int64_t n, bool half);

void broadcast_row(real *out, const real *in, const real *cos, const real *sin, int64_t n,
                   bool half);

#endif
