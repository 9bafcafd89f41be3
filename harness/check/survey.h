/* What the parts of a check share: the choices made by the options, and the growing result. */
#ifndef ROPELAB_CHECK_SURVEY_H
#define ROPELAB_CHECK_SURVEY_H

#include "check/trial.h"
#include "io/options.h"
#include "io/result.h"

enum { DEFAULT_SEED = 1 };

/* The code under test. Tests put wrong kernels here. */
typedef struct {
    ropelab_status (*apply)(const ropelab_call *call);
    ropelab_status (*attend)(const ropelab_attention_call *call);
} library;

typedef struct {
    const json_t *options;
    const library *ours;
    uint64_t seed;
    uint32_t forms, isas, dtypes; /* bit n selects value n */
    ropelab_isa isa;       /* for the parts that use one: the widest selected, or ROPELAB_ISAS */
    const char *only_case; /* or NULL */
    json_t *result;
    bool case_found;
    int64_t passed; /* checks */
    bool undecided;
} survey;

/* Reads the options that select, and starts the result. */
bool survey_start(survey *sv, const json_t *options, reason *why);
/* Adds the verdict and the faults, and hands the result over. If !ok, discards it. */
json_t *survey_finish(survey *sv, bool ok, reason *why);

/* A mask of the words that the option lists. If it was not given, *mask is left as it is. */
bool option_mask(const json_t *options, const char *key, const vocabulary *words, uint32_t *mask,
                 reason *why);

static inline bool has_bit(uint32_t mask, int n) {
    return mask >> n & 1;
}

typedef struct {
    ropelab_form form;
    ropelab_isa isa; /* ROPELAB_BEST_ISA for blas, which has no choice */
} implementation;

enum { IMPLEMENTATIONS = (ROPELAB_FORMS - 1) * (ROPELAB_ISAS - 1) + 1 };

/* Each form's scalar version comes before its others. */
implementation nth_implementation(int n);
bool survey_selects(const survey *sv, implementation which);
bool survey_takes_case(survey *sv, const char *name);

/* Makes the call with that implementation. A refusal's message goes to `why`. */
bool survey_apply(const survey *sv, ropelab_call call, implementation which, reason *why);

/* Adds a finding about one of ours, with the command that replays it. `which` may be NULL. */
void survey_blame(survey *sv, const char *part, const implementation *which, const scenario *s,
                  const char *fault, const char *what);

/* A list of faults holds each name once. */
bool faults_hold(const json_t *faults, const char *fault);
void faults_add(json_t *faults, const char *fault);

/* Sets the finding's "replay" to the command with these options, which it takes over. */
void finding_set_replay(json_t *finding, json_t *options);

/* The parts. They return false only if they could not be run. */
bool check_kernels(survey *sv, reason *why);
bool check_equivalence(survey *sv, reason *why);
bool check_recipes(survey *sv, reason *why);
bool check_properties(survey *sv, reason *why);
bool check_attention(survey *sv, reason *why);
bool check_plugins(survey *sv, reason *why);

/* Whether SPEC options name a model, beyond its pairing. */
bool options_describe(const json_t *options);

/* check_run, on any library. */
json_t *check_library(const library *ours, const json_t *options, reason *why);

#endif
