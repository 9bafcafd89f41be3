/* A test case in a few numbers, from which its inputs can be built again. Zeros are the simplest
 * choice, so shrinking a failure means zeroing fields. */
#ifndef ROPELAB_CHECK_SCENARIO_H
#define ROPELAB_CHECK_SCENARIO_H

#include "io/reason.h"

typedef enum {
    STORED_DENSE,
    STORED_TRANSPOSED, /* dense, with the head and token axes in the other order */
    STORED_PADDED,     /* misaligned, with gaps between rows, heads and batch rows */
    STORED_FUSED,      /* the inputs are views of one qkv tensor */
    STORED_REVERSED,   /* negative strides */
    STORED_SPREAD,     /* a gap after every channel */
    STORED_REPEATED,   /* out of place, every head reads the same memory */
    STORAGES
} storage_kind;

typedef enum {
    AT_RUN,       /* consecutive up to the reach, and the same in each batch row */
    AT_ROW_RUNS,  /* from another offset in each row */
    AT_PACKED,    /* runs that start again from 0 */
    AT_SCATTERED, /* whole numbers of every magnitude up to the reach, others on each axis */
    AT_REAL,      /* negative and fractional too */
    POSITION_KINDS
} position_kind;

typedef enum { SLICE_WHOLE, SLICE_LEADING, SLICE_TRAILING, SLICE_INNER, SLICES } slice_kind;

typedef enum {
    VALUES_ORDINARY,  /* uniform in (-1, 1) */
    VALUES_SUBNORMAL, /* around and below the dtype's smallest normal number */
    VALUES_WIDE,      /* of every exponent, up to overflow */
    VALUES_SPECIAL    /* ordinary, among infinities, NaNs and signed zeros */
} value_kind;

typedef enum { TABLES_NONE, TABLES_HALF, TABLES_FULL, TABLE_KINDS } table_kind;

typedef struct {
    char name[40];
    uint64_t seed;
    int64_t batches, heads, tokens, head_dim;
    int64_t k_heads;    /* 0 if there is no k */
    const char *layout; /* an order of "bhtd" that ends in d; NULL is "bthd" */
    ropelab_dtype dtype;
    storage_kind storage;
    value_kind values;
    position_kind positions;
    double reach; /* the largest position */

    /* The description, unless the user gave one. */
    int model; /* an index into the catalogue; 0 is plain RoPE */
    ropelab_pairing pairing;
    slice_kind slice;

    table_kind tables; /* the caller's own, of arbitrary values */
    bool in_place, backward, threaded;
} scenario;

/* A small scenario with every choice drawn from the seed, on ordinary values and without tables. */
scenario scenario_draw(uint64_t seed, ropelab_dtype dtype);

/* One line of words. `with_description` adds the catalogue's model and the slice. */
reason scenario_text(const scenario *s, bool with_description);

#endif
