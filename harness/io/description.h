/* SPEC: from options, a config and tables to what the library needs, and back to words. */
#ifndef ROPELAB_IO_DESCRIPTION_H
#define ROPELAB_IO_DESCRIPTION_H

#include "io/placement.h"

/* SPEC is placement_options and these. The functions below read those keys and pass over any
 * others: options_check refuses unknown ones where options enter. */
extern const option_row rope_options[];

/* Arrays already in memory, each standing for the option of its name. Any may be NULL. The tables
 * are not copied, and must outlive the description. */
typedef struct {
    const array *positions, *cos, *sin, *frequencies;
} description_arrays;

typedef struct {
    ropelab_spec spec; /* head_dim, rotary_dim, pairing and theta are always filled in */
    ropelab_plan *plan;
    bool backward;
    bool follows_length; /* the schedule depends on a sequence length that the user did not give */

    double context_length; /* the config's longest sequence, or 0 */

    layout layout;
    ropelab_tensor view; /* the tensor that it was resolved for */
    position_set positions;

    ropelab_tables tables;        /* .cos is NULL if there are none */
    ropelab_positions table_rows; /* each token's row: its position, or its index */
    bool has_ladder;              /* false if tables came with no theta, schedule or config */

    json_t *settings; /* the config's options under the user's */
    struct {
        array cos, sin;
        double *per_pair[2]; /* longrope has the most lists */
        uint8_t *of_pair;
    } owned;
} description;

/* Everything, for one tensor. `arrays` may be NULL. On failure there is nothing to free. */
bool description_resolve(description *d, const json_t *options, const description_arrays *arrays,
                         const array *tensor, reason *why);

/* Without a tensor: spec, plan, backward and layout. A head_dim of 0 takes the config's. Each call
 * then needs layout_view, positions_resolve and description_follow. Tables are refused. */
bool description_for_head(description *d, const json_t *options, const description_arrays *arrays,
                          int64_t head_dim, reason *why);

/* Checks that the positions have the spec's axes. If follows_length and the length changed, makes
 * a new plan; otherwise it writes nothing and is thread-safe. */
bool description_follow(description *d, const position_set *positions, reason *why);

/* A call with the plan, positions, tables and direction filled in. */
ropelab_call description_call(const description *d);

void description_free(description *d);

/* The options that give this spec; options_command_line spells them for a shell. */
json_t *spec_options(const ropelab_spec *spec);

/* spec_options, with layout, offset or positions, tables and direction, and also "head_dim", the
 * config's "model", and "text", which is all that in one line of words. */
json_t *description_json(const description *d);

/* The arguments that reproduce it. The caller frees them. */
char *description_command_line(const description *d);

#endif
