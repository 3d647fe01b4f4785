#include "runner/program.h"

#include "runner/cli.h"
#include "runner/countable.h"

#include <errno.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel's limits on a `#!` line, and on scripts that interpret scripts. */
enum { LONGEST_LINE = 256, MOST_INTERPRETERS = 5 };

static bool is_executable(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return false;
    errno = S_ISDIR(info.st_mode) ? EISDIR : EACCES;
    return S_ISREG(info.st_mode) && access(path, X_OK) == 0;
}

static char *search(const char *command, struct error *err)
{
    if (strchr(command, '/')) {
        if (is_executable(command))
            return xstrdup(command);
        error_format(err, "cannot run %s: %s", command, strerror(errno));
        return NULL;
    }
    const char *dirs = getenv("PATH");
    for (dirs = dirs ? dirs : "/bin:/usr/bin";; dirs++) {
        int len = (int)strcspn(dirs, ":");
        char *path = xformat("%.*s/%s", len ? len : 1, len ? dirs : ".", command);
        if (is_executable(path))
            return path;
        free(path);
        dirs += len;
        if (!*dirs)
            break;
    }
    if (is_executable(command))
        error_format(err, "cannot run %s: it is not in PATH; try ./%s", command, command);
    else
        error_format(err, "cannot run \"%s\": it is not in PATH%s", command,
                     strchr(command, ' ') ? "; for a shell's command line, use sh -c" : "");
    return NULL;
}

/* The loader, and a static PIE that its linker did not mark, have a library's type too; but they
 * import nothing. */
bool program_is_library(const char *path)
{
    struct inspection elf;
    struct error unused;
    bool library = inspect_file(path, &elf, &unused) == 0 && elf.is_library && !elf.interpreter &&
                   elf.imports.keys.len && strcmp(basename(path), LD_SO) != 0;
    inspection_free(&elf);
    return library;
}

char *program_find(const char *command, struct error *err)
{
    char *path = search(command, err);
    const char *file = path ? path : command;
    if (!program_is_library(file))
        return path;
    error_format(err,
                 "cannot run %s: it is a library, not a program; run its benchmarks with "
                 "`cbench %s`, or compare two builds with `cbench ab OLD.so NEW.so`",
                 command, file);
    free(path);
    return NULL;
}

/* The program that a script's first line names, looking through `env`. NULL for any other file. */
static char *interpreter_of(const char *path)
{
    char line[LONGEST_LINE + 1] = "", *rest = NULL;
    struct error unused;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    bool is_script = read(fd, line, LONGEST_LINE) > 2 && !strncmp(line, "#!", 2);
    close(fd);
    if (!is_script)
        return NULL;
    line[strcspn(line, "\n")] = '\0';
    const char *word = strtok_r(line + 2, " \t", &rest);
    if (!word || strcmp(basename(word), "env") != 0)
        return word ? xstrdup(word) : NULL;
    do
        word = strtok_r(NULL, " \t", &rest);
    while (word && (*word == '-' || strchr(word, '=')));
    return word ? program_find(word, &unused) : NULL;
}

static bool check_elf(const char *path, const struct inspection *elf)
{
    const char *shown = basename(path), *why = NULL;
    if (elf->is_go)
        why = "is a Go program, whose heap does not use malloc";
    else if (!elf->interpreter && strcmp(shown, LD_SO) == 0)
        return true;
    else if (!elf->interpreter)
        why = "is statically linked";
    else if (strcmp(basename(elf->interpreter), LD_SO) != 0)
        why = "does not use glibc";
    if (why) {
        cli_warn("%s %s, so allocations cannot be counted", shown, why);
        return false;
    }
    /* A program's $ORIGIN is where its symbolic links lead. */
    char *real = realpath(path, NULL);
    struct linkage linkage = linkage_read(real ? real : path);
    bool countable = countable_check(shown, elf, &linkage);
    linkage_free(&linkage);
    free(real);
    return countable;
}

bool program_countable(const char *path)
{
    struct inspection elf;
    struct error unused;
    char *file = xstrdup(path), *next;
    for (int depth = 0; depth < MOST_INTERPRETERS && (next = interpreter_of(file)); depth++) {
        free(file);
        file = next;
    }
    bool countable = inspect_file(file, &elf, &unused) != 0 || check_elf(file, &elf);
    inspection_free(&elf);
    free(file);
    return countable;
}

bool program_list_countable(struct program_verdicts *known, const char *list_path)
{
    bool all = true;
    char *path = NULL;
    size_t room = 0;
    FILE *list = fopen(list_path, "re");
    if (!list)
        return true;
    while (all && getdelim(&path, &room, '\0', list) > 0) {
        size_t index = intern_add_str(&known->paths, path);
        if (index == known->countable.len)
            VEC_PUSH(known->countable, program_countable(path));
        all = known->countable.at[index];
    }
    free(path);
    fclose(list);
    return all;
}

void program_verdicts_free(struct program_verdicts *known)
{
    intern_free(&known->paths);
    free(known->countable.at);
}
