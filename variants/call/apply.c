/* ropelab_apply: validate, then share the tokens among the threads. */
#include "call/dispatch.h"
#include "call/partition.h"
#include "call/validate.h"
#include "spec/plan.h"
#include "status.h"

#include <stdlib.h>

enum { MAX_THREADS = 256, LEAST_SHARE_OF_A_HEAD = 16384 /* bytes */ };

static int64_t bytes_written(const ropelab_call *call, int64_t tokens) {
    const int64_t heads = call->q.shape[ROPELAB_HEAD] + call->k.shape[ROPELAB_HEAD];
    return tokens * heads * call->q.shape[ROPELAB_CHANNEL] * dtype_size(call->q.dtype);
}

/* Do each head's tokens lie together? */
static bool is_head_major(const ropelab_tensor *x) {
    return x->shape[ROPELAB_HEAD] > 1 &&
           llabs(x->stride[ROPELAB_TOKEN]) < llabs(x->stride[ROPELAB_HEAD]);
}

/* The input and the output share the last cache with each other, and with other cores. Where each
 * head's tokens lie together, the hardware's prefetcher starts afresh at every run, and ours pays
 * sooner. */
static bool is_large(const ropelab_call *call, int64_t tokens) {
    const bool by_head = is_head_major(&call->q_out);
    return bytes_written(call, tokens) > call->plan->l3_bytes / (by_head ? 4 : 3);
}

/* Threads that divide a head's tokens prefetch each other's lines, which only long shares repay. */
static int64_t most_shares(const ropelab_tensor *out, int64_t tokens) {
    if (out->shape[ROPELAB_BATCH] > 1 || !is_head_major(out))
        return tokens;
    const int64_t row = out->shape[ROPELAB_CHANNEL] * dtype_size(out->dtype);
    return tokens / ((LEAST_SHARE_OF_A_HEAD + row - 1) / row);
}

/* A thread repays its start once it has about an eighth of the second-level cache to write. */
static int threads_worth_starting(const ropelab_call *call, int64_t tokens) {
    if (call->threads <= 1)
        return 1;
    int64_t threads = bytes_written(call, tokens) / (call->plan->l2_bytes / 8);
    const int64_t shares = most_shares(&call->q_out, tokens);
    threads = threads < shares ? threads : shares;
    if (threads <= 1)
        return 1;
    const int allowed = call->threads < MAX_THREADS ? call->threads : MAX_THREADS;
    return threads < allowed ? (int)threads : allowed;
}

static void walk_in_parallel(walk_function *walk, const ropelab_call *call, int64_t tokens,
                             int parts, bool large) {
#pragma omp parallel for num_threads(parts) schedule(static)
    for (int part = 0; part < parts; part++)
        walk(call, part_start(tokens, parts, part), part_start(tokens, parts, part + 1), large);
}

ropelab_status ropelab_apply(const ropelab_call *call) {
    const ropelab_status status = ropelab_call_validate(call);
    if (status.code != ROPELAB_OK)
        return status;
    if (call->form == ROPELAB_BLAS)
        return status_of(ROPELAB_UNSUPPORTED, "the blas form needs ropelab_blas_apply");
    if (call_is_empty(call))
        return status;
    const int64_t tokens = call->q.shape[ROPELAB_BATCH] * call->q.shape[ROPELAB_TOKEN];
    walk_function *walk = ropelab_kernel_of(call)->walk;
    const int threads = threads_worth_starting(call, tokens);
    const bool large = is_large(call, tokens);
    if (threads == 1)
        walk(call, 0, tokens, large);
    else
        walk_in_parallel(walk, call, tokens, threads, large);
    return status;
}
