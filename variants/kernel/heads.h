/* Whole heads, at any channel stride, width, slice and pairing. */
#ifndef ROPELAB_KERNEL_HEADS_H
#define ROPELAB_KERNEL_HEADS_H

#include "angles/fill.h"
#include "kernel/rows.h"

/* Rotates the tile's pairs. Call it for each range of pairs in turn, from pair 0. */
#define rotate_heads INSTANCE(rotate_heads)
/*@ requires usable_job(call, at, run);
    assigns { *p | element *p; in_heads(p, run, call->plan) }; */
void rotate_heads(const ropelab_call *call, const tile *at, const heads *run);

#endif
