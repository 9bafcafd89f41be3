/* Stands in for commands/bench.c in a build without Google Benchmark. A command with no `run`
 * is refused with its summary. */
#include "cli/cli.h"

const command bench_command = {
    .name = "bench",
    .summary = "Not in this build: it needs Google Benchmark, and -DROPELAB_BENCH=ON",
};
