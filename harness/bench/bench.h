/* `ropelab bench`: our kernels and the user's, timed beside memcpy. docs/benchmarks.md has the
 * method. */
#ifndef ROPELAB_BENCH_BENCH_H
#define ROPELAB_BENCH_BENCH_H

#include "io/options.h"

#include <stdio.h>

extern const option_row bench_options[];

/* Called before each step of a run, and once more with done == total. */
typedef void bench_progress(size_t done, size_t total);

/* A result with "timing" and "targets", and "failed" if any kernel failed its check. With the option
 * `list`, "rows" and "shapes" instead, and nothing is run. `progress` may be NULL. */
json_t *bench_run(const json_t *options, bench_progress *progress, reason *why);

void bench_print(const json_t *result, FILE *out);

#endif
