/* The flags that choose which benchmarks run, and for how long. */
#ifndef RUNNER_SELECTION_H
#define RUNNER_SELECTION_H

#include "runner/pattern.h"
#include "runner/worker.h"
#include "util/flags.h"

struct benchtime {
    int64_t iterations, ns; /* one of them is 0 */
};

struct shard {
    int64_t index, count; /* from 0 */
};

struct shuffle {
    bool on;
    int64_t seed;
};

typedef VEC(int) cpu_list;

struct selection {
    const char *bench_text, *skip_text;
    const char *run_text;         /* Go's -run, which selects nothing here; or NULL */
    struct pattern *bench, *skip; /* NULL for none; see selection_prepare */
    struct benchtime benchtime;
    cpu_list cpus;
    struct shard shard;
    struct shuffle shuffle;
    struct worker_options worker;
    bool failfast;
    int64_t dealt; /* top-level benchmarks dealt to shards so far */
};

extern const struct flag selection_flags[];
/* The field is a struct benchtime. Each command has its own default, and so its own table entry. */
flag_parser flag_benchtime;

void selection_init(struct selection *selection);
/* Call after the flags are parsed. An error is one of usage. */
int selection_prepare(struct selection *selection, struct error *err);
void selection_free(struct selection *selection);

bool selection_has_bench_flag(const struct selection *selection);

enum match selection_match(const struct selection *selection, const char *name);

/* The library's top-level benchmarks that match and fall to this shard, in the order to run them.
 * They are borrowed: free only `at`. Shards are dealt across successive calls. */
benchmarks selection_choose(struct selection *selection, const struct library *library);

/* The name as a result line has it, with Go's -N suffix. The caller frees it. */
char *selection_result_name(const char *name, int procs);

#endif
