/* Finding the value of one parameter from angles that are known only modulo 2π. */
#ifndef ROPELAB_VERIFY_UNWRAP_H
#define ROPELAB_VERIFY_UNWRAP_H

#include <stdbool.h>
#include <stdint.h>

/* The true angle is within tolerance + slip·|angle| of the phase, modulo 2π. */
typedef struct {
    double phase, tolerance, slip;
} reading;

typedef struct {
    const reading *readings;
    int64_t count;
    /* Writes each reading's angle at this value. Each must be monotone in the value. */
    void (*angles)(void *context, double value, double *angles);
    void *context;
} phase_problem;

typedef struct {
    double start, low, high; /* the search works outwards from the start */
    double step;             /* its first stride; 0 for a positive value searched by ratios */
    bool whole;              /* a whole number is likely */
} value_range;

typedef struct {
    double best;   /* by least squares */
    double tidy;   /* the roundest number that fits about as well */
    double spread; /* three standard errors */
} estimate;

/* Finds a value that agrees with every reading. Gives up, rather than search ever more turns. */
bool phase_solve(const phase_problem *problem, value_range range, estimate *found);

/* The same where the angle of reading k is value·slopes[k]. */
bool phase_solve_linear(const reading *readings, const double *slopes, int64_t count,
                        value_range range, estimate *found);

/* Whether this value agrees with every such reading, with room to spare. */
bool phases_agree_linear(const reading *readings, const double *slopes, int64_t count,
                         double value);

#endif
