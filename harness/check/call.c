/* Judging one call of any size from a sample of its tokens. */
#include "check/check.h"
#include "check/plugin.h"
#include "check/rows.h"
#include "io/implied.h"
#include "positions.h"
#include "verify/verify.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MAX_BATCHES = 16, MAX_TOKENS = 64 };

/* Sample n of `count`, spread evenly from the first of `extent` to the last. */
static int64_t spread(int64_t n, int64_t count, int64_t extent) {
    return count == 1 ? 0 : n * (extent - 1) / (count - 1);
}

/* Dense room for the sampled rows of x. Its data is NULL if memory ran out. */
static ropelab_tensor sample_of(const ropelab_tensor *x) {
    const int64_t batches = MIN(x->shape[ROPELAB_BATCH], MAX_BATCHES);
    const int64_t tokens = batches ? MIN(x->shape[ROPELAB_TOKEN], MAX_TOKENS / batches) : 0;
    const int64_t heads = x->shape[ROPELAB_HEAD], channels = x->shape[ROPELAB_CHANNEL];
    void *data = calloc(batches * heads * tokens * channels + 1, ropelab_dtype_size(x->dtype));
    return ropelab_dense(data, x->dtype, "bthd", batches, heads, tokens, channels);
}

static row_index source_row(const ropelab_tensor *sample, const ropelab_tensor *x, row_index at) {
    return (row_index){spread(at.batch, sample->shape[ROPELAB_BATCH], x->shape[ROPELAB_BATCH]),
                       at.head,
                       spread(at.token, sample->shape[ROPELAB_TOKEN], x->shape[ROPELAB_TOKEN])};
}

/* Copies the sampled rows of x, and marks those of `unwritten` if it is another tensor. */
static void gather(const ropelab_tensor *sample, const ropelab_tensor *x,
                   const ropelab_tensor *unwritten) {
    for (int64_t n = 0; n < row_count(sample); n++) {
        const row_index to = nth_row(sample, n), from = source_row(sample, x, to);
        for (int64_t c = 0; c < x->shape[ROPELAB_CHANNEL]; c++) {
            memcpy(element_address(sample, to, c), element_address(x, from, c),
                   ropelab_dtype_size(x->dtype));
            if (unwritten->data != x->data)
                tensor_set(unwritten, from, c, NAN);
        }
    }
}

static ropelab_tensor batch_row(ropelab_tensor x, int64_t batch) {
    x.data = element_address(&x, (row_index){batch, 0, 0}, 0);
    x.shape[ROPELAB_BATCH] = 1;
    return x;
}

/* Judges batch row `b` of the samples in `c`, which were taken from the call. */
static bool judge_row(verify_case c, const ropelab_call *call, int64_t b, reason *why) {
    double positions[ROPELAB_MAX_AXES][MAX_TOKENS];
    const int axes = spec_axis_count(c.spec);
    row_index from = {0};
    for (int64_t t = 0; t < c.before.shape[ROPELAB_TOKEN]; t++) {
        from = source_row(&c.before, &call->q, (row_index){b, 0, t});
        for (int axis = 0; axis < axes; axis++)
            positions[axis][t] = position_at(&call->positions, axis, from.batch, from.token);
    }
    c.positions = (ropelab_positions){.values = positions[0], .axis_stride = MAX_TOKENS};
    c.before = batch_row(c.before, b);
    c.after = batch_row(c.after, b);
    c.tables = tables_from_batch(c.tables, from.batch);
    verify_outcome outcome;
    const verify_grade required = c.require_exact ? GRADE_EXACT : GRADE_STANDARD;
    return verify_judge(&c, &outcome, why) &&
           (outcome.grade >= required ||
            refuse(why, "batch row %lld of its output does not earn the grade %s",
                   (long long)from.batch, verify_grade_name(required)));
}

static call_verdict make_call(const ropelab_spec *spec, const ropelab_call *call,
                              const ropelab_plugin_info *plugin, reason *why) {
    if (!plugin)
        return succeeded(ropelab_blas_apply(call), why) ? CALL_PASSED : CALL_FAILED;
    ropelab_plugin_call *translated = plugin_call_create(spec, call, why);
    const kernel_outcome outcome =
        translated ? plugin_outcome(plugin->rotate(translated), why) : KERNEL_FAILED;
    free(translated);
    return outcome == KERNEL_DONE      ? CALL_PASSED
           : outcome == KERNEL_SKIPPED ? CALL_SKIPPED
                                       : CALL_FAILED;
}

call_verdict check_call(const ropelab_spec *spec, const ropelab_call *call,
                        const ropelab_plugin_info *plugin, reason *why) {
    if (plugin ? !plugin_supports(plugin, spec, call) : !ropelab_isa_runs_here(call->isa)) {
        reason_format(why, plugin ? "it does not declare all that the call needs"
                                  : "this CPU lacks the ISA");
        return CALL_SKIPPED;
    }
    const ropelab_tensor *in[] = {&call->q, &call->k}, *out[] = {&call->q_out, &call->k_out};
    const ropelab_tensor before[] = {sample_of(in[0]), sample_of(in[1])},
                         after[] = {sample_of(in[0]), sample_of(in[1])};
    call_verdict verdict = CALL_FAILED;
    reason_format(why, "out of memory");
    if (before[0].data && before[1].data && after[0].data && after[1].data) {
        gather(&before[0], in[0], out[0]);
        gather(&before[1], in[1], out[1]);
        verdict = make_call(spec, call, plugin, why);
    }
    for (int i = 0; i < 2; i++) {
        const verify_case c = {before[i],
                               after[i],
                               spec,
                               .tables = call->tables,
                               .backward = call->backward,
                               .require_exact = !plugin && call->recipe == ROPELAB_EXACT,
                               .precision_declared = true,
                               .precision = call->q.dtype};
        if (verdict == CALL_PASSED)
            gather(&after[i], out[i], out[i]);
        for (int64_t b = 0;
             verdict == CALL_PASSED && row_count(&after[i]) && b < after[i].shape[ROPELAB_BATCH];
             b++)
            verdict = judge_row(c, call, b, why) ? CALL_PASSED : CALL_FAILED;
        free(before[i].data);
        free(after[i].data);
    }
    return verdict;
}
