/* Errors that stay within the bound but lean one way. docs/bounds.md derives the two tests. */
#ifndef ROPELAB_VERIFY_BIAS_H
#define ROPELAB_VERIFY_BIAS_H

#include "verify/row.h"

enum { BIAS_GROUPS = 512 };

typedef struct {
    double pairs, stretch; /* how many pairs are evidence, and the sum of their stretches */
    /* Per group of table entries, the sums of the stretch beyond the least and the most that
     * sound rounding leads one to expect. */
    double over_least[BIAS_GROUPS], over_most[BIAS_GROUPS];
} bias_evidence;

/* Shorter pairs are no evidence, since flushing may shorten them. */
static inline double bias_least_length(const model *m) {
    return 32 * m->radius.absolute;
}

/* Per pair, sums over the heads of one token. */
typedef struct {
    double *count, *stretch;
    double *surplus; /* the stretch, less that of the correctly rounded result */
    double *scratch[2];
} bias_sums;

/* Adds a token's sums. The row must still hold its angles. */
void bias_add(bias_evidence *evidence, const row *r, bias_sums sums);
void bias_merge(bias_evidence *into, const bias_evidence *from);

/* The mean relative excess of the outputs' lengths. */
static inline double bias_mean(const bias_evidence *evidence) {
    return evidence->pairs > 0 ? evidence->stretch / evidence->pairs : 0;
}

bool bias_is_proven(const bias_evidence *evidence, const model *m);

/* Does the bias grow with the spacing of the outputs, as a directed rounding's does, or with their
 * size, as a wrong gain's does? */
bool bias_is_rounding(const bias_evidence *evidence, const model *m, row_set rows);

#endif
