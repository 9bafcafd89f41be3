/* ropelab_apply: validate, then share the tokens among the threads. */
#include "call/dispatch.h"
#include "call/partition.h"
#include "call/validate.h"
#include "spec/plan.h"
#include "status.h"

#include <stdlib.h>

enum { MAX_THREADS = 256 };

static int64_t bytes_written(const ropelab_call *call, int64_t tokens) {
    const int64_t heads = call->q.shape[ROPELAB_HEAD] + call->k.shape[ROPELAB_HEAD];
    return tokens * heads * call->q.shape[ROPELAB_CHANNEL] * dtype_size(call->q.dtype);
}

/* The input and the output share the last cache with each other, and with other cores. Where each
 * head's tokens lie together, the hardware's prefetcher starts afresh at every run, and ours pays
 * sooner. */
static bool is_large(const ropelab_call *call, int64_t tokens) {
    const ropelab_tensor *out = &call->q_out;
    const bool by_head = out->shape[ROPELAB_HEAD] > 1 &&
                         llabs(out->stride[ROPELAB_TOKEN]) < llabs(out->stride[ROPELAB_HEAD]);
    return bytes_written(call, tokens) > call->plan->l3_bytes / (by_head ? 4 : 3);
}

/* A thread repays its start once it has about an eighth of the second-level cache to write. */
static int threads_worth_starting(const ropelab_call *call, int64_t tokens) {
    if (call->threads <= 1)
        return 1;
    int64_t threads = bytes_written(call, tokens) / (call->plan->l2_bytes / 8);
    threads = threads < tokens ? threads : tokens;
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
