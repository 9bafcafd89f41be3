#include "cli/tensor_pair.h"

static json_t *run(const invocation *in, exit_status *status, reason *why) {
    if (in->operand_count == 2)
        return run_on_pair(verify_arrays, in, status, why);
    json_t *answer = verify_dump(in->operands[0], in->options, why);
    *status = (exit_status)verify_exit_status(answer);
    return answer;
}

const command verify_command = {
    .name = "verify",
    .summary = "Judge whether one tensor is the RoPE of another, and if not, why not",
    .example =
        "ropelab verify q.npy q_rotated.npy --layout bhtd --pairing half --theta 500000\n"
        "ropelab verify io.npz:q io.npz:out --layout bthd --config config.json --offset 4096\n"
        "ropelab verify dump.safetensors",
    .operands = "BEFORE AFTER | DUMP",
    .min_operands = 1,
    .max_operands = 2,
    .tables = {verify_options, raw_options, placement_options, rope_options},
    .run = run,
    .print = verify_print,
};
