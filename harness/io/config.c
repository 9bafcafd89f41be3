/* Finding the model and the layer in a config. */
#include "io/config.h"

#include "io/count.h"
#include "io/json.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#define VISION "vision"
enum { MAX_LAYER_TYPES = 16 };

/* ---- The model ---- */

static const json_t *language_model(const json_t *config, const char **type) {
    static const char *const nests[] = {"text_config", "llm_config", "language_config",
                                        "thinker_config"};
    *type = option_text(config, "model_type", *type);
    for (int i = 0; i < COUNT(nests); i++)
        if (json_is_object(json_object_get(config, nests[i])))
            return language_model(json_object_get(config, nests[i]), type);
    return config;
}

/* A null stands for the default, except in these keys, where it means "none". */
static bool null_has_meaning(const char *key) {
    return !strcmp(key, "head_dim") || !strcmp(key, "rotary_dim") ||
           !strcmp(key, "partial_rotary_factor") || !strcmp(key, "sliding_window");
}

static bool merge_defaults(model_config *c, const json_t *config, reason *why) {
    const char *defaults = c->model ? c->model->defaults : "{}";
    c->defaults = json_read_text(defaults, strlen(defaults), "the model table", why);
    c->keys = json_copy(c->defaults);
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)config, key, value) {
        const bool ignored = model_has(c, FIXED_LADDER) && !strncmp(key, "rope_", strlen("rope_"));
        if (!ignored && (!json_is_null(value) || null_has_meaning(key)))
            json_object_set(c->keys, key, value);
    }
    return c->keys;
}

static bool mentions_rope(const json_t *config) {
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)config, key, value) {
        if (!strncmp(key, "rope_", strlen("rope_")) || strstr(key, "rotary"))
            return true;
    }
    return false;
}

static bool check_model(const model_config *c, const char *type, reason *why) {
    const char *embedding = option_text(c->keys, "position_embedding_type", "rope");
    const bool other_embedding = strcmp(embedding, "rope") != 0 && strcmp(embedding, "rotary") != 0;
    const bool embedding_counts =
        !c->model || json_object_get(c->defaults, "position_embedding_type");
    if (model_lacks_rope(type) || option_flag(c->keys, "alibi") ||
        (other_embedding && embedding_counts))
        return refuse(why, "the model of %s (%s) has no RoPE", c->name, type);
    if (!*type && !mentions_rope(c->keys))
        return refuse(why, "%s is not a model's config: it has no model_type and no RoPE key",
                      c->name);
    if (c->model || option_value(c->given, "pairing"))
        return true;
    return *type ? refuse(why, "%s has the unknown model type '%s': give --pairing", c->name, type)
                 : refuse(why, "%s has no model_type: give --pairing", c->name);
}

/* ---- The layer ---- */

static bool check_dictionary(const model_config *c, const char *key, reason *why) {
    const json_t *value = option_value(c->keys, key);
    return !value || json_is_object(value) ||
           refuse(why, "in %s, %s is not an object", c->name, key);
}

/* A rope_scaling that is not empty replaces rope_parameters whole. */
static json_t *rope_dictionary(const model_config *c) {
    json_t *scaling = json_object_get(c->keys, "rope_scaling");
    return json_object_size(scaling) ? scaling : json_object_get(c->keys, "rope_parameters");
}

static bool is_by_layer(json_t *dictionary) {
    const char *key;
    json_t *value;
    json_object_foreach (dictionary, key, value) {
        if (json_is_object(value) && json_object_size(value))
            return true;
    }
    return false;
}

/* An older config spreads a layer's settings over the top level. transformers lays rope_scaling
 * over a rope_type of "default", so a schedule named by `type` alone has no effect. DeepSeek's
 * layers, whose entries are not named after them, do take it. */
static json_t *older_layer_options(const model_config *c, const layer_kind *kind, reason *why) {
    const json_t *nested = json_object_get(c->keys, "rope_parameters");
    json_t *entry = json_object_get(nested, kind->entry);
    const bool own_names = strstr(kind->entry, "_attention");
    json_t *dictionary = json_is_object(entry) ? json_copy(entry)
                         : own_names           ? json_pack("{s:s}", "rope_type", "default")
                                               : json_object();
    json_t *scaling = own_names ? json_object_get(c->keys, "rope_scaling") : rope_dictionary(c);
    if (kind->scaled && !is_by_layer(scaling))
        json_object_update(dictionary, scaling);
    json_t *options =
        layer_options(c, &(layer_config){kind->name, dictionary, kind->theta_key}, why);
    json_decref(dictionary);
    return options;
}

/* {layer type: its options, or null if it has no RoPE}. Empty if the layers are alike. */
static bool read_layers(const model_config *c, json_t *layers, reason *why) {
    if (c->model && c->model->layers) {
        for (const layer_kind *kind = c->model->layers; kind->name; kind++)
            if (json_object_set_new(layers, kind->name, older_layer_options(c, kind, why)))
                return false;
        return true;
    }
    json_t *nested = is_by_layer(rope_dictionary(c)) ? rope_dictionary(c) : NULL, *entry;
    if (json_object_size(nested) > MAX_LAYER_TYPES)
        return refuse(why, "%s has more than the limit of %d layer types", c->name,
                      MAX_LAYER_TYPES);
    const char *name;
    json_object_foreach (nested, name, entry) {
        if (json_is_null(entry))
            json_object_set(layers, name, entry);
        else if (json_is_object(entry) &&
                 json_object_set_new(layers, name,
                                     layer_options(c, &(layer_config){name, entry, NULL}, why)))
            return false;
    }
    return true;
}

/* Does the model have such a layer, as far as its list of them tells? */
static bool layer_occurs(const model_config *c, const char *name) {
    const json_t *types = json_object_get(c->keys, "layer_types");
    for (size_t i = 0; i < json_array_size(types); i++) {
        const char *type = json_string_value(json_array_get(types, i));
        if (type && !strcmp(type, name))
            return true;
    }
    return !json_array_size(types);
}

static json_t *refuse_layer(const model_config *c, json_t *layers, const char *wanted,
                            reason *why) {
    if (wanted)
        reason_format(why, "%s has no layer type '%s'; give --layer-type", c->name, wanted);
    else
        reason_format(why, "the layers of %s differ in their RoPE; give --layer-type", c->name);
    const char *name, *gap = " ";
    json_t *options;
    json_object_foreach (layers, name, options) {
        reason_format(why, "%s%s%s", why->text, gap, name);
        gap = " or ";
    }
    return NULL;
}

/* With no layer type given, the one RoPE that all of the layers share. */
static json_t *choose_layer(const model_config *c, json_t *layers, const char *wanted,
                            reason *why) {
    json_t *chosen = wanted ? json_object_get(layers, wanted) : NULL, *options;
    const char *name;
    json_object_foreach (wanted ? NULL : layers, name, options) {
        if (json_is_null(options) || !layer_occurs(c, name))
            continue;
        if (chosen && !json_equal(chosen, options))
            return refuse_layer(c, layers, NULL, why);
        chosen = options;
    }
    return chosen ? json_incref(chosen) : refuse_layer(c, layers, wanted, why);
}

static json_t *only_layer(const model_config *c, const char *wanted, reason *why) {
    if (wanted && (!layer_occurs(c, wanted) || !strstr(wanted, "_attention"))) {
        reason_format(why, "%s has no layer type '%s', and needs no --layer-type", c->name, wanted);
        return NULL;
    }
    if (wanted && !strcmp(wanted, "full_attention") && model_has(c, FULL_IS_STILL) &&
        !json_is_null(json_object_get(c->keys, "sliding_window")))
        return json_null();
    return layer_options(c, &(layer_config){.dictionary = rope_dictionary(c)}, why);
}

static json_t *read_layer(const model_config *c, const char *wanted, reason *why) {
    if (!check_dictionary(c, "rope_scaling", why) || !check_dictionary(c, "rope_parameters", why))
        return NULL;
    json_t *layers = json_object(), *options = NULL;
    if (read_layers(c, layers, why))
        options = json_object_size(layers) ? choose_layer(c, layers, wanted, why)
                                           : only_layer(c, wanted, why);
    json_decref(layers);
    if (!json_is_null(options))
        return options;
    reason_format(why, "the %s layers of %s have no RoPE", wanted, c->name);
    return NULL;
}

/* ---- The tensor ---- */

/* A tensor may hold whole heads, or the rotary part alone. */
static bool fit_width(const model_config *c, json_t *options, reason *why) {
    const int64_t head = option_integer(options, "head_dim", 0);
    const int64_t part = option_integer(options, "rotary_dim", head);
    if (!c->width || c->width == head)
        return true;
    if (c->width == part) {
        json_object_del(options, "rotary_start");
        json_object_set_new(options, "head_dim", json_integer(part));
        return true;
    }
    return refuse(why, "the head size is %" PRId64 " in %s, but %" PRId64 " in the tensor%s", head,
                  c->name, c->width, c->width % head ? "" : "; if heads are packed, give --heads");
}

static json_t *read_config(model_config *c, const json_t *root, reason *why) {
    const char *wanted = option_text(c->given, "layer_type", NULL), *type = "";
    const json_t *config = language_model(root, &type);
    char tower[128];
    if (wanted && !strcmp(wanted, VISION) &&
        json_is_object(json_object_get(root, VISION "_config"))) {
        config = json_object_get(root, VISION "_config");
        snprintf(tower, sizeof tower, "%s_" VISION, option_text(root, "model_type", ""));
        type = tower;
        wanted = NULL;
    }
    c->model = model_find(type);
    json_t *options = merge_defaults(c, config, why) && check_model(c, type, why)
                          ? read_layer(c, wanted, why)
                          : NULL;
    if (options && fit_width(c, options, why)) {
        json_object_set_new(options, "model", *type ? json_from_bytes(type) : NULL);
        return options;
    }
    json_decref(options);
    return NULL;
}

/* A model's folder stands for the config.json in it. */
static json_t *load(const char *path, reason *why) {
    struct stat status;
    if (stat(path, &status) || !S_ISDIR(status.st_mode))
        return json_read_file(path, why);
    char inside[PATH_MAX];
    snprintf(inside, sizeof inside, "%s/config.json", path);
    return json_read_file(inside, why);
}

json_t *config_options(const json_t *options, int64_t width, reason *why) {
    json_t *value = json_object_get(options, "config");
    json_t *root = json_is_string(value) ? load(json_string_value(value), why) : json_incref(value);
    model_config c = {
        option_text(options, "config", "the config"), options, width, NULL, NULL, NULL};
    json_t *implied = root ? read_config(&c, root, why) : NULL;
    json_decref(c.defaults);
    json_decref(c.keys);
    json_decref(root);
    return implied;
}
