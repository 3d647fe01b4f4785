#include "pprof/model.h"

#include "pprof/dump_reader.h"
#include "util/buf.h"

#include <string.h>

void sample_table_add(struct sample_table *table, const uint32_t *key, size_t words,
                      const double values[SAMPLE_VALUES])
{
    size_t index = intern_add(&table->keys, key, words * sizeof *key);
    if (index == table->values.len)
        VEC_PUSH(table->values, (struct sample_values){0});
    for (size_t i = 0; i < SAMPLE_VALUES; i++)
        table->values.at[index].at[i] += values[i];
}

void sample_table_free(struct sample_table *table)
{
    intern_free(&table->keys);
    free(table->values.at);
}

struct profile *profile_new(enum dump_kind kind, int64_t period)
{
    struct profile *profile = xcalloc(1, sizeof *profile);
    profile->kind = kind;
    profile->period = period;
    return profile;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->files.len; i++)
        free(profile->files.at[i].path);
    free(profile->files.at);
    free(profile->main_path);
    intern_free(&profile->hidden_paths);
    intern_free(&profile->file_keys);
    intern_free(&profile->places);
    intern_free(&profile->labels);
    sample_table_free(&profile->samples);
    free(profile);
}

/* The loader, the kernel and the user may each have another name for one file. */
static char *canonical_path(const char *path)
{
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : xstrdup(path);
}

void profile_hide_callers(struct profile *profile, const char *path)
{
    char *canonical = canonical_path(path);
    intern_add_str(&profile->hidden_paths, canonical);
    free(canonical);
}

void profile_set_main(struct profile *profile, const char *path)
{
    free(profile->main_path);
    profile->main_path = canonical_path(path);
}

static size_t add_file(struct profile *profile, const struct parsed_module *module)
{
    const struct dump_module *head = &module->head;
    struct model_file file = {
        .path = canonical_path(module->path),
        .build_id.len = head->build_id_len,
        .start = head->start - head->bias,
        .limit = head->limit - head->bias,
        .file_offset = head->file_offset,
        .bias = head->bias,
        .is_program = head->is_program,
    };
    memcpy(file.build_id.bytes, head->build_id, head->build_id_len);
    file.is_hidden = intern_find_str(&profile->hidden_paths, file.path) != INTERN_NONE;

    struct buf key = {0};
    buf_add(&key, file.path, strlen(file.path) + 1);
    buf_add(&key, file.build_id.bytes, file.build_id.len);
    size_t index = intern_add(&profile->file_keys, key.data, key.len);
    buf_free(&key);
    if (index == profile->files.len)
        VEC_PUSH(profile->files, file);
    else
        free(file.path);
    return index;
}

static uint32_t add_label(struct profile *profile, const char *key, const char *value)
{
    if (!key)
        return 0;
    struct buf pair = {0};
    buf_add(&pair, key, strlen(key) + 1);
    buf_puts(&pair, value);
    size_t number = intern_add(&profile->labels, pair.data, pair.len);
    buf_free(&pair);
    return (uint32_t)number + 1;
}

/* `files` gives the profile's file for each of the dump's modules. */
static void add_stack(struct profile *profile, const struct parsed_dump *dump, const size_t *files,
                      const struct parsed_stack *stack, uint32_t label)
{
    uint32_t *key = xcalloc(stack->depth + 1, sizeof *key);
    size_t words = 0;
    key[words++] = label;
    bool below_other_code = false;
    for (size_t i = 0; i < stack->depth; i++) {
        struct parsed_frame frame = dump_frame(dump, stack, i);
        struct model_place place = {INTERN_NONE, frame.address};
        bool hidden = false;
        if (frame.module != INTERN_NONE) {
            place.file = files[frame.module];
            place.address -= dump->modules.at[frame.module].head.bias;
            hidden = profile->files.at[place.file].is_hidden;
        }
        if (!hidden || !below_other_code)
            key[words++] = (uint32_t)intern_add(&profile->places, &place, sizeof place);
        below_other_code |= !hidden;
    }
    sample_table_add(&profile->samples, key, words, stack->head.values);
    free(key);
}

static void add_dump(struct profile *profile, const struct parsed_dump *dump, uint32_t label)
{
    const struct dump_begin *begin = &dump->begin;
    if (begin->period)
        profile->period = begin->period;
    if (begin->time_ns && (!profile->time_ns || begin->time_ns < profile->time_ns))
        profile->time_ns = begin->time_ns;
    if (__builtin_add_overflow(profile->duration_ns, begin->duration_ns, &profile->duration_ns))
        profile->duration_ns = INT64_MAX;

    size_t *files = xcalloc(dump->modules.len + 1, sizeof *files);
    for (size_t i = 0; i < dump->modules.len; i++)
        files[i] = add_file(profile, &dump->modules.at[i]);
    for (size_t i = 0; i < dump->stacks.len; i++)
        add_stack(profile, dump, files, &dump->stacks.at[i], label);
    free(files);
}

int profile_add_dumps(struct profile *profile, const void *bytes, size_t len, const char *label_key,
                      const char *label_value, struct error *err)
{
    for (size_t done = 0; done < len;) {
        struct parsed_dump dump;
        if (dump_parse(&dump, (const char *)bytes + done, len - done, err) < 0)
            return -1;
        if (dump.begin.kind == profile->kind)
            add_dump(profile, &dump, add_label(profile, label_key, label_value));
        done += dump.size;
        dump_free(&dump);
    }
    return 0;
}
