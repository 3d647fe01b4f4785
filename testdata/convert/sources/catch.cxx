#ifdef CATCH_2
#define CATCH_CONFIG_MAIN
#define CATCH_CONFIG_ENABLE_BENCHMARKING
#include <catch2/catch.hpp>
#else
#include <catch2/benchmark/catch_benchmark.hpp>
#include <catch2/catch_test_macros.hpp>
#endif

#include <stdexcept>

static long sum(long n)
{
    volatile long total = 0;
    for (long i = 0; i < n; i++)
        total = total + i;
    return total;
}

TEST_CASE("sum")
{
    BENCHMARK("size=64")
    {
        return sum(64);
    };
    SECTION("vector<int> & \"more\"")
    {
        BENCHMARK("twice")
        {
            return sum(1000);
        };
        BENCHMARK("twice")
        {
            return sum(4000000);
        };
    }
}

TEST_CASE("throws", "[.broken]")
{
    BENCHMARK("always")
    {
        throw std::runtime_error("no input");
    };
}

TEST_CASE("asserts", "[.broken]")
{
    BENCHMARK("fine")
    {
        return sum(64);
    };
    REQUIRE(sum(3) == 0);
}
