/* Reading a Hugging Face config as transformers does. For use within io/ only. */
#ifndef ROPELAB_IO_CONFIG_H
#define ROPELAB_IO_CONFIG_H

#include "io/models.h"
#include "io/options.h"

#define DEFAULT_THETA 10000

/* The options that options["config"] implies for heads of `width` channels, with its "model",
 * "head_dim" and "context_length". A width of 0 takes the config's. */
json_t *config_options(const json_t *options, int64_t width, reason *why);

/* One model of a config: the language model, or the vision tower. */
typedef struct {
    const char *name;    /* of the file, for messages */
    const json_t *given; /* the user's options */
    int64_t width;
    const model *model; /* NULL if the table does not hold it */
    json_t *defaults;
    json_t *keys; /* the config's over the defaults */
} model_config;

static inline bool model_has(const model_config *c, unsigned trait) {
    return c->model && c->model->traits & trait;
}

/* The RoPE of one kind of layer. */
typedef struct {
    const char *name;         /* NULL if all layers are alike */
    const json_t *dictionary; /* in the form of rope_parameters; may be NULL */
    const char *theta_key;    /* at the top level, if it is not the usual one */
} layer_config;

/* Its options, where "head_dim" is the config's own. */
json_t *layer_options(const model_config *c, const layer_config *layer, reason *why);

#endif
