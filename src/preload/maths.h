/* The arithmetic of sampling. The shim links no libm. */
#ifndef PRELOAD_MATHS_H
#define PRELOAD_MATHS_H

#include <stdint.h>

#define MATHS_LN2 0.6931471805599453

/* -ln(u) for u uniform in (0, 1], from 64 random bits: exponential, with mean 1. */
static inline double maths_exponential(uint64_t bits)
{
    uint64_t whole = (bits >> 11) + 1; /* u * 2^53 */
    int exponent = 63 - __builtin_clzll(whole);
    double mantissa = (double)whole / (double)(UINT64_C(1) << exponent);
    double z = (mantissa - 1) / (mantissa + 1), series = 0;
    for (int k = 21; k > 0; k -= 2)
        series = series * z * z + 1.0 / k;
    return (53 - exponent) * MATHS_LN2 - 2 * z * series;
}

/* 1 - exp(-x) for x >= 0: the chance that a sample falls in x mean gaps. */
static inline double maths_hit_chance(double x)
{
    if (x > 40)
        return 1;
    int halvings = 0;
    for (; x > 0.0625; halvings++)
        x /= 2;
    double chance = 0;
    for (int k = 8; k > 0; k--)
        chance = (1 - chance) * x * (1.0 / k);
    while (halvings--)
        chance *= 2 - chance;
    return chance;
}

#endif
