/* The shapes of the benchmark grid. */
#ifndef ROPELAB_BENCH_SHAPES_H
#define ROPELAB_BENCH_SHAPES_H

#include "io/reason.h"

#include <jansson.h>

typedef enum {
    POSITIONS_FROM_ZERO, /* 0, 1, 2, ... */
    POSITIONS_CACHED,    /* continuing after a cache */
    POSITIONS_PER_ROW,   /* each batch row continues after a cache of its own length */
    POSITIONS_PACKED,    /* short sequences end to end, each from 0 */
    POSITIONS_FLUX,      /* text at the origin, then an image's (0, row, column) */
    POSITIONS_MROPE      /* text, then an image's (time, row, column) counted on from it */
} position_pattern;

typedef struct {
    char name[64];
    int64_t batches, heads, key_heads, tokens, head_dim; /* no key heads: one tensor */
    position_pattern positions;
    bool in_qkv;        /* q and k are views into one [batch, token, q + k + v] buffer */
    int64_t rotary_dim; /* 0: the whole head */
} bench_shape;

extern const bench_shape bench_shapes[];
extern const int bench_shape_count;

/* Reads a shape outside the grid: BATCHESxHEADS[+KEY_HEADS]xTOKENSxCHANNELS. */
bool shape_parse(bench_shape *shape, const char *text, reason *why);

/* The elements of q and k. */
int64_t shape_elements(const bench_shape *shape);

ropelab_spec shape_spec(const bench_shape *shape, ropelab_pairing pairing);

/* Writes what the result points to into `room`, which holds shape_position_count values. */
ropelab_positions shape_positions(const bench_shape *shape, double *room);
int64_t shape_position_count(const bench_shape *shape);

/* All that another program needs to time the same work. NULL if memory runs out. */
json_t *shape_json(const bench_shape *shape);

#endif
