#include "cli/tensor_pair.h"

static json_t *run(const invocation *in, exit_status *status, reason *why) {
    return run_on_pair(identify_arrays, in, status, why);
}

const command identify_command = {
    .name = "identify",
    .summary = "Recover the convention from the tensors alone",
    .example = "ropelab identify q.npy q_rotated.npy --layout bhtd --offset 100",
    .operands = "BEFORE AFTER",
    .min_operands = 2,
    .max_operands = 2,
    .tables = {placement_options, raw_options},
    .run = run,
    .print = identify_print,
};
