/* The steps of the checksum that docs/workloads.md defines. */
#ifndef DECODE_FNV_H
#define DECODE_FNV_H

#include <stdint.h>
#include <string.h>

#define FNV_OFFSET UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

/* A repeated field is its length, then its elements. */
#define ADD_REPEATED(hash, add, message, field)                                                    \
    do {                                                                                           \
        add_integer(hash, (message)->n_##field);                                                   \
        for (size_t i = 0; i < (message)->n_##field; i++)                                          \
            add(hash, (message)->field[i]);                                                        \
    } while (0)

static inline void add_byte(uint64_t *hash, uint8_t byte)
{
    *hash = (*hash ^ byte) * FNV_PRIME;
}

/* Conversion to the parameter's type sign-extends a negative value. */
static inline void add_integer(uint64_t *hash, uint64_t value)
{
    for (int shift = 0; shift < 64; shift += 8)
        add_byte(hash, (uint8_t)(value >> shift));
}

static inline void add_double(uint64_t *hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    add_integer(hash, bits);
}

static inline void add_text(uint64_t *hash, const char *text, size_t size)
{
    add_integer(hash, size);
    for (size_t i = 0; i < size; i++)
        add_byte(hash, (uint8_t)text[i]);
}

/* Both oneofs overlay an integer and a double, so the integer holds the bits of either. */
static inline void add_oneof(uint64_t *hash, unsigned field_number, uint64_t bits)
{
    add_integer(hash, field_number);
    add_integer(hash, field_number ? bits : 0);
}

#endif
