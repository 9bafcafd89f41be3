/* Attention's inner task: one band of one head's queries against the keys that it can see. */
#ifndef ROPELAB_BLAS_ATTEND_H
#define ROPELAB_BLAS_ATTEND_H

#include "gemm.h"

/* Each tile of keys and values is fetched and widened once for this many tiles of queries. */
enum { BAND_TILES = 4, BAND_TOKENS = BAND_TILES * GEMM_TILE };

typedef struct {
    ropelab_tensor q, k, v, out; /* q and k are already rotated */
    bool causal;
} attend_tensors;

/* The elements of scratch that a task needs: per tile of queries, those queries, their outputs,
 * peaks and sums; then one tile each of keys, values and scores. */
static inline int64_t attend_scratch(const attend_tensors *t) {
    const int64_t channels = t->q.shape[ROPELAB_CHANNEL] + t->v.shape[ROPELAB_CHANNEL];
    return BAND_TOKENS * (channels + 2) + GEMM_TILE * (channels + GEMM_TILE);
}

typedef void attend_band(const attend_tensors *t, int64_t batch, int64_t head, int64_t first_token,
                         void *scratch);

/* attend.c, compiled for each arithmetic type and ISA. */
attend_band ropelab_attend_32_baseline, ropelab_attend_32_avx2, ropelab_attend_32_avx512;
attend_band ropelab_attend_64_baseline, ropelab_attend_64_avx2, ropelab_attend_64_avx512;

#endif
