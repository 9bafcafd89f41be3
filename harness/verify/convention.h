/* The search for a description under which some rows pass, starting from none. */
#ifndef ROPELAB_VERIFY_CONVENTION_H
#define ROPELAB_VERIFY_CONVENTION_H

#include "verify/faults/faults.h"

typedef struct {
    hypothesis is;
    double misfit;
    int oddity;           /* the digits of theta, and more for an unusual width */
    double theta_spread;  /* relative */
    int64_t ladder_pairs; /* with listed frequencies: how many leading pairs theta accounts for */
    int64_t silent_pairs; /* and how many move too little to be measured */
    bool aliased;         /* there are too few positions to count whole turns */
} convention;

typedef struct {
    convention best;
    bool found;
    /* Over all the conventions that fit, the best included. */
    unsigned pairings, directions;
    int64_t least_width, most_width;

    search memory; /* holds the lists, and counts the work */
} conventions;

/* Release with search_free(&all->memory). The subject's spec gives only the head size and axes. */
void conventions_find(conventions *all, const subject *s, row_set rows);

#endif
