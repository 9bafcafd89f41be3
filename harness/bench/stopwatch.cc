#include "bench/stopwatch.h"

#include <benchmark/benchmark.h>

namespace {

class Recorder final : public benchmark::BenchmarkReporter {
    Run last;

  public:
    bool ReportContext(const Context &) override { return true; }
    void ReportRuns(const std::vector<Run> &runs) override { last = runs[0]; }
    double seconds() const { return last.real_accumulated_time / double(last.iterations); }
};

void loop(benchmark::State &state, const stopwatch_job job, int *calls_since_reset) {
    while (state.KeepRunning()) {
        if (job.reset && (*calls_since_reset)++ == job.period) {
            state.PauseTiming();
            job.reset(job.context);
            *calls_since_reset = 1;
            state.ResumeTiming();
        }
        job.call(job.context);
    }
}

} // namespace

double stopwatch_time(const stopwatch_job *job, double seconds) {
    int calls_since_reset = 0;
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it until cleared
    auto *registered = benchmark::RegisterBenchmark("job", loop, *job, &calls_since_reset);
    registered->MinTime(seconds)->UseRealTime()->Repetitions(1);
    Recorder recorder;
    benchmark::RunSpecifiedBenchmarks(&recorder, "job");
    benchmark::ClearRegisteredBenchmarks();
    return recorder.seconds();
}
