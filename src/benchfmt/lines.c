#include "benchfmt/lines.h"

#include <ctype.h>
#include <string.h>

/* Returns what follows the escape sequence that `at` begins. */
static const char *skip_escape(const char *at)
{
    char kind = *++at;
    if (kind == '[') {
        for (at++; *at >= 0x20 && *at <= 0x3F; at++)
            continue;
    } else if (kind == ']') {
        at += strcspn(at, "\a\033");
        at += *at == '\033';
    } else {
        while (*at >= 0x20 && *at <= 0x2F)
            at++;
    }
    return at + (*at != '\0');
}

static void remove_escapes(struct bf_line *line)
{
    char *to = line->text;
    for (const char *from = to, *end = to + line->len; from < end;) {
        if (*from == '\033')
            from = skip_escape(from);
        else
            *to++ = *from++;
    }
    *to = '\0';
    line->len = (size_t)(to - line->text);
}

/* In a shape, 9 is a digit and any other character is itself. Moves on only if all of it is there.
 */
static bool accept(const char **at, const char *shape)
{
    size_t i = 0;
    for (; shape[i]; i++)
        if (shape[i] == '9' ? !isdigit((unsigned char)(*at)[i]) : (*at)[i] != shape[i])
            return false;
    *at += i;
    return true;
}

/* "2026-01-02T03:04:05.678Z ", "[03:04:05] " and their kin. Returns what follows, or NULL. */
static const char *skip_timestamp(const char *at)
{
    bool bracket = accept(&at, "[");
    if (accept(&at, "9999-99-99") || accept(&at, "9999/99/99"))
        at += *at == 'T' || *at == ' ';
    if (!accept(&at, "99:99:99"))
        return NULL;
    if (*at == '.' || *at == ',')
        at += 1 + strspn(at + 1, "0123456789");
    if (*at == '+' || *at == '-')
        at += 1 + strspn(at + 1, "0123456789:");
    else if (!accept(&at, "Z"))
        accept(&at, " UTC");
    if (bracket ? !accept(&at, "]") : *at && !isblank((unsigned char)*at))
        return NULL;
    at += isblank((unsigned char)*at) != 0;
    if (!accept(&at, "99O ")) /* GitLab names the stream */
        accept(&at, "99E ");
    return at;
}

/* GitHub's downloaded logs put the job and the step, each with a tab, before the time. */
static const char *skip_log_prefix(const char *text)
{
    const char *rest = skip_timestamp(text);
    for (int tabs = 0; !rest && tabs < 2 && (text = strchr(text, '\t')); tabs++) {
        text++;
        accept(&text, "\xEF\xBB\xBF");
        rest = tabs ? skip_timestamp(text) : NULL;
    }
    return rest;
}

void bf_clean_line(struct bf_line *line)
{
    if (memchr(line->text, '\033', line->len))
        remove_escapes(line);
    const char *start = line->text;
    accept(&start, "\xEF\xBB\xBF"); /* where files were joined */
    const char *rest = memchr(line->text, ':', line->len) ? skip_log_prefix(start) : NULL;
    size_t skipped = (size_t)((rest ? rest : start) - line->text);
    line->text += skipped;
    line->len -= skipped;
}

/* The length up to the first line break, or all of it. */
static size_t line_length(const char *text, size_t len)
{
    size_t at = 0;
    while ((at += strcspn(text + at, "\r\n")) < len && !text[at])
        at++;
    return at;
}

int bf_next_line(struct bf_source *source, struct bf_line *line, struct error *err)
{
    size_t left, len;
    for (;;) {
        left = source->text.len - source->taken;
        len = left ? line_length(source->text.data + source->taken, left) : 0;
        if (len > BF_LONGEST_LINE)
            return error_set(err, "line %zu is longer than 1 MiB", line->number + 1);
        /* One byte more tells CR from CRLF. */
        if (len + 1 < left || source->ended)
            break;
        if (bf_source_fill(source, 2 * left + 2, err) != 0)
            return -1;
    }
    if (!left)
        return 0;
    char *text = source->text.data + source->taken;
    *line = (struct bf_line){text, len, line->number + 1, len == left};
    source->taken += len + (len < left) + (text[len] == '\r' && text[len + 1] == '\n');
    text[len] = '\0';
    bf_clean_line(line);
    return 1;
}
