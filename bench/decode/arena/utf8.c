#include "utf8.h"

#include <string.h>

static uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static bool is_ascii(const uint8_t *text, size_t size)
{
    uint64_t seen = 0;
    if (size >= 8) {
        for (size_t i = 0; i < size - 8; i += 8)
            seen |= word_at(text + i);
        seen |= word_at(text + size - 8);
    } else {
        for (size_t i = 0; i < size; i++)
            seen |= text[i];
    }
    return !(seen & UINT64_C(0x8080808080808080));
}

/* The length of the character of several bytes at `text`, or 0. */
static size_t sequence_length(const uint8_t *text, size_t size)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    if (text[0] < 0xc0 || text[0] >= 0xf8 || length > size)
        return 0;
    uint32_t code = text[0] & 0x7f >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[length] || code > 0x10ffff || surrogate ? 0 : length;
}

bool utf8_is_valid(const uint8_t *text, size_t size)
{
    if (is_ascii(text, size))
        return true;
    for (size_t i = 0, length; i < size; i += length) {
        length = text[i] < 0x80 ? 1 : sequence_length(text + i, size - i);
        if (!length)
            return false;
    }
    return true;
}
