/* The rows of a run, the plug-ins that they refer to, and their names. */
#ifndef ROPELAB_BENCH_ROSTER_H
#define ROPELAB_BENCH_ROSTER_H

#include "bench/selection.h"
#include "io/result.h"
#include "ropelab_plugin.h"

typedef struct {
    selection selected;
    const ropelab_plugin_info *plugins[MAX_AXIS_VALUES];
    json_t *labels; /* of the plug-ins */
} roster;

const char *plugin_path(const json_t *options, size_t index);

/* Close it whether or not this succeeds. */
bool roster_open(roster *r, const json_t *options, reason *why);
void roster_close(roster *r);

/* NULL for one of our forms. */
const ropelab_plugin_info *roster_plugin(const roster *r, const bench_row *row);

/* All but the cell. */
result_identity roster_identity(const roster *r, const bench_row *row);

/* The row's value on each axis, keyed as the options are. */
json_t *roster_row_json(const roster *r, const bench_row *row);

/* Adds "rows" and the "shapes" that they use. */
void roster_list(const roster *r, json_t *result);

#endif
