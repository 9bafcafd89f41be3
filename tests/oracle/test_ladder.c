/* The oracle's schedules against their formulas, written out in doubles. */
#include "oracle/oracle.h"
#include "unit.h"

#include <math.h>

enum { PAIRS = 32 };

static ladder built(ropelab_schedule schedule, ropelab_axes axes) {
    const ropelab_spec spec = {
        .head_dim = 2 * PAIRS, .theta = 1e4, .schedule = schedule, .axes = axes};
    ladder rungs;
    reason why;
    assert_true(ladder_create(&spec, &rungs, &why));
    return rungs;
}

static double plain(int i) {
    return pow(1e4, -i / (double)PAIRS);
}

static double clamped(double x) {
    return fmin(1, fmax(0, x));
}

static void assert_close(double found, double expected) {
    assert_true(fabs(found - expected) <= 1e-13 * fabs(expected));
}

static void assert_schedule(ropelab_schedule schedule, const double *expected, double gain) {
    ladder rungs = built(schedule, (ropelab_axes){0});
    for (int i = 0; i < PAIRS; i++) {
        assert_close(rungs.frequency[i].hi, expected[i]);
        assert_close(rungs.unscaled[i], plain(i));
    }
    assert_close(rungs.gain, gain);
    ladder_destroy(&rungs);
}

static void yarn_ramps_over_pairs(void **state) {
    (void)state;
    ropelab_schedule yarn = {.kind = ROPELAB_YARN, .factor = 8, .original_length = 4096};
    const double low = PAIRS * log(4096 / (64 * M_PI)) / log(1e4);
    const double high = PAIRS * log(4096 / (2 * M_PI)) / log(1e4);
    double whole[PAIRS], fractional[PAIRS];
    for (int i = 0; i < PAIRS; i++) {
        whole[i] = plain(i) * (1 - 0.875 * clamped((i - floor(low)) / (ceil(high) - floor(low))));
        fractional[i] = plain(i) * (1 - 0.875 * clamped((i - low) / (high - low)));
    }
    yarn.mscale = 2; /* ignored alone */
    assert_schedule(yarn, whole, 1 + 0.1 * log(8));
    yarn.untruncated = true;
    yarn.mscale_all_dim = 0.5;
    assert_schedule(yarn, fractional, (1 + 0.2 * log(8)) / (1 + 0.05 * log(8)));
}

static void llama3_ramps_or_steps_over_turns(void **state) {
    (void)state;
    ropelab_schedule llama3 = {.kind = ROPELAB_LLAMA3, .factor = 8, .original_length = 8192};
    double ramp[PAIRS], step[PAIRS];
    for (int i = 0; i < PAIRS; i++) {
        const double turns = 8192 * plain(i) / (2 * M_PI), kept = clamped((turns - 1) / 3);
        ramp[i] = plain(i) * (kept + (1 - kept) / 8);
        step[i] = turns < 1 ? plain(i) / 8 : plain(i);
    }
    llama3.low_freq_factor = llama3.high_freq_factor = 1;
    assert_schedule(llama3, step, 1);
    llama3.high_freq_factor = 4;
    assert_schedule(llama3, ramp, 1);
}

static void length_switches_dynamic_and_longrope(void **state) {
    (void)state;
    double ones[PAIRS], divisors[PAIRS], same[PAIRS], grown[PAIRS], divided[PAIRS];
    for (int i = 0; i < PAIRS; i++) {
        ones[i] = 1;
        divisors[i] = 1 + i;
        same[i] = plain(i);
        grown[i] = pow(1e4 * pow(1 + 4 * (3 - 1), PAIRS / (PAIRS - 1.0)), -i / (double)PAIRS);
        divided[i] = plain(i) / divisors[i];
    }
    ropelab_schedule s = {
        .factor = 4, .original_length = 100, .short_factor = ones, .long_factor = divisors};
    for (int is_long = 0; is_long < 2; is_long++) {
        s.sequence_length = is_long ? 300 : 100;
        s.kind = ROPELAB_DYNAMIC;
        assert_schedule(s, is_long ? grown : same, 1);
        s.kind = ROPELAB_LONGROPE;
        assert_schedule(s, is_long ? divided : same, sqrt(1 + log(4) / log(100)));
    }
}

static void axes_own_their_pairs(void **state) {
    (void)state;
    const ropelab_schedule none = {0};
    ladder flux = built(none, (ropelab_axes){ROPELAB_AXIS_LADDERS, 3, {4, 14, 14}, NULL});
    ladder cycle = built(none, (ropelab_axes){ROPELAB_AXIS_CYCLE, 3, {14, 10, 8}, NULL});
    assert_close(flux.frequency[3].hi, 1e-3);
    assert_close(flux.frequency[18 + 7].hi, 1e-2);
    assert_memory_equal(flux.axis + 16, ((uint8_t[]){1, 1, 2, 2}), 4);
    assert_memory_equal(cycle.axis + 22, ((uint8_t[]){1, 2, 0, 1, 0, 0, 1, 0, 0, 0}), 10);
    assert_close(cycle.frequency[31].hi, plain(31));
    ladder_destroy(&flux);
    ladder_destroy(&cycle);
}

static void meaningless_specs_are_refused(void **state) {
    (void)state;
    const ropelab_spec specs[] = {
        {.head_dim = 7, .theta = 1e4},
        {.head_dim = 8},
        {.head_dim = 8, .theta = 1e4, .schedule.kind = ROPELAB_LINEAR},
        {.head_dim = 8, .schedule.kind = ROPELAB_CUSTOM},
        {.head_dim = 8, .theta = 1e4, .axes = {ROPELAB_AXIS_BLOCKS, 2, {1, 2}, NULL}}};
    for (size_t i = 0; i < sizeof specs / sizeof *specs; i++) {
        ladder rungs;
        reason why;
        assert_false(ladder_create(&specs[i], &rungs, &why));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(yarn_ramps_over_pairs), cmocka_unit_test(llama3_ramps_or_steps_over_turns),
        cmocka_unit_test(length_switches_dynamic_and_longrope),
        cmocka_unit_test(axes_own_their_pairs), cmocka_unit_test(meaningless_specs_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
