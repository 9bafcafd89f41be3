#include "bench/targets.h"

#include "io/count.h"
#include "io/result.h"

#include <math.h>
#include <string.h>

typedef enum { WITHIN_L2, WITHIN_LAST_LEVEL, BEYOND_CACHES, UNKNOWN_CACHES } cache_level;

/* What the targets ask about one timed row of fused, with its angles computed in the call. */
typedef struct {
    ropelab_isa isa;
    int element_size;
    int64_t heads, tokens;
    cache_level level;
    double over_memcpy;               /* the ratio of the medians */
    double speed_up, memcpy_speed_up; /* from one thread to two; NaN for any other row */
} facts;

/* Each gives the row's figure, or NaN if the target does not cover the row. */

static double beyond_caches(const facts *f) {
    const bool wide = f->isa == ROPELAB_AVX512 || f->isa == ROPELAB_AVX2;
    return wide && f->heads >= 8 && f->level == BEYOND_CACHES ? f->over_memcpy : NAN;
}

static double on_avx512(const facts *f, cache_level level) {
    return f->isa == ROPELAB_AVX512 && f->heads >= 8 && f->level == level ? f->over_memcpy : NAN;
}

static double past_l2(const facts *f) {
    return on_avx512(f, WITHIN_LAST_LEVEL);
}

static double in_l2_f32(const facts *f) {
    return f->tokens >= 16 && f->element_size == 4 ? on_avx512(f, WITHIN_L2) : NAN;
}

static double in_l2_16_bits(const facts *f) {
    return f->tokens >= 16 && f->element_size == 2 ? on_avx512(f, WITHIN_L2) : NAN;
}

static const double GOOD_SCALING = 1.6;

static double where_memcpy_scales(const facts *f) {
    return f->memcpy_speed_up >= GOOD_SCALING ? f->speed_up : NAN;
}

static double on_two_threads(const facts *f) {
    return f->speed_up;
}

enum { AT_LEAST = -1, AT_MOST = 1 };

typedef struct {
    const char *measure;
    double (*figure)(const facts *f);
    int sense;
    double limit;
} target;

static const target targets[] = {
    {"time over memcpy's beyond the caches, AVX-512 and AVX2", beyond_caches, AT_MOST, 1.15},
    {"time over memcpy's between L2 and that, AVX-512", past_l2, AT_MOST, 1.3},
    {"time over memcpy's within L2, f32, AVX-512", in_l2_f32, AT_MOST, 1.3},
    {"time over memcpy's within L2, 16 bits, AVX-512", in_l2_16_bits, AT_MOST, 2.3},
    {"speed-up on two threads where memcpy's is 1.6 or more", where_memcpy_scales, AT_LEAST, 1.6},
    {"speed-up on two threads anywhere, allowing 5% for noise", on_two_threads, AT_LEAST, 0.95},
};

/* By what memcpy touches: the input and the output. Each thread has an L2 of its own. */
static cache_level level_of(double bytes, int threads, const json_t *cache_bytes) {
    const size_t levels = json_array_size(cache_bytes);
    if (levels < 2)
        return UNKNOWN_CACHES;
    if (2 * bytes <= threads * json_number_value(json_array_get(cache_bytes, 1)))
        return WITHIN_L2;
    const double last = json_number_value(json_array_get(cache_bytes, levels - 1));
    return 2 * bytes <= last ? WITHIN_LAST_LEVEL : BEYOND_CACHES;
}

static double number(const json_t *timing, size_t row, const char *key) {
    const json_t *value = json_object_get(json_array_get(timing, row), key);
    return value ? json_number_value(value) : NAN;
}

/* Threads are the last axis, so a row on two follows its twin on one. */
static bool follows_its_twin(const selection *s, size_t i) {
    bench_row twin = s->rows[i];
    twin.at[AXIS_THREADS] = 1;
    return i > 0 && s->rows[i].at[AXIS_THREADS] == 2 &&
           !memcmp(&twin, &s->rows[i - 1], sizeof twin);
}

static facts facts_of(const selection *s, size_t i, const json_t *timing, const json_t *caches) {
    const bench_row *row = &s->rows[i];
    const bench_shape *shape = selection_shape(s, row);
    const double seconds = number(timing, i, "seconds"), copy = number(timing, i, "memcpy_seconds");
    const bool paired = follows_its_twin(s, i);
    return (facts){.isa = row->at[AXIS_ISA],
                   .element_size = ropelab_dtype_size(row->at[AXIS_DTYPE]),
                   .heads = shape->heads + shape->key_heads,
                   .tokens = shape->batches * shape->tokens,
                   .level = level_of(number(timing, i, "bytes"), row->at[AXIS_THREADS], caches),
                   .over_memcpy = seconds / copy,
                   .speed_up = paired ? number(timing, i - 1, "seconds") / seconds : NAN,
                   .memcpy_speed_up =
                       paired ? number(timing, i - 1, "memcpy_seconds") / copy : NAN};
}

static json_t *judge(const target *t, const selection *s, const json_t *timing,
                     const json_t *caches) {
    int cells = 0, missed = 0;
    double value = NAN;
    const bench_row *worst = NULL;
    for (size_t i = 0; i < s->count; i++) {
        const bench_row *row = &s->rows[i];
        const facts f = facts_of(s, i, timing, caches);
        const double figure = t->figure(&f);
        if (row->at[AXIS_FORM] != ROPELAB_FUSED || row->at[AXIS_ANGLES] != ANGLES_COMPUTED ||
            isnan(figure))
            continue;
        cells++;
        missed += t->sense * figure > t->sense * t->limit;
        if (!worst || t->sense * figure > t->sense * value) {
            worst = row;
            value = figure;
        }
    }
    if (!worst)
        return NULL;
    return json_pack("{ss so so so si si sb}", "measure", t->measure, "goal",
                     json_sprintf("at %s %g", t->sense == AT_MOST ? "most" : "least", t->limit),
                     "value", result_measure(value), "worst",
                     json_sprintf("%s %s %s threads=%d", selection_cell(s, worst).text,
                                  ropelab_dtype_name(worst->at[AXIS_DTYPE]),
                                  ropelab_isa_name(worst->at[AXIS_ISA]), worst->at[AXIS_THREADS]),
                     "cells", cells, "missed", missed, "met", missed == 0);
}

json_t *targets_judge(const selection *s, const json_t *timing, const json_t *cache_bytes) {
    json_t *list = json_array();
    for (int i = 0; i < COUNT(targets); i++) {
        json_t *row = judge(&targets[i], s, timing, cache_bytes);
        if (row)
            json_array_append_new(list, row);
    }
    return list;
}
