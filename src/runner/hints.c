#include "runner/hints.h"

#include "runner/cli.h"

#include <string.h>

/* The pattern without a CPU suffix, if it ends in one. The caller frees it. */
static char *without_suffix(const char *pattern)
{
    const char *dash = strrchr(pattern, '-');
    size_t digits = dash && dash > pattern ? strspn(dash + 1, "0123456789") : 0;
    const char *rest = digits ? dash + 1 + digits : "";
    if (!digits || (*rest && strcmp(rest, "$") != 0))
        return xstrdup(pattern);
    return xformat("%.*s%s", (int)(dash - pattern), pattern, rest);
}

void hints_for_no_match(const struct selection *selection, bool tops_matched)
{
    const char *pattern = selection->bench_text;
    char *bare = without_suffix(pattern);
    bool suffixed = strcmp(bare, pattern) != 0;
    /* A top-level name is an identifier. */
    bool names_sub = !tops_matched && strcspn(bare, "=") < strcspn(bare, "/|(");
    struct buf hint = {0};
    if (suffixed)
        buf_puts(&hint, "leave out the CPU suffix");
    if (names_sub)
        buf_printf(&hint, "%sa sub-benchmark's name comes after a slash", suffixed ? ", and " : "");
    if (hint.len)
        buf_printf(&hint, ": try -bench '%s%s'", names_sub ? "/" : "", bare);
    else if (tops_matched)
        buf_puts(&hint, "`cbench LIBRARY -benchtime 1x` shows the names of sub-benchmarks");
    else
        buf_puts(&hint, "`-list .` shows the top-level names, and `-benchtime 1x` also those of "
                        "sub-benchmarks, which -bench takes after a slash");
    cli_warn("no benchmark matches -bench \"%s\"%s; %s", pattern,
             selection->skip ? " and is left by -skip" : "", hint.data);
    buf_free(&hint);
    free(bare);
}

/* Go's users pass a -run that matches nothing, such as ^$ or NONE, to leave out the tests. */
void hints_for_run_flag(const struct selection *selection, const struct library *libraries,
                        size_t count)
{
    if (!selection->run_text || selection_has_bench_flag(selection))
        return;
    struct pattern *pattern = pattern_compile(selection->run_text, &(struct error){0});
    bool some = false, all = true;
    for (size_t i = 0; pattern && i < count; i++) {
        for (size_t k = 0; k < libraries[i].benchmarks.len; k++) {
            enum match match = pattern_match(pattern, libraries[i].benchmarks.at[k].name);
            some |= match != MATCH_NONE;
            all &= match == MATCH_FULL;
        }
    }
    if (some && !all)
        cli_warn(
            "-run is ignored, as it selects tests in Go; to select benchmarks, use -bench '%s'",
            selection->run_text);
    pattern_free(pattern);
}

void hints_for_commands(const struct selection *selection)
{
    const struct {
        const char *name;
        bool given;
    } flags[] = {
        {"bench", selection_has_bench_flag(selection)},
        {"skip", *selection->skip_text != '\0'},
        {"cpu", selection->cpus.len > 0},
        {"shuffle", selection->shuffle.on},
        {"shard", selection->shard.count > 1},
        {"short", selection->worker.is_short},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].given)
            cli_warn("-%s is ignored with -exec: it applies to libraries", flags[i].name);
}
