#include "runner/ledger_reader.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define DAMAGED "the processes' reports are damaged; is the disk full?"

struct name {
    char text[sizeof((struct ledger_entry){0}.name)];
};

struct ledger_process {
    struct name program, launched;
    int awaited;  /* launches less starts; below 0 while a posix_spawn's entry is yet to come */
    bool running; /* it has counts that it has not reported */
};

static struct name name_of(const char *text)
{
    struct name name = {0};
    memcpy(name.text, text, strnlen(text, sizeof name.text - 1));
    return name;
}

static void note_gap(struct ledger_reader *reader, const char *program, const char *why)
{
    struct ledger_totals *totals = &reader->totals;
    if (!*totals->gap)
        snprintf(totals->gap, sizeof totals->gap, "%s%s%s", program, *program ? " " : "", why);
}

static void note_absence(struct ledger_reader *reader, const char *program, const char *why)
{
    note_gap(reader, program, why);
    reader->rss_unknown = true;
}

static struct ledger_process *process_of(struct ledger_reader *reader, int32_t pid)
{
    size_t index = intern_add(&reader->pids, &pid, sizeof pid);
    if (index == reader->processes.len)
        VEC_PUSH(reader->processes, (struct ledger_process){0});
    return &reader->processes.at[index];
}

static void expect_ended(struct ledger_reader *reader, const struct ledger_process *process)
{
    if (process->running)
        note_absence(reader, process->program.text,
                     "never reported: it was killed, or outlived the command");
}

static void expect_started(struct ledger_reader *reader, const struct ledger_process *process)
{
    if (process->awaited > 0)
        note_absence(reader, process->launched.text,
                     "ran without libbenchalloc.so: it is static or setuid, or its environment "
                     "was cleared");
}

static void add_start(struct ledger_reader *reader, struct ledger_process *process,
                      const struct ledger_entry *entry)
{
    expect_ended(reader, process);
    if (entry->event == LEDGER_FORKED) { /* the pid may have had an earlier owner */
        expect_started(reader, process);
        process->awaited = 0;
    }
    process->awaited -= entry->event == LEDGER_STARTED;
    process->program = name_of(entry->name);
    process->running = true;
}

/* The shell of system and popen starts unannounced. What it then runs by exec must not pass for a
 * late announcement of the shell itself. */
static void add_launch(struct ledger_process *process, const struct ledger_entry *entry)
{
    struct name launched = name_of(entry->name);
    if (process->awaited < 0 && !process->running && !strcmp(process->program.text, "sh") &&
        strcmp(launched.text, "sh") != 0)
        process->awaited = 0;
    process->awaited++;
    process->launched = launched;
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static void add_end(struct ledger_reader *reader, struct ledger_process *process,
                    const struct ledger_entry *entry)
{
    struct ledger_totals *totals = &reader->totals;
    struct name program = name_of(entry->name);
    if (!process->running)
        note_absence(reader, "", DAMAGED);
    process->running = false;
    totals->allocs += entry->allocs;
    totals->bytes += entry->bytes;
    totals->frees += entry->frees;
    totals->peak_heap = larger(totals->peak_heap, entry->peak_heap);
    totals->peak_rss = larger(totals->peak_rss, entry->peak_rss);
    totals->lost_samples |= (entry->flags & LEDGER_LOST_SAMPLES) != 0;
    reader->rss_unknown |= !entry->peak_rss;
    /* Go starts programs by system calls of its own, which leave no entry. */
    if (entry->flags & LEDGER_GO)
        note_absence(reader, program.text, "is a Go program, whose heap does not use malloc");
    if (entry->flags & LEDGER_OWN_MALLOC)
        note_gap(reader, program.text, "has its own malloc");
    if (entry->flags & LEDGER_BYPASSED)
        note_gap(reader, program.text, "loaded a library by RTLD_DEEPBIND or dlmopen");
    if (entry->flags & LEDGER_INEXACT)
        note_gap(reader, program.text, "ran out of memory for its counters");
}

void ledger_add(struct ledger_reader *reader, const struct ledger_entry *entry)
{
    struct ledger_process *process = process_of(reader, entry->pid);
    switch (entry->event) {
    case LEDGER_STARTED:
    case LEDGER_FORKED:
    case LEDGER_RESUMED:
        add_start(reader, process, entry);
        break;
    case LEDGER_ENDED:
        add_end(reader, process, entry);
        break;
    case LEDGER_LAUNCHED:
        add_launch(process, entry);
        break;
    case LEDGER_LAUNCH_FAILED:
        process->awaited--;
        break;
    default:
        note_absence(reader, "", DAMAGED);
    }
}

void ledger_add_file(struct ledger_reader *reader, const char *path)
{
    struct ledger_entry entry;
    size_t got;
    FILE *file = fopen(path, "rbe");
    if (!file) {
        if (errno != ENOENT)
            note_absence(reader, path, "cannot be read");
        return;
    }
    while ((got = fread(&entry, 1, sizeof entry, file)) == sizeof entry)
        ledger_add(reader, &entry);
    if (got || ferror(file))
        note_absence(reader, "", DAMAGED);
    fclose(file);
}

void ledger_begin(struct ledger_reader *reader, int32_t pid, const char *program)
{
    *reader = (struct ledger_reader){0};
    *process_of(reader, pid) = (struct ledger_process){.launched = name_of(program), .awaited = 1};
}

struct ledger_totals ledger_finish(struct ledger_reader *reader)
{
    for (size_t i = 0; i < reader->processes.len; i++) {
        expect_started(reader, &reader->processes.at[i]);
        expect_ended(reader, &reader->processes.at[i]);
    }
    if (reader->rss_unknown)
        reader->totals.peak_rss = 0;
    intern_free(&reader->pids);
    free(reader->processes.at);
    return reader->totals;
}
