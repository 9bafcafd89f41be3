/* Fitting a model's parameters to the measured turns. */
#ifndef ROPELAB_VERIFY_FIT_H
#define ROPELAB_VERIFY_FIT_H

#include "verify/turns.h"

#include <stddef.h>

typedef struct {
    size_t field; /* the offset of a double in the hypothesis */
    value_range range;
    int64_t pair_limit;    /* if not 0, only so many leading pairs are evidence */
    bool differences_only; /* only turns from token to token are, which no offset changes */
} parameter;

#define FIELD(member) offsetof(hypothesis, member)

static inline double *field_of(hypothesis *h, size_t field) {
    return (double *)((char *)h + field);
}

static inline bool is_usual_theta(double theta) {
    return theta >= 100 && theta <= 2e7;
}

static inline parameter theta_parameter(double start) {
    return (parameter){.field = FIELD(spec.theta), .range = {start, 1.01, 1e16, 0, false}};
}

/* Varies one parameter of `h`, which pairs the channels as the model of the turns does. Adds the
 * pairs that it evaluated to *work. */
bool fit_parameter(const model *m, const turns *t, const hypothesis *h, parameter p,
                   estimate *found, int64_t *work);

enum { WORK_OF_A_FREQUENCY = 256 };

/* The frequency of one pair on one axis. `expected` is kept if it agrees with the data. */
bool fit_frequency(const model *m, const turns *t, int64_t pair, int axis, double expected,
                   estimate *found);

/* The position of a token on every axis. Each expected position is kept if it agrees with the
 * data; the search starts from there plus `drift`, by which the last token was out. */
bool fit_position(const model *m, row_index token, double farthest, double *drift,
                  double *position);

#endif
