#include "check/check.h"
#include "cli/cli.h"
#include "verify/verify.h"

static json_t *run(const invocation *in, exit_status *status, reason *why) {
    json_t *result = check_run(in->options, why);
    if (result)
        *status = (exit_status)verify_exit_status(result);
    return result;
}

const command check_command = {
    .name = "check",
    .summary = "Cross-check every implementation, and yours, against the oracle",
    .example = "ropelab check\n"
               "ropelab check --only plugins --plugin ./my_rope.so --config config.json",
    .tables = {check_options, rope_options},
    .run = run,
    .print = check_print,
};
