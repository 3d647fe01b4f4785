/* From raw dumps to the message. The files do not exist, except where a test is about names. */
#include "dump_builder.h"
#include "pprof/export.h"
#include "unit.h"
#include "util/rng.h"

#include <dlfcn.h>
#include <link.h>
#include <math.h>
#include <sys/auxv.h>

#define LIBRARY "/no/such/library.so"
#define PROGRAM "/no/such/program"

static struct profile *profile;
static struct buf dump;
static struct message message;
static strings warnings;
static struct error err;

static int set_up(__attribute__((unused)) void **state)
{
    profile = profile_new(DUMP_HEAP, 512);
    return 0;
}

static int tear_down(__attribute__((unused)) void **state)
{
    profile_free(profile);
    buf_free(&dump);
    message_free(&message);
    message = (struct message){0};
    strings_free(&warnings);
    warnings = (strings){0};
    return 0;
}

static void begin_process(uint64_t library_bias, uint8_t library_build)
{
    put_begin(&dump, (struct dump_begin){.kind = DUMP_HEAP});
    put_module(&dump, 1, PROGRAM, 0x400000, 0);
    put_module(&dump, 2, LIBRARY, library_bias, library_build);
}

static void add_as(const char *benchmark)
{
    put_end(&dump);
    const char *key = benchmark ? "benchmark" : NULL;
    assert_int_equal(profile_add_dumps(profile, dump.data, dump.len, key, benchmark, &err), 0);
    buf_set_len(&dump, 0);
}

static void finish(void)
{
    message_free(&message);
    profile_export(profile, &message, &warnings);
}

static const char *text(string_id id)
{
    return message.strings.keys.at[id].data;
}

static const struct message_location *location(size_t sample, size_t frame)
{
    assert_true(sample < message.samples.len && frame < message.samples.at[sample].depth);
    uint32_t id = message.frames.at[message.samples.at[sample].first_frame + frame];
    return &message.locations.at[id - 1];
}

static const struct message_mapping *mapping(size_t sample, size_t frame)
{
    return &message.mappings.at[location(sample, frame)->mapping - 1];
}

static uint64_t file_offset(size_t sample, size_t frame)
{
    const struct message_mapping *holder = mapping(sample, frame);
    assert_in_range(location(sample, frame)->address, holder->start, holder->limit - 1);
    return location(sample, frame)->address - holder->start + holder->file_offset;
}

static const char *function_name(size_t sample, size_t frame)
{
    assert_true(location(sample, frame)->line_count > 0);
    uint64_t id = message.lines.at[location(sample, frame)->first_line].function;
    const struct message_function *function = (const void *)message.functions.keys.at[id - 1].data;
    return text(function->name);
}

TEST(a_library_loaded_at_two_addresses_merges_before_rounding)
{
    for (uint64_t bias = 0x10000000; bias <= 0x50000000; bias += 0x10000000) {
        begin_process(bias, 1);
        PUT_STACK(&dump, 1.4, FRAME(2, bias + 0x1234));
        add_as(NULL);
    }
    finish();
    assert_int_equal(message.mappings.len, 2);
    assert_int_equal(message.locations.len, 1);
    assert_int_equal(message.samples.len, 1);
    assert_int_equal(message.samples.at[0].values[3], 7);
    assert_int_equal(file_offset(0, 0), 0x1234);
    assert_string_equal(text(message.mappings.at[0].filename), PROGRAM);
    assert_string_equal(text(mapping(0, 0)->build_id), "ab01");
    assert_int_equal(warnings.len, 1);
    assert_non_null(strstr(warnings.at[0], LIBRARY ": No such file"));
}

TEST(two_builds_at_one_address_get_mappings_apart)
{
    for (uint8_t build = 1; build <= 2; build++) {
        begin_process(0x10000000, build);
        PUT_STACK(&dump, 1, FRAME(2, 0x10001234));
        add_as(NULL);
    }
    finish();
    assert_true(mapping(0, 0)->limit <= mapping(1, 0)->start);
    assert_int_equal(file_offset(0, 0), 0x1234);
    assert_int_equal(file_offset(1, 0), 0x1234);
}

TEST(labels_keep_equal_stacks_apart)
{
    const char *names[] = {"A", "B", "A"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        begin_process(0, 0);
        PUT_STACK(&dump, 1, FRAME(0, 0x7777));
        add_as(names[i]);
    }
    finish();
    assert_int_equal(message.samples.len, 2);
    assert_int_equal(message.samples.at[0].values[0], 2);
    assert_string_equal(text(message.samples.at[1].label_key), "benchmark");
    assert_string_equal(text(message.samples.at[1].label_value), "B");
    assert_int_equal(location(1, 0)->mapping, 0);
    assert_int_equal(location(1, 0)->address, 0x7777);
}

TEST(a_hidden_file_shows_only_at_the_top_of_a_stack)
{
    profile_hide_callers(profile, PROGRAM);
    profile_set_main(profile, LIBRARY);
    begin_process(0, 0);
    PUT_STACK(&dump, 1, FRAME(1, 0x401001), FRAME(1, 0x401002), FRAME(2, 0x1003),
              FRAME(1, 0x401004));
    add_as(NULL);
    finish();
    assert_int_equal(message.samples.at[0].depth, 3);
    assert_int_equal(file_offset(0, 2), 0x1003);
    assert_string_equal(text(message.mappings.at[0].filename), LIBRARY);
    assert_string_equal(text(mapping(0, 0)->filename), "[program]");
}

TEST(a_cpu_profile_sums_durations_and_skips_heap_dumps)
{
    profile_free(profile);
    profile = profile_new(DUMP_CPU, 1);
    put_begin(&dump, (struct dump_begin){DUMP_CPU, 4000, 900, 30});
    put_end(&dump);
    put_begin(&dump, (struct dump_begin){DUMP_HEAP, 512, 100, 1000});
    PUT_STACK(&dump, 1, FRAME(0, 1));
    put_end(&dump);
    put_begin(&dump, (struct dump_begin){DUMP_CPU, 4000, 800, 12});
    add_as(NULL);
    finish();
    assert_int_equal(message.samples.len, 0);
    assert_int_equal(message.period, 4000);
    assert_int_equal(message.time_ns, 800);
    assert_int_equal(message.duration_ns, 42);
    assert_string_equal(text(message.sample_types.at[1].type), "cpu");
}

static volatile int sink;
void operator_new(void) __asm__("_ZnwmTest");
void operator_new(void)
{
    sink = 1;
}

static void allocating_function(void)
{
    sink = 2;
}

static int first_bias(struct dl_phdr_info *info, __attribute__((unused)) size_t size, void *bias)
{
    *(uint64_t *)bias = info->dlpi_addr;
    return 1;
}

TEST(only_leading_allocators_are_dropped)
{
    uint64_t bias = 0;
    dl_iterate_phdr(first_bias, &bias);
    uint64_t allocator = FRAME(1, (uintptr_t)operator_new);
    uint64_t caller = FRAME(1, (uintptr_t)allocating_function);
    put_begin(&dump, (struct dump_begin){.kind = DUMP_HEAP});
    put_module(&dump, 1, "/proc/self/exe", bias, 0);
    PUT_STACK(&dump, 0.4, allocator, allocator, caller, allocator);
    PUT_STACK(&dump, 0.4, caller, allocator);
    PUT_STACK(&dump, 5, allocator);
    add_as(NULL);
    finish();
    assert_int_equal(message.samples.len, 2);
    assert_int_equal(message.samples.at[0].values[0], 1);
    assert_string_equal(function_name(0, 0), "allocating_function");
    assert_string_equal(function_name(0, 1), "_ZnwmTest");
    assert_string_equal(function_name(1, 0), "_ZnwmTest");
}

TEST(the_vdso_is_named)
{
    void *vdso = dlopen("linux-vdso.so.1", RTLD_NOW | RTLD_NOLOAD);
    void *function = vdso ? dlsym(vdso, "__vdso_clock_getres") : NULL;
    if (!function)
        skip();
    put_begin(&dump, (struct dump_begin){.kind = DUMP_HEAP});
    put_module(&dump, 1, "[vdso]", getauxval(AT_SYSINFO_EHDR), 0);
    PUT_STACK(&dump, 1, FRAME(1, (uintptr_t)function));
    add_as(NULL);
    finish();
    assert_string_equal(function_name(0, 0), "clock_getres");
}

/* Returns the sum of its stacks' values. */
static int64_t put_random_dump(uint64_t *seed)
{
    int64_t total = 0;
    begin_process(rng_below(seed, 100) << 20, (uint8_t)rng_below(seed, 3));
    for (uint64_t stacks = rng_below(seed, 5); stacks > 0; stacks--) {
        uint64_t frames[4], depth = rng_below(seed, 5), value = 1 + rng_below(seed, 1000);
        for (size_t i = 0; i < depth; i++)
            frames[i] = FRAME(rng_below(seed, 3), 0x10000000 + rng_below(seed, 4));
        put_stack(&dump, (double)value, frames, depth);
        total += (int64_t)value;
    }
    put_end(&dump);
    return total;
}

/* The copy is exact in size and misaligned, so that a sanitizer sees any careless read. */
static int add_to_new_profile(size_t len)
{
    profile_free(profile);
    profile = profile_new(DUMP_HEAP, 1);
    char *copy = xcalloc(len + 1, 1);
    memcpy(copy + 1, dump.data, len);
    int status = profile_add_dumps(profile, copy + 1, len, NULL, NULL, &err);
    free(copy);
    finish();
    return status;
}

static int64_t total_value(void)
{
    int64_t total = 0;
    for (size_t i = 0; i < message.samples.len; i++)
        total += message.samples.at[i].values[0];
    return total;
}

TEST(a_cut_dump_adds_nothing_and_those_before_it_stay)
{
    for (uint64_t round = 0, seed = 1; round < 10; round++) {
        buf_set_len(&dump, 0);
        int64_t first = put_random_dump(&seed);
        size_t boundary = dump.len;
        int64_t both = first + put_random_dump(&seed);
        for (size_t len = 0; len <= dump.len; len++) {
            bool whole = len == 0 || len == boundary || len == dump.len;
            assert_int_equal(add_to_new_profile(len), whole ? 0 : -1);
            assert_int_equal(total_value(), len == dump.len ? both : len >= boundary ? first : 0);
        }
    }
}

TEST(a_corrupted_dump_is_refused_whole_or_gives_a_valid_message)
{
    int refused = 0, rounds = 5000;
    for (uint64_t round = 0, seed = 2; round < (uint64_t)rounds; round++) {
        buf_set_len(&dump, 0);
        put_random_dump(&seed);
        for (uint64_t hits = 1 + rng_below(&seed, 4); hits > 0; hits--)
            dump.data[rng_below(&seed, dump.len)] = (char)rng_next(&seed);
        if (add_to_new_profile(dump.len) < 0) {
            refused++;
            assert_int_equal(message.samples.len + message.mappings.len, 0);
        }
        for (size_t i = 0; i < message.frames.len; i++)
            assert_in_range(message.frames.at[i], 1, message.locations.len);
        for (size_t i = 0; i < message.locations.len; i++)
            assert_true(message.locations.at[i].mapping <= message.mappings.len);
    }
    assert_in_range(refused, rounds / 10, rounds - rounds / 10);
}

static void assert_refused(const char *cause)
{
    put_end(&dump);
    assert_int_equal(add_to_new_profile(dump.len), -1);
    assert_non_null(strstr(err.text, cause));
    buf_set_len(&dump, 0);
}

TEST(a_refusal_names_its_cause)
{
    assert_refused("no header");
    begin_process(0, 0);
    PUT_STACK(&dump, NAN, FRAME(1, 1));
    assert_refused("out of range");
    begin_process(0, 0);
    PUT_STACK(&dump, 1, FRAME(3, 1));
    assert_refused("not listed");
    begin_process(0, 0);
    put_module(&dump, 2, PROGRAM, 0, 0);
    assert_refused("id of its own");
    begin_process(0, 0);
    begin_process(0, 0);
    assert_refused("unexpected record");
}

#define CASE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_library_loaded_at_two_addresses_merges_before_rounding),
        CASE(two_builds_at_one_address_get_mappings_apart),
        CASE(labels_keep_equal_stacks_apart),
        CASE(a_hidden_file_shows_only_at_the_top_of_a_stack),
        CASE(a_cpu_profile_sums_durations_and_skips_heap_dumps),
        CASE(only_leading_allocators_are_dropped),
        CASE(the_vdso_is_named),
        CASE(a_cut_dump_adds_nothing_and_those_before_it_stay),
        CASE(a_corrupted_dump_is_refused_whole_or_gives_a_valid_message),
        CASE(a_refusal_names_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
