/* Small matrix products on OpenBLAS, which is loaded on first use. */
#ifndef ROPELAB_BLAS_GEMM_H
#define ROPELAB_BLAS_GEMM_H

#include "status.h"

/* OpenBLAS multiplies on the calling thread while m·n·k <= 64³. Products of that size never wake
 * its threads, in any of its builds, and its process-wide settings can stay as the host has them. */
enum { GEMM_TILE = 64 };

/* Must succeed before any product. Linking OpenBLAS instead would make every start-up pay for its
 * relocations, its buffers and, in the pthread build, its threads. */
ropelab_status ropelab_gemm_load(void);

/* Row-major C = op(A)·B + beta·C in f32 or f64, with m, n and k each at most GEMM_TILE. */
typedef struct {
    ropelab_dtype dtype;
    bool transpose_a;
    int64_t m, n, k;
    const void *a, *b;
    void *c;
    int64_t a_stride, b_stride, c_stride;
    double beta;
} gemm_product;

void ropelab_gemm(const gemm_product *product);

static inline int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t row_start(const ropelab_tensor *x, int64_t batch, int64_t head,
                                int64_t token) {
    return batch * x->stride[ROPELAB_BATCH] + head * x->stride[ROPELAB_HEAD] +
           token * x->stride[ROPELAB_TOKEN];
}

/* The type that a dtype's arithmetic is done in. */
static inline ropelab_dtype gemm_dtype(ropelab_dtype dtype) {
    return dtype == ROPELAB_F64 ? ROPELAB_F64 : ROPELAB_F32;
}

/* At most one thread per core and per task, and at least one. */
int ropelab_gemm_threads(int requested, int64_t tasks);

#endif
