/* The oracle's fast paths against MPFR, from the spec to the cosine. */
#include "oracle/oracle.h"
#include "unit.h"

#include <math.h>
#include <mpfr.h>

enum { PAIRS = 24 };

typedef struct {
    double quick, fine;
} errors;

static double distance(const mpfr_t truth, twofold value) {
    MPFR_DECL_INIT(rest, 256);
    mpfr_sub_d(rest, truth, value.hi, MPFR_RNDN);
    mpfr_sub_d(rest, rest, value.lo, MPFR_RNDN);
    const double error = fabs(mpfr_get_d(rest, MPFR_RNDN));
    assert_false(isnan(error));
    return error;
}

static void measure(const ropelab_spec *spec, const ladder *rungs, double position, errors *worst) {
    double cos[PAIRS], sin[PAIRS];
    twofold fine_cos[PAIRS], fine_sin[PAIRS];
    oracle_angles(rungs, &position, cos, sin);
    oracle_fine_angles(rungs, &position, fine_cos, fine_sin);
    for (int i = 0; i < PAIRS; i++) {
        MPFR_DECL_INIT(angle, 256);
        MPFR_DECL_INIT(c, 256);
        MPFR_DECL_INIT(s, 256);
        mpfr_set_d(angle, spec->theta, MPFR_RNDN);
        mpfr_pow_si(angle, angle, -i, MPFR_RNDN);
        mpfr_rootn_ui(angle, angle, PAIRS, MPFR_RNDN);
        mpfr_div_d(angle, angle, spec->schedule.factor, MPFR_RNDN);
        mpfr_mul_d(angle, angle, position, MPFR_RNDN);
        mpfr_sin_cos(s, c, angle, MPFR_RNDN);
        worst->quick = fmax(worst->quick, distance(c, (twofold){cos[i], 0}));
        worst->quick = fmax(worst->quick, distance(s, (twofold){sin[i], 0}));
        worst->fine = fmax(worst->fine, fmax(distance(c, fine_cos[i]), distance(s, fine_sin[i])));
    }
}

static void angles_meet_their_stated_errors(void **state) {
    (void)state;
    /* Fastest pairs of 1 and of nearly 1024 radians, and one that lands beside quarter turns. */
    const double factors[] = {1, 1 / 1023.7, M_2_PI};
    errors worst = {0};
    for (int f = 0; f < 3; f++) {
        const ropelab_spec spec = {.head_dim = 2 * PAIRS,
                                   .theta = f == 1 ? 3 : 1e4,
                                   .schedule = {.kind = ROPELAB_LINEAR, .factor = factors[f]}};
        ladder rungs;
        reason why;
        assert_true(ladder_create(&spec, &rungs, &why));
        for (int n = 0; n < 400; n++) {
            const double position = ldexp(sin(n), n % 32);
            measure(&spec, &rungs, n % 3 ? rint(position) : position, &worst);
        }
        measure(&spec, &rungs, -ROPELAB_MAX_POSITION, &worst);
        ladder_destroy(&rungs);
    }
    print_message("worst errors: 2^%.1f and 2^%.1f\n", log2(worst.quick), log2(worst.fine));
    assert_true(worst.quick < 0x1p-52);
    assert_true(worst.fine < 0x1p-62);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(angles_meet_their_stated_errors)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
