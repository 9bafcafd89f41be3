/* The units of work: runs of heads, and the runs of rows that they are reduced to. */
#ifndef ROPELAB_KERNEL_RUN_H
#define ROPELAB_KERNEL_RUN_H

#include "kernel/instance.h"

/* How to move memory that is not in the caches. It changes no result. */
typedef struct {
    int64_t in_ahead, out_ahead; /* prefetch this many elements past each row, unless 0 */
    bool stream; /* see vec.h; the output and its pieces are then multiples of 16 bytes */
} traffic;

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
    int64_t before, after; /* fused also copies this many elements on each side of a row */
    traffic hints;
} rows;

/* Evenly spaced heads. Channel j of head r is at in[r·in_stride + j·in_step], and its angles are at
 * r·angle_stride. If out == in, so are the strides and steps; otherwise they share no element. */
typedef struct {
    element *out;
    const element *in;
    const real *cos, *sin;
    int64_t count, out_stride, in_stride, angle_stride, out_step, in_step;
    traffic hints;
} heads;

/* A tile's heads, or its tokens: how many, and the strides of the output, input and angles. */
typedef struct {
    int64_t count, out, in, angle;
} tile_axis;

#endif
