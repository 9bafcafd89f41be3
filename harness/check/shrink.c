#include "check/shrink.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

typedef enum {
    DENSE,
    OUT_OF_PLACE,
    FORWARD,
    ONE_THREAD,
    NO_K,
    PLAIN_MODEL,
    WHOLE_HEAD,
    RUN_OF_POSITIONS,
    FEWER_BATCH_ROWS,
    FEWER_HEADS,
    FEWER_TOKENS,
    NEARER,
    NARROWER,
    /* These two do not shrink, but tell what the failure needs. */
    USUAL_WIDTH,
    TWO_TOKENS,
    CHANGES
} change;

/* Without words, passing says nothing: too little data shows no fault. */
static const struct {
    const char *words, *fault;
} changes[CHANGES] = {
    [DENSE] = {"with dense tensors", "strides"},
    [OUT_OF_PLACE] = {"out of place", "aliasing"},
    [FORWARD] = {"forward", NULL},
    [ONE_THREAD] = {"on one thread", NULL},
    [NO_K] = {"without k", NULL},
    [PLAIN_MODEL] = {"with plain RoPE at theta 10000", NULL},
    [WHOLE_HEAD] = {"when the whole head turns", NULL},
    [RUN_OF_POSITIONS] = {"with one run of positions for all batch rows", NULL},
    [FEWER_BATCH_ROWS] = {"with fewer batch rows", NULL},
    [FEWER_HEADS] = {"with fewer heads", NULL},
    [FEWER_TOKENS] = {"with fewer tokens", NULL},
    [NEARER] = {"at smaller positions", NULL},
    [USUAL_WIDTH] = {"with %lld channels", NULL},
    [TWO_TOKENS] = {"with two tokens", NULL},
};

/* Of the widths in use with this pairing: the principal one, or else the narrowest. */
static int64_t other_width(const guest *g, const scenario *s, bool principal) {
    int64_t narrowest = s->head_dim;
    for (const guest_variant *v = g->variants; v < g->variants + g->variant_count; v++) {
        if (v->pairing != s->pairing)
            continue;
        if (principal)
            return v->head_dim;
        narrowest = MIN(narrowest, v->head_dim);
    }
    return narrowest;
}

static scenario changed(const guest *g, scenario s, change which) {
    s.storage = which == DENSE ? STORED_DENSE : s.storage;
    s.in_place &= which != OUT_OF_PLACE;
    s.backward &= which != FORWARD;
    s.threaded &= which != ONE_THREAD;
    s.k_heads = which == NO_K ? 0 : s.k_heads;
    s.model = which == PLAIN_MODEL ? 0 : s.model;
    s.slice = which == WHOLE_HEAD ? SLICE_WHOLE : s.slice;
    s.positions = which == RUN_OF_POSITIONS ? AT_RUN : s.positions;
    s.batches -= which == FEWER_BATCH_ROWS ? s.batches / 2 : 0;
    s.heads -= which == FEWER_HEADS ? s.heads / 2 : 0;
    s.reach = fmax(s.reach, s.positions <= AT_ROW_RUNS ? (double)s.tokens - 1 : 0);
    s.tokens -= which == FEWER_TOKENS ? s.tokens / 2 : 0;
    if (which == NEARER && s.reach >= 16)
        s.reach = floor(s.reach / 2);
    if (which == NARROWER || which == USUAL_WIDTH)
        s.head_dim = other_width(g, &s, which == USUAL_WIDTH);
    s.tokens += which == TWO_TOKENS && s.tokens == 1;
    return guest_conform(g, s);
}

/* A change that changes nothing counts as skipped. */
static bool try_change(const guest *g, const scenario *s, const scenario *next, attempt *result,
                       reason *why) {
    *result = (attempt){.outcome = KERNEL_SKIPPED};
    const reason before = scenario_text(s, true), after = scenario_text(next, true);
    if (strcmp(before.text, after.text) == 0)
        return true;
    if (g->forget)
        g->forget(g->context);
    return guest_try(g, next, EXPLAIN_NOTHING, result, why);
}

bool shrink(const guest *g, scenario *s, kernel_outcome outcome, json_t *passes, json_t *faults,
            reason *why) {
    bool passed[CHANGES] = {0};
    for (bool smaller = true; smaller;) {
        smaller = false;
        for (change which = 0; which < CHANGES; which++) {
            const scenario next = changed(g, *s, which);
            attempt result;
            if (!try_change(g, s, &next, &result, why))
                return false;
            if (result.outcome == KERNEL_HUNG) /* each further try might cost the time limit */
                return true;
            passed[which] = result.outcome == KERNEL_DONE && !result.failed;
            if (which < USUAL_WIDTH && result.failed && result.outcome == outcome) {
                *s = next;
                smaller = true;
            }
        }
    }
    for (change which = 0; which < CHANGES; which++) {
        if (!passed[which] || !changes[which].words)
            continue;
        json_array_append_new(
            passes, json_sprintf(changes[which].words, (long long)other_width(g, s, true)));
        if (changes[which].fault && outcome == KERNEL_DONE)
            faults_add(faults, changes[which].fault);
    }
    return true;
}
