/* Plans and buffers for the library's tests. */
#ifndef ROPELAB_TESTS_VARIANTS_FIXTURE_H
#define ROPELAB_TESTS_VARIANTS_FIXTURE_H

#include "element.h"
#include "random.h"
#include "unit.h"

#include <stdlib.h>

#define assert_ok(call) assert_string_equal((call).message, "ok")

static inline ropelab_plan *plan_of(ropelab_spec spec) {
    ropelab_plan *plan = NULL;
    assert_ok(ropelab_plan_create(&spec, &plan));
    return plan;
}

static inline ropelab_plan *plain_plan(int64_t head_dim, ropelab_pairing pairing) {
    return plan_of((ropelab_spec){.head_dim = head_dim, .pairing = pairing, .theta = 10000});
}

static inline void *random_elements(uint64_t *seed, ropelab_dtype dtype, int64_t count) {
    void *data = malloc(count * ropelab_dtype_size(dtype));
    assert_non_null(data);
    for (int64_t i = 0; i < count; i++)
        element_set(data, dtype, i, draw_signed(seed));
    return data;
}

static inline int64_t element_count(const ropelab_tensor *x) {
    return x->shape[0] * x->shape[1] * x->shape[2] * x->shape[3];
}

/* The offset of the i-th element, counting in the order of the axes. */
static inline int64_t offset_of(const ropelab_tensor *x, int64_t i) {
    int64_t offset = 0;
    for (int axis = ROPELAB_RANK - 1; axis >= 0; i /= x->shape[axis--])
        offset += i % x->shape[axis] * x->stride[axis];
    return offset;
}

#endif
