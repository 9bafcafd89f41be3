/* What is on the clock: the yardstick copies every byte, and values in place stay in range. */
#include "bench/timing.h"
#include "unit.h"

#include <math.h>

static workload opened(const char *shape, int place, int threads) {
    bench_row row = {
        .at = {[AXIS_PAIRING] = ROPELAB_HALF, [AXIS_PLACE] = place, [AXIS_THREADS] = threads}};
    selection s = {.shape_count = 1, .rows = &row, .count = 1};
    reason why;
    assert_true(shape_parse(&s.shapes[0], shape, &why));
    workload w;
    assert_true(workload_open(&w, arena_create(&s, &why), &s, &row, 3, &why));
    return w;
}

static void finish(workload *w) {
    workload_close(w);
    arena_destroy(w->memory);
}

static void memcpy_moves_the_bytes_of_q_and_k(void **state) {
    (void)state;
    for (int threads = 1; threads <= 3; threads++) {
        workload w = opened("2x3+1x7x10", PLACE_OUT, threads);
        assert_int_equal(w.bytes, sizeof(float) * 2 * 4 * 7 * 10);
        workload_copy(&w);
        assert_memory_equal(w.input, w.output, w.bytes);
        assert_true(((float *)w.output)[2 * 4 * 7 * 10 - 1] != 0);
        finish(&w);
    }
}

static void each_round_has_pages_of_its_own(void **state) {
    (void)state;
    workload w = opened("1x8x700x128", PLACE_OUT, 1);
    assert_true(w.input - w.memory->input >= 3 * w.bytes);
    assert_true(w.output - w.memory->output >= 3 * w.bytes);
    finish(&w);
}

static int64_t calls;
static float largest;

/* Grows its data by a bf16 roundoff a call. */
static int grow(const ropelab_plugin_call *call) {
    float *x = call->q_out.data;
    *x *= 1 + 0x1p-8f;
    largest = fmaxf(largest, fabsf(*x));
    calls++;
    return ROPELAB_PLUGIN_DONE;
}

static void values_in_place_do_not_drift(void **state) {
    (void)state;
    workload w = opened("1x1x1x2", PLACE_IN, 1);
    double kernel, copy;
    reason why;
    for (int doublings = 0; calls < 100000; doublings++) {
        calls = 0;
        workload_fill(&w);
        assert_true(workload_time(&w, &(ropelab_plugin_info){.rotate = grow},
                                  ldexp(1e-3, doublings), &kernel, &copy, &why));
    }
    assert_true(largest > 0 && largest < 64);
    finish(&w);
}

static int give_up(const ropelab_plugin_call *call) {
    (void)call;
    return ROPELAB_PLUGIN_SKIPPED;
}

static void a_kernel_that_gives_up_gets_no_time(void **state) {
    (void)state;
    workload w = opened("1x1x1x2", PLACE_OUT, 1);
    double kernel, copy;
    reason why;
    assert_false(
        workload_time(&w, &(ropelab_plugin_info){.rotate = give_up}, 1e-4, &kernel, &copy, &why));
    finish(&w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memcpy_moves_the_bytes_of_q_and_k),
        cmocka_unit_test(each_round_has_pages_of_its_own),
        cmocka_unit_test(values_in_place_do_not_drift),
        cmocka_unit_test(a_kernel_that_gives_up_gets_no_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
