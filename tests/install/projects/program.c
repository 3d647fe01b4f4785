/* A user's program, which knows nothing of cbench. */
#include <stdlib.h>

static void *volatile kept;

__attribute__((noinline)) static void make_block(void)
{
    kept = malloc(1000);
}

int main(void)
{
    for (int i = 0; i < 7; i++) {
        make_block();
        free(kept);
    }
    return 0;
}
