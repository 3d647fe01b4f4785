#include <benchmark/benchmark.h>

#include <chrono>
#include <cmath>
#include <thread>
#include <utility>

static void Sum(benchmark::State &state)
{
    for (auto _ : state)
        for (long i = 0; i < state.range(0); i++)
            benchmark::DoNotOptimize(i);
    state.SetBytesProcessed(state.iterations() * state.range(0) * 8);
    state.SetItemsProcessed(state.iterations() * state.range(0));
}
BENCHMARK(Sum)->ArgName("size")->Arg(64)->Repetitions(3);

// Every call takes 2 ms, on any number of threads, so the right figures are known.
static void Sleep(benchmark::State &state)
{
    for (auto _ : state)
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    state.SetBytesProcessed(state.iterations() * 1000000);
}
BENCHMARK(Sleep)->Iterations(50)->UseRealTime()->Threads(1)->Threads(4);

static void Manual(benchmark::State &state)
{
    for (auto _ : state)
        state.SetIterationTime(0.00125);
}
BENCHMARK(Manual)->Name("unit/us")->UseManualTime()->Unit(benchmark::kMicrosecond);
BENCHMARK(Manual)->Name("unit/ms")->UseManualTime()->Unit(benchmark::kMillisecond);
BENCHMARK(Manual)->Name("unit/s")->UseManualTime()->Unit(benchmark::kSecond);

template <class T> static void BM_counters(benchmark::State &state)
{
    for (auto _ : state)
        benchmark::DoNotOptimize(T());
    state.counters["cache misses"] = 1234567.25;
    state.counters["ratio"] = NAN;
    state.counters["real_time"] = 7e9;
    state.counters["iterations"] = 3;
    state.SetLabel("raw \x01 control");
}
BENCHMARK_TEMPLATE(BM_counters, std::pair<int, long>)->Arg(-256);

static void BrokenError(benchmark::State &state)
{
    state.SkipWithError("no input");
}
BENCHMARK(BrokenError);

#ifdef HAS_SKIP
static void BrokenSkip(benchmark::State &state)
{
    state.SkipWithMessage("needs a disk");
}
BENCHMARK(BrokenSkip);
#endif

// Made-up totals: the library divides the count by the iterations of a separate, short run.
struct Memory : benchmark::MemoryManager {
    void Start() override
    {
    }
    void Stop(Result *result)
    {
        Stop(*result);
    }
    void Stop(Result &result) override
    {
        result.num_allocs = 32;
        result.max_bytes_used = 700;
        result.total_allocated_bytes = 1600;
    }
};

int main(int argc, char **argv)
{
    Memory memory;
    benchmark::RegisterMemoryManager(&memory);
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
