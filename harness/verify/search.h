/* The search for the cheapest set of faults under which some rows pass.
 *
 * A fault is a row of fault_table: a function that proposes changes to the hypothesis so far. Each
 * proposal is tried as it is, or handed on to the rows below, so faults compose. */
#ifndef ROPELAB_VERIFY_SEARCH_H
#define ROPELAB_VERIFY_SEARCH_H

#include "verify/fit.h"

typedef struct {
    const char *fault; /* its name in docs/verify.md */
    int freedom;       /* what was fitted: one of the values below */
    const char *cause; /* what usually lies behind it; may be NULL */
} claim;

enum { FIXED = 0, ONE_NUMBER = 1, A_REGION = 2, A_LIST = 6 };

typedef struct {
    claim claim;
    char what[512];
} finding;

enum { MOST_FAULTS = 3 };

typedef struct {
    hypothesis is;
    finding findings[MOST_FAULTS + 1]; /* one more for a bias */
    int count, cost;
    double misfit;
} explanation;

typedef struct search search;

/* A hypothesis that is being extended. */
typedef struct {
    search *search;
    const subject *subject;
    row_set rows;
    const explanation *so_far;
    const model *model; /* of so_far */
    lengths lengths;
    turns turns; /* use branch_turns */
    int table_row;
    bool all_common;
} branch;

enum {
    TURNS_ONLY = 1,   /* it changes no length, so is no use until the lengths agree */
    NEEDS_LADDER = 2, /* it does not apply to the caller's own tables */
    COMMON = 4        /* three such faults may be named together; otherwise two */
};

typedef struct {
    void (*propose)(branch *b);
    unsigned traits;
} fault_row;

/* In the order in which faults compose. Of two explanations that cost and fit alike, the earlier
 * wins. Ends with a row of zeros. */
extern const fault_row fault_table[];

/* ---- For the rows ---- */

__attribute__((format(printf, 4, 5))) void propose(branch *b, const hypothesis *h, claim c,
                                                   const char *what, ...);

/* Whether a claim of this freedom would be of use now; if it would be the last. */
bool branch_wants(const branch *b, int freedom);
bool branch_ends_with(const branch *b, int freedom);

const turns *branch_turns(branch *b);
bool branch_fit(branch *b, const hypothesis *h, parameter p, estimate *found);

/* Zeroed memory that lasts as long as the search, or NULL. */
void *branch_keep(branch *b, size_t size);

/* ---- For the diagnosis ---- */

struct search {
    int budget; /* the cost of the explanations now being tried */
    int64_t work;
    double farthest, most_vagueness; /* see search_admits */
    explanation best;                /* best.count is 0 if there is none */
    struct kept *kept;
};

/* A model that fits only by allowing far more than the first one did explains nothing. */
void search_set_limit(search *s, const model *first);
bool search_admits(const search *s, const model *m);

/* Starts from a zeroed search, or one that ran before. */
bool search_run(search *s, const subject *of, row_set rows);
void search_free(search *s);

#endif
