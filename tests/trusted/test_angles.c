/* What the proof of the angles assumes of a plan, and what it concludes, against the oracle. */
#include "logic/constants.h"
#include "oracle/oracle.h"
#include "random.h"
#include "spec/plan.h"
#include "unit.h"

#include <math.h>

enum { PAIRS = 64, DRAWS = 400 };

static const twofold half_pi = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};

static double distance(twofold x, twofold y) {
    return fabs(twofold_add(x, (twofold){-y.hi, -y.lo}).hi);
}

static ropelab_spec any_spec(uint64_t *seed, double *list) {
    const ropelab_schedule_kind kind = (ropelab_schedule_kind)draw_below(seed, ROPELAB_SCHEDULES);
    for (int i = 0; i < PAIRS; i++)
        list[i] = kind == ROPELAB_CUSTOM ? ROPELAB_MAX_FREQUENCY * draw_signed(seed)
                                         : exp(3 * draw_signed(seed));
    return (ropelab_spec){.head_dim = 2 * (int64_t)PAIRS,
                          .pairing = ROPELAB_HALF,
                          .theta = exp(11 + 9 * draw_signed(seed)),
                          .clockwise = draw(seed) % 2,
                          .schedule = {.kind = kind,
                                       .factor = exp(2.5 + 2.5 * draw_signed(seed)),
                                       .original_length = 4096,
                                       .sequence_length = 1 + (double)draw_below(seed, 20000),
                                       .untruncated = draw(seed) % 2,
                                       .low_freq_factor = 1,
                                       .high_freq_factor = 4,
                                       .short_factor = list,
                                       .long_factor = list,
                                       .moving_pairs = PAIRS / 2,
                                       .frequencies = list}};
}

static void for_any_plan(void (*test)(const ropelab_plan *, const ladder *, uint64_t *),
                         double gain) {
    uint64_t seed = 7;
    for (int round = 0; round < DRAWS; round++) {
        double list[PAIRS];
        ropelab_spec spec = any_spec(&seed, list);
        spec.gain = gain;
        ropelab_plan *plan = NULL;
        ladder rungs;
        reason why;
        assert_string_equal(ropelab_plan_create(&spec, &plan).message, "ok");
        assert_true(ladder_create(&spec, &rungs, &why));
        test(plan, &rungs, &seed);
        ladder_destroy(&rungs);
        ropelab_plan_destroy(plan);
    }
}

/* In radians the error is larger than in quarter turns, so this asks for a little more. */
static void is_as_assumed(const ropelab_plan *plan, const ladder *rungs, uint64_t *seed) {
    (void)seed;
    assert_true(fabs(plan->gain_lo) <= 0x1p-52 * plan->gain_hi);
    for (int i = 0; i < PAIRS; i++) {
        const twofold quarters = {plan->quarters_hi[i], plan->quarters_lo[i]};
        assert_true(fabs(quarters.hi) <= LARGEST_HI && fabs(quarters.lo) <= LARGEST_LO);
        assert_true(distance(twofold_multiply(quarters, half_pi), rungs->frequency[i]) <=
                    FREQUENCY_ERROR);
    }
}

/* This would show a slip in the translation of reduce() for Gappa. */
static void is_as_proved(const ropelab_plan *plan, const ladder *rungs, uint64_t *seed) {
    for (int round = 0; round < 20; round++) {
        const ropelab_positions at = {.offset = ROPELAB_MAX_POSITION * draw_signed(seed)};
        float c[PAIRS], s[PAIRS];
        twofold true_c[PAIRS], true_s[PAIRS];
        ropelab_tables tables = {.cos = c, .sin = s, .dtype = ROPELAB_F32};
        assert_int_equal(ropelab_prepare(plan, &at, 1, 1, ROPELAB_EXACT, &tables).code, ROPELAB_OK);
        oracle_fine_angles(rungs, &at.offset, true_c, true_s);
        for (int i = 0; i < PAIRS; i++) {
            const bool diagonal = fmax(fabs(true_c[i].hi), fabs(true_s[i].hi)) <= DIAGONAL_COS;
            assert_true(hypot(c[i] - true_c[i].hi, s[i] - true_s[i].hi) <=
                        (diagonal ? DIAGONAL_ERROR : ANGLE_ERROR) * U);
        }
    }
}

static void frequencies_are_as_assumed(void **state) {
    (void)state;
    for_any_plan(is_as_assumed, 0);
}

static void angles_are_as_proved(void **state) {
    (void)state;
    for_any_plan(is_as_proved, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(frequencies_are_as_assumed),
                                       cmocka_unit_test(angles_are_as_proved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
