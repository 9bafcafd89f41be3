/* A check's result as text. */
#include "check/check.h"
#include "io/result.h"
#include "verify/verify.h"

#include <stdlib.h>
#include <string.h>

static const char *text_of(const json_t *row, const char *key) {
    return option_text(row, key, "");
}

/* A new list of the rows whose `key` is `text`. */
static json_t *having(const json_t *rows, const char *key, const char *text) {
    json_t *found = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (strcmp(text_of(json_array_get(rows, i), key), text) == 0)
            json_array_append(found, json_array_get(rows, i));
    return found;
}

/* ---- Tables. Rows of the result become cells, keyed by a line's and a column's heading. ---- */

typedef struct {
    json_t *lines, *columns;
} table;

static void table_set(table *t, const char *line, const char *column, json_t *text) {
    if (!t->lines)
        *t = (table){json_object(), json_object()};
    if (!json_object_get(t->lines, line))
        json_object_set_new(t->lines, line, json_object());
    json_object_set_new(t->columns, column, json_true());
    json_object_set_new(json_object_get(t->lines, line), column, text);
}

/* Prints the table unless it is empty, and empties it. */
static void table_flush(table *t, const char *title, FILE *out) {
    if (!t->lines)
        return;
    const char *line, *column;
    json_t *cells, *unused;
    fprintf(out, "%s\n  %-24s", title, "");
    json_object_foreach (t->columns, column, unused)
        fprintf(out, "%13s", column);
    json_object_foreach (t->lines, line, cells) {
        fprintf(out, "\n  %-24s", line);
        json_object_foreach (t->columns, column, unused)
            fprintf(out, "%13s", text_of(cells, column));
    }
    fputs("\n\n", out);
    json_decref(t->lines);
    json_decref(t->columns);
    *t = (table){0};
}

static double band_value(const json_t *row, const char *key, size_t band) {
    return json_number_value(json_array_get(json_object_get(row, key), band));
}

/* The worst error as a share of its bound, or the verdict if that is not a pass. */
static json_t *share_of_bound(const json_t *row) {
    const char *verdict = text_of(row, "verdict");
    if (strcmp(verdict, "pass") != 0)
        return json_string(strcmp(verdict, "fail") == 0 ? "FAIL" : "not run");
    double share = option_number(row, "share_of_bound", 0);
    for (size_t band = 0; band < RESULT_BANDS; band++)
        if (band_value(row, "error", band) > share * band_value(row, "bound", band))
            share = band_value(row, "error", band) / band_value(row, "bound", band);
    return json_sprintf("%.3g", share);
}

static void print_shares(const json_t *rows, const char *name, const char *title, FILE *out) {
    table t = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        reason line;
        reason_format(&line, "%-10s%s", text_of(row, name), text_of(row, "isa"));
        table_set(&t, line.text, text_of(row, "dtype"), share_of_bound(row));
    }
    table_flush(&t, title, out);
}

static void print_equivalence(const json_t *rows, FILE *out) {
    table t = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const bool same = option_integer(row, "differing", 0) == 0;
        table_set(&t, text_of(row, "a"), text_of(row, "b"),
                  same ? json_string("same bits")
                       : json_sprintf("%.1e", option_number(row, "distance", 0)));
        if (strcmp(text_of(row, "group"), text_of(json_array_get(rows, i + 1), "group")) == 0)
            continue;
        reason title;
        reason_format(&title,
                      "Equivalence, %s: the largest difference over the pair's length, in f32",
                      text_of(row, "group"));
        table_flush(&t, title.text, out);
    }
}

static void print_recipes(const json_t *rows, FILE *out) {
    table t = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *form = text_of(row, "label");
        table_set(&t, "recipe", form, json_string(text_of(row, "recipe")));
        for (size_t band = 0; band < option_count(row, "error"); band++) {
            reason line;
            reason_format(&line, "positions below 2^%zu", 2 * band + 2);
            table_set(&t, line.text, form, json_sprintf("%.1e", band_value(row, "error", band)));
        }
        table_set(&t, "grade", form, json_string(option_text(row, "grade", "FAIL")));
    }
    table_flush(&t, "Each form on its own angles: the worst error over the pair's length, in f32",
                out);
}

static void print_drift(const json_t *rows, FILE *out) {
    table t = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const int64_t shift = option_integer(row, "shift", 0);
        reason line;
        reason_format(&line, "shift of %lld", (long long)shift);
        if (shift % 15 == 1) /* the powers of 16 */
            table_set(&t, line.text, text_of(row, "label"),
                      json_sprintf("%.1e", option_number(row, "error", 0)));
    }
    table_flush(
        &t, "Drift of attention when all positions shift: the change over the largest output", out);
}

/* ---- The user's kernels, and findings ---- */

static void print_sweeps(const json_t *result, const json_t *rows, FILE *out) {
    char *described = option_value(result, "description")
                          ? options_command_line(option_value(result, "description"))
                          : NULL;
    if (described)
        fprintf(out, "Swept as: %s\n", described);
    free(described);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        reason name;
        reason_format(&name, "%s", text_of(row, "label"));
        fprintf(out,
                "%s in %s: %s%s%s; %lld cases at positions up to %lld, %lld failed, %lld skipped",
                name.text, text_of(row, "dtype"), text_of(row, "verdict"),
                option_value(row, "grade") ? ", grade " : "", text_of(row, "grade"),
                (long long)option_integer(row, "cases", 0),
                (long long)option_integer(row, "max_position", 0),
                (long long)option_integer(row, "failed", 0),
                (long long)option_integer(row, "skipped", 0));
        if (option_integer(row, "not_run", 0))
            fprintf(out, ", %lld not run after a hang",
                    (long long)option_integer(row, "not_run", 0));
        fputs(i + 1 < json_array_size(rows) ? "\n" : "\n\n", out);
    }
}

/* A string or a list of them, if there is any. */
static void print_item(const char *lead, const json_t *object, const char *key, const char *gap,
                       FILE *out) {
    const size_t count = option_count(object, key);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s%s%s", i ? gap : lead, json_string_value(option_item(object, key, i)),
                i + 1 < count ? "" : "\n");
}

static void print_diagnosis(const json_t *diagnosis, FILE *out) {
    const json_t *findings = json_object_get(diagnosis, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        fprintf(out, "  in %s:      %s\n", text_of(diagnosis, "tensor"), text_of(finding, "what"));
        print_item("  cause:     ", finding, "cause", "", out);
    }
    const json_t *worst = json_object_get(diagnosis, "worst");
    if (option_value(diagnosis, "where") && option_value(worst, "expected"))
        fprintf(out, "  worst:     %s_out[%.0f, %.0f, %.0f, %.0f], at position %.10g: %s\n",
                text_of(diagnosis, "tensor"), option_number(worst, "batch", 0),
                option_number(worst, "head", 0), option_number(worst, "token", 0),
                option_number(worst, "channel", 0), option_number(worst, "position", 0),
                text_of(worst, "text"));
}

static void print_finding(const json_t *finding, FILE *out) {
    reason subject;
    reason_format(&subject, "FAIL %s: ", text_of(finding, "subject"));
    print_item(subject.text, finding, "faults", ", ", out);
    print_item("  what:      ", finding, "what", "\n             ", out);
    print_diagnosis(json_object_get(finding, "diagnosis"), out);
    print_item("  inputs:    ", finding, "inputs", "", out);
    print_item("  smallest:  ", finding, "smallest", "", out);
    print_item("  it passes: ", finding, "passes", "; ", out);
    print_item("  replay:    ", finding, "replay", "", out);
    fputc('\n', out);
}

void check_print(const json_t *result, FILE *out) {
    const json_t *accuracy = json_object_get(result, "accuracy"),
                 *findings = json_object_get(result, "findings");
    json_t *kernels = having(accuracy, "cell", "cases"),
           *recipes = having(accuracy, "cell", "positions");
    json_t *attention = having(accuracy, "cell", "attention"),
           *sweeps = having(accuracy, "cell", "sweep");
    print_shares(kernels, "label",
                 "Against the oracle: the worst error as a share of the exact bound", out);
    print_equivalence(json_object_get(result, "equivalence"), out);
    print_recipes(recipes, out);
    print_shares(json_object_get(result, "properties"), "property",
                 "Properties: the worst error as a share of its bound", out);
    print_shares(attention, "label",
                 "Against a float64 reference: the worst error as a share of its bound", out);
    print_drift(json_object_get(result, "drift"), out);
    print_sweeps(result, sweeps, out);
    for (size_t i = 0; i < json_array_size(findings); i++)
        print_finding(json_array_get(findings, i), out);
    const bool undecided = verify_exit_status(result) > 1;
    fprintf(out, "%s%s\n", text_of(result, "verdict"),
            undecided ? ": every case was skipped, or none that ran could have shown a fault" : "");
    json_decref(kernels);
    json_decref(recipes);
    json_decref(attention);
    json_decref(sweeps);
}
