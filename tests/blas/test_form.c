#include "tensors.h"
#include "unit.h"

/* The two share their angles, so they differ by the arithmetic's roundings and the output's. */
static void assert_close(const ropelab_tensor *x, const ropelab_tensor *y, double gain) {
    const double bound = 2 * gain * (3 * ROUNDOFF[gemm_dtype(x->dtype)] + ROUNDOFF[x->dtype]);
    for (int64_t b = 0; b < x->shape[0]; b++)
        for (int64_t h = 0; h < x->shape[1]; h++)
            for (int64_t t = 0; t < x->shape[2]; t++)
                for (int64_t c = 0; c < x->shape[3]; c++)
                    assert_true(fabs(at(x, b, h, t, c) - at(y, b, h, t, c)) <= bound);
}

static void compare_forms(uint64_t *seed) {
    ropelab_spec spec = {.rotary_start = draw_below(seed, 3),
                         .rotary_dim = 2 + 2 * draw_below(seed, 80),
                         .pairing = ROPELAB_ADJACENT + draw(seed) % 3,
                         .theta = 1e4,
                         .gain = 1.25};
    spec.head_dim = spec.rotary_start + spec.rotary_dim + draw_below(seed, 3);
    ropelab_plan *plan;
    assert_int_equal(ropelab_plan_create(&spec, &plan).code, ROPELAB_OK);
    const ropelab_dtype dtype = draw(seed) % ROPELAB_DTYPES;
    const int64_t heads = draw_below(seed, 8) ? 3 : 70, tokens = 1 + draw_below(seed, 3);
    ropelab_call call = {plan,
                         .q = random_tensor(seed, dtype, 2, heads, tokens, spec.head_dim, 1),
                         .k = random_tensor(seed, dtype, 2, 1, tokens, spec.head_dim, 1),
                         .positions.offset = 1e6 * draw_signed(seed),
                         .backward = draw_below(seed, 2),
                         .form = ROPELAB_MATRIX,
                         .recipe = draw(seed) % ROPELAB_RECIPES,
                         .threads = (int)draw_below(seed, 3)};
    const ropelab_tensor q = call.q_out = random_like(seed, &call.q);
    const ropelab_tensor k = call.k_out = random_like(seed, &call.k);
    assert_int_equal(ropelab_blas_apply(&call).code, ROPELAB_OK);

    call.form = ROPELAB_BLAS;
    call.q_out = call.q;
    call.k_out = random_like(seed, &call.k);
    assert_int_equal(ropelab_blas_apply(&call).code, ROPELAB_OK);
    assert_close(&call.q_out, &q, spec.gain);
    assert_close(&call.k_out, &k, spec.gain);
    void *const buffers[] = {call.q.data, call.k.data, call.k_out.data, q.data, k.data};
    for (int i = 0; i < 5; i++)
        free(buffers[i]);
    ropelab_plan_destroy(plan);
}

static void agrees_with_the_matrix_form(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 300; i++)
        compare_forms(&seed);
}

static void keeps_the_bits_outside_the_slice_and_refuses_overlap(void **state) {
    (void)state;
    const ropelab_spec spec = {4, 1, 2, ROPELAB_HALF, .theta = 1e4};
    ropelab_plan *plan;
    assert_int_equal(ropelab_plan_create(&spec, &plan).code, ROPELAB_OK);
    uint16_t x[5] = {0x7c01, 0x3c00, 0x4000, 0x8000}, y[4] = {0}; /* a signalling NaN, 1, 2, -0 */
    ropelab_call call = {plan, ropelab_dense(x, ROPELAB_F16, "bhtd", 1, 1, 1, 4),
                         ropelab_dense(y, ROPELAB_F16, "bhtd", 1, 1, 1, 4), .form = ROPELAB_BLAS};
    assert_int_equal(ropelab_blas_apply(&call).code, ROPELAB_OK);
    assert_memory_equal(x, y, sizeof y);
    call.q_out.data = x + 1;
    assert_int_equal(ropelab_blas_apply(&call).code, ROPELAB_OVERLAP);
    assert_memory_equal(x, y, sizeof y);
    assert_int_equal(ropelab_blas_apply(NULL).code, ROPELAB_BAD_ARGUMENT);
    ropelab_plan_destroy(plan);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_the_matrix_form),
        cmocka_unit_test(keeps_the_bits_outside_the_slice_and_refuses_overlap)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
