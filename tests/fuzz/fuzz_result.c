/* A result file, through everything that reads its rows: the gate, the figures and the tables. */
#include "io/json.h"
#include "report/gate.h"
#include "report/gnuplot.h"
#include "report/summary.h"
#include "report/table.h"

#include <stdlib.h>

static void exercise_gate(const json_t *result, FILE *out) {
    reason why;
    json_auto_t *answer = gate_compare(result, result, NULL, &why);
    if (!answer)
        return;
    if (row_is(answer, "verdict", "fail"))
        abort();
    gate_print_markdown(answer, out);
    gate_print_junit(answer, out);
}

static void exercise_report(const study *all, FILE *out) {
    figure figures[FIGURES];
    figures_make(all, figures);
    for (int i = 0; i < FIGURES; i++)
        gnuplot_write_script(out, &figures[i]);
    figures_free(figures);
    for (int i = 0; i < SUMMARIES + EXPORTS; i++) {
        json_auto_t *table =
            i < SUMMARIES ? summaries[i].make(all) : export_rows(all, &exports[i - SUMMARIES]);
        table_write(out, i < SUMMARIES ? MARKUP_LATEX : MARKUP_CSV, table);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    reason why;
    json_auto_t *result = json_read_text((const char *)bytes, size, "input", &why);
    FILE *out = result && result_validate(result, &why) ? fopen("/dev/null", "w") : NULL;
    if (!out)
        return 0;
    exercise_gate(result, out);
    json_auto_t *results = json_pack("[O]", result);
    study all;
    if (study_make(&all, results, NULL, &why))
        exercise_report(&all, out);
    study_free(&all);
    fclose(out);
    return 0;
}
