#include "cli/cli.h"
#include "io/description.h"
#include "io/implementation.h"
#include "io/rotate_file.h"

static const option_row apply_options[] = {
    {"output", OPTION_TEXT, "OUT", "FILE.npy or FILE.safetensors[:NAME]; it may be the input", 'o'},
    {0},
};

static json_t *run(const invocation *in, exit_status *status, reason *why) {
    (void)status;
    return rotate_file(in->operands[0], in->options, ropelab_blas_apply, why);
}

const command apply_command = {
    .name = "apply",
    .summary = "Rotate a tensor file",
    .example = "ropelab apply q.npy -o rotated.npy --layout bhtd --pairing half --theta 500000\n"
               "ropelab apply dump.npz:q -o q.safetensors --layout bthd --config config.json",
    .operands = "IN -o OUT",
    .min_operands = 1,
    .max_operands = 1,
    .tables = {apply_options, implementation_options, raw_options, placement_options, rope_options},
    .run = run,
    .print = rotate_file_print,
};
