#include "blas/real.h"
#include "tensors.h"
#include "unit.h"

enum { MAX_TOKENS = 330 };

/* One query's output, from the definition. q_out and k_out hold the rotated q and k. */
static void assert_row(const ropelab_attention_call *call, int64_t b, int64_t h, int64_t t) {
    const ropelab_tensor *q = &call->rope.q_out, *k = &call->rope.k_out, *v = &call->v;
    const int64_t width = q->shape[3], shared = h / (q->shape[1] / k->shape[1]);
    const int64_t keys = call->causal ? t + 1 : q->shape[2];
    double weight[MAX_TOKENS], peak = -INFINITY, sum = 0, magnitude = 0;
    for (int64_t j = 0; j < keys; j++) {
        double score = 0, absolute = 0;
        for (int64_t c = 0; c < width; c++) {
            const double term = at(q, b, h, t, c) * at(k, b, shared, j, c) / sqrt((double)width);
            score += term;
            absolute += fabs(term);
        }
        peak = fmax(peak, weight[j] = score);
        magnitude = fmax(magnitude, absolute);
    }
    for (int64_t j = 0; j < keys; j++)
        sum += weight[j] = exp(weight[j] - peak);
    /* A score's error, relative to its terms, is a weight's relative error; and |v| < 1. */
    const double bound = 8 * (magnitude + 2) * ROUNDOFF[gemm_dtype(q->dtype)] + ROUNDOFF[q->dtype];
    const ropelab_tensor out = ropelab_dense(call->out, q->dtype, "bthd", q->shape[0], q->shape[1],
                                             q->shape[2], v->shape[3]);
    for (int64_t c = 0; c < v->shape[3]; c++) {
        double expected = 0;
        for (int64_t j = 0; j < keys; j++)
            expected += weight[j] / sum * at(v, b, shared, j, c);
        assert_true(fabs(at(&out, b, h, t, c) - expected) <= bound);
    }
}

static ropelab_attention_call random_call(uint64_t *seed, ropelab_dtype dtype, int64_t tokens,
                                          int64_t width, int64_t value_width) {
    const ropelab_spec spec = {width, .pairing = ROPELAB_HALF, .theta = 1e4};
    ropelab_plan *plan;
    assert_int_equal(ropelab_plan_create(&spec, &plan).code, ROPELAB_OK);
    const double scale = draw_below(seed, 4) ? 2 : 30; /* large scores overflow a naive softmax */
    ropelab_attention_call call = {.rope.plan = plan, .rope.positions.offset = 1000};
    call.rope.q = random_tensor(seed, dtype, 2, 4, tokens, width, scale);
    call.rope.k = random_tensor(seed, dtype, 2, 2, tokens, width, scale);
    call.rope.q_out = random_like(seed, &call.rope.q);
    call.rope.k_out = random_like(seed, &call.rope.k);
    call.v = random_tensor(seed, dtype, 2, 2, tokens, value_width, 1);
    call.out = calloc(8 * tokens * value_width, ropelab_dtype_size(dtype));
    return call;
}

static void free_call(ropelab_attention_call *call) {
    ropelab_plan_destroy((ropelab_plan *)call->rope.plan);
    void *const buffers[] = {call->rope.q.data,     call->rope.k.data, call->rope.q_out.data,
                             call->rope.k_out.data, call->v.data,      call->out};
    for (int i = 0; i < 6; i++)
        free(buffers[i]);
}

static void matches_the_definition(void **state) {
    (void)state;
    static const int64_t lengths[] = {1, 5, 63, 64, 65, 256, 257, MAX_TOKENS};
    static const int64_t widths[] = {2, 24, 64, 80, 130};
    uint64_t seed = 1;
    for (int i = 0; i < 96; i++) {
        const int64_t tokens = lengths[i % 8], width = widths[draw_below(&seed, 5)];
        ropelab_attention_call call = random_call(&seed, i / 8 % ROPELAB_DTYPES, tokens, width,
                                                  widths[draw_below(&seed, 5)] + i % 2);
        const ropelab_isa isa = draw(&seed) % ROPELAB_ISAS;
        call.rope.isa = ropelab_isa_runs_here(isa) ? isa : ROPELAB_SCALAR;
        call.rope.form = draw(&seed) % ROPELAB_FORMS;
        call.rope.threads = (int)draw_below(&seed, 3);
        call.causal = draw_below(&seed, 2);
        assert_int_equal(ropelab_attention(&call).code, ROPELAB_OK);
        assert_int_equal(ropelab_blas_apply(&call.rope).code, ROPELAB_OK);
        for (int row = 0; row < 24; row++)
            assert_row(&call, row % 2, row / 2 % 4,
                       row < 8 ? tokens - 1 : draw_below(&seed, tokens));
        free_call(&call);
    }
}

static void a_nan_in_a_key_reaches_only_the_queries_that_see_it(void **state) {
    (void)state;
    uint64_t seed = 2;
    ropelab_attention_call call = random_call(&seed, ROPELAB_F32, 70, 8, 1);
    call.causal = true;
    element_set(call.rope.k.data, ROPELAB_F32, row_start(&call.rope.k, 0, 0, 9), NAN);
    assert_int_equal(ropelab_attention(&call).code, ROPELAB_OK);
    for (int i = 0; i < 2 * 70 * 4; i++)
        assert_int_equal(isnan(((float *)call.out)[i]) != 0, i / 4 >= 9 && i / 4 < 70 && i % 4 < 2);
    free_call(&call);
}

static void bad_calls_write_nothing(void **state) {
    (void)state;
    uint64_t seed = 3;
    ropelab_attention_call good = random_call(&seed, ROPELAB_F32, 3, 8, 8), bad[9];
    for (int i = 0; i < 9; i++)
        bad[i] = good;
    bad[0].rope.q.shape[ROPELAB_HEAD] = 3;
    bad[1].v.shape[ROPELAB_TOKEN] = 2;
    bad[2].v.dtype = ROPELAB_F16;
    bad[3].v.data = NULL;
    bad[4].v.data = good.out;
    bad[5].rope.positions.offset = NAN;
    bad[6].rope.plan = NULL;
    bad[7].rope.k = (ropelab_tensor){0};
    bad[8].rope.q.shape[ROPELAB_HEAD] = INT64_C(1) << 62;
    for (int i = 0; i < 9; i++)
        assert_int_not_equal(ropelab_attention(&bad[i]).code, ROPELAB_OK);
    assert_int_not_equal(ropelab_attention(NULL).code, ROPELAB_OK);
    for (int i = 0; i < 8 * 3 * 8; i++)
        assert_true(((float *)good.out)[i] == 0);
    free_call(&good);
}

static void the_exponential_keeps_its_bound(void **state) {
    (void)state;
    for (int i = 0; i <= 125 << 12; i++) {
        const float x = (float)-i * 0x1p-12f;
        assert_true(fabs(power_of_two(x) / exp2((double)x) - 1) <= 3 * 0x1p-24);
    }
    assert_true(power_of_two(-200) == 0 && power_of_two(-INFINITY) == 0);
    assert_true(isnan(power_of_two(NAN)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_definition),
        cmocka_unit_test(a_nan_in_a_key_reaches_only_the_queries_that_see_it),
        cmocka_unit_test(bad_calls_write_nothing),
        cmocka_unit_test(the_exponential_keeps_its_bound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
