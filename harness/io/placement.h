/* Where a tensor's tokens are: the layout of its axes in memory, and their positions. */
#ifndef ROPELAB_IO_PLACEMENT_H
#define ROPELAB_IO_PLACEMENT_H

#include "io/array.h"

extern const option_row placement_options[]; /* --layout, --heads, --offset, --positions */

typedef struct {
    char order[5]; /* such as "bhtd"; empty if not given, which only "td" can do without */
    int64_t heads; /* if not 0, the last axis packs this many heads */
} layout;

bool layout_read(layout *l, const json_t *options, reason *why);

/* Views a floating-point array as batch, head, token and channel. Allocates nothing. */
bool layout_view(const layout *l, const array *a, ropelab_tensor *view, reason *why);

typedef struct {
    ropelab_positions at; /* for the library, and for position_at */
    int axes;             /* how many were given; with 1, every axis reads the same position */
    double length;        /* 1 + the largest position, and at least 1 */
    double *owned;
} position_set;

/* The positions of `view`'s tokens: `values` if not NULL, and otherwise from `offset` on. With an
 * offset it allocates nothing. Every position is finite and within ROPELAB_MAX_POSITION. */
bool positions_resolve(position_set *p, const array *values, double offset,
                       const ropelab_tensor *view, reason *why);

/* The same from --offset, which may be one per batch row, or --positions. `values`, if not NULL,
 * stands for the latter. */
bool positions_read(position_set *p, const json_t *options, const array *values,
                    const ropelab_tensor *view, reason *why);

void positions_free(position_set *p);

#endif
