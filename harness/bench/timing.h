/* One row's kernel on its workload: checked, or timed beside memcpy. */
#ifndef ROPELAB_BENCH_TIMING_H
#define ROPELAB_BENCH_TIMING_H

#include "bench/workload.h"
#include "check/check.h"

/* `plugin` is NULL for the library. Gives the reason for any verdict but a pass. */
call_verdict workload_check(const workload *w, const ropelab_plugin_info *plugin, reason *why);

/* Seconds per call of each, from loops of at least `seconds`. */
bool workload_time(const workload *w, const ropelab_plugin_info *plugin, double seconds,
                   double *kernel_time, double *memcpy_time, reason *why);

#endif
