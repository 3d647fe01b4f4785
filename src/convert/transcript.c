#include "convert/transcript.h"

#include "benchfmt/name.h"
#include "util/number.h"
#include "util/utf8.h"

#include <math.h>
#include <string.h>

static const char *const config_keys[] = {"goos", "goarch", "pkg", "cpu"};

static const char *config_key(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(config_keys); i++)
        if (!strcmp(key, config_keys[i]))
            return config_keys[i];
    return NULL;
}

bool transcript_is_config(const char *key)
{
    return config_key(key) != NULL;
}

static const struct bf_config *find_setting(const struct transcript *transcript, const char *key)
{
    for (size_t i = 0; i < transcript->config.len; i++)
        if (!strcmp(transcript->config.at[i].key, key))
            return &transcript->config.at[i];
    return NULL;
}

void transcript_set(struct transcript *transcript, const char *key, const char *value)
{
    if (config_key(key)) {
        if (!find_setting(transcript, key))
            VEC_PUSH(transcript->config, (struct bf_config){config_key(key), xstrdup(value)});
        return;
    }
    struct buf part = {0};
    buf_putc(&part, '/');
    bf_name_escape(&part, key + (*key == '/'));
    buf_putc(&part, '=');
    bf_name_escape(&part, value);
    size_t suffix = bf_name_suffix_start(part.data);
    if (suffix < part.len) /* gcc-12 would be gcc on 12 CPUs */
        part.data[suffix] = '_';
    VEC_PUSH(transcript->parts, buf_take(&part));
}

static void write_config(struct transcript *transcript, struct buf *out,
                         const struct bf_result *result)
{
    VEC(struct bf_config) config = {0};
    for (size_t i = 0; i < COUNT_OF(config_keys); i++) {
        const struct bf_config *setting = find_setting(transcript, config_keys[i]);
        if (setting)
            VEC_PUSH(config, *setting);
    }
    for (size_t i = 0; i < result->config_count; i++)
        if (!find_setting(transcript, result->config[i].key))
            VEC_PUSH(config, result->config[i]);
    bf_write_config(&transcript->writer, out, config.at, config.len);
    free(config.at);
}

static void write_name(struct transcript *transcript, struct buf *out, const char *name)
{
    size_t start = out->len, suffix = bf_name_suffix_start(name);
    buf_puts(out, BF_PREFIX);
    buf_add(out, name, suffix);
    for (size_t i = 0; i < transcript->parts.len; i++) {
        const char *part = transcript->parts.at[i];
        if (!memmem(out->data + start, out->len - start, part, strcspn(part, "=") + 1))
            buf_puts(out, part);
    }
    buf_puts(out, name + suffix);

    /* One long name should not push all later lines off the screen. */
    enum { WIDEST = 60 };
    size_t width = utf8_length(out->data + start), *column = &transcript->writer.name_width;
    if (width > *column && width <= WIDEST)
        *column = width;
    buf_printf(out, "%*s", (int)(*column > width ? *column - width : 0), "");
}

/* The fewest digits that read back the same; a large number is spelled out, as Go's are. */
static void write_value(struct buf *out, const struct bf_value *v)
{
    struct buf text = {0};
    if (fabs(v->value) >= 1e6 && fabs(v->value) < 1e15) {
        for (int decimals = 0; strtod(buf_str(&text), NULL) != v->value; decimals++) {
            buf_set_len(&text, 0);
            buf_printf(&text, "%.*f", decimals, v->value);
        }
    } else {
        number_shortest(&text, v->value);
    }
    buf_printf(out, "\t%10s %s", text.data, v->unit);
    buf_free(&text);
}

void transcript_result(struct transcript *transcript, struct buf *out,
                       const struct bf_result *result)
{
    write_config(transcript, out, result);
    write_name(transcript, out, result->name);
    buf_printf(out, "\t%8lld", (long long)result->iterations);
    for (size_t i = 0; i < result->value_count; i++)
        write_value(out, &result->values[i]);
    buf_putc(out, '\n');
}

void transcript_free(struct transcript *transcript)
{
    for (size_t i = 0; i < transcript->config.len; i++)
        free((char *)transcript->config.at[i].value);
    free(transcript->config.at);
    strings_free(&transcript->parts);
    bf_writer_free(&transcript->writer);
}
