/* Attention: rotate q and k with the chosen form, then share bands of queries among threads. */
#include "attend.h"
#include "call/tensor.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

enum { ALIGNMENT = 64 };

static attend_band *band_function(ropelab_dtype dtype, ropelab_isa isa) {
    const bool wide = dtype == ROPELAB_F64;
    switch (isa == ROPELAB_BEST_ISA ? ropelab_best_isa() : isa) {
#ifdef __x86_64__
    case ROPELAB_AVX512:
        return wide ? ropelab_attend_64_avx512 : ropelab_attend_32_avx512;
    case ROPELAB_AVX2:
        return wide ? ropelab_attend_64_avx2 : ropelab_attend_32_avx2;
#endif
    default:
        return wide ? ropelab_attend_64_baseline : ropelab_attend_32_baseline;
    }
}

/* What the rotation does not check itself. */
static const char *shape_problem(const ropelab_attention_call *call) {
    const int64_t *q = call->rope.q.shape, *k = call->rope.k.shape, *v = call->v.shape;
    if (!ropelab_dtype_name(call->rope.q.dtype) || call->v.dtype != call->rope.q.dtype ||
        call->rope.k.dtype != call->rope.q.dtype)
        return "attention needs q, k and v of one dtype";
    for (int axis = 0; axis < ROPELAB_RANK; axis++) {
        if (q[axis] < 0 || k[axis] < 0 || v[axis] < 0)
            return "a tensor's shape is negative";
        if (axis != ROPELAB_HEAD && k[axis] != q[axis])
            return "k must have q's batch rows, tokens and channels";
        if (axis != ROPELAB_CHANNEL && v[axis] != k[axis])
            return "v must have k's batch rows, heads and tokens";
    }
    if (q[ROPELAB_HEAD] && (!k[ROPELAB_HEAD] || q[ROPELAB_HEAD] % k[ROPELAB_HEAD]))
        return "k's heads must divide q's";
    return v[ROPELAB_CHANNEL] > ROPELAB_MAX_HEAD_DIM ? "v's heads are too wide" : NULL;
}

static bool has_span(const ropelab_tensor *x, span *covered) {
    return x->data && (uintptr_t)x->data % dtype_size(x->dtype) == 0 && tensor_span(x, covered);
}

static ropelab_tensor dense_like(const ropelab_tensor *x, void *data, const char *layout,
                                 int64_t channels) {
    return ropelab_dense(data, x->dtype, layout, x->shape[ROPELAB_BATCH], x->shape[ROPELAB_HEAD],
                         x->shape[ROPELAB_TOKEN], channels);
}

/* A dense copy's size, rounded up to the alignment. It is a double so that it cannot overflow. */
static double bytes_of(const ropelab_tensor *x) {
    double bytes = dtype_size(x->dtype);
    for (int axis = 0; axis < ROPELAB_RANK; axis++)
        bytes *= (double)x->shape[axis];
    return ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

static int64_t bands_of(const ropelab_tensor *q) {
    return (q->shape[ROPELAB_TOKEN] + BAND_TOKENS - 1) / BAND_TOKENS;
}

static int64_t tasks_of(const ropelab_tensor *q) {
    return q->shape[ROPELAB_BATCH] * q->shape[ROPELAB_HEAD] * bands_of(q);
}

/* A head's last band comes first: when causal it is the longest, and short tasks even out the end. */
static void attend_all(const attend_tensors *t, attend_band *attend, int threads, char *scratch,
                       size_t scratch_bytes) {
    const int64_t heads = t->q.shape[ROPELAB_HEAD], bands = bands_of(&t->q),
                  tasks = tasks_of(&t->q);
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t task = 0; task < tasks; task++)
        attend(t, task / bands / heads, task / bands % heads,
               (bands - 1 - task % bands) * BAND_TOKENS,
               scratch + omp_get_thread_num() * scratch_bytes);
}

/* `t` holds q and k as they were given. */
static ropelab_status rotate_and_attend(ropelab_call rope, attend_tensors t) {
    const double q_bytes = bytes_of(&t.q), rotated_bytes = q_bytes + bytes_of(&t.k);
    const int64_t width = t.q.shape[ROPELAB_CHANNEL];
    const ropelab_status no_memory = {ROPELAB_NO_MEMORY, "no memory for the rotated q and k"};
    if (rotated_bytes > (double)MAX_REACH)
        return no_memory;
    const int threads = ropelab_gemm_threads(rope.threads, tasks_of(&t.q));
    const size_t scratch_bytes = attend_scratch(&t) * dtype_size(gemm_dtype(t.q.dtype));
    char *memory = aligned_alloc(ALIGNMENT, (size_t)rotated_bytes + threads * scratch_bytes);
    if (!memory)
        return no_memory;
    t.q = rope.q_out = dense_like(&rope.q, memory, "bhtd", width);
    t.k = rope.k_out = dense_like(&rope.k, memory + (size_t)q_bytes, "bhtd", width);
    const ropelab_status status = ropelab_blas_apply(&rope);
    if (status.code == ROPELAB_OK)
        attend_all(&t, band_function(t.q.dtype, rope.isa), threads, memory + (size_t)rotated_bytes,
                   scratch_bytes);
    free(memory);
    return status;
}

ropelab_status ropelab_attention(const ropelab_attention_call *call) {
    const char *problem = call ? shape_problem(call) : "the call is NULL";
    if (problem)
        return status_of(ROPELAB_BAD_ARGUMENT, problem);
    const ropelab_tensor *q = &call->rope.q, *v = &call->v;
    if (tensor_is_empty(q) || tensor_is_empty(v))
        return status_ok();
    const attend_tensors t = {*q, call->rope.k, *v,
                              dense_like(q, call->out, "bthd", v->shape[ROPELAB_CHANNEL]),
                              call->causal};
    span read, written;
    if (!has_span(v, &read) || !has_span(&t.out, &written))
        return status_of(ROPELAB_BAD_ARGUMENT,
                         "v or the output is NULL, misaligned or too large to address");
    if (spans_meet(read, written)) /* q and k have been read by the time that it is written */
        return status_of(ROPELAB_OVERLAP, "attention's output overlaps v");
    const ropelab_status loaded = ropelab_gemm_load();
    return loaded.code == ROPELAB_OK ? rotate_and_attend(call->rope, t) : loaded;
}
