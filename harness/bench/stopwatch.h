/* Google Benchmark, for C. */
#ifndef ROPELAB_BENCH_STOPWATCH_H
#define ROPELAB_BENCH_STOPWATCH_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    void (*call)(void *context);
    void (*reset)(void *context); /* if not NULL: runs off the clock, every `period` calls */
    int period;
    void *context;
} stopwatch_job;

/* The wall-clock seconds of one call, from a loop that lasts at least `seconds`. The shorter loops
 * that find its length warm the caches. Not thread-safe. */
double stopwatch_time(const stopwatch_job *job, double seconds);

#ifdef __cplusplus
}
#endif

#endif
