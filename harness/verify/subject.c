#include "verify/subject.h"

#include "element.h"
#include "spec/problems.h"

#include <stdlib.h>

VECTORISED static void widen_dense(const void *data, ropelab_dtype dtype, int64_t count,
                                   double *restrict values) {
    const uint16_t *narrow = data;
    if (dtype == ROPELAB_BF16)
        for (int64_t c = 0; c < count; c++)
            values[c] = bf16_widen(narrow[c]);
    else if (dtype == ROPELAB_F16)
        for (int64_t c = 0; c < count; c++)
            values[c] = f16_widen(narrow[c]);
    else if (dtype == ROPELAB_F32)
        for (int64_t c = 0; c < count; c++)
            values[c] = ((const float *)data)[c];
    else
        memcpy(values, data, count * sizeof *values);
}

void row_widen(const ropelab_tensor *tensor, row_index at, double *values) {
    const void *data = row_address(tensor, at);
    const int64_t count = tensor->shape[ROPELAB_CHANNEL], stride = tensor->stride[ROPELAB_CHANNEL];
    if (stride == 1)
        widen_dense(data, tensor->dtype, count, values);
    else
        for (int64_t c = 0; c < count; c++)
            values[c] = element_get(data, tensor->dtype, c * stride);
}

VECTORISED static bool values_fit(const double *values, int64_t count, number_format format) {
    int64_t misfits = 0;
    for (int64_t c = 0; c < count; c++) {
        const double size = fabs(values[c]);
        misfits +=
            (size <= DBL_MAX) & ((size > format.greatest) | (nearest_in(size, format) != size));
    }
    return misfits == 0;
}

bool tensor_fits(const ropelab_tensor *tensor, ropelab_dtype dtype) {
    if (tensor->dtype == dtype || dtype == ROPELAB_F64)
        return true;
    double *values = malloc(tensor->shape[ROPELAB_CHANNEL] * sizeof *values);
    const row_set rows = every_row(tensor);
    bool fits = values != NULL;
    for (int64_t k = 0; fits && k < rows.count; k++) {
        row_widen(tensor, row_at(rows, k), values);
        fits = values_fit(values, tensor->shape[ROPELAB_CHANNEL], format_of(dtype));
    }
    free(values);
    return fits;
}

static ropelab_dtype coarser(ropelab_dtype a, ropelab_dtype b) {
    return format_of(a).roundoff > format_of(b).roundoff ? a : b;
}

static void choose_precision(subject *s) {
    const verify_case *c = &s->given;
    s->input = c->before.dtype;
    s->output = c->after.dtype;
    s->work = coarser(s->input, s->output);
    if (c->precision_declared) {
        s->work = c->precision;
        s->output = coarser(s->work, s->output);
        s->unrounded = !tensor_fits(&c->after, s->output);
        if (coarser(s->work, s->input) != s->input && tensor_fits(&c->before, s->work))
            s->input = s->work;
        return;
    }
    static const ropelab_dtype coarsest_first[] = {ROPELAB_BF16, ROPELAB_F16, ROPELAB_F32};
    const int widest = (int)larger(ropelab_dtype_size(s->input), ropelab_dtype_size(s->output));
    for (int k = 0; k < COUNT(coarsest_first) && !s->inferred; k++) {
        const ropelab_dtype dtype = coarsest_first[k];
        s->inferred = ropelab_dtype_size(dtype) < widest && tensor_fits(&c->after, dtype) &&
                      tensor_fits(&c->before, dtype);
        if (s->inferred)
            s->input = s->work = s->output = dtype;
    }
}

bool subject_open(subject *s, const verify_case *c, reason *why) {
    const int64_t *shape = c->before.shape;
    if (memcmp(shape, c->after.shape, sizeof c->after.shape) != 0)
        return refuse(why, "the two tensors differ in shape");
    if (shape[ROPELAB_CHANNEL] > VERIFY_MAX_HEAD_DIM)
        return refuse(
            why, "a head of %lld channels is past the limit of %d; --heads N splits the last axis",
            (long long)shape[ROPELAB_CHANNEL], VERIFY_MAX_HEAD_DIM);
    if (shape[ROPELAB_CHANNEL] != c->spec->head_dim)
        return refuse(why, "the tensors' heads are not of the description's size");
    const char *problem = ropelab_spec_problem(c->spec);
    if (problem)
        return refuse(why, "%s", problem);
    *s = (subject){.given = *c,
                   .batches = shape[ROPELAB_BATCH],
                   .heads = shape[ROPELAB_HEAD],
                   .tokens = shape[ROPELAB_TOKEN],
                   .channels = shape[ROPELAB_CHANNEL]};
    choose_precision(s);
    return true;
}
