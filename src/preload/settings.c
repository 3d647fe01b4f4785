#include "preload/settings.h"

#include "benchfmt/result.h"
#include "preload/control.h"
#include "preload/ledger.h"
#include "preload/output.h"
#include "util/utf8.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define ORIGIN_VARIABLE "BENCHALLOC_ORIGIN"
#define DEFAULT_SNAPSHOTS "benchalloc.pb.gz"

struct settings settings;

static const char *origin_dir; /* where the first process began */
static bool inherited, used_origin;

static const char *variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

/* Descendants have the same variables, and one warning is enough. */
static void complain(const char *name, const char *advice)
{
    if (!inherited)
        output_warn(name, "=", variable(name), " is ignored: ", advice, NULL);
    used_origin = true;
}

static bool parse_number(const char *text, int64_t most, int64_t *value)
{
    char *end;
    errno = 0;
    long long parsed = strtoll(text, &end, 10);
    if (errno || *end || parsed < 1 || parsed > most)
        return false;
    *value = parsed;
    return true;
}

static int64_t number(const char *name, int64_t most, int64_t fallback, const char *advice)
{
    const char *text = variable(name);
    if (text && !parse_number(text, most, &fallback))
        complain(name, advice);
    return fallback;
}

/* The program may overwrite its environment and arguments, so strings are copied. */
static struct text room_for(size_t size)
{
    static char none[1];
    char *space = arena_alloc(size);
    return space ? (struct text){space, 0, size} : TEXT_IN(none);
}

static const char *starting_dir(void)
{
    if (!origin_dir) {
        struct text dir = room_for(PATH_MAX);
        origin_dir = getcwd(dir.start, dir.size) ? dir.start : ".";
    }
    return origin_dir;
}

/* A `%` in the directory is doubled, so that it is never taken for %p. */
static const char *absolute(const char *path)
{
    if (!path)
        return NULL;
    const char *dir = *path == '/' ? "" : starting_dir();
    struct text whole = room_for(2 * strlen(dir) + strlen(path) + 2);
    used_origin |= *dir != '\0';
    for (const char *c = dir; *c; c++)
        text_add(&whole, (char[]){*c, (char)(*c == '%' ? '%' : '\0'), '\0'});
    text_add(&whole, *dir ? "/" : "");
    text_add(&whole, path);
    return whole.start;
}

bool settings_expand(struct text *out, const char *path)
{
    bool had_pid = false;
    for (; *path; path++) {
        bool is_pid = path[0] == '%' && path[1] == 'p';
        if (is_pid)
            text_add_number(out, (uint64_t)getpid(), 10);
        else
            text_add_char(out, *path);
        had_pid |= is_pid;
        path += is_pid || (path[0] == '%' && path[1] == '%');
    }
    return had_pid;
}

/* A name is one word; every byte of a white-space character outside ASCII is replaced too. */
static void add_word(struct text *out, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        size_t wide = c[0] == 0xC2 && (c[1] == 0x85 || c[1] == 0xA0) ? 2 : 0;
        if (c[0] >= 0xE1 && c[0] <= 0xE3 && c[1] && c[2])
            wide = utf8_is_space((c[0] & 15U) << 12 | (c[1] & 63U) << 6 | (c[2] & 63U)) ? 3 : 0;
        text_add_char(out, (char)(*c <= ' ' || *c == 0x7F || wide ? '_' : *c));
        c += wide ? wide - 1 : 0;
    }
}

static void read_names(void)
{
    enum { LONGEST = 400 };
    struct text command = room_for(LONGEST / 2), name = room_for(LONGEST);
    text_add(&command, program_invocation_short_name);
    settings.command = command.start;
    const char *given = variable("BENCHALLOC_NAME");
    text_add(&name, given && !strncmp(given, BF_PREFIX, BF_PREFIX_LEN) ? "" : BF_PREFIX);
    text_add(&name, given ? "" : "Process/cmd=");
    add_word(&name, given ? given : settings.command);
    /* The end of "gcc-12" would be read as a CPU count. */
    char *dash = given ? NULL : strrchr(name.start, '-');
    if (dash && dash[1] && !dash[1 + strspn(dash + 1, "0123456789")])
        *dash = '_';
    settings.name = name.start;
}

static void read_origin(void)
{
    const char *origin = variable(ORIGIN_VARIABLE);
    char *dir = NULL;
    long pid = origin ? strtol(origin, &dir, 10) : 0;
    inherited = pid > 0 && *dir == ':';
    settings.first_pid = inherited ? (pid_t)pid : getpid();
    if (inherited) {
        struct text kept = room_for(strlen(dir));
        text_add(&kept, dir + 1);
        origin_dir = kept.start;
    }
}

static int read_signal(const char *name)
{
    const char *text = variable(name);
    int64_t found = 0;
    if (!text)
        return 0;
    if (!parse_number(text, SIGRTMAX, &found))
        for (int i = 1; i < SIGRTMIN; i++)
            if (sigabbrev_np(i) &&
                !strcasecmp(sigabbrev_np(i), text + (strncasecmp(text, "SIG", 3) ? 0 : 3)))
                found = i;
    switch (found) {
    case SIGKILL:
    case SIGSTOP:
    case SIGSEGV:
    case SIGBUS:
    case SIGILL:
    case SIGFPE:
    case SIGABRT:
    case SIGTRAP:
    case SIGSYS:
    case SIGCHLD:
    case SIGPIPE:
    case SIGXFSZ:
        break;
    default:
        if (found && (found <= SIGSYS || found >= SIGRTMIN))
            return (int)found;
    }
    complain(name, "name a signal that is free to use, such as USR2");
    return 0;
}

/* Better now than after a long run. */
static bool can_create(const char *name, const char *path)
{
    static char space[PATH_MAX];
    struct text dir = TEXT_IN(space);
    settings_expand(&dir, path);
    struct stat info;
    int cause = 0;
    if (stat(space, &info) == 0) {
        cause = S_ISDIR(info.st_mode) ? EISDIR : access(space, W_OK) == 0 ? 0 : errno;
    } else if (errno != ENOENT) {
        cause = errno;
    } else {
        char *slash = strrchr(space, '/');
        if (slash)
            slash[1] = '\0';
        cause = access(space, W_OK | X_OK) == 0 ? 0 : errno;
    }
    if (cause)
        complain(name, output_cause(cause));
    return !cause;
}

static void read_public(void)
{
    const char *children = variable("BENCHALLOC_CHILDREN");
    settings.children = !children || strcmp(children, "0") != 0;
    if (children && settings.children && strcmp(children, "1") != 0)
        complain("BENCHALLOC_CHILDREN", "use 0 or 1");
    settings.reports = settings.children || settings.first_pid == getpid();
    if (!settings.reports)
        return;
    settings.out = absolute(variable("BENCHALLOC_OUT"));
    if (settings.out && !can_create("BENCHALLOC_OUT", settings.out))
        settings.out = NULL;
    output_keep_stderr(!settings.out);
    settings.ops = number("BENCHALLOC_OPS", INT64_MAX, 1, "use a whole number, 1 or more");
    settings.profile = absolute(variable("BENCHALLOC_MEMPROFILE"));
    if (settings.profile && !can_create("BENCHALLOC_MEMPROFILE", settings.profile))
        settings.profile = NULL;
    settings.snapshot_signal = read_signal("BENCHALLOC_SIGNAL");
    settings.snapshots = settings.profile || !settings.snapshot_signal
                             ? settings.profile
                             : absolute(DEFAULT_SNAPSHOTS);
    int64_t rate = number("BENCHALLOC_MEMPROFILERATE", CONTROL_LARGEST_RATE, CONTROL_DEFAULT_RATE,
                          "use a number of bytes from 1 to 1073741824");
    settings.heap_rate = settings.snapshots ? rate : 0;
    used_origin |= settings.snapshots || !settings.children;
}

static void read_ledger(const char *dir)
{
    struct text kept = room_for(strlen(dir) + 1);
    text_add(&kept, dir);
    settings.ledger_dir = kept.start;
    settings.reports = settings.children = true;
    settings.heap_rate = number(LEDGER_HEAP_VARIABLE, CONTROL_LARGEST_RATE, 0, "not a rate");
    settings.cpu_hertz = number(LEDGER_CPU_VARIABLE, INT64_MAX, 0, "not a rate");
    settings.tracks_peak = variable(LEDGER_PEAK_VARIABLE) != NULL;
}

void settings_read(void)
{
    if (variable(CONTROL_VARIABLE))
        return;
    const char *ledger = variable(LEDGER_VARIABLE);
    read_origin();
    read_names();
    output_start();
    if (ledger)
        read_ledger(ledger);
    else
        read_public();
}

void settings_bequeath(void)
{
    if (inherited || !used_origin || !environ)
        return;
    size_t count = 0;
    while (environ[count])
        count++;
    struct text entry = room_for(strlen(starting_dir()) + 64);
    /* Some code looks for the auxiliary vector after the environment: let it find an empty one. */
    char **longer = arena_alloc((count + 4) * sizeof *longer);
    if (!longer)
        return;
    text_add(&entry, ORIGIN_VARIABLE "=");
    text_add_number(&entry, (uint64_t)settings.first_pid, 10);
    text_add(&entry, ":");
    text_add(&entry, starting_dir());
    memcpy(longer, environ, count * sizeof *longer);
    longer[count] = entry.start;
    environ = longer;
}
