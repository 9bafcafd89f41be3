#include "report/gate.h"

#include "cli/cli.h"
#include "io/output.h"
#include "report/rows.h"

static const option_row output_options[] = {
    {"junit", OPTION_TEXT, "FILE", "write every row as a JUnit XML test case", 0},
    {"markdown", OPTION_TEXT, "FILE", "write a Markdown summary", 0},
    {0},
};

static bool save(const invocation *in, const char *option, void (*print)(const json_t *, FILE *),
                 const json_t *answer, reason *why) {
    const char *path = option_text(in->options, option, NULL);
    output out;
    if (!path)
        return true;
    if (!rows_spare_inputs(path, in->operands, in->operand_count, why) ||
        !output_open(&out, path, why))
        return false;
    print(answer, out.stream);
    return output_commit(&out, why);
}

static json_t *run(const invocation *in, exit_status *status, reason *why) {
    json_auto_t *baseline = rows_load(in->operands[0], why);
    json_auto_t *current = baseline ? rows_load(in->operands[1], why) : NULL;
    json_auto_t *answer = current ? gate_compare(baseline, current, in->options, why) : NULL;
    if (!answer || !save(in, "junit", gate_print_junit, answer, why) ||
        !save(in, "markdown", gate_print_markdown, answer, why))
        return NULL;
    if (!row_is(answer, "verdict", "pass"))
        *status = row_is(answer, "verdict", "fail") ? EXIT_WRONG : EXIT_UNDECIDED;
    return json_incref(answer);
}

const command gate_command = {
    .name = "gate",
    .summary = "Fail if a result file has regressed from a baseline, in accuracy or in speed",
    .example = "ropelab check --plugin ./my_rope.so --json > current.json\n"
               "ropelab gate baseline.json current.json --junit gate.xml",
    .operands = "BASELINE CURRENT",
    .min_operands = 2,
    .max_operands = 2,
    .tables = {gate_options, output_options},
    .run = run,
    .print = gate_print,
};
