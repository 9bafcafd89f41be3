/* Every element of a trial's output against the oracle, under the bound of the grade `exact`. */
#ifndef ROPELAB_CHECK_JUDGE_H
#define ROPELAB_CHECK_JUDGE_H

#include "check/trial.h"
#include "io/result.h"

typedef struct {
    int64_t wrong; /* elements */
    reason first;  /* the first of them */
    result_bands bands;
} judgement;

/* A pair that is not finite must stay so, a result may overflow only within the bound of doing
 * so, and channels outside the slice keep their bits. False if memory ran out. */
bool judge_trial(const trial *t, judgement *out, reason *why);

#endif
