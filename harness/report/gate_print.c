/* The gate's answer as text, Markdown and JUnit XML. */
#include "report/gate.h"

#include "report/rows.h"
#include "report/table.h"

enum { TERMINAL_ROWS = 12, MARKDOWN_ROWS = 50 };

static bool is_routine(const json_t *found) {
    return row_is(found, "kind", "same") || row_is(found, "kind", "new") ||
           row_is(found, "kind", "not run");
}

static int count_where(const json_t *findings, const char *key, const char *text) {
    int count = 0;
    EACH (found, findings)
        count += row_is(found, key, text);
    return count;
}

static void print_table(const json_t *findings, markup kind, int limit, FILE *out) {
    json_auto_t *table = table_new("status|finding|row|detail");
    int notable = 0;
    EACH (found, findings)
        if (!is_routine(found) && notable++ < limit)
            table_add(table, "[ssss]", row_is(found, "status", "fail") ? "FAIL" : "note",
                      row_text(found, "kind"), row_text(found, "row"), row_text(found, "detail"));
    if (notable == 0)
        return;
    table_write(out, kind, table);
    if (notable > limit)
        fprintf(out, "\n... and %d more; --json and --junit list them all.\n", notable - limit);
    fputc('\n', out);
}

/* "Rows: 2 slower, 40 same", and why any were not run. */
static void print_counts(const json_t *findings, const char *bullet, FILE *out) {
    json_auto_t *kinds = json_array();
    json_auto_t *causes = json_array();
    EACH (found, findings) {
        list_intern(kinds, row_text(found, "kind"));
        if (row_is(found, "kind", "not run"))
            list_intern(causes, row_text(found, "detail"));
    }
    fprintf(out, "%sRows:", bullet);
    EACH (kind, kinds)
        fprintf(out, "%s %d %s", kind_index ? "," : "",
                count_where(findings, "kind", json_string_value(kind)), json_string_value(kind));
    fputs(".\n", out);
    EACH (cause, causes)
        fprintf(out, "%sNot run: %d (%s).\n", bullet,
                count_where(findings, "detail", json_string_value(cause)),
                json_string_value(cause));
}

static void print_body(const json_t *answer, markup kind, int limit, FILE *out) {
    const json_t *findings = json_object_get(answer, "findings");
    const char *bullet = kind == MARKUP_MARKDOWN ? "- " : "";
    print_table(findings, kind, limit, out);
    print_counts(findings, bullet, out);
    EACH (note, json_object_get(answer, "notes"))
        fprintf(out, "%s%s\n", bullet, json_string_value(note));
}

static void print_headline(const json_t *answer, FILE *out) {
    int noisy = count_where(json_object_get(answer, "findings"), "kind", "too noisy");
    double failed = row_number(answer, "failed"), clear = row_number(answer, "compared") - noisy;
    if (failed > 0)
        fprintf(out, "FAIL: %.0f regression%s\n", failed, failed == 1 ? "" : "s");
    else if (row_is(answer, "verdict", "pass"))
        fprintf(out, "PASS: no regression in %.0f row%s%s\n", clear, clear == 1 ? "" : "s",
                noisy ? "; the rest were too noisy to judge" : "");
    else
        fputs("INCONCLUSIVE: the timings are too noisy to judge; run them again\n", out);
}

void gate_print(const json_t *answer, FILE *out) {
    print_body(answer, MARKUP_PLAIN, TERMINAL_ROWS, out);
    print_headline(answer, out);
}

void gate_print_markdown(const json_t *answer, FILE *out) {
    fputs("### ropelab gate, ", out);
    print_headline(answer, out);
    fputc('\n', out);
    print_body(answer, MARKUP_MARKDOWN, MARKDOWN_ROWS, out);
}

static void print_test_case(const json_t *found, FILE *out) {
    bool fails = row_is(found, "status", "fail"), skipped = row_is(found, "status", "skipped");
    fprintf(out, "    <testcase classname=\"ropelab.%s\" name=\"", row_text(found, "section"));
    markup_write(out, MARKUP_XML, row_text(found, "row"));
    if (row_is(found, "kind", "same")) {
        fputs("\"/>\n", out);
        return;
    }
    fprintf(out, "\">%s%s: ",
            fails     ? "<failure message=\""
            : skipped ? "<skipped message=\""
                      : "<system-out>",
            row_text(found, "kind"));
    markup_write(out, MARKUP_XML, row_text(found, "detail"));
    fprintf(out, "%s</testcase>\n", fails || skipped ? "\"/>" : "</system-out>");
}

void gate_print_junit(const json_t *answer, FILE *out) {
    const json_t *findings = json_object_get(answer, "findings");
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"ropelab gate\" tests=\"%zu\" failures=\"%d\" errors=\"0\" "
            "skipped=\"%d\">\n",
            json_array_size(findings), count_where(findings, "status", "fail"),
            count_where(findings, "status", "skipped"));
    EACH (found, findings)
        print_test_case(found, out);
    fputs("    <system-out>", out);
    EACH (note, json_object_get(answer, "notes"))
        fprintf(out, "%s\n", json_string_value(note));
    fputs("</system-out>\n  </testsuite>\n</testsuites>\n", out);
}
