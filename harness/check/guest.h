/* Somebody else's kernel: how to run it, what it takes, and what one call of it showed. */
#ifndef ROPELAB_CHECK_GUEST_H
#define ROPELAB_CHECK_GUEST_H

#include "check/plugin.h"
#include "check/survey.h"
#include "verify/verify.h"

enum { MAX_WIDTHS = 16, MAX_VARIANTS = MAX_WIDTHS * (ROPELAB_PAIRINGS - 1) };

/* A head size and a pairing that the kernel is tried with. */
typedef struct {
    int64_t head_dim;
    ropelab_pairing pairing;
    bool principal;  /* it gets every probe, and not only those of widths */
    description own; /* the user's, if the guest is `described` */
} guest_variant;

typedef struct {
    /* Set by the caller. */
    sweep_callback *run;
    void (*forget)(void *context); /* wipes the kernel's state; NULL if that cannot be done */
    void *context;
    const char *path; /* of a plug-in; otherwise NULL */
    ropelab_plugin_info takes;
    bool described; /* the user's description replaces the catalogue */
    bool always_k, one_batch_row, one_head;

    /* Set by guest_prepare. */
    guest_variant variants[MAX_VARIANTS];
    int variant_count;
    bool require_exact;
    int precision; /* a dtype, or -1 for each tensor's own */
} guest;

/* Reads the options that concern the kernel. Release it even if this fails. */
bool guest_prepare(guest *g, const json_t *options, reason *why);
void guest_release(guest *g);

/* The options that a `described` guest was swept with. */
json_t *guest_description(const guest *g);

/* Brings a scenario within the kernel's limits, and adds what the kernel always needs. */
scenario guest_conform(const guest *g, scenario s);

typedef struct {
    kernel_outcome outcome;
    bool failed;
    const char *fault; /* a failure other than wrong values, or NULL */
    reason what;       /* its evidence */
    verify_outcome judged;
    uint64_t input_hash, output_hash;
    bool decisive;     /* if asked to explain: it passed, and the data could have shown otherwise */
    json_t *diagnosis; /* if asked to explain wrong values; the caller's to release */
} attempt;

typedef enum { EXPLAIN_NOTHING = 0, EXPLAIN_PASS = 1, EXPLAIN_FAILURE = 2 } explain_flags;

/* Runs and judges one scenario. False if the sweep must end. */
bool guest_try(const guest *g, const scenario *s, int explain, attempt *out, reason *why);

/* In probes.c: case n, or false if there are no more. Its name is empty if it does not apply. */
bool guest_case(const guest *g, int n, uint64_t seed, ropelab_dtype dtype, scenario *s);

/* In sweep.c: prepares the guest, runs every case, and adds its rows and findings. */
bool guest_sweep(survey *sv, guest *g, reason *why);

/* A case that has been run. */
typedef struct {
    scenario s;
    uint64_t input_hash;
    bool passed;
} history_entry;

/* In explain.c: adds a finding for the failure of history[index], unless it repeats one from
 * `first_finding` on. */
bool guest_explain(survey *sv, const guest *g, const history_entry *history, int index,
                   const attempt *failure, size_t first_finding, reason *why);

#endif
