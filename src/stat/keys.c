#include "stat/keys.h"

#include "benchfmt/name.h"

#include <string.h>

/* The base, or a part with its slash, that begins at `at`. */
static struct slice part_at(const char *name, size_t at, size_t end, bool is_base)
{
    const char *slash = memchr(name + at + !is_base, '/', end - at - !is_base);
    return (struct slice){name + at, slash ? (size_t)(slash - name) - at : end - at};
}

static struct slice part_key(struct slice part)
{
    const char *equals = memchr(part.text, '=', part.len);
    return (struct slice){part.text, equals ? (size_t)(equals - part.text) : 0};
}

static struct slice name_value(const char *name, const char *key)
{
    size_t end = bf_name_suffix_start(name), len = strlen(key);
    if (name[end] && !strcmp(key, "/gomaxprocs"))
        return (struct slice){name + end + 1, strlen(name + end + 1)};
    for (size_t at = part_at(name, 0, end, true).len; at < end;) {
        struct slice part = part_at(name, at, end, false);
        if (part_key(part).len == len && !memcmp(part.text, key, len))
            return (struct slice){part.text + len + 1, part.len - len - 1};
        at += part.len;
    }
    return (struct slice){"", 0};
}

struct slice key_value(const struct subject *subject, const char *key)
{
    const struct bf_result *result = subject->result;
    const char *value = "";
    if (*key == '/')
        return name_value(result->name, key);
    if (!strcmp(key, ".name"))
        return part_at(result->name, 0, bf_name_suffix_start(result->name), true);
    if (!strcmp(key, ".fullname"))
        value = result->name;
    else if (!strcmp(key, ".file"))
        value = subject->file;
    for (size_t i = 0; i < result->config_count && !*value; i++)
        if (!strcmp(result->config[i].key, key))
            value = result->config[i].value;
    return (struct slice){value, strlen(value)};
}

void key_name_without(struct buf *out, const char *name, const struct intern *claimed)
{
    size_t end = bf_name_suffix_start(name), at = part_at(name, 0, end, true).len;
    if (intern_find_str(claimed, ".name") != INTERN_NONE)
        buf_putc(out, '*');
    else
        buf_add(out, name, at);
    while (at < end) {
        struct slice part = part_at(name, at, end, false), key = part_key(part);
        if (intern_find(claimed, key.text, key.len) == INTERN_NONE)
            buf_add(out, part.text, part.len);
        at += part.len;
    }
    if (intern_find_str(claimed, "/gomaxprocs") == INTERN_NONE)
        buf_puts(out, name + end);
}
