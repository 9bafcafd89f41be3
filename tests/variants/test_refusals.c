/* Bad arguments give a status and a message, and write nothing. */
#include "variants/fixture.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static void bad_specs(void **state) {
    (void)state;
    static const double ones[] = {1, 1, 1, 1}, with_nan[] = {1, NAN, 1, 1}, fast[] = {2e3, 1, 1, 1};
    static const uint8_t axes[] = {0, 1, 2, 0};
#define HALF .head_dim = 8, .pairing = ROPELAB_HALF
#define PLAIN HALF, .theta = 1e4
    const struct {
        const char *says;
        ropelab_spec spec;
    } cases[] = {
        {"head size", {.pairing = ROPELAB_HALF, .theta = 1e4}},
        {"odd", {.head_dim = 7, .pairing = ROPELAB_HALF, .theta = 1e4}},
        {"odd", {PLAIN, .rotary_dim = 3}},
        {"within the head", {PLAIN, .rotary_start = 4, .rotary_dim = 6}},
        {"within the head", {PLAIN, .rotary_start = INT64_MIN}},
        {"pairing", {.head_dim = 8, .theta = 1e4}},
        {"theta", {HALF}},
        {"theta", {HALF, .theta = INFINITY}},
        {"frequency", {HALF, .theta = 1e-300}},
        {"gain", {PLAIN, .gain = NAN}},
        {"gain", {PLAIN, .gain = -1}},
        {"factor", {PLAIN, .schedule.kind = ROPELAB_LINEAR}},
        {"original", {PLAIN, .schedule = {ROPELAB_YARN, .factor = 2}}},
        {"sequence", {PLAIN, .schedule = {ROPELAB_DYNAMIC, .factor = 2, .original_length = 9}}},
        {"low_freq", {PLAIN, .schedule = {ROPELAB_LLAMA3, .factor = 2, .original_length = 9}}},
        {"long factor", {PLAIN, .schedule = {ROPELAB_LONGROPE, .short_factor = ones}}},
        {"move", {PLAIN, .schedule = {ROPELAB_PROPORTIONAL, .moving_pairs = 5}}},
        {"frequency", {HALF, .schedule = {ROPELAB_CUSTOM, .frequencies = with_nan}}},
        {"frequency", {HALF, .schedule = {ROPELAB_CUSTOM, .frequencies = fast}}},
        {"add up", {PLAIN, .axes = {ROPELAB_AXIS_BLOCKS, 2, {1, 2}, NULL}}},
        {"below the count", {PLAIN, .axes = {ROPELAB_AXIS_CUSTOM, 2, {0}, axes}}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        ropelab_plan *plan = NULL;
        const ropelab_status status = ropelab_plan_create(&cases[i].spec, &plan);
        assert_int_equal(status.code, ROPELAB_BAD_ARGUMENT);
        if (!strstr(status.message, cases[i].says))
            fail_msg("case %zu says \"%s\"", i, status.message);
        assert_null(plan);
    }
}

enum { ELEMENTS = 2 * 2 * 3 * 8 };
static _Alignas(double) float memory[4 * ELEMENTS];

static void expect_refusal(const ropelab_call *call, ropelab_code code, const char *says) {
    float before[COUNT(memory)];
    memcpy(before, memory, sizeof memory);
    const ropelab_status status = ropelab_apply(call);
    assert_int_equal(status.code, code);
    if (!strstr(status.message, says))
        fail_msg("expected \"%s\" in \"%s\"", says, status.message);
    assert_memory_equal(before, memory, sizeof memory);
}

static ropelab_call good_call(const ropelab_plan *plan) {
    for (size_t i = 0; i < COUNT(memory); i++)
        memory[i] = (float)i;
    ropelab_call call = {.plan = plan, .q = ropelab_dense(memory, ROPELAB_F32, "bthd", 2, 2, 3, 8)};
    call.q_out = call.k = call.k_out = call.q;
    call.q_out.data = memory + ELEMENTS;
    call.k.data = call.k_out.data = memory + 2 * ELEMENTS;
    return call;
}

#define REFUSED(change, code, says) \
    (call = good_call(plan), (change), expect_refusal(&call, code, says))
#define BAD(change, says) REFUSED(change, ROPELAB_BAD_ARGUMENT, says)

static void bad_tensors(void **state) {
    const ropelab_plan *plan = *state;
    ropelab_call call = good_call(plan);
    assert_ok(ropelab_apply(&call));
    expect_refusal(NULL, ROPELAB_BAD_ARGUMENT, "NULL");
    BAD(call.plan = NULL, "NULL");
    BAD(call.form = ROPELAB_FORMS, "unknown");
    BAD(call.threads = -1, "threads");
    BAD(call.k_out.data = NULL, "NULL");
    BAD(call.k.data = (char *)memory + 1, "aligned");
    BAD(call.k_out.dtype = ROPELAB_F16, "dtype");
    BAD(call.q_out.shape[ROPELAB_HEAD] = 1, "shape");
    BAD(call.k.shape[ROPELAB_TOKEN] = 2, "tokens");
    BAD(call.q.shape[ROPELAB_CHANNEL] = 6, "head size");
    BAD(call.q = ropelab_dense(memory, ROPELAB_F32, "bhhd", 2, 2, 3, 8), "layout");
    BAD(call.q.stride[ROPELAB_TOKEN] = INT64_MAX, "too large");
    BAD(call.q.stride[ROPELAB_BATCH] = INT64_MIN, "too large");
    REFUSED(call.form = ROPELAB_BLAS, ROPELAB_UNSUPPORTED, "blas");
    REFUSED(call.isa = ropelab_isa_runs_here(ROPELAB_NEON) ? ROPELAB_AVX2 : ROPELAB_NEON,
            ROPELAB_UNSUPPORTED, "CPU");
}

static void bad_positions(void **state) {
    const ropelab_plan *plan = *state;
    static const double values[] = {0, 1, 2, 3, 4, NAN}, offsets[] = {0, 0x1p31 - 1};
    static float table[3 * 4];
    const ropelab_tables tables = {table, table, ROPELAB_F32, 3, 0, 4, 1};
    ropelab_call call = good_call(plan);
    call.positions.offset = 0x1p31 - 2;
    assert_ok(ropelab_apply(&call));
    BAD(call.positions.offset = 0x1p31 - 1, "2^31");
    BAD(call.positions.offset = -0x1p31 - 1, "2^31");
    BAD(call.positions.row_offsets = offsets, "2^31");
    BAD((call.positions = (ropelab_positions){.values = values, .batch_stride = 3}), "number");
    BAD((call.positions = (ropelab_positions){.values = values, .offset = 1}), "not both");
    BAD(call.tables.cos = table, "both");
    BAD((call.tables = tables, call.positions.offset = 1), "row");
    BAD((call.tables = tables, call.positions.offset = -1), "row");
    BAD((call.tables = tables, call.tables.rows = 9, call.positions.offset = 0.5), "row");
}

static void tables_take_one_position_a_token(void **state) {
    (void)state;
    static const double values[] = {0, 1, 2, 2, 1, 0};
    static float table[3 * 4];
    ropelab_plan *plan =
        plan_of((ropelab_spec){PLAIN, .axes = {ROPELAB_AXIS_BLOCKS, 2, {1, 3}, NULL}});
    ropelab_call call = good_call(plan);
    call.tables = (ropelab_tables){table, table, ROPELAB_F32, 3, 0, 4, 1};
    call.positions.values = values;
    assert_ok(ropelab_apply(&call));
    call.positions.axis_stride = 3;
    expect_refusal(&call, ROPELAB_BAD_ARGUMENT, "several axes");
    ropelab_plan_destroy(plan);
}

static void overlaps(void **state) {
    const ropelab_plan *plan = *state;
    ropelab_call call;
    REFUSED(call.q_out.data = memory + 2, ROPELAB_OVERLAP, "partly");
    REFUSED(call.q_out = ropelab_dense(memory, ROPELAB_F32, "bhtd", 2, 2, 3, 8), ROPELAB_OVERLAP,
            "partly");
    REFUSED(call.q_out.stride[ROPELAB_HEAD] = 0, ROPELAB_OVERLAP, "strides");
    REFUSED(call.k_out = call.q_out, ROPELAB_OVERLAP, "other");
    REFUSED(call.k_out = call.q, ROPELAB_OVERLAP, "other");
    REFUSED(call.q = call.k, ROPELAB_OVERLAP, "other");
    REFUSED((call.tables = (ropelab_tables){memory, call.k.data, ROPELAB_F32, 3, 0, 4, 1}),
            ROPELAB_OVERLAP, "tables");
}

/* A view whose strides nest, with gaps and reversed axes. */
static ropelab_tensor draw_view(uint64_t *seed, float *middle) {
    ropelab_tensor x = {middle + draw_below(seed, 40), ROPELAB_F32, {2, 2, 2, 8}, {0}};
    int64_t covered = 0;
    for (int64_t i = 0, first = draw_below(seed, 4); i < ROPELAB_RANK; i++) {
        const int64_t axis = (first + i) % ROPELAB_RANK, stride = covered + 1 + draw_below(seed, 9);
        x.stride[axis] = draw_below(seed, 4) ? stride : -stride;
        covered += stride * (x.shape[axis] - 1);
    }
    return x;
}

static bool share_by_enumeration(const ropelab_tensor *x, const ropelab_tensor *y) {
    for (int64_t i = 0; i < element_count(x); i++)
        for (int64_t j = 0; j < element_count(y); j++)
            if ((float *)x->data + offset_of(x, i) == (float *)y->data + offset_of(y, j))
                return true;
    return false;
}

static void the_overlap_test_is_exact(void **state) {
    static float buffer[4096];
    uint64_t seed = 1;
    int seen[2] = {0, 0};
    for (int trial = 0; trial < 1500; trial++) {
        ropelab_call call = {.plan = *state};
        call.q = call.q_out = draw_view(&seed, buffer + 2048);
        call.k = call.k_out = draw_view(&seed, buffer + 2048);
        const bool shared = share_by_enumeration(&call.q, &call.k);
        assert_int_equal(ropelab_apply(&call).code, shared ? ROPELAB_OVERLAP : ROPELAB_OK);
        seen[shared]++;
    }
    assert_true(seen[false] > 50 && seen[true] > 50);
}

static int make_plan(void **state) {
    *state = plain_plan(8, ROPELAB_HALF);
    return 0;
}

static int destroy_plan(void **state) {
    ropelab_plan_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_specs),     cmocka_unit_test(bad_tensors),
        cmocka_unit_test(bad_positions), cmocka_unit_test(tables_take_one_position_a_token),
        cmocka_unit_test(overlaps),      cmocka_unit_test(the_overlap_test_is_exact),
    };
    return cmocka_run_group_tests(tests, make_plan, destroy_plan);
}
