/* A resolved description: all that the kernels know of a RoPE. */
#ifndef ROPELAB_SPEC_PLAN_H
#define ROPELAB_SPEC_PLAN_H

#include "ropelab.h"

/* The per-pair arrays are padded with zeros to a multiple of the widest register. */
#define PLAN_PADDING 16

/*@ requires 0 <= pairs <= ROPELAB_MAX_HEAD_DIM;
    assigns \nothing;
    ensures \result == (pairs + PLAN_PADDING - 1) / PLAN_PADDING * PLAN_PADDING; */
static inline int64_t padded_pairs(int64_t pairs) {
    return (pairs + PLAN_PADDING - 1) / PLAN_PADDING * PLAN_PADDING;
}

struct ropelab_plan {
    int64_t head_dim, rotary_start, pairs;
    ropelab_pairing pairing;
    int axes;
    double gain_hi, gain_lo;            /* the gain is their sum */
    double *quarters_hi, *quarters_lo;  /* their sum is w·2/π: quarter turns per position */
    double *frequency[ROPELAB_RECIPES]; /* w in radians, as each recipe rounds it */
    uint8_t *axis;
    int64_t l2_bytes, l3_bytes; /* of the machine that made the plan */
};

#endif
