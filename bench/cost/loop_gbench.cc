// The twin of loop_bench.c for Google Benchmark. It prints Go's format.
#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdio>
#include <vector>

namespace {

void Empty(benchmark::State &state)
{
    // Without the barrier, the compiler removes the loop.
    for ([[maybe_unused]] auto iteration : state)
        benchmark::ClobberMemory();
}
BENCHMARK(Empty)->Iterations(30000000)->UseRealTime();

void Pause(benchmark::State &state)
{
    auto began = std::chrono::steady_clock::now();
    for ([[maybe_unused]] auto iteration : state) {
        state.PauseTiming();
        state.ResumeTiming();
    }
    std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - began;
    state.counters["real-ns/op"] = took.count() / static_cast<double>(state.iterations());
}
BENCHMARK(Pause)->Iterations(2000)->UseRealTime();

struct GoFormat : benchmark::BenchmarkReporter {
    bool ReportContext(const Context &) override
    {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override
    {
        for (const Run &run : runs) {
            std::printf("BenchmarkTwin %lld %g ns/op", static_cast<long long>(run.iterations),
                        run.GetAdjustedRealTime());
            for (const auto &counter : run.counters)
                std::printf(" %g %s", counter.second.value, counter.first.c_str());
            std::putchar('\n');
        }
    }
};

} // namespace

int main(int argc, char **argv)
{
    GoFormat reporter;
    benchmark::Initialize(&argc, argv);
    return benchmark::RunSpecifiedBenchmarks(&reporter) == 0;
}
