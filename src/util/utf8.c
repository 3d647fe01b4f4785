#include "util/utf8.h"

#include <string.h>

size_t utf8_decode(const char *text, size_t len, uint32_t *rune)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        *rune = bytes[0];
        return 1;
    }
    *rune = UTF8_REPLACEMENT;
    size_t size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || size > len)
        return 1;
    uint32_t value = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 1;
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value < least[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 1;
    *rune = value;
    return size;
}

void utf8_encode(struct buf *out, uint32_t rune)
{
    static const unsigned char lead[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (rune >= 0x80) + (rune >= 0x800) + (rune >= 0x10000);
    buf_putc(out, (char)(lead[more] | rune >> (6 * more)));
    while (more--)
        buf_putc(out, (char)(0x80 | (rune >> (6 * more) & 0x3F)));
}

size_t utf8_length(const char *text)
{
    size_t count = 0;
    uint32_t rune;
    for (size_t at = 0, len = strlen(text); at < len; count++)
        at += utf8_decode(text + at, len - at, &rune);
    return count;
}
