#include "bench/bench.h"
#include "cli/cli.h"

#include <unistd.h>

static void show_progress(size_t done, size_t total) {
    if (done == total)
        fputs("\r\033[K", stderr);
    else if (done == 0 || 100 * done / total != 100 * (done - 1) / total)
        fprintf(stderr, "\rChecking and timing: %zu%%", 100 * done / total);
}

static json_t *run(const invocation *in, exit_status *status, reason *why) {
    json_t *result = bench_run(in->options, isatty(STDERR_FILENO) ? show_progress : NULL, why);
    if (json_object_get(result, "failed"))
        *status = EXIT_WRONG;
    return result;
}

const command bench_command = {
    .name = "bench",
    .summary = "Time implementations and plug-ins beside memcpy",
    .example = "ropelab bench --form fused --dtype f32,bf16 --shape decode,prefill-512\n"
               "ropelab bench --plugin ./my_rope.so --form plugin --shape 1x32+8x700x96 --json",
    .tables = {bench_options},
    .run = run,
    .print = bench_print,
};
