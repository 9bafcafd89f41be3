/* Reaching the rows of a strided tensor: a row is one head of one token. */
#ifndef ROPELAB_CHECK_ROWS_H
#define ROPELAB_CHECK_ROWS_H

#include "element.h"

typedef struct {
    int64_t batch, head, token;
} row_index;

static inline int64_t row_count(const ropelab_tensor *x) {
    return x->shape[ROPELAB_BATCH] * x->shape[ROPELAB_HEAD] * x->shape[ROPELAB_TOKEN];
}

/* Rows are numbered by batch row, then token, then head. */
static inline row_index nth_row(const ropelab_tensor *x, int64_t n) {
    const int64_t heads = x->shape[ROPELAB_HEAD], tokens = x->shape[ROPELAB_TOKEN];
    return (row_index){n / heads / tokens, n % heads, n / heads % tokens};
}

static inline int64_t element_offset(const ropelab_tensor *x, row_index at, int64_t channel) {
    return at.batch * x->stride[ROPELAB_BATCH] + at.head * x->stride[ROPELAB_HEAD] +
           at.token * x->stride[ROPELAB_TOKEN] + channel * x->stride[ROPELAB_CHANNEL];
}

static inline char *element_address(const ropelab_tensor *x, row_index at, int64_t channel) {
    return (char *)x->data + element_offset(x, at, channel) * ropelab_dtype_size(x->dtype);
}

static inline double tensor_get(const ropelab_tensor *x, row_index at, int64_t channel) {
    return element_get(x->data, x->dtype, element_offset(x, at, channel));
}

static inline void tensor_set(const ropelab_tensor *x, row_index at, int64_t channel,
                              double value) {
    element_set(x->data, x->dtype, element_offset(x, at, channel), value);
}

#endif
