/* The schedules in MPFR: a deliberate second copy of the library's. */
#include "io/implied.h"
#include "oracle/oracle.h"

#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

/* 2^23 repeated products leave over 160 good bits. */
#define REAL(name) MPFR_DECL_INIT(name, 192)
#define NEAREST MPFR_RNDN

static double given_or(double value, double fallback) {
    return value != 0 ? value : fallback;
}

/* The turns made within the original length, per unit of frequency: L/2π. */
static void turns_per_frequency(mpfr_t out, const ropelab_schedule *s) {
    mpfr_const_pi(out, NEAREST);
    mpfr_d_div(out, s->original_length / 2, out, NEAREST);
}

/* The pair that makes `turns` turns within the original length: n·ln(L/(2π·turns)) / ln theta. */
static void yarn_pair(mpfr_t out, const ropelab_spec *spec, int64_t pairs, double turns) {
    REAL(log_theta);
    mpfr_set_d(log_theta, spec->theta, NEAREST);
    mpfr_log(log_theta, log_theta, NEAREST);
    turns_per_frequency(out, &spec->schedule);
    mpfr_div_d(out, out, turns, NEAREST);
    mpfr_log(out, out, NEAREST);
    mpfr_mul_si(out, out, pairs, NEAREST);
    mpfr_div(out, out, log_theta, NEAREST);
}

static void yarn_ramp(mpfr_t low, mpfr_t high, const ropelab_spec *spec, int64_t pairs) {
    yarn_pair(low, spec, pairs, given_or(spec->schedule.beta_fast, 32));
    yarn_pair(high, spec, pairs, given_or(spec->schedule.beta_slow, 1));
    if (!spec->schedule.untruncated) {
        mpfr_floor(low, low);
        mpfr_ceil(high, high);
    }
    if (mpfr_cmp_si(low, 0) < 0)
        mpfr_set_zero(low, 1);
    if (mpfr_cmp_si(high, 2 * pairs - 1) > 0)
        mpfr_set_si(high, 2 * pairs - 1, NEAREST);
    if (mpfr_equal_p(low, high))
        mpfr_add_d(high, high, 0.001, NEAREST);
}

/* x = (x - low)/(high - low), clamped to [0, 1]. Equal ends give a step, which is 1 at the ends. */
static void climb_ramp(mpfr_t x, const mpfr_t low, const mpfr_t high) {
    REAL(width);
    mpfr_sub(width, high, low, NEAREST);
    mpfr_sub(x, x, low, NEAREST);
    mpfr_div(x, x, width, NEAREST);
    if (mpfr_nan_p(x) || mpfr_cmp_si(x, 1) > 0)
        mpfr_set_si(x, 1, NEAREST);
    else if (mpfr_cmp_si(x, 0) < 0)
        mpfr_set_zero(x, 1);
}

/* w += share·(w/factor - w) */
static void slow_down(mpfr_t w, const mpfr_t share, double factor) {
    REAL(change);
    mpfr_div_d(change, w, factor, NEAREST);
    mpfr_sub(change, change, w, NEAREST);
    mpfr_fma(w, share, change, w, NEAREST);
}

/* Dynamic NTK multiplies theta by g^(n/(n-1)), with g = 1 + factor·(S/L - 1), and so the ratio of
 * neighbouring frequencies by g^(-1/(n-1)). */
static void stretch_ratio(mpfr_t ratio, const ropelab_schedule *s, int64_t pairs) {
    if (s->sequence_length <= s->original_length || pairs == 1)
        return;
    REAL(growth);
    REAL(exponent);
    mpfr_set_d(growth, s->sequence_length, NEAREST);
    mpfr_div_d(growth, growth, s->original_length, NEAREST);
    mpfr_sub_si(growth, growth, 1, NEAREST);
    mpfr_mul_d(growth, growth, s->factor, NEAREST);
    mpfr_add_si(growth, growth, 1, NEAREST);
    mpfr_set_si(exponent, 1 - pairs, NEAREST);
    mpfr_si_div(exponent, 1, exponent, NEAREST);
    mpfr_pow(growth, growth, exponent, NEAREST);
    mpfr_mul(ratio, ratio, growth, NEAREST);
}

/* Turns rung i of the ladder into the schedule's frequency. `low` and `high` end its ramp. */
static void bend(mpfr_t w, const ropelab_schedule *s, int64_t i, const mpfr_t low,
                 const mpfr_t high) {
    REAL(share);
    switch (s->kind) {
    case ROPELAB_LINEAR:
        mpfr_div_d(w, w, s->factor, NEAREST);
        break;
    case ROPELAB_YARN:
        mpfr_set_si(share, i, NEAREST);
        climb_ramp(share, low, high);
        slow_down(w, share, s->factor);
        break;
    case ROPELAB_LLAMA3:
        turns_per_frequency(share, s);
        mpfr_mul(share, share, w, NEAREST);
        climb_ramp(share, low, high);
        mpfr_si_sub(share, 1, share, NEAREST);
        slow_down(w, share, s->factor);
        break;
    case ROPELAB_LONGROPE: {
        const bool is_long = s->sequence_length > s->original_length;
        const double *factors = is_long ? s->long_factor : s->short_factor;
        mpfr_div_d(w, w, factors ? factors[i] : NAN, NEAREST);
        break;
    }
    case ROPELAB_PROPORTIONAL:
        mpfr_div_d(w, w, i < s->moving_pairs ? given_or(s->factor, 1) : INFINITY, NEAREST);
        break;
    case ROPELAB_CUSTOM:
        mpfr_set_d(w, s->frequencies ? s->frequencies[i] : NAN, NEAREST);
        break;
    default:
        break;
    }
}

static twofold to_twofold(mpfr_t consumed, double sign) {
    const double hi = mpfr_get_d(consumed, NEAREST);
    mpfr_sub_d(consumed, consumed, hi, NEAREST);
    return (twofold){sign * hi, sign * mpfr_get_d(consumed, NEAREST)};
}

/* Fills one ladder of `pairs` rungs, each theta^(-1/pairs) times the last, from pair `first`. */
static void descend(const ropelab_spec *spec, int64_t first, int64_t pairs, ladder *out) {
    const ropelab_schedule *s = &spec->schedule;
    REAL(plain_ratio);
    REAL(ratio);
    REAL(plain);
    REAL(rung);
    REAL(w);
    REAL(low);
    REAL(high);
    mpfr_set_d(ratio, spec->theta, NEAREST);
    mpfr_set_si(w, -pairs, NEAREST);
    mpfr_si_div(w, 1, w, NEAREST);
    mpfr_pow(plain_ratio, ratio, w, NEAREST);
    mpfr_set(ratio, plain_ratio, NEAREST);
    if (s->kind == ROPELAB_DYNAMIC)
        stretch_ratio(ratio, s, pairs);
    mpfr_set_d(low, s->low_freq_factor, NEAREST);
    mpfr_set_d(high, s->high_freq_factor, NEAREST);
    if (s->kind == ROPELAB_YARN)
        yarn_ramp(low, high, spec, pairs);
    mpfr_set_si(plain, 1, NEAREST);
    mpfr_set_si(rung, 1, NEAREST);
    for (int64_t i = first; i < first + pairs; i++) {
        mpfr_set(w, rung, NEAREST);
        bend(w, s, i, low, high);
        out->unscaled[i] = fabs(mpfr_get_d(s->kind == ROPELAB_CUSTOM ? w : plain, NEAREST));
        out->frequency[i] = to_twofold(w, spec->clockwise ? -1 : 1);
        mpfr_mul(plain, plain, plain_ratio, NEAREST);
        mpfr_mul(rung, rung, ratio, NEAREST);
    }
}

/* out = 1 + weight·logarithm/10 */
static void yarn_magnitude(mpfr_t out, const mpfr_t logarithm, double weight) {
    mpfr_mul_d(out, logarithm, weight, NEAREST);
    mpfr_div_si(out, out, 10, NEAREST);
    mpfr_add_si(out, out, 1, NEAREST);
}

static double attention_factor(const ropelab_schedule *s) {
    if ((s->kind != ROPELAB_YARN && s->kind != ROPELAB_LONGROPE) || s->factor <= 1)
        return 1;
    REAL(log_factor);
    REAL(gain);
    REAL(divisor);
    mpfr_set_d(log_factor, s->factor, NEAREST);
    mpfr_log(log_factor, log_factor, NEAREST);
    if (s->kind == ROPELAB_YARN) {
        const bool both = s->mscale != 0 && s->mscale_all_dim != 0;
        yarn_magnitude(gain, log_factor, both ? s->mscale : 1);
        yarn_magnitude(divisor, log_factor, both ? s->mscale_all_dim : 0);
        mpfr_div(gain, gain, divisor, NEAREST);
    } else { /* sqrt(1 + ln factor / ln L) */
        mpfr_set_d(divisor, s->original_length, NEAREST);
        mpfr_log(divisor, divisor, NEAREST);
        mpfr_div(gain, log_factor, divisor, NEAREST);
        mpfr_add_si(gain, gain, 1, NEAREST);
        mpfr_sqrt(gain, gain, NEAREST);
    }
    return mpfr_get_d(gain, NEAREST);
}

/* The axis of pair i, or axes->count if it has none. */
static int axis_of(const ropelab_axes *axes, int64_t i) {
    int axis = 0;
    switch (axes->kind) {
    case ROPELAB_ONE_AXIS:
        return 0;
    case ROPELAB_AXIS_CYCLE:
        axis = (int)(i % axes->count);
        return i / axes->count < axes->pairs[axis] ? axis : 0;
    case ROPELAB_AXIS_CUSTOM:
        return axes->of_pair ? axes->of_pair[i] : axes->count;
    default:
        while (axis < axes->count && i >= axes->pairs[axis])
            i -= axes->pairs[axis++];
        return axis;
    }
}

static bool fill(const ropelab_spec *spec, ladder *out, reason *why) {
    if (!out->frequency || !out->unscaled || !out->axis)
        return refuse(why, "out of memory");
    for (int64_t i = 0; i < out->pairs; i++) {
        out->axis[i] = (uint8_t)axis_of(&spec->axes, i);
        if (out->axis[i] >= out->axes)
            return refuse(why, "pair %lld has no position axis", (long long)i);
    }
    const bool restarts = spec->axes.kind == ROPELAB_AXIS_LADDERS;
    for (int64_t first = 0, i = 1; i <= out->pairs; i++)
        if (i == out->pairs || (restarts && out->axis[i] != out->axis[first])) {
            descend(spec, first, i - first, out);
            first = i;
        }
    for (int64_t i = 0; i < out->pairs; i++)
        if (!isfinite(out->frequency[i].hi))
            return refuse(why, "the description gives pair %lld no frequency", (long long)i);
    out->gain = spec->gain != 0 ? spec->gain : attention_factor(&spec->schedule);
    return isfinite(out->gain) || refuse(why, "the description gives no finite gain");
}

bool ladder_create(const ropelab_spec *spec, ladder *out, reason *why) {
    *out = (ladder){0};
    const int64_t width = spec_rotary_width(spec);
    if (width < 2 || width > ROPELAB_MAX_HEAD_DIM || width % 2)
        return refuse(why, "the rotated width must be even, from 2 to 2^24");
    const int axes = spec_axis_count(spec);
    if (axes < 1 || axes > ROPELAB_MAX_AXES)
        return refuse(why, "there must be 1 to %d position axes", ROPELAB_MAX_AXES);
    const int64_t pairs = width / 2;
    *out = (ladder){.pairs = pairs,
                    .frequency = calloc(pairs, sizeof(twofold)),
                    .unscaled = calloc(pairs, sizeof(double)),
                    .axis = calloc(pairs, 1),
                    .axes = axes};
    if (fill(spec, out, why))
        return true;
    ladder_destroy(out);
    return false;
}

void ladder_destroy(ladder *rungs) {
    free(rungs->frequency);
    free(rungs->unscaled);
    free(rungs->axis);
    *rungs = (ladder){0};
}
