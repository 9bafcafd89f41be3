/* Random tensors in any layout, for the tests of libropelab_blas. */
#ifndef ROPELAB_TESTS_BLAS_TENSORS_H
#define ROPELAB_TESTS_BLAS_TENSORS_H

#include "blas/gemm.h"
#include "element.h"
#include "random.h"

#include <stdlib.h>

static const double ROUNDOFF[ROPELAB_DTYPES] = {[ROPELAB_F64] = 0x1p-53,
                                                [ROPELAB_F32] = 0x1p-24,
                                                [ROPELAB_F16] = 0x1p-11,
                                                [ROPELAB_BF16] = 0x1p-8};

/* Values in [-scale, scale). The caller frees .data. */
static inline ropelab_tensor random_tensor(uint64_t *state, ropelab_dtype dtype, int64_t batches,
                                           int64_t heads, int64_t tokens, int64_t channels,
                                           double scale) {
    static const char *const layouts[] = {"bhtd", "bthd", "tbhd", "bdth"};
    const int64_t count = batches * heads * tokens * channels;
    void *data = malloc(count * ropelab_dtype_size(dtype));
    for (int64_t i = 0; i < count; i++)
        element_set(data, dtype, i, scale * draw_signed(state));
    return ropelab_dense(data, dtype, layouts[draw_below(state, 4)], batches, heads, tokens,
                         channels);
}

static inline ropelab_tensor random_like(uint64_t *state, const ropelab_tensor *x) {
    return random_tensor(state, x->dtype, x->shape[0], x->shape[1], x->shape[2], x->shape[3], 1);
}

static inline double at(const ropelab_tensor *x, int64_t batch, int64_t head, int64_t token,
                        int64_t channel) {
    return element_get(x->data, x->dtype,
                       row_start(x, batch, head, token) + channel * x->stride[ROPELAB_CHANNEL]);
}

#endif
