#include "runner/cli.h"
#include "runner/commands.h"

#include <fcntl.h>
#include <unistd.h>

/* Else a socket or a profile would be opened as stdout or stderr. */
static void fill_standard_descriptors(void)
{
    int fd;
    do
        fd = open("/dev/null", O_RDONLY);
    while (fd >= 0 && fd <= STDERR_FILENO);
    if (fd >= 0)
        close(fd);
}

int main(int argc, char **argv)
{
    fill_standard_descriptors();
    return cli_finish(command_run(argv + (argc > 0)));
}
