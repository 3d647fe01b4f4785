/* Parts a program's own time from a profiler's final write, which comes after destructors. */
#include "stopwatch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((destructor)) static void stop(void)
{
    static char status[8192];
    struct stopwatch reading = {stopwatch_now(), 0};
    int fd = open("/proc/self/status", O_RDONLY);
    const char *line = read(fd, status, sizeof status - 1) > 0 ? strstr(status, "VmHWM:") : NULL;
    if (line)
        reading.peak_rss = strtoll(line + strlen("VmHWM:"), NULL, 10) << 10;
    if (write(STOPWATCH_FD, &reading, sizeof reading) < 0)
        _exit(1);
}
