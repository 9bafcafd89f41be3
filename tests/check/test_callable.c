/* The sweep of a kernel in this process, which is how Python's callables are checked. */
#include "check/sweep.h"
#include "io/result.h"
#include "unit.h"

#include <math.h>
#include <string.h>

typedef struct {
    bool keeps_length, aborts;
    double longest;
    int calls, with_k, in_place, backward;
    int64_t most_batches, widest;
} kernel;

/* With keeps_length, dynamic NTK never shrinks back, much as in transformers. */
static kernel_outcome run(void *context, const sweep_case *next, reason *why) {
    kernel *k = context;
    ropelab_call call = next->call;
    ropelab_spec spec = *next->spec;
    if (++k->calls == 3 && k->aborts) {
        reason_format(why, "interrupted");
        return KERNEL_ABORTED;
    }
    k->with_k += call.k.data != NULL;
    k->in_place += call.q.data == call.q_out.data;
    k->backward += call.backward;
    k->most_batches = call.q.shape[ROPELAB_BATCH] > k->most_batches ? call.q.shape[ROPELAB_BATCH]
                                                                    : k->most_batches;
    k->widest = spec.head_dim > k->widest ? spec.head_dim : k->widest;
    if (k->keeps_length)
        spec.schedule.sequence_length = k->longest =
            fmax(k->longest, spec.schedule.sequence_length);
    ropelab_plan *plan = NULL;
    bool done = succeeded(ropelab_plan_create(&spec, &plan), why);
    call.plan = plan;
    done = done && succeeded(ropelab_apply(&call), why);
    ropelab_plan_destroy(plan);
    return done ? KERNEL_DONE : KERNEL_FAILED;
}

static json_t *swept(kernel *k, const char *text, reason *why) {
    json_t *options = json_loads(text, 0, NULL), *result = sweep_callable(run, k, options, why);
    json_decref(options);
    return result;
}

static void keywords_shape_every_case(void **state) {
    (void)state;
    kernel k = {0};
    reason why;
    json_t *result =
        swept(&k,
              "{\"layout\": \"thd\", \"pairing\": \"half\", \"widths\": [24], \"qk\": true,"
              "\"in_place\": true, \"backward\": true, \"dtypes\": [\"f64\", \"f16\"],"
              "\"mrope_section\": [4, 4, 4], \"require\": \"exact\"}",
              &why);
    assert_string_equal(option_text(result, "verdict", ""), "pass");
    assert_true(result_validate(result, &why));
    assert_int_equal(option_count(result, "accuracy"), 2);
    assert_true(k.calls > 80 && k.with_k == k.calls && k.in_place == k.calls);
    assert_true(k.backward > 0 && k.backward < k.calls && k.most_batches == 1 && k.widest == 24);
    json_decref(result);
}

static void stale_dynamic_ntk_is_state(void **state) {
    (void)state;
    for (int stale = 0; stale < 2; stale++) {
        kernel k = {.keeps_length = stale};
        reason why;
        json_t *result =
            swept(&k,
                  "{\"layout\": \"bhtd\", \"pairing\": \"half\", \"widths\": [32],"
                  "\"schedule\": \"dynamic\", \"factor\": 4, \"original_length\": 2048}",
                  &why);
        assert_string_equal(option_text(result, "verdict", ""), stale ? "fail" : "pass");
        assert_int_equal(option_count(result, "faults"), stale);
        if (stale)
            assert_string_equal(json_string_value(option_item(result, "faults", 0)), "state");
        json_decref(result);
    }
}

static void an_interruption_ends_the_sweep(void **state) {
    (void)state;
    kernel k = {.aborts = true};
    reason why;
    assert_null(swept(&k, "{\"layout\": \"bhtd\", \"pairing\": \"half\"}", &why));
    assert_string_equal(why.text, "interrupted");
    assert_int_equal(k.calls, 3);
}

static void nothing_is_guessed(void **state) {
    (void)state;
    kernel k = {0};
    reason why;
    assert_null(swept(&k, "{\"layout\": \"bhtd\"}", &why));
    assert_non_null(strstr(why.text, "pairing"));
    assert_null(swept(&k, "{\"pairing\": \"half\"}", &why));
    assert_non_null(strstr(why.text, "layout"));
    assert_int_equal(k.calls, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keywords_shape_every_case), cmocka_unit_test(stale_dynamic_ntk_is_state),
        cmocka_unit_test(an_interruption_ends_the_sweep), cmocka_unit_test(nothing_is_guessed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
