/* Matching the rows of two results. */
#include "report/gate.h"

#include "io/json.h"
#include "report/gate_rules.h"

#include <math.h>
#include <string.h>

const option_row gate_options[] = {
    {"error_margin", OPTION_NUMBER, "PERCENT",
     "growth allowed in a band's error (default 25, or 100 if not portable)", 0},
    {"speed_margin", OPTION_NUMBER, "PERCENT", "growth allowed in time over memcpy's (default 15)",
     0},
    {"fail_on_bits", OPTION_FLAG, NULL, "fail if any output bit has changed", 0},
    {0},
};

static const char *const kind_names[] = {
    [FOUND_VERDICT] = "wrong",     [FOUND_GRADE] = "lost grade",
    [FOUND_VANISHED] = "vanished", [FOUND_ERROR] = "error grew",
    [FOUND_SLOWER] = "slower",     [FOUND_BITS] = "bits changed",
    [FOUND_NOISE] = "too noisy",   [FOUND_STILL_FAILING] = "still wrong",
    [FOUND_NOT_RUN] = "not run",   [FOUND_NEW] = "new",
    [FOUND_NOTHING] = "same",
};

typedef finding (*judge)(const json_t *before, const json_t *after, const gate_rules *rules);

typedef struct {
    gate_rules rules;
    const json_t *baseline, *current;
    json_t *findings;
    json_t *caveats; /* how many rows each applies to */
    int compared, undecided, failed;
} comparison;

static void record(comparison *all, const char *section, json_t *name, const finding *found) {
    bool skipped = found->kind == FOUND_NOT_RUN || found->kind == FOUND_NOISE;
    json_array_append_new(
        all->findings,
        json_pack("{ss so ss ss so so si}", "section", section, "row", name, "status",
                  found->fails ? "fail"
                  : skipped    ? "skipped"
                               : "pass",
                  "kind", kind_names[found->kind], "detail", json_from_bytes(found->detail.text),
                  "factor", result_measure(fmin(found->factor, 1e300)), "rank", (int)found->kind));
    all->failed += found->fails;
    all->undecided += found->kind == FOUND_NOISE;
    if (found->caveat) {
        json_int_t rows = json_integer_value(json_object_get(all->caveats, found->caveat));
        json_object_set_new(all->caveats, found->caveat, json_integer(rows + 1));
    }
}

static bool runner_lacks_isa(const json_t *current, const json_t *row) {
    const json_t *isas = json_object_get(json_object_get(current, "machine"), "isas");
    for (ropelab_isa isa = ROPELAB_SCALAR; isa < ROPELAB_ISAS; isa++)
        if (row_is(row, "isa", ropelab_isa_name(isa)))
            return json_is_array(isas) && list_find(isas, ropelab_isa_name(isa)) < 0;
    return false;
}

/* A row that ran in one file at most. Either may be NULL. */
static finding judge_presence(const json_t *current, const json_t *before, const json_t *after) {
    const json_t *row = before ? before : after;
    finding found = FINDING(FOUND_NOT_RUN, false);
    if (row_ran(after)) {
        bool wrong = row_is(after, "verdict", "fail");
        found = FINDING(wrong ? FOUND_VERDICT : FOUND_NEW, wrong);
        reason_format(&found.detail, "not in the baseline%s", wrong ? ", and fails" : "");
    } else if (runner_lacks_isa(current, row)) {
        reason_format(&found.detail, "this runner lacks %s", row_text(row, "isa"));
    } else if (row_ran(before)) {
        found = FINDING(FOUND_VANISHED, true);
        reason_format(&found.detail, "ran in the baseline, but not now");
    } else {
        reason_format(&found.detail, "ran in neither file");
    }
    return found;
}

static json_t *index_rows(const json_t *rows, const char *file, reason *why) {
    json_auto_t *index = json_object();
    EACH (row, rows) {
        json_auto_t *identity = row_key(row, KEYS(NAMING_KEYS));
        if (json_object_get(index, json_string_value(identity))) {
            json_auto_t *name = row_name(row);
            reason_format(why, "the %s file has two rows for %s", file, json_string_value(name));
            return NULL;
        }
        json_object_set(index, json_string_value(identity), row);
    }
    return json_incref(index);
}

static bool compare_section(comparison *all, const char *section, judge judge_pair, reason *why) {
    json_auto_t *befores = index_rows(json_object_get(all->baseline, section), "baseline", why);
    json_auto_t *afters = index_rows(json_object_get(all->current, section), "current", why);
    if (!befores || !afters)
        return false;
    for (int threaded = 0; threaded < 2; threaded++)
        all->rules.memcpy_movement[threaded] = gate_memcpy_movement(befores, afters, threaded);
    json_auto_t *either = json_copy(befores);
    json_object_update_missing(either, afters);
    const char *identity;
    json_t *row;
    json_object_foreach (either, identity, row) {
        const json_t *before = json_object_get(befores, identity);
        const json_t *after = json_object_get(afters, identity);
        bool both = row_ran(before) && row_ran(after);
        finding found = both ? judge_pair(before, after, &all->rules)
                             : judge_presence(all->current, before, after);
        all->compared += both;
        record(all, section, row_name(row), &found);
    }
    return true;
}

/* A check can fail in what no row records, such as a property or the equivalence of two forms. */
static void compare_verdicts(comparison *all) {
    if (all->failed || !row_is(all->current, "verdict", "fail") ||
        row_is(all->baseline, "verdict", "fail"))
        return;
    finding found = FINDING(FOUND_VERDICT, true);
    reason_format(&found.detail, "the run itself now fails; see its own output");
    record(all, "accuracy", json_string(row_text(all->current, "command")), &found);
}

static int worst_first(const void *left, const void *right) {
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    double rank = row_number(a, "rank") - row_number(b, "rank");
    double factor = row_number(b, "factor") - row_number(a, "factor");
    if (rank != 0 || factor != 0)
        return (rank != 0 ? rank : factor) < 0 ? -1 : 1;
    return strcmp(row_text(a, "row"), row_text(b, "row"));
}

static bool same_platform(const json_t *a, const json_t *b) {
    return rows_agree(json_object_get(a, "machine"), json_object_get(b, "machine"), "cpu") &&
           rows_agree(a, b, "compiler") && rows_agree(a, b, "flags");
}

static const json_t *faults_of_only_failure(const json_t *result) {
    int failures = 0;
    EACH (row, json_object_get(result, "accuracy"))
        failures += row_is(row, "verdict", "fail");
    return failures == 1 ? json_object_get(result, "faults") : NULL;
}

static json_t *notes(const comparison *all) {
    json_t *list = json_array(), *rows;
    const char *caveat;
    json_object_foreach (all->caveats, caveat, rows) {
        long count = (long)json_integer_value(rows);
        json_array_append_new(
            list, json_sprintf("In %ld row%s, %s.", count, count == 1 ? "" : "s", caveat));
    }
    if (!all->rules.same_platform)
        json_array_append_new(list, json_string("The files come from different CPUs or builds."));
    return list;
}

static json_t *conclude(const comparison *all) {
    list_sort(all->findings, worst_first);
    EACH (found, all->findings)
        json_object_del(found, "rank");
    const char *verdict = all->failed                       ? "fail"
                          : all->undecided == all->compared ? "inconclusive"
                                                            : "pass";
    json_t *answer = result_new("gate", 0);
    json_object_update_new(answer, json_pack("{ss si si so sO}", "verdict", verdict, "compared",
                                             all->compared, "failed", all->failed, "notes",
                                             notes(all), "findings", all->findings));
    return answer;
}

json_t *gate_compare(const json_t *baseline, const json_t *current, const json_t *options,
                     reason *why) {
    json_auto_t *findings = json_array();
    json_auto_t *caveats = json_object();
    comparison all = {
        .rules = {.error_margin = option_number(options, "error_margin", 25) / 100,
                  .moved_margin = option_number(options, "error_margin", 100) / 100,
                  .speed_margin = option_number(options, "speed_margin", 15) / 100,
                  .fail_on_bits = option_flag(options, "fail_on_bits"),
                  .same_platform = same_platform(baseline, current),
                  .faults = faults_of_only_failure(current)},
        .baseline = baseline,
        .current = current,
        .findings = findings,
        .caveats = caveats,
    };
    bool done = (fmin(all.rules.error_margin, all.rules.speed_margin) >= 0 ||
                 refuse(why, "a margin cannot be negative")) &&
                compare_section(&all, "accuracy", gate_judge_accuracy, why) &&
                compare_section(&all, "timing", gate_judge_speed, why) &&
                (all.compared || refuse(why, "no row ran in both files; make them with the same "
                                             "command, labels and filters"));
    if (!done)
        return NULL;
    compare_verdicts(&all);
    return conclude(&all);
}
