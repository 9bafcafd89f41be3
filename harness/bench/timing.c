#include "bench/timing.h"

#include "bench/stopwatch.h"
#include "check/plugin.h"

#include <stdlib.h>

/* In place, each call rotates what the last one left. One that passes the check changes a pair's
 * length by a few roundoffs, so this many change it by under 2^4 in f16 and 2^32 in bf16: far from
 * overflow and from subnormals. */
enum { CALLS_BETWEEN_FILLS = 1024 };

/* A plug-in that takes one tensor gets q and k in turn. Returns the number of calls. */
static int split_call(const workload *w, const ropelab_plugin_info *plugin, ropelab_call calls[2]) {
    calls[0] = calls[1] = w->call;
    if (!plugin || !w->call.k.data || plugin->features & ROPELAB_PLUGIN_Q_AND_K)
        return 1;
    calls[1].q = w->call.k;
    calls[1].q_out = w->call.k_out;
    calls[0].k = calls[0].k_out = calls[1].k = calls[1].k_out = (ropelab_tensor){0};
    return 2;
}

call_verdict workload_check(const workload *w, const ropelab_plugin_info *plugin, reason *why) {
    ropelab_call calls[2];
    const int count = split_call(w, plugin, calls);
    call_verdict verdict = CALL_PASSED;
    for (int i = 0; i < count && verdict == CALL_PASSED; i++)
        verdict = check_call(&w->spec, &calls[i], plugin, why);
    if (verdict == CALL_SKIPPED)
        reason_format(why, "the kernel does not take this call");
    return verdict;
}

typedef struct {
    const workload *work;
    const ropelab_plugin_info *plugin;
    ropelab_plugin_call *arguments[2];
    int errors; /* a kernel that gave up would look fast */
} timed;

static void call_library(void *context) {
    timed *t = context;
    t->errors |= (int)ropelab_apply(&t->work->call).code;
}

static void call_blas(void *context) {
    timed *t = context;
    t->errors |= (int)ropelab_blas_apply(&t->work->call).code;
}

static void call_plugin(void *context) {
    timed *t = context;
    t->errors |= t->plugin->rotate(t->arguments[0]);
    if (t->arguments[1])
        t->errors |= t->plugin->rotate(t->arguments[1]);
}

static void call_memcpy(void *context) {
    workload_copy(((timed *)context)->work);
}

static void refill(void *context) {
    workload_fill(((timed *)context)->work);
}

static bool make_arguments(timed *t, reason *why) {
    ropelab_call calls[2];
    const int count = t->plugin ? split_call(t->work, t->plugin, calls) : 0;
    for (int i = 0; i < count; i++) {
        t->arguments[i] = plugin_call_create(&t->work->spec, &calls[i], why);
        if (!t->arguments[i])
            return false;
    }
    return true;
}

bool workload_time(const workload *w, const ropelab_plugin_info *plugin, double seconds,
                   double *kernel_time, double *memcpy_time, reason *why) {
    timed t = {.work = w, .plugin = plugin};
    const stopwatch_job copy = {.call = call_memcpy, .context = &t};
    const stopwatch_job kernel = {.call = plugin                         ? call_plugin
                                          : w->call.form == ROPELAB_BLAS ? call_blas
                                                                         : call_library,
                                  .reset = w->call.q.data == w->call.q_out.data ? refill : NULL,
                                  .period = CALLS_BETWEEN_FILLS,
                                  .context = &t};
    const bool ready = make_arguments(&t, why);
    if (ready) {
        *memcpy_time = stopwatch_time(&copy, seconds);
        *kernel_time = stopwatch_time(&kernel, seconds);
    }
    free(t.arguments[0]);
    free(t.arguments[1]);
    return ready && (!t.errors || refuse(why, "it returned an error while it was timed"));
}
