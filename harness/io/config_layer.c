/* From the keys of one kind of layer to options. */
#include "io/config.h"

#include "io/count.h"
#include "io/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The first fault is recorded and reading goes on, so that each step need not be checked. */
typedef struct {
    const model_config *c;
    const layer_config *layer;
    json_t *options;
    reason *why;
    bool failed;
} reader;

static void fail(reader *r, const char *key, const char *problem) {
    if (!r->failed)
        reason_format(r->why, "in %s, %s %s", r->c->name, key, problem);
    r->failed = true;
}

/* ---- Keys. A number that is absent reads as NaN. ---- */

static double number_in(reader *r, const json_t *object, const char *key) {
    const json_t *value = option_value(object, key);
    if (value && !json_is_number(value))
        fail(r, key, "is not a finite number");
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static double inner(reader *r, const char *key) {
    return number_in(r, r->layer->dictionary, key);
}

static double outer(reader *r, const char *key) {
    return number_in(r, r->c->keys, key);
}

/* Is this one of the keys that only some families read, and is it read here? */
static bool reads(const reader *r, const char *key) {
    return !r->c->model || json_object_get(r->c->defaults, key);
}

static double special(reader *r, const char *key) {
    return reads(r, key) ? outer(r, key) : NAN;
}

static double either(double first, double second) {
    return isnan(first) ? second : first;
}

static void set(reader *r, const char *key, double value) {
    if (!isnan(value))
        json_object_set_new(r->options, key, json_from_double(value));
}

static void set_list(reader *r, const char *key, const json_t *list, bool whole) {
    bool good = json_is_array(list);
    for (size_t i = 0; i < json_array_size(list); i++)
        good &= whole ? json_is_whole(json_array_get(list, i))
                      : json_is_number(json_array_get(list, i));
    if (good)
        json_object_set(r->options, key, (json_t *)list);
    else if (list)
        fail(r, key, whole ? "is not a list of whole numbers" : "is not a list of numbers");
}

/* ---- The schedule ---- */

static ropelab_schedule_kind schedule_kind(reader *r) {
    const json_t *value = option_value(r->layer->dictionary, "rope_type");
    value = value ? value : option_value(r->layer->dictionary, "type");
    const char *name = json_is_string(value) ? json_string_value(value) : value ? "?" : "default";
    if (!strcmp(name, "mrope") || (!strcmp(name, "axial") && model_has(r->c, ROW_COLUMN)))
        return ROPELAB_PLAIN;
    if (!strcmp(name, "su") || (!strcmp(name, "yarn") && model_has(r->c, YARN_IS_LONG)))
        return ROPELAB_LONGROPE;
    for (ropelab_schedule_kind kind = 0; kind < ROPELAB_CUSTOM; kind++)
        if (!strcmp(name, ropelab_schedule_name(kind)))
            return kind;
    if (!option_value(r->c->given, "schedule") && !option_value(r->c->given, "frequencies")) {
        reason problem;
        reason_format(&problem, "'%s' is an unknown schedule; give --schedule or --frequencies",
                      name);
        fail(r, "the rope_type", problem.text);
    }
    return ROPELAB_PLAIN;
}

/* Unlike the base, the original length is taken from the top level first. */
static void read_lengths(reader *r, ropelab_schedule_kind kind) {
    static const char key[] = "original_max_position_embeddings";
    const double length = either(outer(r, "max_position_embeddings"), outer(r, "n_positions"));
    const double original =
        either(r->layer->name ? NAN : outer(r, key), either(inner(r, key), length));
    const char *schedule = option_text(r->c->given, "schedule", ropelab_schedule_name(kind));
    set(r, "context_length", length);
    set(r, "original_length", strcmp(schedule, "dynamic") ? original : length);
    const bool implied = kind == ROPELAB_LONGROPE ||
                         (kind == ROPELAB_YARN && json_object_get(r->layer->dictionary, "factor"));
    set(r, "factor", either(inner(r, "factor"), implied ? length / original : NAN));
}

static void read_gain(reader *r, ropelab_schedule_kind kind) {
    if (kind != ROPELAB_YARN && kind != ROPELAB_LONGROPE)
        return;
    const double usual = number_in(r, r->c->defaults, "attention_factor");
    const double short_gain = r->c->model ? NAN : inner(r, "short_mscale");
    if (!isnan(short_gain) && short_gain != inner(r, "long_mscale") &&
        !option_value(r->c->given, "gain"))
        fail(r, "short_mscale", "is not long_mscale; give the one in use as --gain");
    set(r, "gain", either(short_gain, either(inner(r, "attention_factor"), usual)));
}

static void read_schedule(reader *r, ropelab_schedule_kind kind) {
    static const char *const numbers[] = {"beta_fast",      "beta_slow",       "mscale",
                                          "mscale_all_dim", "low_freq_factor", "high_freq_factor"};
    const json_t *dictionary = r->layer->dictionary;
    json_object_set_new(r->options, "schedule", json_string(ropelab_schedule_name(kind)));
    read_lengths(r, kind);
    read_gain(r, kind);
    for (int i = 0; i < COUNT(numbers); i++)
        if (inner(r, numbers[i]) != 0)
            set(r, numbers[i], inner(r, numbers[i]));
    set_list(r, "short_factor", option_value(dictionary, "short_factor"), false);
    set_list(r, "long_factor", option_value(dictionary, "long_factor"), false);
    /* transformers does not look for this key in a layer's own dictionary. */
    if (!r->layer->name && json_is_false(json_object_get(dictionary, "truncate")))
        json_object_set_new(r->options, "untruncated", json_true());
}

static double read_theta(reader *r) {
    const double top = r->layer->theta_key
                           ? outer(r, r->layer->theta_key)
                           : either(special(r, "rotary_emb_base"), outer(r, "rope_theta"));
    return either(inner(r, "rope_theta"), either(top, DEFAULT_THETA));
}

/* ---- The head and its slice ---- */

/* per_layer_config is keyed by the layer's number. */
static double layer_head_size(reader *r) {
    json_t *by_number = json_object_get(r->c->keys, "per_layer_config"), *overrides;
    if (!r->layer->name)
        return NAN;
    if (!by_number)
        return strcmp(r->layer->name, "full_attention") ? NAN : special(r, "global_head_dim");
    const char *number;
    json_object_foreach (by_number, number, overrides) {
        const char *type = json_string_value(
            json_array_get(json_object_get(r->c->keys, "layer_types"), strtoul(number, NULL, 10)));
        if (type && !strcmp(type, r->layer->name) && option_value(overrides, "head_dim"))
            return number_in(r, overrides, "head_dim");
    }
    return NAN;
}

static double head_size(reader *r) {
    const double latent = special(r, "qk_nope_head_dim") + special(r, "qk_rope_head_dim");
    const double hidden =
        either(special(r, "embed_dim"), either(outer(r, "hidden_size"), outer(r, "n_embd")));
    const double heads =
        either(outer(r, "num_attention_heads"), either(outer(r, "n_head"), outer(r, "num_heads")));
    const double stated = either(latent, either(layer_head_size(r), outer(r, "head_dim")));
    const double head = either(stated, either(floor(hidden / heads), (double)r->c->width));
    if (!(head >= 2 && head <= ROPELAB_MAX_HEAD_DIM) || head != floor(head))
        fail(r, "the head size", "is missing, or is not a whole number from 2 to 2^24");
    return head;
}

static double rotary_fraction(reader *r) {
    return either(inner(r, "partial_rotary_factor"),
                  either(special(r, "rotary_pct"), outer(r, "partial_rotary_factor")));
}

static double rotary_width(reader *r, ropelab_schedule_kind kind, double head) {
    const bool partial = kind != ROPELAB_PLAIN || !r->c->model || model_has(r->c, PARTIAL);
    const bool latent = !isnan(special(r, "qk_nope_head_dim"));
    const double share = partial && !latent ? trunc(head * rotary_fraction(r)) : NAN;
    const double width = either(special(r, "rotary_dim"),
                                either(share, either(special(r, "qk_rope_head_dim"), head)));
    if (!(width >= 1 && width <= head) || width != floor(width))
        fail(r, "the rotary width", "does not lie within the head");
    return width;
}

static void read_ladder(reader *r, ropelab_schedule_kind kind, double head) {
    double width = head, theta = read_theta(r);
    if (kind == ROPELAB_PROPORTIONAL)
        set(r, "moving_pairs", floor(head * either(rotary_fraction(r), 1) / 2));
    else
        width = rotary_width(r, kind, head);
    if (kind == ROPELAB_DYNAMIC && reads(r, "alpha") && inner(r, "alpha") > 0) {
        theta *= pow(inner(r, "alpha"), width / (width - 2)); /* at every length */
        json_object_set_new(r->options, "schedule",
                            json_string(ropelab_schedule_name(ROPELAB_PLAIN)));
    }
    /* An odd R makes (R+1)/2 pairs on theta^(-2i/R), the usual ladder of another base. */
    if (fmod(width, 2) == 1 && width < head && kind != ROPELAB_DYNAMIC && kind != ROPELAB_YARN) {
        theta = theta > 0 ? pow(theta, (width + 1) / width) : theta;
        width++;
    }
    if (!isfinite(theta))
        fail(r, "the base", "overflows");
    set(r, "theta", theta);
    if (width < head)
        set(r, "rotary_dim", width);
    if (width < head && !isnan(special(r, "qk_rope_head_dim")))
        set(r, "rotary_start", head - width);
}

/* ---- What the family implies ---- */

static void read_axes(reader *r, double head) {
    const json_t *sections = option_value(r->layer->dictionary, "mrope_section");
    if (reads(r, "mrope_section"))
        set_list(r, "mrope_section",
                 sections ? sections : option_value(r->c->defaults, "mrope_section"), true);
    if (r->c->model ? model_has(r->c, AXES_IN_TURN)
                    : option_flag(r->layer->dictionary, "mrope_interleaved"))
        json_object_set_new(r->options, "mrope_interleaved", json_true());
    if (model_has(r->c, ROW_COLUMN))
        json_object_set_new(r->options, "axes",
                            json_from_doubles((double[]){head / 2, head / 2}, 2));
}

static void read_pairing(reader *r) {
    if (!r->c->model)
        return;
    const bool plain = reads(r, "rope_interleave") && !option_flag(r->c->keys, "rope_interleave");
    const ropelab_pairing pairing = plain ? ROPELAB_HALF : r->c->model->pairing;
    json_object_set_new(r->options, "pairing", json_string(ropelab_pairing_name(pairing)));
    json_object_set_new(r->options, "clockwise", json_boolean(model_has(r->c, CLOCKWISE)));
}

json_t *layer_options(const model_config *c, const layer_config *layer, reason *why) {
    reader r = {c, layer, json_object(), why, false};
    const ropelab_schedule_kind kind = schedule_kind(&r);
    const double head = head_size(&r);
    set(&r, "head_dim", head);
    read_pairing(&r);
    read_schedule(&r, kind);
    read_ladder(&r, kind, head);
    read_axes(&r, head);
    if (!r.failed)
        return r.options;
    json_decref(r.options);
    return NULL;
}
