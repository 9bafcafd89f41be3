#include "report/report.h"

#include "cli/cli.h"

static json_t *run(const invocation *in, exit_status *status, reason *why) {
    (void)status;
    return report_write(in->operands, in->operand_count, in->options, why);
}

const command report_command = {
    .name = "report",
    .summary = "Make figures, tables and one HTML page from result files and timing CSVs",
    .example =
        "ropelab report check.json bench.json -o report\n"
        "ropelab report bench.json gpu.csv --series fused,triton --relative-to fused -o paper",
    .operands = "RESULTS...",
    .min_operands = 1,
    .max_operands = 256,
    .tables = {report_options},
    .run = run,
    .print = report_print,
};
