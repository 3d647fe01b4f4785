#include "stat/lexer.h"

#include "benchfmt/fields.h"
#include "util/regex.h"

#include <stdlib.h>

int lexer_fail(const struct lexer *lexer, const char *complaint)
{
    const char *rest = lexer->source + lexer->start;
    if (!*rest)
        return error_set(lexer->err, "%s at the end", complaint);
    return error_set(lexer->err, "%s at `%.40s`", complaint, rest);
}

/* Reads one of Go's escapes, from after its backslash. Returns its length, or 0. */
static size_t unescape(const char *at, struct buf *out)
{
    static const char letters[] = "abfnrtv\\\"", meanings[] = "\a\b\f\n\r\t\v\\\"";
    const char *letter = *at ? strchr(letters, *at) : NULL;
    if (letter) {
        buf_putc(out, meanings[letter - letters]);
        return 1;
    }
    bool octal = *at >= '0' && *at <= '7', is_byte = octal || *at == 'x';
    size_t count = octal ? 3 : *at == 'x' ? 2 : *at == 'u' ? 4 : *at == 'U' ? 8 : 0;
    char digits[9] = "";
    if (!count || strspn(at + !octal, octal ? "01234567" : "0123456789abcdefABCDEF") < count)
        return 0;
    unsigned long value = strtoul(memcpy(digits, at + !octal, count), NULL, octal ? 8 : 16);
    if (!value || value > (is_byte ? 0xFF : 0x10FFFF) || value >> 11 == 0xD800 >> 11)
        return 0;
    if (is_byte)
        buf_putc(out, (char)value);
    else
        utf8_encode(out, (uint32_t)value);
    return count + !octal;
}

static int read_quoted(struct lexer *lexer)
{
    const char *at = lexer->source + lexer->start + 1;
    for (size_t len; *at != '"'; at++) {
        if (!*at)
            return lexer_fail(lexer, "missing end quote");
        if (*at != '\\')
            buf_putc(&lexer->word, *at);
        else if ((len = unescape(at + 1, &lexer->word)))
            at += len;
        else
            return lexer_fail(lexer, "bad escape sequence");
    }
    lexer->end = (size_t)(at + 1 - lexer->source);
    return 0;
}

static int read_regexp(struct lexer *lexer)
{
    const char *body = lexer->source + lexer->start + 1;
    size_t len = regex_span(body, "/");
    if (!body[len])
        return lexer_fail(lexer, "missing closing /");
    const char *after = body + len + 1;
    if (*after && !bf_space_length(after) && !strchr("():@,-*", *after))
        return lexer_fail(lexer,
                          "a regexp must end before a space or an operator (write \\/ for /)");
    buf_add(&lexer->word, body, len);
    lexer->token = TOKEN_REGEXP;
    lexer->end = (size_t)(after - lexer->source);
    return 0;
}

int lexer_advance(struct lexer *lexer, bool value_next)
{
    const char *at = bf_skip_space((char *)lexer->source + lexer->end);
    lexer->start = (size_t)(at - lexer->source);
    buf_set_len(&lexer->word, 0);
    buf_puts(&lexer->word, "");
    if (strchr("():@,-*", *at)) {
        lexer->token = (unsigned char)*at;
        lexer->end = lexer->start + (*at != '\0');
        return 0;
    }
    lexer->token = TOKEN_WORD;
    if (*at == '"')
        return read_quoted(lexer);
    if (*at == '/' && value_next)
        return read_regexp(lexer);
    for (; !strchr("():@,", *at) && !bf_space_length(at); at++)
        buf_putc(&lexer->word, *at);
    lexer->end = (size_t)(at - lexer->source);
    if (!strcmp(lexer->word.data, "AND") || !strcmp(lexer->word.data, "OR"))
        lexer->token = *lexer->word.data == 'A' ? TOKEN_AND : TOKEN_OR;
    return 0;
}
