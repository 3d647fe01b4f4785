#include "util/escape.h"

#include "util/utf8.h"

#include <string.h>

static void each_rune(struct buf *out, const char *text, bool (*special)(struct buf *, char))
{
    for (size_t left = strlen(text), size; left; text += size, left -= size) {
        uint32_t rune;
        size = utf8_decode(text, left, &rune);
        if (rune >= 0x80 || !special(out, *text))
            utf8_encode(out, rune);
    }
}

static bool json_special(struct buf *out, char c)
{
    if (c == '"' || c == '\\')
        buf_printf(out, "\\%c", c);
    else if (c < ' ' || c == 0x7F)
        buf_printf(out, "\\u%04x", c);
    else
        return false;
    return true;
}

void escape_json(struct buf *out, const char *text)
{
    buf_putc(out, '"');
    each_rune(out, text, json_special);
    buf_putc(out, '"');
}

static bool ends_with(const struct buf *buf, const char *ending)
{
    return buf->len >= strlen(ending) && !strcmp(buf->data + buf->len - strlen(ending), ending);
}

/* Whether the text ends in ":word", which one more colon could turn into an emoji. */
static bool ends_in_shortcode(const struct buf *buf)
{
    size_t start = buf->len;
    while (start && strchr("abcdefghijklmnopqrstuvwxyz0123456789+-_\\", buf->data[start - 1]))
        start--;
    return start && start < buf->len && buf->data[start - 1] == ':';
}

static bool markdown_special(struct buf *out, char c)
{
    if (c == '<' || c == '>' || c == '&')
        buf_puts(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
    else if (c == '@' || c == '#')
        buf_printf(out, "\\%c<!---->", c); /* or a forge would notify someone, or link an issue */
    else if (c == ':' && ends_in_shortcode(out))
        buf_puts(out, "<!---->:");
    else if (strchr("\\`*_[]|~$", c) || (c == '/' && ends_with(out, ":")) ||
             (c == '.' && ends_with(out, "www"))) /* the last two would make links */
        buf_printf(out, "\\%c", c);
    else if (c < ' ' || c == 0x7F)
        buf_putc(out, ' ');
    else
        return false;
    return true;
}

void escape_markdown(struct buf *out, const char *text)
{
    /* "- " or "1. " at the start would begin a list. */
    size_t digits = strspn(text, "0123456789");
    if (text[digits] && strchr(digits ? ".)" : "+-", text[digits]) && text[digits + 1] == ' ') {
        buf_add(out, text, digits);
        buf_putc(out, '\\');
        text += digits;
    }
    each_rune(out, text, markdown_special);
}

static bool html_special(struct buf *out, char c)
{
    if (strchr("<>&\"'", c))
        buf_printf(out, "&#%d;", c);
    else if (c < ' ' || c == 0x7F)
        buf_putc(out, ' ');
    else
        return false;
    return true;
}

void escape_html(struct buf *out, const char *text)
{
    each_rune(out, text, html_special);
}

void escape_csv(struct buf *out, const char *text)
{
    uint32_t first = 0;
    if (*text)
        utf8_decode(text, strlen(text), &first);
    if (!strpbrk(text, ",\"\r\n") && !utf8_is_space(first) && strcmp(text, "\\.") != 0) {
        buf_puts(out, text);
        return;
    }
    buf_putc(out, '"');
    for (; *text; text++)
        buf_add(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    buf_putc(out, '"');
}
