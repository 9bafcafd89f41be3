/* The tokens and pairs whose angles are computed together. */
#ifndef ROPELAB_ANGLES_TILE_H
#define ROPELAB_ANGLES_TILE_H

#include "kernel/instance.h"

/* Some tokens of one batch row, and some pairs: at most ROW_PAIRS, from a multiple of that. */
typedef struct {
    int64_t batch, token, tokens, pair, pairs;
} tile;

/* Pair i of the tile's token t is at [t·stride + i]. */
typedef struct {
    const real *cos, *sin;
    int64_t stride;
} tile_angles;

/* Room for a tile with tokens·padded_pairs(pairs) <= TILE_ANGLES. */
typedef struct {
    _Alignas(64) real cos[TILE_ANGLES];
    _Alignas(64) real sin[TILE_ANGLES];
} angle_scratch;

#endif
