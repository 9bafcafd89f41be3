/* The two channels of pair i, in a row of n pairs. */
#ifndef ROPELAB_KERNEL_PAIRS_H
#define ROPELAB_KERNEL_PAIRS_H

#include "kernel/instance.h"

/*@ requires 0 <= i <= ROPELAB_MAX_HEAD_DIM;
    assigns \nothing;
    ensures \result == first_of(i, half); */
SPECIALISED int64_t first_of(int64_t i, bool half) {
    return half ? i : 2 * i;
}

/*@ requires 0 <= i <= n <= ROPELAB_MAX_HEAD_DIM;
    assigns \nothing;
    ensures \result == second_of(i, n, half); */
SPECIALISED int64_t second_of(int64_t i, int64_t n, bool half) {
    return half ? n + i : 2 * i + 1;
}

#endif
