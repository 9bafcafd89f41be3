#include "verify/tally.h"

#include <stdlib.h>

enum { MOST_CHUNKS = 64, CHUNK_ELEMENTS = 1 << 17 };

/* Per pair, over the heads of one token. */
typedef struct {
    bias_sums bias;
    double *judged, *squared_error, *correctly_rounded, *worst_error;
    double *exact_excess;
} token_sums;
enum { SUM_ARRAYS = sizeof(token_sums) / sizeof(double *) };

VECTORISED static void add_row(const row *shared, const token_sums *into) {
    const row r = *shared;
    const token_sums sums = *into;
    const number_format output = format_of(r.model->is.output);
    const double least_length = bias_least_length(r.model), rounds = !r.model->subject->unrounded;
    /* Below this, an error relative to the length would only measure underflow. */
    const double least_measured = output.least_normal / output.roundoff / 256;
#pragma omp simd
    for (int64_t i = 0; i < r.pairs; i++) {
        const double t1 = r.predicted[0][i], t2 = r.predicted[1][i];
        const double length = r.length[i], inverse = 1 / larger(length, least_measured);
        const double e1 = fabs(r.error[0][i]), e2 = fabs(r.error[1][i]);
        const double relative1 = e1 * inverse, relative2 = e2 * inverse;
        const double judged = length > 0 ? 1 : 0;
        sums.judged[i] += judged;
        sums.worst_error[i] = larger(sums.worst_error[i], larger(relative1, relative2));
        sums.squared_error[i] += relative1 * relative1 + relative2 * relative2;
        sums.correctly_rounded[i] += (2 * e1 <= spacing_at(t1, output) ? judged : 0) +
                                     (2 * e2 <= spacing_at(t2, output) ? judged : 0);

        const double rounding =
            (nearest_in(t1, output) - t1) * t1 + (nearest_in(t2, output) - t2) * t2;
        const bool counts = (length > least_length) & (r.excess[i] < INFINITY);
        sums.bias.count[i] += counts ? 1 : 0;
        sums.bias.stretch[i] += counts ? r.stretch[i] : 0;
        sums.bias.surplus[i] += counts ? r.stretch[i] - rounds * rounding * inverse * inverse : 0;
    }
}

VECTORISED static double largest_of(const double *sizes, int64_t count) {
    int64_t largest = 0;
    for (int64_t k = 0; k < count; k++)
        largest = worse(largest, sizes[k]);
    return double_from_bits(largest);
}

static void end_token(tally *t, const row *r, const token_sums *sums) {
    const model *m = r->model;
    t->judged_pairs += sum_of(sums->judged, r->pairs);
    t->squared_error += sum_of(sums->squared_error, r->pairs);
    t->correctly_rounded += sum_of(sums->correctly_rounded, r->pairs);
    const double error = largest_of(sums->worst_error, r->pairs),
                 arc = largest_of(r->arc, r->pairs);
    const double position = largest_of(r->position, m->rungs.axes);
    const element_bound exact = exact_bound(m->is.output, m->rungs.gain);
    result_bands_add(&t->exact_bands, position, error, exact.of_length + exact.of_value);
    result_bands_add(&t->standard_bands, position, error,
                     standard_relative_error(m->radius, arc, 1));
    bias_add(&t->bias, r, sums->bias);
}

static void keep_worse(worst_row *worst, worst_row other) {
    if (other.excess > worst->excess)
        *worst = other;
}

/* Strided channels are gathered first, so that the hash depends on the values alone. */
static uint64_t hash_row(uint64_t hash, const ropelab_tensor *tensor, row_index at, char *scratch) {
    const int64_t size = ropelab_dtype_size(tensor->dtype), count = tensor->shape[ROPELAB_CHANNEL];
    const int64_t stride = tensor->stride[ROPELAB_CHANNEL];
    const char *bytes = row_address(tensor, at);
    for (int64_t c = 0; stride != 1 && c < count; c++)
        memcpy(scratch + c * size, bytes + c * stride * size, size);
    /* Chaining through the seed would have XXH3 derive a key for every row. */
    return hash * 0x9e3779b97f4a7c15U + result_hash(0, stride == 1 ? bytes : scratch, count * size);
}

/* The positions and any given tables are inputs too. */
static uint64_t hash_angles(uint64_t hash, const row *r) {
    hash = result_hash(hash, r->position, r->model->rungs.axes * sizeof *r->position);
    for (int side = 0; side < 2 && model_has_tables(r->model); side++)
        hash = result_hash(hash, r->of_a[side], r->pairs * sizeof(double));
    return hash;
}

static void tally_row(tally *t, row *r, const token_sums *sums, row_index at, bool hashed) {
    row_passes(r, at);
    keep_worse(&t->standard, (worst_row){r->worst, at});
    if (t->exact.excess <= 1)
        keep_worse(&t->exact, (worst_row){row_exact_excess(r, sums->exact_excess), at});
    add_row(r, sums);
    t->skipped_pairs += r->skipped;
    t->rows++;
    if (hashed) {
        const verify_case *c = &r->model->subject->given;
        if (at.head == 0)
            t->before_hash = hash_angles(t->before_hash, r);
        t->before_hash = hash_row(t->before_hash, &c->before, at, (char *)r->x);
        t->after_hash = hash_row(t->after_hash, &c->after, at, (char *)r->x);
    }
}

/* Tokens are counted across batch rows. Without memory, it leaves rows uncounted. */
static void tally_tokens(tally *t, const model *m, int64_t first, int64_t end, bool hashed) {
    const subject *s = m->subject;
    const int64_t n = (m->rungs.pairs + 7) & -8;
    double *block = aligned_alloc(64, SUM_ARRAYS * n * sizeof *block);
    row r;
    if (block && row_open(&r, m)) {
        const token_sums sums = {{block, block + n, block + 2 * n, {block + 3 * n, block + 4 * n}},
                                 block + 5 * n,
                                 block + 6 * n,
                                 block + 7 * n,
                                 block + 8 * n,
                                 block + 9 * n};
        /* A model that takes the head for the token has new angles in every row. */
        const int64_t alike = m->is.index < INDEX_OF_HEAD ? s->heads : 1;
        for (int64_t token = first; token < end; token++)
            for (int64_t head = 0; head < s->heads; head += alike) {
                memset(block, 0, SUM_ARRAYS * n * sizeof *block);
                row_index at = {token / s->tokens, head, token % s->tokens};
                for (; at.head < head + alike; at.head++)
                    tally_row(t, &r, &sums, at, hashed);
                end_token(t, &r, &sums);
            }
        row_close(&r);
    }
    free(block);
}

static void merge(tally *into, const tally *from) {
    into->rows += from->rows;
    into->skipped_pairs += from->skipped_pairs;
    keep_worse(&into->standard, from->standard);
    keep_worse(&into->exact, from->exact);
    into->judged_pairs += from->judged_pairs;
    into->squared_error += from->squared_error;
    into->correctly_rounded += from->correctly_rounded;
    result_bands_merge(&into->standard_bands, &from->standard_bands);
    result_bands_merge(&into->exact_bands, &from->exact_bands);
    into->before_hash = result_hash(into->before_hash, &from->before_hash, sizeof(uint64_t));
    into->after_hash = result_hash(into->after_hash, &from->after_hash, sizeof(uint64_t));
    bias_merge(&into->bias, &from->bias);
}

bool tally_take(tally *t, const model *m, bool hashed) {
    const subject *s = m->subject;
    const int64_t tokens = s->heads ? s->batches * s->tokens : 0, rows = tokens * s->heads;
    const int64_t chunks = fewer(MOST_CHUNKS, 1 + rows * s->channels / CHUNK_ELEMENTS);
    const int threads = (int)fewer(chunks, s->given.threads > 1 ? s->given.threads : 1);
    tally *parts = calloc(chunks, sizeof *parts);
    if (!parts)
        return false;
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (threads > 1)
    for (int64_t k = 0; k < chunks; k++)
        tally_tokens(&parts[k], m, tokens * k / chunks, tokens * (k + 1) / chunks, hashed);
    *t = (tally){0};
    for (int64_t k = 0; k < chunks; k++)
        merge(t, &parts[k]);
    free(parts);
    return t->rows == rows;
}

verify_grade tally_grade(const tally *t, const model *m) {
    if (t->standard.excess > 1 || bias_is_proven(&t->bias, m))
        return GRADE_NONE;
    return t->exact.excess <= 1 ? GRADE_EXACT : GRADE_STANDARD;
}
