#include "io/implied.h"
#include "io/json.h"
#include "io/spec.h"

#include <stdlib.h>

/* An array in memory counts as its option, with its name for a value. */
static void note_array(json_t *options, const char *key, const array *a) {
    if (a)
        json_object_set_new(options, key, json_from_bytes(a->name ? a->name : key));
}

static bool read_settings(description *d, const json_t *given, const description_arrays *arrays,
                          int64_t head_dim, reason *why) {
    if (option_value(given, "config"))
        d->settings = config_options(given, head_dim, why);
    else if (option_value(given, "layer_type"))
        reason_format(why, "--layer-type needs --config");
    else
        d->settings = json_pack("{s:I}", "head_dim", (json_int_t)head_dim);
    if (!d->settings)
        return false;
    json_t *options = given ? json_copy((json_t *)given) : json_object();
    note_array(options, "positions", arrays->positions);
    note_array(options, "cos", arrays->cos);
    note_array(options, "sin", arrays->sin);
    note_array(options, "frequencies", arrays->frequencies);
    d->has_ladder = !option_value(options, "cos") || options_have_ladder(options);
    d->context_length = option_number(d->settings, "context_length", 0);
    d->backward = option_flag(options, "backward");
    const bool done = settings_override(d->settings, options, why);
    json_decref(options);
    return done;
}

static bool mentions_tables(const description *d) {
    return option_value(d->settings, "cos") || option_value(d->settings, "sin") ||
           option_value(d->settings, "table_width");
}

static bool open_tables(description *d, const description_arrays *arrays, reason *why) {
    if (!option_value(d->settings, "cos") || !option_value(d->settings, "sin"))
        return refuse(why, "tables need both --cos and --sin");
    return (arrays->cos || array_from_option(&d->owned.cos, d->settings, "cos", why)) &&
           (arrays->sin || array_from_option(&d->owned.sin, d->settings, "sin", why)) &&
           tables_read(d, arrays->cos ? arrays->cos : &d->owned.cos,
                       arrays->sin ? arrays->sin : &d->owned.sin, why);
}

static bool make_plan(description *d, const array *frequencies, reason *why) {
    return spec_read(d, frequencies, why) &&
           succeeded(ropelab_plan_create(&d->spec, &d->plan), why);
}

static const description_arrays no_arrays;

bool description_resolve(description *d, const json_t *options, const description_arrays *arrays,
                         const array *tensor, reason *why) {
    *d = (description){0};
    arrays = arrays ? arrays : &no_arrays;
    const bool done =
        layout_read(&d->layout, options, why) && layout_view(&d->layout, tensor, &d->view, why) &&
        (d->view.shape[ROPELAB_CHANNEL] || refuse(why, "%s has no channels", tensor->name)) &&
        read_settings(d, options, arrays, d->view.shape[ROPELAB_CHANNEL], why) &&
        positions_read(&d->positions, options, arrays->positions, &d->view, why) &&
        (!mentions_tables(d) || open_tables(d, arrays, why)) &&
        make_plan(d, arrays->frequencies, why) && description_follow(d, &d->positions, why);
    if (!done)
        description_free(d);
    return done;
}

bool description_for_head(description *d, const json_t *options, const description_arrays *arrays,
                          int64_t head_dim, reason *why) {
    *d = (description){0};
    arrays = arrays ? arrays : &no_arrays;
    const bool done = layout_read(&d->layout, options, why) &&
                      read_settings(d, options, arrays, head_dim, why) &&
                      (!mentions_tables(d) || refuse(why, "tables need a tensor to go with")) &&
                      make_plan(d, arrays->frequencies, why);
    if (!done)
        description_free(d);
    return done;
}

bool description_follow(description *d, const position_set *positions, reason *why) {
    const int axes = spec_axis_count(&d->spec);
    if (d->has_ladder && positions->axes != 1 && positions->axes != axes)
        return refuse(why, "the positions have %d axes, but the description has %d%s",
                      positions->axes, axes, axes == 1 ? "; give --axes or --mrope-section" : "");
    if (!d->follows_length || d->spec.schedule.sequence_length == positions->length)
        return true;
    ropelab_spec spec = d->spec;
    spec.schedule.sequence_length = positions->length;
    ropelab_plan *plan;
    if (!succeeded(ropelab_plan_create(&spec, &plan), why))
        return false;
    ropelab_plan_destroy(d->plan);
    d->plan = plan;
    d->spec = spec;
    return true;
}

ropelab_call description_call(const description *d) {
    return (ropelab_call){.plan = d->plan,
                          .positions = d->tables.cos ? d->table_rows : d->positions.at,
                          .tables = d->tables,
                          .backward = d->backward};
}

void description_free(description *d) {
    ropelab_plan_destroy(d->plan);
    positions_free(&d->positions);
    json_decref(d->settings);
    array_close(&d->owned.cos);
    array_close(&d->owned.sin);
    free(d->owned.per_pair[0]);
    free(d->owned.per_pair[1]);
    free(d->owned.of_pair);
    *d = (description){0};
}
