/* Whole heads, at any channel stride, width, slice and pairing. */
#ifndef ROPELAB_KERNEL_HEADS_H
#define ROPELAB_KERNEL_HEADS_H

#include "angles/fill.h"
#include "kernel/rows.h"

/* Evenly spaced heads. Channel j of head r is at in[r·in_stride + j·in_step], and its angles are at
 * r·angle_stride. If out == in, so are the strides and steps; otherwise they share no element. */
typedef struct {
    element *out;
    const element *in;
    const real *cos, *sin;
    int64_t count, out_stride, in_stride, angle_stride, out_step, in_step;
    traffic hints;
} heads;

/* Rotates the tile's pairs. Call it for each range of pairs in turn, from pair 0. */
#define rotate_heads INSTANCE(rotate_heads)
void rotate_heads(const ropelab_call *call, const tile *at, const heads *run);

#endif
