/* Runs a guest through every case, and only then explains its failures, which takes more calls. */
#include "check/guest.h"
#include "io/json.h"

#include <stdlib.h>
#include <string.h>

/* The first few failures are explained, and the first of each of five kinds besides wrong values. */
enum { MAX_EXPLAINED = 6, OTHER_KINDS = 5 };

typedef struct {
    survey *sv;
    const guest *g;
    history_entry *history;
    int calls;
    struct {
        int index;
        attempt result;
    } failures[MAX_EXPLAINED + OTHER_KINDS];
    int failure_count;
    bool hung;
} sweep;

typedef struct {
    result_accuracy row;
    verify_grade grade;
    int passed, failed, skipped, not_run;
    bool decided;
} tally;

static bool wants_explaining(const sweep *w, const scenario *s) {
    for (int i = 0; i < w->failure_count; i++)
        if (strcmp(w->history[w->failures[i].index].s.name, s->name) == 0)
            return false;
    return w->failure_count < MAX_EXPLAINED;
}

static bool is_new_kind(const sweep *w, const char *fault) {
    for (int i = 0; fault && i < w->failure_count; i++)
        if (w->failures[i].result.fault && strcmp(w->failures[i].result.fault, fault) == 0)
            return false;
    return fault != NULL;
}

static void count(tally *total, const attempt *result) {
    result_accuracy *row = &total->row;
    row->input_hash = result_hash(row->input_hash, &result->input_hash, sizeof result->input_hash);
    row->output_hash =
        result_hash(row->output_hash, &result->output_hash, sizeof result->output_hash);
    result_bands_merge(&row->bands, &result->judged.bands);
    total->failed += result->failed;
    total->passed += !result->failed;
    total->decided |= result->decisive;
    if (result->judged.grade < total->grade)
        total->grade = result->judged.grade;
}

static bool run_case(sweep *w, const scenario *s, tally *total, reason *why) {
    history_entry *history = realloc(w->history, (w->calls + 1) * sizeof *history);
    if (!history)
        return refuse(why, "out of memory");
    w->history = history;
    const bool keep = wants_explaining(w, s);
    attempt result;
    if (!guest_try(w->g, s, (keep ? EXPLAIN_FAILURE : 0) | (total->decided ? 0 : EXPLAIN_PASS),
                   &result, why)) {
        json_decref(result.diagnosis);
        return false;
    }
    if (result.outcome == KERNEL_SKIPPED) {
        total->skipped++;
        return true;
    }
    count(total, &result);
    w->hung = result.outcome == KERNEL_HUNG;
    if (result.failed && (keep || is_new_kind(w, result.fault))) {
        w->failures[w->failure_count].index = w->calls;
        w->failures[w->failure_count++].result = result;
    }
    history[w->calls++] = (history_entry){*s, result.input_hash, !result.failed};
    return true;
}

static void add_row(sweep *w, ropelab_dtype dtype, tally *total) {
    json_t *label = json_from_bytes(w->g->takes.name);
    result_accuracy *row = &total->row;
    row->is = (result_identity){
        .label = json_string_value(label), .dtype = ropelab_dtype_name(dtype), .cell = "sweep"};
    const bool passed = !total->failed && total->decided;
    row->verdict = total->failed ? "fail" : passed ? "pass" : "inconclusive";
    row->grade = passed ? verify_grade_name(total->grade) : NULL;
    json_object_update_new(result_add_accuracy(w->sv->result, row),
                           json_pack("{s:i, s:i, s:i, s:i, s:o}", "cases",
                                     total->passed + total->failed, "failed", total->failed,
                                     "skipped", total->skipped, "not_run", total->not_run,
                                     "max_position", json_from_double(w->g->takes.max_position)));
    w->sv->passed += total->passed;
    w->sv->undecided |= !passed;
    json_decref(label);
}

static bool sweep_dtype(sweep *w, ropelab_dtype dtype, reason *why) {
    tally total = {.grade = GRADE_EXACT};
    scenario s;
    for (int n = 0; guest_case(w->g, n, w->sv->seed, dtype, &s); n++) {
        if (!s.name[0] || !survey_takes_case(w->sv, s.name))
            continue;
        if (w->hung)
            total.not_run++;
        else if (!run_case(w, &s, &total, why))
            return false;
    }
    add_row(w, dtype, &total);
    return true;
}

bool guest_sweep(survey *sv, guest *g, reason *why) {
    sweep w = {.sv = sv, .g = g};
    const uint32_t dtypes = g->takes.dtypes & sv->dtypes;
    bool ok = guest_prepare(g, sv->options, why) &&
              (dtypes || refuse(why, "%s takes none of the selected dtypes", g->takes.name));
    for (ropelab_dtype dtype = 0; ok && dtype < ROPELAB_DTYPES; dtype++)
        ok = !has_bit(dtypes, dtype) || sweep_dtype(&w, dtype, why);
    const size_t first_finding = json_array_size(json_object_get(sv->result, "findings"));
    for (int i = 0; i < w.failure_count; i++) {
        const attempt *failure = &w.failures[i].result;
        ok =
            ok && guest_explain(sv, g, w.history, w.failures[i].index, failure, first_finding, why);
        json_decref(failure->diagnosis);
    }
    if (ok && g->described)
        json_object_set_new(sv->result, "description", guest_description(g));
    free(w.history);
    guest_release(g);
    return ok;
}
