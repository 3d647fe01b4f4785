/* A file with one benchmark, whose compilation is timed as C and as C++. */
#include "../../include/cbench.h"

CBENCH(Square, b)
{
    while (cbench_loop(b))
        cbench_keep(cbench_opaque(3) * cbench_opaque(3));
}
