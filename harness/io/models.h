/* What a Hugging Face model_type implies, beyond what its config says. */
#ifndef ROPELAB_IO_MODELS_H
#define ROPELAB_IO_MODELS_H

#include "ropelab.h"

/* One kind of layer, in a model whose layers differ. A list of them ends with zeros. */
typedef struct {
    const char *name;
    const char *entry;     /* its key in rope_parameters */
    const char *theta_key; /* where an older config keeps its base */
    bool scaled;           /* an older config's rope_scaling applies to it */
} layer_kind;

enum {
    PARTIAL = 1 << 0,       /* the default schedule obeys partial_rotary_factor, as the others do */
    CLOCKWISE = 1 << 1,     /* turns the other way */
    AXES_IN_TURN = 1 << 2,  /* M-RoPE's axes take turns, whatever the config says */
    ROW_COLUMN = 1 << 3,    /* two axes, with half of the head and a ladder each */
    FIXED_LADDER = 1 << 4,  /* no key changes the base or the schedule */
    YARN_IS_LONG = 1 << 5,  /* "yarn" is an old name for longrope */
    FULL_IS_STILL = 1 << 6, /* full-attention layers have no RoPE, if there are local ones */
};

typedef struct {
    const char *type;
    ropelab_pairing pairing;
    unsigned traits;
    /* A JSON object of the keys' defaults. A key that only some families read, such as rotary_pct,
     * is read if it stands here, even as null. */
    const char *defaults;
    const layer_kind *layers;
} model;

/* NULL if it is not in the table. A suffix of _text names the same model. */
const model *model_find(const char *type);
bool model_lacks_rope(const char *type);

#endif
