/* A user's benchmark, in C and C++ alike. */
#include <benchalloc.h>
#include <cbench.h>
#include <stdlib.h>

#ifdef __cplusplus
#define NAMED extern "C" __attribute__((noinline))
#else
#define NAMED __attribute__((noinline))
#endif

NAMED unsigned stir(unsigned state)
{
    for (int i = 0; i < 10000; i++)
        state = (state ^ (state >> 7)) * 2654435761U + 1;
    return state;
}

NAMED unsigned *make_box(unsigned value)
{
    unsigned *box = (unsigned *)malloc(4096);
    if (box)
        *box = value;
    return box;
}

CBENCH(Work, b)
{
    if (getenv("WORK_FAILS"))
        cbench_fatal(b, "asked to fail");
    while (cbench_loop(b)) {
        unsigned *box = make_box(stir(cbench_opaque(1U)));
        cbench_keep(box);
        free(box);
    }
}
