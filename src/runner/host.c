#include "runner/host.h"

#include "util/buf.h"
#include "util/mem.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <cpuid.h>
#define GOARCH "amd64"
#elif defined(__aarch64__)
#define GOARCH "arm64"
#elif defined(__riscv)
#define GOARCH "riscv64"
#elif defined(__powerpc64__)
#define GOARCH "ppc64le"
#else
#define GOARCH ""
#endif

/* The file's first two numbers; 0 for any that is missing, such as "max". */
static void read_numbers(const char *dir, const char *name, long long numbers[2])
{
    struct buf text = {0};
    char *path = xformat("/sys/fs/cgroup%s/%s", dir, name), *end;
    buf_read_file(&text, path);
    numbers[0] = strtoll(buf_str(&text), &end, 10);
    numbers[1] = strtoll(end, NULL, 10);
    buf_free(&text);
    free(path);
}

/* The quota in CPUs, rounded up, or 0. */
static long long cgroup_limit(void)
{
    struct buf groups = {0};
    long long quota[2], period[2];
    buf_putc(&groups, '\n');
    buf_read_file(&groups, "/proc/self/cgroup");
    char *line = strstr(groups.data, "\n0::");
    read_numbers(line ? strtok(line + 4, "\n") : "", "cpu.max", quota);
    buf_free(&groups);
    if (quota[0] <= 0) {
        read_numbers("/cpu", "cpu.cfs_quota_us", quota);
        read_numbers("/cpu", "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    return quota[0] > 0 && quota[1] > 0 ? (quota[0] + quota[1] - 1) / quota[1] : 0;
}

int host_cpus(void)
{
    cpu_set_t set;
    long long cpus = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set)
                                                                 : sysconf(_SC_NPROCESSORS_ONLN);
    long long limit = cgroup_limit();
    if (limit == 1)
        limit = 2; /* as Go does */
    return (int)(limit && limit < cpus ? limit : cpus);
}

static char *trimmed(const char *text, size_t len)
{
    for (; len && *text == ' '; len--)
        text++;
    while (len && text[len - 1] == ' ')
        len--;
    return xstrndup(text, len);
}

static char *cpu_model(void)
{
#ifdef __x86_64__
    unsigned brand[13] = {0};
    for (size_t i = 0; i < 3; i++)
        __get_cpuid(0x80000002 + (unsigned)i, &brand[4 * i], &brand[4 * i + 1], &brand[4 * i + 2],
                    &brand[4 * i + 3]);
    if (brand[0])
        return trimmed((char *)brand, strlen((char *)brand));
#endif
    struct buf info = {0};
    buf_read_file(&info, "/proc/cpuinfo");
    const char *line = strstr(buf_str(&info), "model name");
    const char *colon = line ? strchr(line, ':') : NULL;
    char *model = colon ? trimmed(colon + 1, strcspn(colon + 1, "\n")) : xstrdup("");
    buf_free(&info);
    return model;
}

void host_config(struct bf_config config[HOST_CONFIG_COUNT], const char *pkg)
{
    static char *model;
    if (!model)
        model = cpu_model();
    config[0] = (struct bf_config){"goos", "linux"};
    config[1] = (struct bf_config){"goarch", GOARCH};
    config[2] = (struct bf_config){"pkg", pkg};
    config[3] = (struct bf_config){"cpu", model};
}
