/* Each family starts from a random scenario and pins down one aspect. Every value of that aspect
 * meets each pairing, in place and not. */
#include "check/cases.h"

#include "check/catalogue.h"
#include "io/count.h"

#include <math.h>
#include <stdio.h>

enum { VARIANTS = 2 * (ROPELAB_PAIRINGS - 1), NARROW_WIDTHS = 34 };

/* Every tail of up to two vectors of pairs, then the widths around larger tiles. */
static const int64_t wide_heads[] = {80, 96, 126, 128, 130, 254, 256, 258, 512, 1030};

static void width(scenario *s, int n) {
    s->head_dim = n < NARROW_WIDTHS ? 2 * (n + 1) : wide_heads[n - NARROW_WIDTHS];
    s->slice = SLICE_WHOLE;
    s->storage = s->storage < STORED_REVERSED ? s->storage : STORED_PADDED;
}

/* The reach falls on both sides of the length at which schedules switch. */
static void model(scenario *s, int n) {
    s->model = n;
    s->head_dim = s->slice ? 128 : 64;
    s->positions = s->backward ? AT_SCATTERED : AT_REAL;
    s->reach = s->in_place ? 2047 : ROPELAB_MAX_POSITION;
}

static void storage(scenario *s, int n) {
    s->storage = (storage_kind)n;
    s->heads = s->tokens = 3;
    s->batches = s->k_heads = 2;
}

static void slice(scenario *s, int n) {
    s->slice = (slice_kind)(SLICE_LEADING + n / 2);
    s->head_dim += 8 + n % 2; /* the head may be odd, if the slice is not */
}

static void positions(scenario *s, int n) {
    s->positions = (position_kind)n;
    s->reach = ROPELAB_MAX_POSITION;
    s->model = MODEL_PLAIN;
    s->heads = s->k_heads = 1;
    s->batches = 2;
    s->tokens = 67;
}

static void values(scenario *s, int n) {
    s->values = (value_kind)(VALUES_SUBNORMAL + n / 2);
    s->storage = n % 2 ? s->storage : STORED_DENSE;
    s->head_dim = 70;
    s->tokens = 4;
    if (s->values == VALUES_WIDE) /* under a gain above 1, a product may overflow before its sum */
        s->model = MODEL_PLAIN;
}

static void tables(scenario *s, int n) {
    s->tables = (table_kind)(TABLES_HALF + n / 2);
    s->positions = n % 2 ? AT_SCATTERED : AT_ROW_RUNS;
    s->reach = 20;
    s->model = MODEL_PLAIN;
}

static void empty(scenario *s, int n) {
    *(n ? &s->tokens : &s->batches) = 0;
}

/* Dense and aligned, as models have them, which is where kernels take their fastest paths. */
static void prefill(scenario *s, int n) {
    static const int64_t widths[] = {64, 80, 128, 256};
    s->head_dim = widths[n / 2];
    s->layout = n % 2 ? "bhtd" : "bthd";
    s->storage = STORED_DENSE;
    s->batches = 1;
    s->heads = 5;
    s->k_heads = s->k_heads > 0;
    s->tokens = 19;
}

/* The parts are of unequal size, and end within a batch row. */
static void threads(scenario *s, int n) {
    prefill(s, n + s->backward);
    s->threaded = true;
    s->storage = s->in_place ? STORED_FUSED : STORED_DENSE;
    s->batches = 5;
    s->tokens = 7;
}

static const struct {
    const char *name;
    void (*pin)(scenario *s, int n);
    int choices; /* of n, each tried in every variant */
} families[] = {
    {"width", width, NARROW_WIDTHS + COUNT(wide_heads)},
    {"model", model, MODELS},
    {"storage", storage, STORAGES},
    {"slice", slice, 2 * (SLICES - 1)},
    {"positions", positions, POSITION_KINDS},
    {"values", values, 2 * VALUES_SPECIAL},
    {"tables", tables, 2 * (TABLE_KINDS - 1)},
    {"empty", empty, 2},
    {"prefill", prefill, 8},
    {"threads", threads, 1},
};

bool library_case(int n, uint64_t seed, ropelab_dtype dtype, scenario *s) {
    *s = scenario_draw((seed << 16) + n, dtype);
    for (int f = 0; f < COUNT(families); n -= families[f++].choices * VARIANTS) {
        if (n >= families[f].choices * VARIANTS)
            continue;
        snprintf(s->name, sizeof s->name, "%s-%d", families[f].name, n);
        s->in_place = n % 2;
        s->pairing = (ropelab_pairing)(ROPELAB_ADJACENT + n % (VARIANTS / 2));
        families[f].pin(s, n / VARIANTS);
        return true;
    }
    return false;
}
