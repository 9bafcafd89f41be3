#include "bench/stopwatch.h"

#include <benchmark/benchmark.h>

namespace {

struct Recorder final : benchmark::BenchmarkReporter {
    double seconds = 0;

    bool ReportContext(const Context &) override { return true; }

    void ReportRuns(const std::vector<Run> &runs) override {
        seconds = runs[0].real_accumulated_time / static_cast<double>(runs[0].iterations);
    }
};

/* Google Benchmark hands its loops no context of ours. */
stopwatch_job current;
int calls_since_reset;

void loop(benchmark::State &state) {
    const stopwatch_job job = current;
    while (state.KeepRunning()) {
        if (job.reset && calls_since_reset++ == job.period) {
            state.PauseTiming();
            job.reset(job.context);
            calls_since_reset = 1;
            state.ResumeTiming();
        }
        job.call(job.context);
    }
}

} // namespace

double stopwatch_time(const stopwatch_job *job, double seconds) {
    current = *job;
    calls_since_reset = 0;
    benchmark::RegisterBenchmark("job", loop)->MinTime(seconds)->UseRealTime()->Repetitions(1);
    Recorder recorder;
    benchmark::RunSpecifiedBenchmarks(&recorder, "job");
    benchmark::ClearRegisteredBenchmarks();
    return recorder.seconds;
}
