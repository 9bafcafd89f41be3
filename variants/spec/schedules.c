#include "spec/schedules.h"

/* powers[i] = e^(i·step). Each is a product over the set bits of i, so that its error grows with
 * log i and not with i. */
static void geometric(dd *powers, int64_t count, dd step) {
    powers[0] = dd_of(1);
    for (int64_t i = 1; i < count; i++) {
        const int64_t lowest_bit = i & -i;
        powers[i] = i == lowest_bit ? ropelab_dd_exp(dd_mul(step, dd_of((double)i)))
                                    : dd_mul(powers[i - lowest_bit], powers[lowest_bit]);
    }
}

static dd log_of(double x) {
    return ropelab_dd_log(dd_of(x));
}

void ropelab_plain_ladder(dd *ladder, int64_t pairs, double theta) {
    geometric(ladder, pairs, dd_div(log_of(theta), dd_of((double)-pairs)));
}

/* theta' = theta·g^(R/(R-2)), where g = 1 + s·(S/L - 1). With R = 2n that makes the ladder's step
 * -ln theta / n - ln g / (n - 1). A single pair has frequency 1 whatever the base. */
static void dynamic(dd *ladder, int64_t pairs, double theta, const ropelab_schedule *s) {
    if (pairs == 1 || s->sequence_length <= s->original_length)
        return;
    const dd excess =
        dd_div(dd_sum(s->sequence_length, -s->original_length), dd_of(s->original_length));
    const dd log_growth = ropelab_dd_log(dd_add(dd_of(1), dd_mul(dd_of(s->factor), excess)));
    geometric(ladder, pairs,
              dd_add(dd_div(log_of(theta), dd_of((double)-pairs)),
                     dd_div(log_growth, dd_of((double)(1 - pairs)))));
}

/* (x - from) / (to - from), clamped to [0, 1]. */
static dd ramp(dd x, dd from, dd to) {
    const dd share = dd_div(dd_sub(x, from), dd_sub(to, from));
    return share.hi < 0 ? dd_of(0) : dd_sub(share, dd_of(1)).hi > 0 ? dd_of(1) : share;
}

/* w·(1 - share) + (w / factor)·share */
static dd slowed(dd w, double factor, dd share) {
    return dd_add(dd_mul(w, dd_sub(dd_of(1), share)), dd_mul(dd_div(w, dd_of(factor)), share));
}

/* The pair index that makes `turns` turns within L0: n·ln(L0 / (2π·turns)) / ln theta. */
static dd pair_making(double turns, int64_t pairs, const ropelab_spec *spec) {
    const dd period =
        dd_div(dd_of(spec->schedule.original_length), dd_mul(DD_TWO_PI, dd_of(turns)));
    return dd_div(dd_mul(dd_of((double)pairs), ropelab_dd_log(period)), log_of(spec->theta));
}

static void yarn(dd *ladder, int64_t pairs, const ropelab_spec *spec) {
    const ropelab_schedule *s = &spec->schedule;
    dd from = pair_making(s->beta_fast != 0 ? s->beta_fast : 32, pairs, spec);
    dd to = pair_making(s->beta_slow != 0 ? s->beta_slow : 1, pairs, spec);
    if (!s->untruncated) {
        from = dd_of(floor(from.hi));
        to = dd_of(ceil(to.hi));
    }
    const double last_channel = (double)(2 * pairs - 1); /* as published; not the last pair */
    from = from.hi < 0 ? dd_of(0) : from;
    to = to.hi > last_channel ? dd_of(last_channel) : to;
    if (dd_sub(to, from).hi == 0)
        to = dd_add(to, dd_div(dd_of(1), dd_of(1000)));
    for (int64_t i = 0; i < pairs; i++)
        ladder[i] = slowed(ladder[i], s->factor, ramp(dd_of((double)i), from, to));
}

/* Pairs that make few turns within L0 are slowed fully, and those that make many not at all. */
static dd llama3(dd w, const ropelab_schedule *s) {
    const dd turns = dd_div(dd_mul(w, dd_of(s->original_length)), DD_TWO_PI);
    if (s->low_freq_factor == s->high_freq_factor)
        return slowed(w, s->factor, dd_of(turns.hi < s->low_freq_factor));
    return slowed(w, s->factor, ramp(turns, dd_of(s->high_freq_factor), dd_of(s->low_freq_factor)));
}

static dd bent(dd w, int64_t pair, const ropelab_schedule *s) {
    switch (s->kind) {
    case ROPELAB_LINEAR:
        return dd_div(w, dd_of(s->factor));
    case ROPELAB_LLAMA3:
        return llama3(w, s);
    case ROPELAB_LONGROPE: {
        const bool is_long = s->sequence_length > s->original_length;
        return dd_div(w, dd_of((is_long ? s->long_factor : s->short_factor)[pair]));
    }
    case ROPELAB_PROPORTIONAL:
        return pair < s->moving_pairs ? dd_div(w, dd_of(s->factor != 0 ? s->factor : 1)) : dd_of(0);
    case ROPELAB_CUSTOM:
        return dd_of(s->frequencies[pair]);
    default:
        return w;
    }
}

void ropelab_schedule_bend(dd *ladder, int64_t pairs, const ropelab_spec *spec) {
    if (spec->schedule.kind == ROPELAB_DYNAMIC)
        dynamic(ladder, pairs, spec->theta, &spec->schedule);
    else if (spec->schedule.kind == ROPELAB_YARN)
        yarn(ladder, pairs, spec);
    else
        for (int64_t i = 0; i < pairs; i++)
            ladder[i] = bent(ladder[i], i, &spec->schedule);
}

/* 1 + weight·ln(factor) / 10 */
static dd yarn_gain(double factor, double weight) {
    return dd_add(dd_of(1), dd_div(dd_mul(dd_of(weight), log_of(factor)), dd_of(10)));
}

dd ropelab_schedule_gain(const ropelab_schedule *s) {
    if (s->kind == ROPELAB_YARN && s->factor > 1)
        return s->mscale != 0 && s->mscale_all_dim != 0
                   ? dd_div(yarn_gain(s->factor, s->mscale),
                            yarn_gain(s->factor, s->mscale_all_dim))
                   : yarn_gain(s->factor, 1);
    if (s->kind == ROPELAB_LONGROPE && s->factor > 1) /* sqrt(1 + ln factor / ln L0) */
        return ropelab_dd_sqrt(
            dd_add(dd_of(1), dd_div(log_of(s->factor), log_of(s->original_length))));
    return dd_of(1);
}
