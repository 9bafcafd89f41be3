/* A resolved description as JSON, as words and as a command line. */
#include "io/count.h"
#include "io/json.h"
#include "io/spec.h"

enum { MAX_ITEMS_SHOWN = 8 };

static void copy_setting(json_t *to, const description *d, const char *key) {
    const json_t *value = option_value(d->settings, key);
    if (json_is_string(value))
        json_object_set_new(to, key, json_from_bytes(json_string_value(value)));
    else if (value && !json_is_false(value))
        json_object_set_new(to, key, json_deep_copy(value));
}

static json_t *reproducing_options(const description *d) {
    json_t *options = json_object();
    copy_setting(options, d, "layout");
    copy_setting(options, d, "heads");
    json_object_update_new(options, spec_options(&d->spec));
    if (!d->has_ladder)
        json_object_del(options, "theta");
    if (d->follows_length && !d->positions.axes)
        json_object_del(options, "sequence_length");
    if (d->positions.at.values)
        copy_setting(options, d, "positions");
    else if (d->positions.at.row_offsets)
        copy_setting(options, d, "offset");
    else if (d->positions.axes)
        json_object_set_new(options, "offset", json_from_double(d->positions.at.offset));
    static const char *const rest[] = {"cos", "sin", "table_width", "backward"};
    for (int i = 0; i < COUNT(rest); i++)
        copy_setting(options, d, rest[i]);
    return options;
}

char *description_command_line(const description *d) {
    json_t *options = reproducing_options(d);
    char *line = options_command_line(options);
    json_decref(options);
    return line;
}

/* "key value, key value, ...", with long lists counted. A reason is a line that can be added to. */
static json_t *in_words(json_t *facts) {
    reason line = {""};
    const char *key;
    json_t *value;
    json_object_foreach (facts, key, value) {
        reason_format(&line, "%s%s%s", line.text, *line.text ? ", " : "",
                      option_spell(key).text + 2);
        const size_t count = option_count(facts, key);
        if (json_is_string(value))
            reason_format(&line, "%s %s", line.text, json_string_value(value));
        else if (count > MAX_ITEMS_SHOWN)
            reason_format(&line, "%s (%zu values)", line.text, count);
        else
            for (size_t i = 0; i < count && !json_is_true(value); i++)
                reason_format(&line, "%s%c%.10g", line.text, i ? ',' : ' ',
                              json_number_value(option_item(facts, key, i)));
    }
    return json_from_bytes(line.text);
}

json_t *description_json(const description *d) {
    json_t *facts = json_object();
    copy_setting(facts, d, "model");
    copy_setting(facts, d, "layer_type");
    copy_setting(facts, d, "head_dim");
    json_object_update_new(facts, reproducing_options(d));
    if (d->has_ladder && ropelab_plan_gain(d->plan) != 1)
        json_object_set_new(facts, "gain", json_from_double(ropelab_plan_gain(d->plan)));
    json_object_set_new(facts, "text", in_words(facts));
    return facts;
}
