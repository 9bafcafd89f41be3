/* The unit of work that the walk hands to a form. */
#ifndef ROPELAB_KERNEL_ROWS_H
#define ROPELAB_KERNEL_ROWS_H

#include "kernel/instance.h"

/* Evenly spaced rows of 2·pairs contiguous elements, with 1 <= pairs <= ROW_PAIRS. Row r is at
 * in + r·in_stride, its angles are at r·angle_stride, and its output is itself or apart from all
 * the inputs. */
typedef struct {
    element *out;
    const element *in;
    const real *cos, *sin;
    int64_t count, out_stride, in_stride, angle_stride;
    int64_t pairs;
    bool half;
} rows;

#define fused_rows INSTANCE(fused_rows)
void fused_rows(const rows *run);

/* One of the four document forms. */
#define document_rows INSTANCE(document_rows)
void document_rows(const rows *run, ropelab_form form);

#endif
