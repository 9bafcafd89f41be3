/* What a run left in a trial's buffer: writes outside the outputs, and hashes. */
#include "check/rows.h"
#include "check/trial.h"
#include "io/result.h"

#include <stdlib.h>

/* Undoes, in the scratch copy, what the run did to the tensor. Counts the elements it changed. */
static int64_t undo(const trial *t, const ropelab_tensor *x) {
    const int size = ropelab_dtype_size(t->is.dtype);
    int64_t changed = 0;
    for (int64_t n = 0; n < row_count(x); n++) {
        int64_t at = element_address(x, nth_row(x, n), 0) - t->buffer;
        for (int64_t c = 0; c < t->is.head_dim; c++, at += x->stride[ROPELAB_CHANNEL] * size) {
            changed += memcmp(t->owned.scratch + at, t->pristine + at, size) != 0;
            memcpy(t->owned.scratch + at, t->pristine + at, size);
        }
    }
    return changed;
}

/* Says where an element that belongs to no tensor lies, by the nearest output. */
static void locate(const trial *t, const char *address, reason *where) {
    const ropelab_tensor *outputs[] = {&t->call.q_out, &t->call.k_out};
    int64_t nearest = INT64_MAX;
    reason_format(where, "beside an empty tensor");
    for (int i = 0; i < 2; i++)
        for (int64_t n = 0; n < row_count(outputs[i]); n++) {
            const row_index at = nth_row(outputs[i], n);
            const int64_t before = element_address(outputs[i], at, 0) - address;
            const int64_t after = address - element_address(outputs[i], at, t->is.head_dim - 1);
            const int64_t distance = before > 0 ? before : llabs(after);
            if (distance >= nearest)
                continue;
            nearest = distance;
            reason_format(where, "%lld %s of row %s_out[%lld, %lld, %lld]",
                          (long long)distance / ropelab_dtype_size(t->is.dtype),
                          before > 0 ? "before the start" : "past the end", i ? "k" : "q",
                          (long long)at.batch, (long long)at.head, (long long)at.token);
        }
}

const char *trial_stray_writes(const trial *t, reason *what) {
    memcpy(t->owned.scratch, t->buffer, t->bytes);
    undo(t, &t->call.q_out);
    undo(t, &t->call.k_out);
    if (memcmp(t->owned.scratch, t->pristine, t->bytes) == 0)
        return NULL;
    const long long in_inputs = undo(t, &t->call.q) + undo(t, &t->call.k);
    const size_t size = ropelab_dtype_size(t->is.dtype);
    long long elsewhere = 0;
    for (size_t at = 0; at < t->bytes; at += size)
        if (memcmp(t->owned.scratch + at, t->pristine + at, size) != 0 && elsewhere++ == 0)
            locate(t, t->buffer + at, what);
    if (elsewhere)
        reason_format(what, "it wrote an element %s; elements written outside its output: %lld",
                      what->text, elsewhere);
    else
        reason_format(what, "out of place, it changed its input; elements changed: %lld",
                      in_inputs);
    return elsewhere ? "stray-write" : "input-overwritten";
}

uint64_t trial_input_hash(const trial *t) {
    const ladder *rungs = &t->rungs;
    const int64_t choices[] = {t->spec.pairing, t->spec.rotary_start, t->is.backward, t->is.tables};
    uint64_t hash = result_hash(0, t->pristine, t->bytes);
    hash =
        result_hash(hash, t->listed.values, rungs->axes * t->listed.axis_stride * sizeof(double));
    hash = result_hash(hash, rungs->frequency, rungs->pairs * sizeof *rungs->frequency);
    hash = result_hash(hash, rungs->axis, rungs->pairs);
    hash = result_hash(hash, &rungs->gain, sizeof rungs->gain);
    return result_hash(hash, choices, sizeof choices);
}

uint64_t trial_output_hash(const trial *t) {
    const ropelab_tensor *outputs[] = {&t->call.q_out, &t->call.k_out};
    int64_t count = 0;
    for (int i = 0; i < 2; i++)
        for (int64_t n = 0; n < row_count(outputs[i]); n++) {
            const row_index at = nth_row(outputs[i], n);
            for (int64_t channel = 0; channel < t->is.head_dim; channel++) {
                const double value = tensor_get(outputs[i], at, channel);
                element_set(t->owned.scratch, t->is.dtype, count++, isnan(value) ? NAN : value);
            }
        }
    return result_hash(0, t->owned.scratch, count * ropelab_dtype_size(t->is.dtype));
}
