/* The speed targets of `fused`, against memcpy and against itself on one thread. */
#ifndef ROPELAB_BENCH_TARGETS_H
#define ROPELAB_BENCH_TARGETS_H

#include "bench/selection.h"

/* A row for each target that the run has cells for. timing[i] is the result of s->rows[i], and
 * cache_bytes lists the machine's data caches, L1 first. */
json_t *targets_judge(const selection *s, const json_t *timing, const json_t *cache_bytes);

#endif
