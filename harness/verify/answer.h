/* The parts of an answer that the commands share. */
#ifndef ROPELAB_VERIFY_ANSWER_H
#define ROPELAB_VERIFY_ANSWER_H

#include "verify/locate.h"

typedef struct {
    bool skip_diagnosis;
    const char *heat_map; /* a path, or NULL */
    /* If not NULL, it gets the hashes and the bands. */
    result_accuracy *accuracy;
} answer_request;

/* verify_explain, with more to ask for. */
json_t *answer_case(const verify_case *c, answer_request request, reason *why);

/* The same for two arrays and SPEC, tables included. Adds the "description". */
json_t *answer_arrays(const array *before, const array *after, const json_t *options,
                      const description_arrays *arrays, answer_request request, reason *why);

/* Completes the row from the answer, and adds it to a result file. */
void answer_add_row(json_t *result, const json_t *answer, result_accuracy *accuracy,
                    const json_t *options, const char *cell);

/* Sets "faults", "findings" and "found" for a model that failed. `places` may be NULL if only the
 * bias tests did. */
void diagnose(const model *described, const tally *t, const error_places *places, json_t *answer);

/* Consumes the answer, which may be NULL, and gives it a result file's envelope. */
json_t *answer_as_result(json_t *answer, const char *command);

void answer_add_finding(json_t *answer, const char *fault, const char *what, const char *cause);

/* Sets "found", and "options" if some reproduce the model. */
void answer_set_found(json_t *answer, const model *m);

/* The row's worst element. */
json_t *worst_json(const model *m, row_index at);

/* Reads --require, --precision and --threads. */
bool read_demands(verify_case *c, const json_t *options, reason *why);

/* Views two arrays of one shape through the layout. */
bool view_both(const layout *l, const array *first, const array *second, verify_case *c,
               reason *why);

static inline const char *answer_text(const json_t *answer, const char *key) {
    return option_text(answer, key, "");
}

static inline bool answer_is(const json_t *answer, const char *verdict) {
    return strcmp(answer_text(answer, "verdict"), verdict) == 0;
}

#endif
