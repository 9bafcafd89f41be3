/* Where the errors lie, in words and as a picture. */
#ifndef ROPELAB_VERIFY_LOCATE_H
#define ROPELAB_VERIFY_LOCATE_H

#include "verify/tally.h"

enum { MAP_COLUMNS = 128, MAP_ROWS = 64 };

/* The worst (error/bound)² of each cell. Columns are tokens, counted across batch rows. */
typedef struct {
    int columns, rows;
    double excess[MAP_COLUMNS][MAP_ROWS];
} error_map;

typedef struct {
    int64_t failing_pairs, stray_channels;
    worst_row worst;
    bool *batch, *head, *token, *pair, *channel; /* which of them hold a failure */
    error_map by_pair, by_head;
} error_places;

/* NULL for lack of memory. Release it with free. */
error_places *errors_locate(const model *m);

/* {"batch": "0", "head": "0, 3-5", ..., "text": "heads 0, 3-5; every token"}. A brief text leaves
 * out the axes that fail throughout. */
json_t *places_json(const error_places *places, const model *m, bool brief);

/* An SVG file. */
bool heat_map_save(const char *path, const error_places *places, const model *m, reason *why);

#endif
