/* A scenario made real: one buffer that holds its tensors between guard elements, and a call. */
#ifndef ROPELAB_CHECK_TRIAL_H
#define ROPELAB_CHECK_TRIAL_H

#include "check/scenario.h"
#include "oracle/oracle.h"

#include <stddef.h>

typedef struct {
    scenario is;
    ropelab_spec spec;
    ladder rungs;
    ropelab_call call;        /* on `buffer`; its positions are offsets where they can be */
    ropelab_positions listed; /* the same positions, dense [axes][batch][token] */
    /* Before a run they are equal, and outputs apart from inputs are NaN. */
    char *buffer, *pristine;
    int64_t elements;
    size_t bytes;
    struct {
        ropelab_plan *plan;
        double *positions, *row_offsets, *lists;
        uint8_t *of_pair;
        void *tables;
        char *prepared, *scratch;
    } owned;
} trial;

/* `described`, if not NULL, replaces the scenario's description and must outlive the trial. A
 * sequence length of 0 follows the positions. On failure there is nothing to free. */
bool trial_create(trial *t, const scenario *s, const ropelab_spec *described, reason *why);
void trial_destroy(trial *t);

void trial_reset(trial *t);

/* An input of the call as it was before the run. */
ropelab_tensor trial_original(const trial *t, ropelab_tensor input);

/* Prepares the exact angles of the trial's tokens, in memory that the trial owns. */
bool trial_prepare(trial *t, ropelab_tables *tables, reason *why);

/* NULL if a run changed nothing but its outputs. Otherwise the fault's name, with the evidence. */
const char *trial_stray_writes(const trial *t, reason *what);

uint64_t trial_input_hash(const trial *t);
/* Of the outputs in logical order. Every NaN counts as the same one. */
uint64_t trial_output_hash(const trial *t);

/* In inputs.c: the seeded contents. */
void trial_fill_values(trial *t);
void trial_fill_positions(trial *t);
void trial_fill_tables(trial *t);

#endif
