/* Every implementation on every case: within the exact bound, nothing else written, and the same
 * bits as its family's scalar version however it is called. */
#include "check/cases.h"
#include "check/judge.h"
#include "check/survey.h"
#include "spec/plan.h"

#include <stdlib.h>
#include <string.h>

typedef enum { PLAINLY, PREPARED, STREAMED, TWO_THREADS, THREE_THREADS, MANNERS } manner;

typedef struct {
    const char *fault; /* NULL if there is none */
    reason what;
    uint64_t hash;
    result_bands bands;
} run_report;

/* A family's first run of a case. A later run that leaves the same bytes needs no judging. */
typedef struct {
    implementation which;
    char *bytes;
    run_report report;
} reference;

typedef struct {
    result_accuracy row;
    int cases, failed;
} tally;

static bool examine(const trial *t, run_report *report, reason *why) {
    judgement verdict;
    if (!judge_trial(t, &verdict, why))
        return false;
    *report = (run_report){.hash = trial_output_hash(t), .bands = verdict.bands};
    report->fault = trial_stray_writes(t, &report->what);
    if (verdict.wrong) {
        report->fault = "bound";
        reason_format(&report->what, "%s; elements that break the bound: %lld", verdict.first.text,
                      (long long)verdict.wrong);
    }
    return true;
}

/* Runs the call, and judges it unless it matches `known`, which may be NULL. */
static bool run(const survey *sv, trial *t, ropelab_call call, implementation which,
                const reference *known, run_report *report, reason *why) {
    trial_reset(t);
    if (!survey_apply(sv, call, which, why)) {
        *report = (run_report){.fault = "error", .what = *why};
        return true;
    }
    if (known && memcmp(t->buffer, known->bytes, t->bytes) == 0) {
        *report = known->report;
        return true;
    }
    if (!examine(t, report, why))
        return false;
    const bool must_match = known && !known->report.fault && which.form != ROPELAB_BLAS;
    if (must_match && !report->fault && report->hash != known->report.hash) {
        report->fault = "bits";
        reason_format(&report->what,
                      "it is within the bound, but its bits are not those of %s on scalar",
                      ropelab_form_name(known->which.form));
    }
    return true;
}

/* False if the manner does not apply to the trial. The plan is told of caches so small, or so
 * large, that the same path runs on any machine and at any size. */
static bool call_in_manner(const trial *t, manner how, const ropelab_tables *prepared,
                           ropelab_call *call) {
    *call = t->call;
    t->owned.plan->l2_bytes = 8;
    t->owned.plan->l3_bytes = how == STREAMED || how == THREE_THREADS ? 0 : INT32_MAX;
    switch (how) {
    case PREPARED:
        call->tables = *prepared;
        call->positions = (ropelab_positions){0};
        return !t->is.tables;
    case STREAMED:
        return !t->is.in_place;
    case TWO_THREADS:
    case THREE_THREADS:
        call->threads = how == TWO_THREADS ? 2 : 3;
        return t->is.threaded;
    default:
        return true;
    }
}

/* The four documents' forms are one family, led by matrix. */
static implementation leader_of(implementation which) {
    if (which.form == ROPELAB_BLAS)
        return which;
    return (implementation){which.form == ROPELAB_FUSED ? ROPELAB_FUSED : ROPELAB_MATRIX,
                            ROPELAB_SCALAR};
}

static bool try_manners(survey *sv, trial *t, const ropelab_tables *prepared, implementation which,
                        const reference *known, tally *total, reason *why) {
    static const char *const manners[MANNERS] = {"", "with prepared angles, ",
                                                 "with streaming stores, ", "on two threads, ",
                                                 "on three threads, "};
    for (manner how = PLAINLY; how < MANNERS; how++) {
        ropelab_call call;
        run_report report;
        if (!call_in_manner(t, how, prepared, &call))
            continue;
        if (!run(sv, t, call, which, known, &report, why))
            return false;
        if (how == PLAINLY)
            total->row.output_hash =
                result_hash(total->row.output_hash, &report.hash, sizeof report.hash);
        result_bands_merge(&total->row.bands, &report.bands);
        if (!report.fault)
            continue;
        reason_format(&report.what, "%s%s", manners[how], report.what.text);
        if (total->failed++ == 0)
            survey_blame(sv, "kernels", &which, &t->is, report.fault, report.what.text);
        return true;
    }
    sv->passed++;
    return true;
}

/* A matrix product spreads infinities and NaNs along a row, so blas is spared them. */
static bool takes_part(const survey *sv, implementation which, const scenario *s) {
    return survey_selects(sv, which) && ropelab_isa_runs_here(which.isa) &&
           (which.form != ROPELAB_BLAS || s->values != VALUES_SPECIAL);
}

static bool try_implementations(survey *sv, trial *t, const ropelab_tables *prepared,
                                reference *known, tally *totals, reason *why) {
    const uint64_t inputs = trial_input_hash(t);
    for (int n = 0; n < IMPLEMENTATIONS; n++) {
        const implementation which = nth_implementation(n), leader = leader_of(which);
        if (!takes_part(sv, which, &t->is))
            continue;
        if (known->which.form != leader.form) {
            ropelab_call plain;
            call_in_manner(t, PLAINLY, prepared, &plain);
            known->which = leader;
            if (!run(sv, t, plain, leader, NULL, &known->report, why))
                return false;
            memcpy(known->bytes, t->buffer, t->bytes);
        }
        totals[n].cases++;
        totals[n].row.input_hash = result_hash(totals[n].row.input_hash, &inputs, sizeof inputs);
        if (!try_manners(sv, t, prepared, which, known, &totals[n], why))
            return false;
    }
    return true;
}

static bool try_case(survey *sv, const scenario *s, tally *totals, reason *why) {
    trial t;
    if (!trial_create(&t, s, NULL, why))
        return false;
    t.call.threads = 1;
    ropelab_tables prepared;
    reference known = {.which.form = ROPELAB_FORMS, .bytes = malloc(t.bytes)};
    const bool ok = (known.bytes || refuse(why, "out of memory")) &&
                    trial_prepare(&t, &prepared, why) &&
                    try_implementations(sv, &t, &prepared, &known, totals, why);
    free(known.bytes);
    trial_destroy(&t);
    return ok;
}

static void add_row(survey *sv, implementation which, ropelab_dtype dtype, tally *total) {
    const char *form = ropelab_form_name(which.form);
    result_accuracy *row = &total->row;
    row->is = (result_identity){
        form, form, ropelab_isa_name(which.isa), ropelab_dtype_name(dtype), "exact", "cases"};
    row->verdict = !total->cases ? "not-run" : total->failed ? "fail" : "pass";
    row->grade = total->failed ? NULL : "exact";
    row->machine_dependent = which.form == ROPELAB_BLAS;
    json_t *added = result_add_accuracy(sv->result, row);
    if (total->cases)
        json_object_update_new(
            added, json_pack("{s:i, s:i}", "cases", total->cases, "failed", total->failed));
}

bool check_kernels(survey *sv, reason *why) {
    for (ropelab_dtype dtype = 0; dtype < ROPELAB_DTYPES; dtype++) {
        if (!has_bit(sv->dtypes, dtype))
            continue;
        tally totals[IMPLEMENTATIONS] = {0};
        scenario s;
        for (int n = 0; library_case(n, sv->seed, dtype, &s); n++)
            if (survey_takes_case(sv, s.name) && !try_case(sv, &s, totals, why))
                return false;
        for (int n = 0; n < IMPLEMENTATIONS; n++)
            if (survey_selects(sv, nth_implementation(n)))
                add_row(sv, nth_implementation(n), dtype, &totals[n]);
    }
    return true;
}
