#include "varint_data.h"

#include "random.h"

#define NOW_MS UINT64_C(1700000000000)

static uint64_t value_of_width(uint64_t *seed, int bytes)
{
    if (bytes == 6)
        return NOW_MS + random_below(seed, 3600000);
    uint64_t low = bytes == 1 ? 0 : UINT64_C(1) << (7 * (bytes - 1));
    uint64_t high = UINT64_C(1) << (7 * bytes);
    return low + random_below(seed, high - low);
}

void varint_data_fill(uint64_t *values, size_t count)
{
    static const int widths[10] = {1, 1, 1, 1, 2, 2, 2, 4, 4, 6};
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++)
        values[i] = value_of_width(&seed, widths[i % 10]);
}

size_t varint_data_encode(const uint64_t *values, size_t count, uint8_t *out)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t value = values[i];
        for (; value >= 0x80; value >>= 7)
            out[size++] = (uint8_t)(value | 0x80);
        out[size++] = (uint8_t)value;
    }
    return size;
}
