#include "convert/detect.h"

#include "benchfmt/lines.h"
#include "util/mem.h"
#include "util/regex.h"

#include <string.h>

/* A build's log may come first. Of each line the start is enough. */
enum { FURTHEST = 16 << 20, LINE_START = 4096 };

static struct sign {
    enum convert_format format;
    bool document;
    const char *pattern;
    struct regex *regex;
} signs[] = {
    {CONVERT_GO, false, "^goos: |^Benchmark\\S*\\s+\\d+\\s+[-+.\\d]|^\\{.*\"Action\"", NULL},
    {CONVERT_LIBTEST, false,
     "^[i.F]*test (.* \\.\\.\\. (bench:|FAILED)|result: )|^bench: .* ns/iter|"
     "^\\{.*\"type\": *\"(suite|bench)\"",
     NULL},
    {CONVERT_GOOGLE, true, "^\\{\\s*\"(context|benchmarks)\"", NULL},
    {CONVERT_HYPERFINE, true, "^\\{\\s*\"results\"", NULL},
    {CONVERT_CATCH2, true, "^<(\\?xml|Catch)", NULL},
};

static const struct sign *find_sign(const struct buf *line)
{
    for (struct sign *sign = signs; sign < signs + COUNT_OF(signs); sign++) {
        if (!sign->regex)
            sign->regex = regex_compile(sign->pattern, &(struct error){0});
        if (regex_match(sign->regex, line->data, line->len))
            return sign;
    }
    return NULL;
}

/* Reads until the line at `at` is whole, or long enough, and gives its length so far. */
static int peek_line(struct bf_source *source, size_t at, size_t *len, struct error *err)
{
    for (;;) {
        const char *text = buf_str(&source->text) + at;
        size_t left = source->text.len - at;
        for (*len = 0;
             *len < left && *len < LINE_START && text[*len] != '\n' && text[*len] != '\r';)
            ++*len;
        if (*len < left || source->ended)
            return 0;
        if (bf_source_fill(source, source->text.len + 1, err) != 0)
            return -1;
    }
}

static void add_cleaned(struct buf *out, const char *text, size_t len)
{
    char copy[LINE_START + 1];
    memcpy(copy, text, len);
    copy[len] = '\0';
    struct bf_line line = {.text = copy, .len = len};
    bf_clean_line(&line);
    buf_puts(out, line.text + strspn(line.text, " \t"));
}

/* Line breaks stay, so that messages name the right line. */
static void blank_out(char *text, size_t len)
{
    for (size_t i = 0; i < len; i++)
        if (text[i] != '\n')
            text[i] = ' ';
}

int detect_format(struct bf_source *source, enum convert_format *format, struct error *err)
{
    if (*format == CONVERT_GO || *format == CONVERT_LIBTEST)
        return 0;
    const struct sign *sign = NULL;
    struct buf line = {0};
    size_t start = 0;
    int status = 0;
    for (size_t at = 0, len; !sign && at < FURTHEST; at += len + 1) {
        if ((status = peek_line(source, at, &len, err)) != 0 || at == source->text.len)
            break;
        /* A lone brace is judged with the key that follows it. */
        const char *previous = buf_str(&line);
        if (*previous != '{' || previous[1 + strspn(previous + 1, " \t")]) {
            buf_set_len(&line, 0);
            start = at;
        }
        add_cleaned(&line, source->text.data + at, len);
        sign = find_sign(&line);
        if (at + len == source->text.len)
            break;
    }
    buf_free(&line);
    if (*format == CONVERT_DETECT)
        *format = sign ? sign->format : CONVERT_GO;
    if (sign && sign->document && sign->format == *format)
        blank_out(source->text.data, start);
    return status;
}
