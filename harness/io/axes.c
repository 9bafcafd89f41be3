/* Between options and a ropelab_axes, in both directions. */
#include "io/spec.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const keys[ROPELAB_AXIS_KINDS] = {
    [ROPELAB_AXIS_LADDERS] = "axes",
    [ROPELAB_AXIS_BLOCKS] = "mrope_section",
    [ROPELAB_AXIS_CYCLE] = "mrope_section",
    [ROPELAB_AXIS_CUSTOM] = "pair_axes",
};

bool axes_given(const json_t *options) {
    for (int kind = ROPELAB_AXIS_LADDERS; kind < ROPELAB_AXIS_KINDS; kind++)
        if (option_value(options, keys[kind]))
            return true;
    return false;
}

void axes_forget(json_t *settings) {
    for (int kind = ROPELAB_AXIS_LADDERS; kind < ROPELAB_AXIS_KINDS; kind++)
        json_object_del(settings, keys[kind]);
}

/* --axes counts channels, as FLUX does, and --mrope-section counts pairs. */
static int64_t units_per_pair(ropelab_axes_kind kind) {
    return kind == ROPELAB_AXIS_LADDERS ? 2 : 1;
}

static int64_t item(const json_t *settings, const char *key, size_t index) {
    return (int64_t)json_number_value(option_item(settings, key, index));
}

static bool read_shares(ropelab_axes *axes, const json_t *settings, int64_t pairs, reason *why) {
    const char *key = keys[axes->kind];
    const size_t count = option_count(settings, key);
    if (count < 1 || count > ROPELAB_MAX_AXES)
        return refuse(why, "%s must list 1 to %d axes", option_spell(key).text, ROPELAB_MAX_AXES);
    axes->count = (int)count;
    const int64_t unit = units_per_pair(axes->kind);
    int64_t sum = 0;
    for (size_t j = 0; j < count; j++) {
        const int64_t share = item(settings, key, j);
        if (share < 0 || share % unit)
            return refuse(why, "%s gives an axis %" PRId64 ", which is no whole number of pairs",
                          option_spell(key).text, share);
        axes->pairs[j] = share / unit;
        sum += share;
    }
    return axes->kind == ROPELAB_AXIS_CYCLE || sum == unit * pairs ||
           refuse(why, "%s sums to %" PRId64 ", but %" PRId64 " %s are rotated",
                  option_spell(key).text, sum, unit * pairs, unit == 1 ? "pairs" : "channels");
}

static bool read_pair_axes(description *d, int64_t pairs, reason *why) {
    const char *key = keys[ROPELAB_AXIS_CUSTOM];
    if ((int64_t)option_count(d->settings, key) != pairs)
        return refuse(why, "--pair-axes has %zu values, for %" PRId64 " pairs",
                      option_count(d->settings, key), pairs);
    d->spec.axes.of_pair = d->owned.of_pair = malloc(pairs);
    if (!d->owned.of_pair)
        return refuse(why, "out of memory");
    for (int64_t i = 0; i < pairs; i++) {
        const int64_t axis = item(d->settings, key, i);
        if (axis < 0 || axis >= ROPELAB_MAX_AXES)
            return refuse(why, "--pair-axes must lie between 0 and %d", ROPELAB_MAX_AXES - 1);
        d->owned.of_pair[i] = (uint8_t)axis;
        if (axis >= d->spec.axes.count)
            d->spec.axes.count = (int)axis + 1;
    }
    if (d->positions.axes > d->spec.axes.count) /* no pair need follow the last axes */
        d->spec.axes.count = d->positions.axes;
    return true;
}

bool axes_read(description *d, reason *why) {
    ropelab_axes *axes = &d->spec.axes;
    const bool in_turn = option_flag(d->settings, "mrope_interleaved");
    for (int kind = ROPELAB_AXIS_LADDERS; kind < ROPELAB_AXIS_KINDS; kind++) {
        if (!option_value(d->settings, keys[kind]) ||
            kind == (in_turn ? ROPELAB_AXIS_BLOCKS : ROPELAB_AXIS_CYCLE))
            continue;
        if (axes->kind != ROPELAB_ONE_AXIS)
            return refuse(why, "give only one of --axes, --mrope-section and --pair-axes");
        axes->kind = kind;
    }
    if (axes->kind == ROPELAB_ONE_AXIS)
        return !in_turn || refuse(why, "--mrope-interleaved needs --mrope-section");
    const int64_t pairs = d->spec.rotary_dim / 2;
    return axes->kind == ROPELAB_AXIS_CUSTOM ? read_pair_axes(d, pairs, why)
                                             : read_shares(axes, d->settings, pairs, why);
}

void axes_add_options(json_t *options, const ropelab_axes *axes, int64_t pairs) {
    if (axes->kind == ROPELAB_ONE_AXIS)
        return;
    const bool custom = axes->kind == ROPELAB_AXIS_CUSTOM;
    json_t *list = json_array();
    for (int64_t i = 0; i < (custom ? pairs : axes->count); i++)
        json_array_append_new(
            list,
            json_integer(custom ? axes->of_pair[i] : axes->pairs[i] * units_per_pair(axes->kind)));
    json_object_set_new(options, keys[axes->kind], list);
    if (axes->kind == ROPELAB_AXIS_CYCLE)
        json_object_set_new(options, "mrope_interleaved", json_true());
}
