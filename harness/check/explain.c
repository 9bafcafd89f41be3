/* From a failing case to a finding: was it state, how small can it be, and what does verify say? */
#include "check/shrink.h"
#include "io/json.h"

#include <string.h>

enum { NO_STATE = -2, UNKNOWN_CULPRIT = -1, MAX_SUSPECTS = 64 };

/* Runs `first`, if given, and then `s`, in a fresh process. */
static bool fails_afresh(const guest *g, const scenario *first, const scenario *s, bool *failed,
                         reason *why) {
    attempt result;
    g->forget(g->context);
    if ((first && !guest_try(g, first, EXPLAIN_NOTHING, &result, why)) ||
        !guest_try(g, s, EXPLAIN_NOTHING, &result, why))
        return false;
    *failed = result.failed;
    return true;
}

/* In one process, only a repeated call proves state. The farthest call in between is blamed. */
static int culprit_from_history(const history_entry *history, int index) {
    int farthest = UNKNOWN_CULPRIT;
    for (int i = index - 1; i >= 0; i--) {
        if (history[i].passed && history[i].input_hash == history[index].input_hash)
            return farthest;
        if (farthest < 0 || history[i].s.reach > history[farthest].s.reach)
            farthest = i;
    }
    return NO_STATE;
}

/* The earlier call that makes this one fail, if it passes alone. */
static bool find_culprit(const guest *g, const history_entry *history, int index, int *culprit,
                         reason *why) {
    if (!g->forget) {
        *culprit = culprit_from_history(history, index);
        return true;
    }
    bool failed = false;
    if (!fails_afresh(g, NULL, &history[index].s, &failed, why))
        return false;
    *culprit = failed ? NO_STATE : UNKNOWN_CULPRIT;
    for (int i = index - 1; !failed && i >= 0 && i >= index - MAX_SUSPECTS; i--) {
        if (!fails_afresh(g, &history[i].s, &history[index].s, &failed, why))
            return false;
        *culprit = failed ? i : UNKNOWN_CULPRIT;
    }
    return true;
}

static void add_state(const guest *g, json_t *finding, const history_entry *history, int culprit) {
    reason what;
    if (culprit == UNKNOWN_CULPRIT)
        reason_format(
            &what,
            "this call passes on another try: the kernel keeps state, or is not deterministic");
    else
        reason_format(
            &what,
            "it keeps state: this call passes at first, but fails after the call \"%s\" (%s)",
            history[culprit].s.name, scenario_text(&history[culprit].s, !g->described).text);
    faults_add(json_object_get(finding, "faults"), "state");
    json_array_append_new(json_object_get(finding, "what"), json_string(what.text));
}

static bool add_smallest(const guest *g, json_t *finding, scenario s, kernel_outcome outcome,
                         reason *why) {
    json_t *passes = json_array();
    json_object_set_new(finding, "passes", passes);
    if (!shrink(g, &s, outcome, passes, json_object_get(finding, "faults"), why))
        return false;
    json_object_set_new(finding, "smallest", json_string(scenario_text(&s, !g->described).text));
    return true;
}

/* State and strides are causes that verify cannot see, and what it names then is only their effect. */
static void add_symptoms(json_t *finding, const attempt *failure) {
    json_t *faults = json_object_get(finding, "faults");
    const bool caused = faults_hold(faults, "state") || faults_hold(faults, "strides");
    const json_t *named = json_object_get(failure->diagnosis, "faults");
    for (size_t i = 0; !caused && i < json_array_size(named); i++) {
        const char *fault = json_string_value(json_array_get(named, i));
        if (json_array_size(faults) == 0 || strcmp(fault, "unexplained") != 0)
            faults_add(faults, fault);
    }
    if (faults_hold(faults, "strides"))
        json_array_append_new(json_object_get(finding, "what"),
                              json_string("it is right on dense tensors and wrong on views: it "
                                          "ignores or misuses the strides"));
    else if (failure->diagnosis)
        json_object_set(finding, "diagnosis", failure->diagnosis);
    if (failure->fault) {
        faults_add(faults, failure->fault);
        json_array_append_new(json_object_get(finding, "what"),
                              json_from_bytes(failure->what.text));
    }
}

/* A fault that may depend on earlier calls is replayed with all of them. */
static void add_replay(const survey *sv, const guest *g, json_t *finding, const scenario *s,
                       bool alone) {
    const char *dtype = alone ? ropelab_dtype_name(s->dtype) : NULL, *name = alone ? s->name : NULL;
    if (!g->path) {
        reason text;
        reason_format(&text, "the same call with seed=%lld", (long long)sv->seed);
        if (alone)
            reason_format(&text, "%s, dtypes=[\"%s\"], case=\"%s\"", text.text, dtype, name);
        json_object_set_new(finding, "replay", json_string(text.text));
        return;
    }
    json_t *options = json_pack("{s:s, s:o, s:s*, s:s*, s:I}", "only", "plugins", "plugin",
                                json_string_nocheck(g->path), "dtype", dtype, "case", name, "seed",
                                (json_int_t)sv->seed);
    json_object_update_missing(options, (json_t *)sv->options);
    json_object_del(options, "form");
    json_object_del(options, "isa");
    finding_set_replay(finding, options);
}

/* One bug shows in many cases: with the same first fault, or cured by the same changes. After
 * state, nothing more can be told about wrong values. */
static bool repeats(const json_t *finding, const attempt *failure, const json_t *findings,
                    size_t first) {
    const char *fault = json_string_value(option_item(finding, "faults", 0));
    for (size_t i = first; i < json_array_size(findings); i++) {
        const json_t *earlier = json_array_get(findings, i),
                     *faults = json_object_get(earlier, "faults");
        const bool same_cure =
            json_equal(json_object_get(earlier, "passes"), json_object_get(finding, "passes"));
        if (faults_hold(faults, fault) ||
            (!failure->fault && (same_cure || faults_hold(faults, "state"))))
            return true;
    }
    return false;
}

bool guest_explain(survey *sv, const guest *g, const history_entry *history, int index,
                   const attempt *failure, size_t first_finding, reason *why) {
    const scenario *s = &history[index].s;
    json_t *finding = json_pack("{s:o, s:[], s:[], s:s, s:s}", "subject",
                                json_from_bytes(g->takes.name), "faults", "what", "case", s->name,
                                "inputs", scenario_text(s, !g->described).text);
    int culprit = NO_STATE;
    const bool hung = failure->outcome == KERNEL_HUNG; /* each try would cost the time limit */
    const bool ok =
        hung || (find_culprit(g, history, index, &culprit, why) &&
                 (culprit != NO_STATE || add_smallest(g, finding, *s, failure->outcome, why)));
    if (culprit != NO_STATE)
        add_state(g, finding, history, culprit);
    add_symptoms(finding, failure);
    add_replay(sv, g, finding, s, culprit == NO_STATE && !hung);
    if (!repeats(finding, failure, json_object_get(sv->result, "findings"), first_finding))
        result_add(sv->result, "findings", json_incref(finding));
    json_decref(finding);
    return ok;
}
