#include "cli/tensor_pair.h"

static json_t *compare(const array *a, const array *b, const json_t *options,
                       const description_arrays *arrays, reason *why) {
    return compare_arrays(a, b, NULL, options, arrays, why);
}

static json_t *run(const invocation *in, exit_status *status, reason *why) {
    return run_on_pair(compare, in, status, why);
}

const command compare_command = {
    .name = "compare",
    .summary = "Show how two implementations' outputs differ, and which is wrong",
    .example =
        "ropelab compare mine.npy theirs.npy --layout bhtd --offset 4096\n"
        "ropelab compare mine.npy theirs.npy --input q.npy --layout bhtd --config config.json",
    .operands = "A B",
    .min_operands = 2,
    .max_operands = 2,
    .tables = {compare_options, raw_options, placement_options, rope_options},
    .run = run,
    .print = compare_print,
};
