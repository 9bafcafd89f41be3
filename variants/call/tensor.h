/* The memory that a strided tensor covers. */
#ifndef ROPELAB_CALL_TENSOR_H
#define ROPELAB_CALL_TENSOR_H

#include "ropelab.h"

/* No extent, stride or extent times stride may pass this: far beyond any address space, and small
 * enough that sums of them, in bytes, cannot overflow. */
#define MAX_REACH (INT64_C(1) << 52)

/*@ assigns \nothing;
    ensures 2 <= \result <= 8; */
static inline int dtype_size(ropelab_dtype dtype) {
    return dtype == ROPELAB_F32 ? 4 : dtype == ROPELAB_F64 ? 8 : 2;
}

/*@ requires \valid_read(x);
    assigns \nothing;
    ensures \result != 0 <==> is_empty(x); */
static inline bool tensor_is_empty(const ropelab_tensor *x) {
    return !x->shape[ROPELAB_BATCH] || !x->shape[ROPELAB_HEAD] || !x->shape[ROPELAB_TOKEN] ||
           !x->shape[ROPELAB_CHANNEL];
}

/* The addresses from `begin` up to, but not including, `end`. */
typedef struct {
    uintptr_t begin, end;
} span;

/*@ assigns \nothing; */
static inline bool spans_meet(span a, span b) {
    return a.begin < b.end && b.begin < a.end;
}

/* The span of a tensor that is not empty. False if it is too large to address. */
/*@ requires \valid_read(x) && \valid(covered);
    requires BATCHES(x) >= 0 && HEADS(x) >= 0 && TOKENS(x) >= 0 && CHANNELS(x) >= 0;
    assigns *covered;
    ensures \result ==> addressable(x); */
static inline bool tensor_span(const ropelab_tensor *x, span *covered) {
    int64_t below = 0, above = 1;
    /*@ loop invariant 0 <= axis <= ROPELAB_RANK;
        loop invariant -axis * MAX_REACH <= below <= 0 < above <= axis * MAX_REACH + 1;
        loop invariant \forall integer a; 0 <= a < axis ==> spans(x->shape[a], x->stride[a]);
        loop assigns axis, below, above;
        loop variant ROPELAB_RANK - axis; */
    for (int axis = 0; axis < ROPELAB_RANK; axis++) {
        const int64_t last = x->shape[axis] - 1, stride = x->stride[axis];
        int64_t reach = 0;
        if (__builtin_mul_overflow(last, stride, &reach) || last < 0 || last > MAX_REACH ||
            reach < -MAX_REACH || reach > MAX_REACH || stride < -MAX_REACH || stride > MAX_REACH)
            return false;
        below += reach < 0 ? reach : 0;
        above += reach < 0 ? 0 : reach;
    }
    covered->begin = (uintptr_t)x->data + (uintptr_t)(below * dtype_size(x->dtype));
    covered->end = (uintptr_t)x->data + (uintptr_t)(above * dtype_size(x->dtype));
    return true;
}

#endif
