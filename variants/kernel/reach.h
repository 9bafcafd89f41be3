/* Every product of an index and a stride, so that the proofs meet multiplication in one place. */
#ifndef ROPELAB_KERNEL_REACH_H
#define ROPELAB_KERNEL_REACH_H

#include "kernel/instance.h"

/*@ requires INT64_MIN <= reach(i, stride) <= INT64_MAX;
    assigns \nothing;
    ensures \result == reach(i, stride) && shifts(i, stride); */
SPECIALISED int64_t reach(int64_t i, int64_t stride) {
    return i * stride;
}

#endif
