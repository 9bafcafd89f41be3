/* check_call, which decides what the benchmark may time. */
#include "check/check.h"
#include "check/trial.h"
#include "unit.h"

static const scenario large = {.seed = 3,
                               .batches = 19,
                               .heads = 2,
                               .k_heads = 1,
                               .tokens = 23,
                               .head_dim = 32,
                               .pairing = ROPELAB_HALF,
                               .positions = AT_ROW_RUNS,
                               .reach = 1e5};

static void sound_calls_pass(void **state) {
    (void)state;
    for (int in_place = 0; in_place < 2; in_place++) {
        scenario s = large;
        s.in_place = in_place;
        trial t;
        reason why;
        assert_true(trial_create(&t, &s, NULL, &why));
        for (t.call.form = 0; t.call.form < ROPELAB_FORMS; t.call.form++) {
            t.call.recipe = ropelab_own_recipe(t.call.form);
            assert_int_equal(check_call(&t.spec, &t.call, NULL, &why), CALL_PASSED);
        }
        t.call.form = ROPELAB_FUSED;
        assert_true(trial_prepare(&t, &t.call.tables, &why));
        t.call.positions = (ropelab_positions){0};
        assert_int_equal(check_call(&t.spec, &t.call, NULL, &why), CALL_PASSED);
        trial_destroy(&t);
    }
}

static int idle(const ropelab_plugin_call *call) {
    (void)call;
    return ROPELAB_PLUGIN_DONE;
}

static void wrong_calls_fail(void **state) {
    (void)state;
    trial t;
    reason why;
    assert_true(trial_create(&t, &large, NULL, &why));
    ropelab_spec other = t.spec;
    other.theta += 1;
    assert_int_equal(check_call(&other, &t.call, NULL, &why), CALL_FAILED);

    /* The right answer is in the output already, and must not count for the plug-in. */
    ropelab_plugin_info plugin = {
        .rotate = idle, .dtypes = ROPELAB_PLUGIN_F32, .pairings = ROPELAB_PLUGIN_HALF};
    assert_int_equal(check_call(&t.spec, &t.call, &plugin, &why), CALL_SKIPPED);
    plugin.features = ROPELAB_PLUGIN_Q_AND_K | ROPELAB_PLUGIN_ROW_POSITIONS;
    assert_int_equal(check_call(&t.spec, &t.call, &plugin, &why), CALL_FAILED);
    trial_destroy(&t);
}

/* The plug-in uses OpenMP, whose threads a forked child does not inherit. */
static void a_plugin_runs_after_our_own_threads_have(void **state) {
    (void)state;
    int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
    threads++;
    reason why;
    assert_true(threads > 0);
    assert_int_equal(check_plugin(SOUND_PLUGIN, &why), CALL_PASSED);
    assert_int_equal(check_plugin(TEST_DATA, &why), CALL_FAILED);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sound_calls_pass),
                                       cmocka_unit_test(wrong_calls_fail),
                                       cmocka_unit_test(a_plugin_runs_after_our_own_threads_have)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
