/* Adds up the ledger of one run (see preload/ledger.h), and finds out whether it is whole. */
#ifndef RUNNER_LEDGER_READER_H
#define RUNNER_LEDGER_READER_H

#include "preload/ledger.h"
#include "util/intern.h"

#include <stdbool.h>

struct ledger_totals {
    uint64_t allocs, bytes, frees;
    uint64_t peak_heap; /* of the largest process */
    uint64_t peak_rss;  /* likewise; 0 unless every process gave its own */
    bool lost_samples;
    /* Empty if the counts cover every process. Else the first reason found, naming the program. */
    char gap[256];
};

struct ledger_reader {
    struct ledger_totals totals;
    struct intern pids;
    VEC(struct ledger_process) processes; /* numbered as the pids are */
    bool rss_unknown;
};

/* The command itself is the one launch that no entry announces. */
void ledger_begin(struct ledger_reader *reader, int32_t pid, const char *program);
void ledger_add(struct ledger_reader *reader, const struct ledger_entry *entry);
/* A file that does not exist has no entries. */
void ledger_add_file(struct ledger_reader *reader, const char *path);
/* Frees the reader. */
struct ledger_totals ledger_finish(struct ledger_reader *reader);

#endif
