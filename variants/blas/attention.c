/* Attention: rotate q and k with the chosen form, then share bands of queries among threads. */
#include "attend.h"
#include "call/validate.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

enum { ALIGNMENT = 64, ROUND_BYTES = 1 << 20 }; /* a round gives each thread this much of q and k */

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

static ropelab_tensor some_heads(ropelab_tensor x, int64_t first, int64_t count) {
    x.data = (char *)x.data + row_start(&x, 0, first, 0) * dtype_size(x.dtype);
    x.shape[ROPELAB_HEAD] = count;
    return x;
}

/* `count` key heads from `first` on, with their values, queries and outputs. */
static attend_tensors round_of(const attend_tensors *all, int64_t first, int64_t count) {
    const int64_t group = all->q.shape[ROPELAB_HEAD] / all->k.shape[ROPELAB_HEAD];
    return (attend_tensors){some_heads(all->q, first * group, count * group),
                            some_heads(all->k, first, count), some_heads(all->v, first, count),
                            some_heads(all->out, first * group, count * group), all->causal};
}

/* Heads are rotated a few at a time into one buffer, which stays in cache: faulting in whole copies
 * of q and k would add a third to the time at 256 tokens. The first round finds any bad call. */
static ropelab_status rotate_and_attend(ropelab_call rope, const attend_tensors *all) {
    const double bytes = bytes_of(&all->q) + bytes_of(&all->k);
    const ropelab_status no_memory = status_of(ROPELAB_NO_MEMORY, "no memory to rotate q and k in");
    if (bytes > (double)MAX_REACH)
        return no_memory;
    const int threads = ropelab_gemm_threads(rope.threads, tasks_of(&all->q));
    const int64_t heads = all->k.shape[ROPELAB_HEAD], width = all->k.shape[ROPELAB_CHANNEL];
    const int64_t step =
        lesser(heads, (int64_t)ceil((double)heads * threads * ROUND_BYTES / bytes));
    attend_tensors t = round_of(all, 0, step);
    const size_t q_bytes = (size_t)bytes_of(&t.q), rotated_bytes = q_bytes + (size_t)bytes_of(&t.k);
    const size_t scratch_bytes = attend_scratch(&t) * dtype_size(gemm_dtype(t.q.dtype));
    char *memory = aligned_alloc(ALIGNMENT, rotated_bytes + threads * scratch_bytes);
    ropelab_status status = memory ? status_ok() : no_memory;
    for (int64_t first = 0; first < heads && status.code == ROPELAB_OK; first += step) {
        t = round_of(all, first, lesser(step, heads - first));
        rope.q = t.q;
        rope.k = t.k;
        t.q = rope.q_out = dense_like(&t.q, memory, "bhtd", width);
        t.k = rope.k_out = dense_like(&t.k, memory + q_bytes, "bhtd", width);
        status = ropelab_blas_apply(&rope);
        if (status.code == ROPELAB_OK)
            attend_all(&t, band_function(t.q.dtype, rope.isa), threads, memory + rotated_bytes,
                       scratch_bytes);
    }
    free(memory);
    return status;
}

static ropelab_status check_memory(const ropelab_call *rope, const attend_tensors *t) {
    const int64_t batches = t->q.shape[ROPELAB_BATCH], tokens = t->q.shape[ROPELAB_TOKEN];
    span q, k, v, out;
    if (!has_span(&t->q, &q) || !has_span(&t->k, &k) || !has_span(&t->v, &v) ||
        !has_span(&t->out, &out))
        return status_of(ROPELAB_BAD_ARGUMENT, "a tensor is NULL, misaligned or too large");
    const char *problem = ropelab_angles_problem(rope, batches, tokens);
    if (problem)
        return status_of(ROPELAB_BAD_ARGUMENT, problem);
    const bool overlap = spans_meet(out, q) || spans_meet(out, k) || spans_meet(out, v) ||
                         ropelab_angles_meet(rope, batches, tokens, out);
    return status_of(ROPELAB_OVERLAP, overlap ? "attention's output overlaps an input" : NULL);
}

ropelab_status ropelab_attention(const ropelab_attention_call *call) {
    const char *problem =
        call && call->rope.plan ? shape_problem(call) : "the call or its plan is NULL";
    if (problem || tensor_is_empty(&call->rope.q) || tensor_is_empty(&call->v))
        return status_of(ROPELAB_BAD_ARGUMENT, problem);
    const int64_t channels = call->v.shape[ROPELAB_CHANNEL];
    const attend_tensors all = {call->rope.q, call->rope.k, call->v,
                                dense_like(&call->rope.q, call->out, "bthd", channels),
                                call->causal};
    ropelab_status status = check_memory(&call->rope, &all);
    if (status.code == ROPELAB_OK)
        status = ropelab_gemm_load();
    return status.code == ROPELAB_OK ? rotate_and_attend(call->rope, &all) : status;
}
