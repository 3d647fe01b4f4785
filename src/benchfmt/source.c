#include "benchfmt/source.h"

#include "util/utf8.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK = 1 << 16 };

static void drop(struct buf *buf, size_t count)
{
    if (count)
        memmove(buf->data, buf->data + count, buf->len - count);
    buf_set_len(buf, buf->len - count);
}

/* Without a mark, UTF-16 shows in the zero bytes of its first two characters. */
static void detect(struct bf_source *source)
{
    unsigned char head[4] = {1, 1, 1, 1};
    memcpy(head, buf_str(&source->raw), source->raw.len < 4 ? source->raw.len : 4);
    source->encoding = SOURCE_UTF8;
    if (!memcmp(head, "\xFF\xFE", 2) || (head[0] && !head[1] && head[2] && !head[3]))
        source->encoding = SOURCE_UTF16_LE;
    else if (!memcmp(head, "\xFE\xFF", 2) || (!head[0] && head[1] && !head[2] && head[3]))
        source->encoding = SOURCE_UTF16_BE;
    else if (!memcmp(head, "\xEF\xBB\xBF", 3))
        drop(&source->raw, 3);
}

static uint32_t unit_at(const struct bf_source *source, size_t at)
{
    const unsigned char *bytes = (const unsigned char *)source->raw.data + at;
    return source->encoding == SOURCE_UTF16_LE ? bytes[0] | (uint32_t)bytes[1] << 8
                                               : bytes[1] | (uint32_t)bytes[0] << 8;
}

static size_t decode_utf16(struct bf_source *source)
{
    size_t at = 0, len = source->raw.len;
    while (at + (source->ended ? 2 : 4) <= len) {
        uint32_t rune = unit_at(source, at);
        at += 2;
        if (rune >> 10 == 0xD800 >> 10 && at + 2 <= len &&
            unit_at(source, at) >> 10 == 0xDC00 >> 10) {
            rune = 0x10000 + ((rune & 0x3FF) << 10 | (unit_at(source, at) & 0x3FF));
            at += 2;
        }
        if (rune != 0xFEFF)
            utf8_encode(&source->text, rune >> 11 == 0xD800 >> 11 ? UTF8_REPLACEMENT : rune);
    }
    return at;
}

static void decode(struct bf_source *source)
{
    if (source->encoding == SOURCE_UNKNOWN && source->raw.len < 4 && !source->ended)
        return;
    if (source->encoding == SOURCE_UNKNOWN)
        detect(source);
    if (source->encoding != SOURCE_UTF8) {
        drop(&source->raw, decode_utf16(source));
        return;
    }
    buf_add(&source->text, source->raw.data, source->raw.len);
    buf_set_len(&source->raw, 0);
}

int bf_source_fill(struct bf_source *source, size_t want, struct error *err)
{
    buf_puts(&source->text, "");
    drop(&source->text, source->taken);
    source->taken = 0;
    while (source->text.len < want && !source->ended) {
        ssize_t got =
            source->fd < 0 ? 0 : read(source->fd, buf_reserve(&source->raw, CHUNK), CHUNK);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return error_set(err, "%s", strerror(errno));
        buf_set_len(&source->raw, source->raw.len + (size_t)got);
        source->ended = got == 0;
        decode(source);
    }
    return 0;
}

void bf_source_free(struct bf_source *source)
{
    buf_free(&source->raw);
    buf_free(&source->text);
}
