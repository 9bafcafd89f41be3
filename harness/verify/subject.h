/* A case, with the precision at which it is judged and the ways to list its rows. */
#ifndef ROPELAB_VERIFY_SUBJECT_H
#define ROPELAB_VERIFY_SUBJECT_H

#include "verify/numbers.h"
#include "verify/verify.h"

enum { VERIFY_MAX_HEAD_DIM = 1 << 16 };

typedef struct {
    verify_case given;
    int64_t batches, heads, tokens, channels;
    ropelab_dtype input, work, output; /* what the implementation reads, works in and stores */
    bool inferred;                     /* the values fit a type narrower than a tensor's own */
    bool unrounded;                    /* AFTER is finer than the declared precision */
} subject;

bool subject_open(subject *s, const verify_case *c, reason *why);

/* Is every value of the tensor a number of this type? */
bool tensor_fits(const ropelab_tensor *tensor, ropelab_dtype dtype);

/* ---- Rows: the channels of one head of one token ---- */

typedef struct {
    int64_t batch, head, token;
} row_index;

static inline const void *row_address(const ropelab_tensor *t, row_index at) {
    const int64_t offset = at.batch * t->stride[ROPELAB_BATCH] + at.head * t->stride[ROPELAB_HEAD] +
                           at.token * t->stride[ROPELAB_TOKEN];
    return (const char *)t->data + offset * ropelab_dtype_size(t->dtype);
}

/* Writes the row as doubles. */
void row_widen(const ropelab_tensor *tensor, row_index at, double *values);

/* Rows in an order that keeps a token's heads together. */
typedef struct {
    const row_index *listed; /* NULL for every row of the tensor */
    int64_t count, heads, tokens;
} row_set;

static inline row_set every_row(const ropelab_tensor *t) {
    const int64_t heads = t->shape[ROPELAB_HEAD], tokens = t->shape[ROPELAB_TOKEN];
    return (row_set){NULL, t->shape[ROPELAB_BATCH] * heads * tokens, heads, tokens};
}

static inline row_index row_at(row_set rows, int64_t k) {
    if (rows.listed)
        return rows.listed[k];
    const int64_t token = k / rows.heads;
    return (row_index){token / rows.tokens, k % rows.heads, token % rows.tokens};
}

/* ---- A few rows that stand for the tensor ---- */

enum { SAMPLE_TOKENS = 24, SAMPLE_ROWS = 192, SAMPLE_SEEDS = 4 };

typedef struct {
    row_index rows[SAMPLE_ROWS + SAMPLE_TOKENS * SAMPLE_SEEDS];
    int64_t count;
} sample;

/* The seeds come first. Then come the farthest position, runs of neighbouring tokens at both ends,
 * and tokens spread between them. */
row_set sample_draw(sample *drawn, const subject *s, const row_index *seeds, int seed_count);

/* The largest |position| of a token, over `axes` axes, and where it is. */
double farthest_position(const subject *s, int axes, row_index *where);

#endif
