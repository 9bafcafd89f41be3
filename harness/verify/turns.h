/* What the data say about each pair's gain and angle, given only how a model pairs the channels. */
#ifndef ROPELAB_VERIFY_TURNS_H
#define ROPELAB_VERIFY_TURNS_H

#include "verify/row.h"
#include "verify/unwrap.h"

typedef struct {
    bool kept;     /* some one gain accounts for the length of every pair */
    bool own_gain; /* the model's does */
    estimate gain; /* if kept, or if the model is not rigid */
} lengths;

lengths lengths_measure(const model *m, row_set rows);

/* The mean of (error/bound)² over the head, or infinity if any pair breaks its bound. Adds the
 * pairs that it looked at to *work. */
double misfit_measure(const model *m, row_set rows, int64_t *work);

enum { TURN_TOKENS = 16 };

/* The angle through which each pair of a few tokens was turned, pooled over heads. Where its
 * sides differ, it is that of the first. */
typedef struct {
    int tokens;
    int64_t pairs;
    row_index at[TURN_TOKENS];
    reading *readings; /* [token][pair]; the tolerance is infinite where there is no evidence */
} turns;

bool turns_measure(turns *t, const model *m, row_set rows);
void turns_free(turns *t);

#endif
