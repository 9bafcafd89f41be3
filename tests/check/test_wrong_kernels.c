/* The check must catch deliberately wrong kernels, blame only them, and say how to replay. */
#include "check/rows.h"
#include "check/survey.h"
#include "spec/plan.h"
#include "unit.h"

typedef enum {
    SOUND,
    FIVE_ULPS,
    ONE_ULP,
    ONE_ULP_ON_THREADS,
    ONE_ULP_PREPARED,
    ONE_ULP_STREAMED,
    FLOAT_ANGLES,
    PAST_THE_END,
    INPUT_CHANGED,
    UNWRITTEN_TAIL,
    FLUSHED,
    NAN_CLEARED,
    NO_BACKWARD,
    WRONG_PASS_THROUGH,
    REFUSED,
    NO_MASK
} bug;

static bug planted;
static ropelab_form victim;

static void nudge(const ropelab_tensor *y, int64_t channel, int ulps) {
    float *value = (float *)element_address(y, (row_index){0}, channel);
    while (ulps-- > 0)
        *value = nextafterf(*value, 0);
}

static void spoil_values(const ropelab_tensor *y) {
    for (int64_t n = 0; n < row_count(y); n++)
        for (int64_t c = 0; c < y->shape[ROPELAB_CHANNEL]; c++) {
            const float value = (float)tensor_get(y, nth_row(y, n), c);
            if (fpclassify(value) == (planted == FLUSHED ? FP_SUBNORMAL : FP_NAN))
                tensor_set(y, nth_row(y, n), c, 0);
        }
}

static void spoil(const ropelab_call *call) {
    const ropelab_tensor *y = &call->q_out;
    const int64_t width = y->shape[ROPELAB_CHANNEL];
    const bool whole = 2 * ropelab_plan_pairs(call->plan) == width;
    const row_index last = nth_row(y, row_count(y) - 1);
    if (planted == ONE_ULP || (planted == ONE_ULP_ON_THREADS && call->threads > 1) ||
        (planted == ONE_ULP_PREPARED && call->tables.cos) ||
        (planted == ONE_ULP_STREAMED && call->plan->l3_bytes == 0))
        nudge(y, 0, whole);
    if (planted == FIVE_ULPS)
        nudge(y, 0, 5);
    if (planted == WRONG_PASS_THROUGH)
        nudge(y, width - 1, !whole);
    if (planted == PAST_THE_END && y->stride[ROPELAB_CHANNEL] == 1)
        tensor_set(y, last, width, 0);
    if (planted == INPUT_CHANGED && call->q.data != y->data)
        nudge(&call->q, 0, 1);
    if (planted == UNWRITTEN_TAIL && width == 34)
        tensor_set(y, last, width - 1, tensor_get(&call->q, last, width - 1));
    if (planted == FLUSHED || planted == NAN_CLEARED)
        spoil_values(y);
}

static ropelab_status wrong_apply(const ropelab_call *given) {
    ropelab_call call = *given;
    if (call.form != victim || row_count(&call.q) == 0)
        return ropelab_blas_apply(&call);
    if (planted == REFUSED && call.k.data)
        return (ropelab_status){ROPELAB_UNSUPPORTED, "no k here"};
    if (planted == FLOAT_ANGLES && !call.tables.cos)
        call.recipe = ROPELAB_F32_POWER;
    call.backward &= planted != NO_BACKWARD;
    const ropelab_status status = ropelab_blas_apply(&call);
    spoil(&call);
    return status;
}

static ropelab_status wrong_attention(const ropelab_attention_call *given) {
    ropelab_attention_call call = *given;
    call.causal &= planted != NO_MASK;
    return ropelab_attention(&call);
}

static json_t *checked(const char *part, const char *forms, const char *only_case) {
    json_t *options =
        json_pack("{s:s, s:[s,s], s:s, s:s, s:s*}", "only", part, "form", ropelab_form_name(victim),
                  forms ? forms : ropelab_form_name(victim), "isa", "best", "dtype", "f32", "case",
                  only_case);
    reason why;
    json_t *result = check_library(&(library){wrong_apply, wrong_attention}, options, &why);
    json_decref(options);
    assert_non_null(result);
    return result;
}

static const json_t *first_finding(const json_t *result) {
    assert_string_equal(option_text(result, "verdict", ""), "fail");
    return json_array_get(json_object_get(result, "findings"), 0);
}

static void assert_caught(bug which, ropelab_form form, const char *part, const char *fault,
                          const char *words) {
    planted = which;
    victim = form;
    json_t *result = checked(part, NULL, NULL);
    const json_t *finding = first_finding(result);
    assert_true(faults_hold(json_object_get(finding, "faults"), fault));
    assert_non_null(strstr(json_string_value(option_item(finding, "what", 0)), words));
    assert_non_null(strstr(option_text(finding, "subject", ""), ropelab_form_name(form)));
    json_decref(result);
}

static void wrong_values_are_caught(void **state) {
    (void)state;
    const bug bugs[] = {FIVE_ULPS, FLOAT_ANGLES, UNWRITTEN_TAIL, FLUSHED, NAN_CLEARED, NO_BACKWARD};
    for (size_t i = 0; i < sizeof bugs / sizeof *bugs; i++)
        assert_caught(bugs[i], ROPELAB_FUSED, "kernels", "bound", "break the bound");
    assert_caught(WRONG_PASS_THROUGH, ROPELAB_FUSED, "kernels", "bound", "± 0");
    assert_caught(REFUSED, ROPELAB_FUSED, "kernels", "error", "no k here");
}

static void stray_writes_are_caught(void **state) {
    (void)state;
    assert_caught(PAST_THE_END, ROPELAB_FUSED, "kernels", "stray-write", "1 past the end");
    assert_caught(INPUT_CHANGED, ROPELAB_FUSED, "kernels", "input-overwritten", "its input");
}

static void one_changed_bit_is_caught(void **state) {
    (void)state;
    assert_caught(ONE_ULP, ROPELAB_STACKED, "kernels", "bits", "matrix on scalar");
    assert_caught(ONE_ULP_ON_THREADS, ROPELAB_FUSED, "kernels", "bits", "on two threads");
    assert_caught(ONE_ULP_PREPARED, ROPELAB_FUSED, "kernels", "bits", "with prepared angles");
    assert_caught(ONE_ULP_STREAMED, ROPELAB_FUSED, "kernels", "bits", "with streaming stores");
    planted = ONE_ULP;
    victim = ROPELAB_SPLIT;
    json_t *result = checked("equivalence", "matrix", NULL);
    assert_non_null(first_finding(result));
    json_decref(result);
}

static void the_other_parts_can_fail(void **state) {
    (void)state;
    assert_caught(NO_BACKWARD, ROPELAB_SPLIT, "properties", "property", "backward undoes");
    assert_caught(FLOAT_ANGLES, ROPELAB_SPLIT, "properties", "property", "scores are relative");
    assert_caught(FLOAT_ANGLES, ROPELAB_FUSED, "recipes", "bound", "recipe");
    assert_caught(NO_MASK, ROPELAB_FUSED, "attention", "bound", "causal");
}

static void the_named_case_replays_the_failure(void **state) {
    (void)state;
    planted = UNWRITTEN_TAIL;
    victim = ROPELAB_BROADCAST;
    json_t *whole = checked("kernels", "matrix", NULL);
    assert_int_equal(option_count(whole, "findings"), 1);
    const char *name = strstr(option_text(first_finding(whole), "replay", ""), "--case ");
    char only_case[32];
    assert_int_equal(sscanf(name, "--case %31s", only_case), 1);
    json_t *replayed = checked("kernels", NULL, only_case);
    assert_true(json_equal(first_finding(whole), first_finding(replayed)));
    planted = SOUND;
    json_t *mended = checked("kernels", NULL, only_case);
    assert_string_equal(option_text(mended, "verdict", ""), "pass");
    json_decref(whole);
    json_decref(replayed);
    json_decref(mended);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_values_are_caught), cmocka_unit_test(stray_writes_are_caught),
        cmocka_unit_test(one_changed_bit_is_caught), cmocka_unit_test(the_other_parts_can_fail),
        cmocka_unit_test(the_named_case_replays_the_failure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
