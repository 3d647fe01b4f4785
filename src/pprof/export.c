#include "pprof/export.h"

#include "pprof/gzip_file.h"
#include "pprof/locations.h"
#include "util/clock.h"

#include <math.h>
#include <string.h>

static struct message_value_type value_type(struct message *message, const char *type,
                                            const char *unit)
{
    string_id type_id = message_string(message, type);
    return (struct message_value_type){type_id, message_string(message, unit)};
}

/* Go's, so that its profiles and ours can be compared and merged. */
static void add_header(const struct profile *profile, struct message *message)
{
    if (profile->kind == DUMP_HEAP) {
        VEC_PUSH(message->sample_types, value_type(message, "alloc_objects", "count"));
        VEC_PUSH(message->sample_types, value_type(message, "alloc_space", "bytes"));
        VEC_PUSH(message->sample_types, value_type(message, "inuse_objects", "count"));
        VEC_PUSH(message->sample_types, value_type(message, "inuse_space", "bytes"));
        message->period_type = value_type(message, "space", "bytes");
        message->default_sample_type = message_string(message, "alloc_space");
    } else {
        message->period_type = value_type(message, "cpu", "nanoseconds");
        VEC_PUSH(message->sample_types, value_type(message, "samples", "count"));
        VEC_PUSH(message->sample_types, message->period_type);
    }
    message->period = profile->period;
    message->time_ns = profile->time_ns ? profile->time_ns : clock_read(CLOCK_REALTIME);
    message->duration_ns = profile->duration_ns;
}

static bool is_allocator(const char *name)
{
    static const char *const rust[] = {"__rust_alloc", "__rust_alloc_zeroed", "__rust_realloc",
                                       "__rdl_alloc",  "__rdl_alloc_zeroed",  "__rdl_realloc",
                                       "__rg_alloc",   "__rg_alloc_zeroed",   "__rg_realloc"};
    if (strncmp(name, "_Znw", 4) == 0 || strncmp(name, "_Zna", 4) == 0)
        return true;
    /* By their ends, because newer compilers mangle them. */
    size_t len = strlen(name);
    for (size_t i = 0; i < COUNT_OF(rust); i++)
        if (len >= strlen(rust[i]) && strcmp(name + len - strlen(rust[i]), rust[i]) == 0)
            return true;
    return false;
}

/* How many of a location's lines are an allocator's, or inlined into one. */
static size_t count_allocator_lines(const struct message *message,
                                    const struct message_location *location)
{
    size_t count = location->line_count;
    for (; count > 0; count--) {
        uint64_t id = message->lines.at[location->first_line + count - 1].function;
        const struct message_function *function =
            (const void *)message->functions.keys.at[id - 1].data;
        if (is_allocator(message->strings.keys.at[function->system_name].data))
            break;
    }
    return count;
}

/* Returns, for each place, the location that stands for it at the top of a stack: its own, a copy
 * without an inlined allocator, or 0 if it is all allocator. */
static uint32_t *choose_leaves(const struct profile *profile, struct message *message)
{
    size_t count = profile->places.keys.len;
    uint32_t *leaves = xcalloc(count + 1, sizeof *leaves);
    for (size_t i = 0; i < count; i++) {
        struct message_location rest = message->locations.at[i];
        size_t dropped = profile->kind == DUMP_HEAP ? count_allocator_lines(message, &rest) : 0;
        if (!dropped) {
            leaves[i] = (uint32_t)i + 1;
        } else if (dropped < rest.line_count) {
            rest.first_line += dropped;
            rest.line_count -= dropped;
            VEC_PUSH(message->locations, rest);
            leaves[i] = (uint32_t)message->locations.len;
        }
    }
    return leaves;
}

/* Stacks that differed only inside the allocator become one. The frames become location ids. */
static void trim_samples(const struct sample_table *samples, const uint32_t *leaves,
                         struct sample_table *trimmed)
{
    for (size_t i = 0; i < samples->values.len; i++) {
        const uint32_t *old = (const void *)samples->keys.keys.at[i].data;
        size_t old_words = samples->keys.keys.at[i].len / sizeof *old, words = 0;
        uint32_t *key = xcalloc(old_words, sizeof *key);
        key[words++] = old[0];
        for (size_t at = 1; at < old_words; at++) {
            if (words == 1 && leaves[old[at]])
                key[words++] = leaves[old[at]];
            else if (words > 1 || at == old_words - 1) /* an allocator is better than nothing */
                key[words++] = old[at] + 1;
        }
        sample_table_add(trimmed, key, words, samples->values.at[i].at);
        free(key);
    }
}

static int64_t round_value(double value)
{
    if (fabs(value) < 0x1p63)
        return llround(value);
    return value < 0 ? INT64_MIN : INT64_MAX;
}

static void add_sample(const struct profile *profile, struct message *message,
                       const struct intern_key *key, const struct sample_values *values)
{
    const uint32_t *words = (const void *)key->data;
    struct message_sample sample = {.first_frame = message->frames.len,
                                    .depth = key->len / sizeof *words - 1};
    bool empty = true;
    for (size_t i = 0; i < message->sample_types.len; i++) {
        sample.values[i] = round_value(values->at[i]);
        empty &= sample.values[i] == 0;
    }
    if (empty)
        return;
    if (words[0]) {
        const char *label = profile->labels.keys.at[words[0] - 1].data;
        sample.label_key = message_string(message, label);
        sample.label_value = message_string(message, label + strlen(label) + 1);
    }
    for (size_t i = 1; i <= sample.depth; i++)
        VEC_PUSH(message->frames, words[i]);
    VEC_PUSH(message->samples, sample);
}

void profile_export(const struct profile *profile, struct message *message, strings *warnings)
{
    message_init(message);
    add_header(profile, message);
    locations_build(profile, message, warnings);

    uint32_t *leaves = choose_leaves(profile, message);
    struct sample_table samples = {0};
    trim_samples(&profile->samples, leaves, &samples);
    for (size_t i = 0; i < samples.values.len; i++)
        add_sample(profile, message, &samples.keys.keys.at[i], &samples.values.at[i]);
    sample_table_free(&samples);
    free(leaves);
}

int profile_check_path(const char *path, struct error *err)
{
    return gzip_file_check(path, err);
}

int profile_write(struct profile *profile, const char *path, strings *warnings, struct error *err)
{
    struct message message;
    struct buf encoded = {0};
    profile_export(profile, &message, warnings);
    message_encode(&message, &encoded);
    message_free(&message);
    int status = gzip_file_write(path, encoded.data, encoded.len, err);
    buf_free(&encoded);
    return status;
}
