/* One pass over the whole tensor: the grade, the statistics and the bias tests. */
#ifndef ROPELAB_VERIFY_TALLY_H
#define ROPELAB_VERIFY_TALLY_H

#include "verify/bias.h"

typedef struct {
    double excess; /* (error/bound)² */
    row_index at;
} worst_row;

typedef struct {
    int64_t rows, skipped_pairs;
    worst_row standard, exact; /* the second stops being followed once it is above 1 */
    double judged_pairs, squared_error, correctly_rounded;
    result_bands standard_bands, exact_bands;
    uint64_t before_hash, after_hash;
    bias_evidence bias;
} tally;

/* Fails only for lack of memory. The result does not depend on the number of threads. */
bool tally_take(tally *t, const model *m, bool hashed);

verify_grade tally_grade(const tally *t, const model *m);

#endif
