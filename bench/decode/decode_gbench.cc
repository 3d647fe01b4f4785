// decode_bench.c's loops under Google Benchmark, to see how closely the two harnesses agree.
#include <benchmark/benchmark.h>

#include "remote_write.pb-c.h"

extern "C" {
#include "arena/request.h"
#include "fixtures.h"
#include "remote_write.h"
#include "varints.h"
}

static void decode_varints(benchmark::State &state, fixture input)
{
    constexpr size_t capacity = 2000;
    uint64_t values[capacity];
    size_t count;
    while (state.KeepRunning()) {
        if (varints_decode(input.data, input.size, values, capacity, &count) != VARINTS_OK)
            state.SkipWithError("the fixture is malformed");
        benchmark::DoNotOptimize(&values[0]);
    }
    state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(input.size));
}

template <typename Request, Request *decode(const uint8_t *, size_t), void release(Request *)>
static void decode_request(benchmark::State &state, fixture input)
{
    while (state.KeepRunning()) {
        Request *request = decode(input.data, input.size);
        if (!request)
            state.SkipWithError("the fixture does not decode");
        benchmark::DoNotOptimize(request);
        release(request);
    }
    state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(input.size));
}

int main(int argc, char **argv)
{
    auto general = decode_request<rw_request, remote_write_decode, remote_write_free>;
    auto arena = decode_request<ar_request, ar_request_decode, ar_request_free>;
    const struct {
        const char *name;
        void (*run)(benchmark::State &, fixture);
        fixture input;
    } cases[] = {
        {"DecodeVarints/samples:2000/lang:c", decode_varints, fixture_varints_2000},
        {"DecodeRemoteWrite2/samples:200/lang:c", general, fixture_remote_write_200},
        {"DecodeRemoteWrite2/samples:200/lang:c-arena", arena, fixture_remote_write_200},
        {"DecodeRemoteWrite2/samples:2000/lang:c", general, fixture_remote_write_2000},
        {"DecodeRemoteWrite2/samples:2000/lang:c-arena", arena, fixture_remote_write_2000},
    };
    // NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what is registered
    for (const auto &one : cases)
        benchmark::RegisterBenchmark(one.name, one.run, one.input);
    // NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv))
        return 2;
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return 0;
}
