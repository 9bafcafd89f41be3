/* Loading a row, and the loops that hold it to the two bounds. */
#include "verify/row.h"

#include <stdlib.h>

enum { PAIR_ARRAYS = 2 * 4 + 7 + 4 + 2 * 2 };

static double *carve(double **next, int64_t count) {
    return (*next += count) - count;
}

bool row_open(row *r, const model *m) {
    *r = (row){.model = m, .pairs = m->rungs.pairs, .at.batch = -1};
    const int64_t pairs = (r->pairs + 7) & -8, channels = (m->subject->channels + 7) & -8;
    r->x = aligned_alloc(64, (2 * channels + PAIR_ARRAYS * pairs) * sizeof *r->x);
    if (!r->x)
        return false;
    r->y = r->x + channels;
    double *next = r->y + channels;
    for (int side = 0; side < 2; side++) {
        r->of_a[side] = carve(&next, pairs);
        r->of_b[side] = carve(&next, pairs);
        r->predicted[side] = carve(&next, pairs);
        r->error[side] = carve(&next, pairs);
    }
    double **others[] = {&r->gain,   &r->arc_cos, &r->arc_sin, &r->arc,
                         &r->length, &r->stretch, &r->excess};
    for (int k = 0; k < COUNT(others); k++)
        *others[k] = carve(&next, pairs);
    r->spare = carve(&next, 4 * pairs);
    r->fine_cos = (twofold *)carve(&next, 2 * pairs);
    r->fine_sin = (twofold *)carve(&next, 2 * pairs);
    return true;
}

void row_close(row *r) {
    free(r->x);
    r->x = NULL;
}

/* Rows are visited a token at a time, which for most layouts defeats the CPU's own prefetching. */
static void prefetch(const ropelab_tensor *tensor, row_index at) {
    if (++at.token >= tensor->shape[ROPELAB_TOKEN] || tensor->stride[ROPELAB_CHANNEL] != 1)
        return;
    const char *next = row_address(tensor, at);
    const int64_t bytes = tensor->shape[ROPELAB_CHANNEL] * ropelab_dtype_size(tensor->dtype);
    for (int64_t line = 0; line < bytes; line += 64)
        __builtin_prefetch(next + line, 0, 2);
}

void row_load(row *r, row_index at) {
    const model *m = r->model;
    double position[ROPELAB_MAX_AXES];
    model_position(m, at, position);
    const size_t size = m->rungs.axes * sizeof *position;
    r->new_angles = at.batch != r->at.batch || memcmp(position, r->position, size) != 0;
    r->at = at;
    if (r->new_angles) {
        memcpy(r->position, position, size);
        row_find_angles(r);
    }
    prefetch(&m->subject->given.before, at);
    prefetch(&m->is.after, at);
    row_widen(&m->subject->given.before, at, r->x);
    row_widen(&m->is.after, at, r->y);
}

VECTORISED static void deinterleave(const double *restrict values, int64_t pairs,
                                    double *restrict first, double *restrict second) {
    for (int64_t i = 0; i < pairs; i++) {
        first[i] = values[2 * i];
        second[i] = values[2 * i + 1];
    }
}

/* Halves can be read where they lie. */
static void split_pairs(double *head, const int64_t channel[2], int64_t step, int64_t pairs,
                        double *spare, double **first, double **second) {
    *first = step == 1 ? head + channel[0] : spare;
    *second = step == 1 ? head + channel[1] : spare + pairs;
    if (step == 2)
        deinterleave(head + channel[0], pairs, *first, *second);
}

/* Leaves 1/length in `stretch` and 1/bound² in `excess`. Apart from the next loop, its divisions
 * overlap better. A model that is no rotation has no arc, so its allowance widens the radius. */
VECTORISED static void predict(const row *shared, int64_t first, int64_t end) {
    const row r = *shared;
    const standard_radius radius = r.model->radius;
    const double loose = model_is_rigid(r.model) ? 0 : 1;
#pragma omp simd
    for (int64_t i = first; i < end; i++) {
        const double a = r.a[i], b = r.b[i], length = r.gain[i] * sqrt(a * a + b * b);
        const double bound =
            (1 + loose) * ((radius.relative + loose * r.arc[i]) * length + radius.absolute);
        r.predicted[0][i] = r.of_a[0][i] * a + r.of_b[0][i] * b;
        r.predicted[1][i] = r.of_a[1][i] * a + r.of_b[1][i] * b;
        r.length[i] = length;
        r.stretch[i] = 1 / larger(length, DBL_MIN);
        r.excess[i] = 1 / (bound * bound);
    }
}

/* The distance from the output to the arc that the prediction sweeps within its allowance. */
VECTORISED static int64_t measure(const row *shared, int64_t first, int64_t end) {
    const row r = *shared;
    const double least_with_arc = model_is_rigid(r.model) ? 0 : INFINITY;
    int64_t worst = 0;
#pragma omp simd reduction(max : worst)
    for (int64_t i = first; i < end; i++) {
        const double y1 = r.got[0][i], y2 = r.got[1][i], t1 = r.predicted[0][i],
                     t2 = r.predicted[1][i];
        const double length = r.length[i], inverse = r.stretch[i];
        const double along = (y1 * t1 + y2 * t2) * inverse,
                     across = fabs(y2 * t1 - y1 * t2) * inverse;
        const double radial = sqrt(y1 * y1 + y2 * y2) - length;
        const double past1 = along - length * r.arc_cos[i], past2 = across - length * r.arc_sin[i];
        const bool beside = across * r.arc_cos[i] < along * r.arc_sin[i];
        const double to_arc = beside ? radial * radial : past1 * past1 + past2 * past2;
        const double e1 = y1 - t1, e2 = y2 - t2;
        r.error[0][i] = e1;
        r.error[1][i] = e2;
        r.stretch[i] = radial * inverse;
        r.excess[i] *= length > least_with_arc ? to_arc : e1 * e1 + e2 * e2;
        worst = worse(worst, r.excess[i]);
    }
    return worst;
}

double row_measure(const row *r, int64_t first, int64_t end) {
    predict(r, first, end);
    return double_from_bits(measure(r, first, end));
}

VECTORISED static int64_t measure_exactly(const row *shared, element_bound bound, double *excess) {
    const row r = *shared;
    int64_t worst = 0;
#pragma omp simd reduction(max : worst)
    for (int64_t i = 0; i < r.pairs; i++) {
        const double first = fabs(r.error[0][i]) / bound_at(bound, r.length[i], r.predicted[0][i]);
        const double second = fabs(r.error[1][i]) / bound_at(bound, r.length[i], r.predicted[1][i]);
        excess[i] = larger(first, second) * larger(first, second);
        worst = worse(worst, excess[i]);
    }
    return worst;
}

double row_exact_excess(const row *r, double *excess) {
    const model *m = r->model;
    const element_bound bound = exact_bound(m->is.output, m->rungs.gain);
    return r->strays || r->flushed ? INFINITY : double_from_bits(measure_exactly(r, bound, excess));
}

/* Squares of f64 values can overflow, and a power of two changes no relative error. */
static void shrink_huge_pairs(row *r) {
    double **values[] = {&r->a, &r->b, r->got, r->got + 1};
    for (int k = 0; k < COUNT(values); k++)
        *values[k] = memmove(r->spare + k * r->pairs, *values[k], r->pairs * sizeof(double));
    for (int64_t i = 0; i < r->pairs; i++)
        if (larger(fabs(r->a[i]), fabs(r->b[i])) > 0x1p480)
            for (int k = 0; k < COUNT(values); k++)
                (*values[k])[i] *= 0x1p-560;
}

/* One double cannot hold the truth closely enough to judge another. */
static void refine_errors(row *r) {
    for (int64_t i = 0; i < r->pairs; i++) {
        if (r->length[i] < 0x1p-480 && r->excess[i] <= 1 && isfinite(r->a[i] + r->b[i]))
            r->length[i] = r->gain[i] * hypot(r->a[i], r->b[i]); /* its square underflowed */
        if (r->length[i] == 0 || isinf(r->excess[i]))
            continue;
        const twofold first = oracle_rotated(r->a[i], r->b[i], r->fine_cos[i], r->fine_sin[i]);
        const twofold second = oracle_rotated(r->b[i], -r->a[i], r->fine_cos[i], r->fine_sin[i]);
        r->error[0][i] = (r->got[0][i] - first.hi) - first.lo;
        r->error[1][i] = (r->got[1][i] - second.hi) - second.lo;
    }
}

static bool flushes(const row *r, int64_t channel) {
    return r->y[channel] == 0 && fabs(r->x[channel]) < r->model->radius.absolute / 4;
}

bool row_channel_strays(const row *r, int64_t channel) {
    const model *m = r->model;
    const double x = r->x[channel], y = r->y[channel];
    const int64_t in_slice = channel - m->is.spec.rotary_start;
    if ((in_slice >= 0 && in_slice < m->is.spec.rotary_dim) ||
        (y == x && !m->is.scales_other_channels))
        return false;
    if ((isnan(x) && isnan(y)) || flushes(r, channel) || row_excuses(r, channel))
        return false;
    if (m->is.scales_other_channels) {
        const double scaled = m->rungs.gain * x;
        return !(fabs(y - scaled) <= m->radius.relative * fabs(scaled) + m->radius.absolute);
    }
    /* A change of type is a rounding. */
    const number_format output = format_of(m->is.output);
    if (m->is.output == m->subject->input)
        return true;
    return !(fabs(y - x) < spacing_at(x, output)) && !(fabs(x) > output.greatest);
}

VECTORISED static bool all_equal(const double *x, const double *y, int64_t count) {
    int64_t differing = 0;
    for (int64_t c = 0; c < count; c++)
        differing += x[c] != y[c];
    return differing == 0;
}

static void judge_other_channels(row *r, int64_t first, int64_t end) {
    if (first == end ||
        (!r->model->is.scales_other_channels && all_equal(r->x + first, r->y + first, end - first)))
        return;
    for (int64_t c = first; c < end; c++) {
        r->strays += row_channel_strays(r, c);
        r->flushed |= flushes(r, c) && fabs(r->x[c]) > format_of(r->model->is.output).least / 2;
    }
}

void row_judge(row *r) {
    const model *m = r->model;
    split_pairs(r->x, m->first.in, m->in_step, r->pairs, r->spare, &r->a, &r->b);
    split_pairs(r->y, m->first.out, m->out_step, r->pairs, r->spare + 2 * r->pairs, r->got,
                r->got + 1);
    if (m->subject->input == ROPELAB_F64)
        shrink_huge_pairs(r);
    r->skipped = r->strays = 0;
    r->flushed = false;
    r->worst = row_measure(r, 0, r->pairs);
    if (!(r->worst <= 1))
        r->worst = row_review(r);
    if (m->from_oracle && m->is.output == ROPELAB_F64)
        refine_errors(r);

    const ropelab_spec *spec = &m->is.spec;
    judge_other_channels(r, 0, spec->rotary_start);
    judge_other_channels(r, spec->rotary_start + spec->rotary_dim, m->subject->channels);
    if (m->exactly)
        r->worst = row_exact_excess(r, r->excess);
    if (r->strays)
        r->worst = INFINITY;
}
