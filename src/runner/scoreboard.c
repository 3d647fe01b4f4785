#include "runner/scoreboard.h"

#include "runner/cli.h"
#include "runner/doubts.h"
#include "runner/host.h"
#include "runner/inspect.h"
#include "stat/paired.h"
#include "util/clock.h"
#include "util/io.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>

enum { DEFAULT_COUNT = 10 };

int scoreboard_open(struct scoreboard *board, const struct ab_options *options, const char *pkg,
                    struct error *err)
{
    *board = (struct scoreboard){
        .options = options, .pkg = options->pkg ? options->pkg : pkg, .output_fd = -1};
    if (options->output && inspect_check_overwrite(options->output, err) != 0)
        return -1;
    if (options->output &&
        (board->output_fd = open(options->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) <
            0)
        return error_set(err, "cannot write %s: %s", options->output, strerror(errno));
    return 0;
}

/* A list of values fixes the columns' order, whichever side happens to be seen first. */
static void open_collection(struct scoreboard *board, const struct intern *sides)
{
    struct buf columns = {0};
    struct error unused;
    buf_puts(&columns, "side@(\"\"");
    for (size_t i = 0; i < sides->keys.len; i++) {
        buf_puts(&columns, " \"");
        for (size_t k = 0; k < sides->keys.at[i].len; k++)
            buf_printf(&columns, "\\x%02x", (unsigned char)sides->keys.at[i].data[k]);
        buf_putc(&columns, '"');
    }
    buf_putc(&columns, ')');
    board->collection = collection_new(&(struct query){".config", ".fullname", columns.data, "",
                                                       ".unit:(ns/op OR B/op OR allocs/op)"},
                                       &unused);
    collection_begin_file(board->collection, "");
    buf_free(&columns);
}

void scoreboard_plan(struct scoreboard *board, size_t bouts, size_t comparisons,
                     const struct intern *sides)
{
    board->bouts = bouts;
    board->began = clock_now();
    board->alpha = board->options->alpha / (double)(comparisons ? comparisons : 1);
    board->count = board->options->count;
    if (!board->count)
        board->count = (int64_t)paired_enough(DEFAULT_COUNT, board->alpha);
    if (comparisons > 1)
        VEC_PUSH(board->notes,
                 xformat("Each interval is at %.4g%%, so that the %zu comparisons "
                         "together are at %.4g%%.",
                         100 * (1 - board->alpha), comparisons, 100 * (1 - board->options->alpha)));
    open_collection(board, sides);
}

void scoreboard_progress(struct scoreboard *board, const char *name, int64_t epoch)
{
    int64_t left = (int64_t)(board->bouts - board->bouts_done) * board->count - epoch;
    cli_time_left(board->epochs_done ? (clock_now() - board->began) / board->epochs_done * left
                                     : 0);
    board->epochs_done++;
    cli_progress("[%zu/%zu] epoch %lld/%lld  %s", board->bouts_done + 1, board->bouts,
                 (long long)epoch + 1, (long long)board->count, name);
}

void scoreboard_add(struct scoreboard *board, struct score score)
{
    for (size_t i = 0; i < score.values.len; i++) {
        size_t id = intern_add_str(&board->units, score.values.at[i].unit);
        score.values.at[i].unit = board->units.keys.at[id].data;
    }
    VEC_PUSH(board->pending, score);
}

static void clear_pending(struct scoreboard *board)
{
    for (size_t i = 0; i < board->pending.len; i++)
        free(board->pending.at[i].values.at);
    board->pending.len = 0;
}

static void save(struct scoreboard *board, struct buf *lines)
{
    if (board->output_fd >= 0 && io_write(board->output_fd, lines->data, lines->len) != 0) {
        cli_error("cannot write %s: %s", board->options->output, strerror(errno));
        close(board->output_fd);
        board->output_fd = -1;
        board->failed = true;
    }
    buf_free(lines);
}

static void note_iterations(struct scoreboard *board, const char *name, size_t sides)
{
    size_t epochs = (size_t)board->count;
    double *counts = xcalloc(epochs, sizeof *counts);
    for (size_t i = 0; i < epochs; i++)
        counts[i] = (double)board->pending.at[i * sides].iterations;
    sample_sort(counts, epochs);
    double usual = round(sample_median(counts, epochs));
    VEC_PUSH(board->notes,
             xformat("%s: %zu epoch%s, %s%.0f iteration%s per epoch", name, epochs,
                     epochs == 1 ? "" : "s", counts[0] == counts[epochs - 1] ? "" : "about ", usual,
                     usual == 1 ? "" : "s"));
    free(counts);
}

void scoreboard_keep(struct scoreboard *board, const char *name, size_t sides, const char *versus)
{
    struct bf_config config[HOST_CONFIG_COUNT + 2];
    struct buf lines = {0};
    doubts_write(&lines);
    host_config(config, board->pkg);
    config[HOST_CONFIG_COUNT] = (struct bf_config){"base", versus ? versus : ""};
    for (size_t side = 0; side < sides; side++) {
        for (size_t i = side; i < board->pending.len; i += sides) {
            const struct score *score = &board->pending.at[i];
            config[HOST_CONFIG_COUNT + 1] = (struct bf_config){"side", score->side};
            struct bf_result result = {.name = name + BF_PREFIX_LEN,
                                       .iterations = score->iterations,
                                       .values = score->values.at,
                                       .value_count = score->values.len,
                                       .config = config,
                                       .config_count = COUNT_OF(config)};
            collection_add(board->collection, &result);
            if (score->steadying.evened)
                collection_steady(board->collection, score->steadying);
            bf_write_result(&board->writer, &lines, &result);
        }
    }
    save(board, &lines);
    note_iterations(board, name + BF_PREFIX_LEN, sides);
    clear_pending(board);
}

void scoreboard_fail(struct scoreboard *board, const char *side, const char *name,
                     const struct outcome *outcome)
{
    if (cli_interrupted())
        return; /* no side is to blame */
    struct buf block = {0}, copy = {0};
    char *title = xformat("%s (in %s)", name, side);
    outcome_print(outcome, "FAIL", title, &block);
    buf_puts(&copy, block.data);
    save(board, &copy);
    /* Other formats are read by programs, and list the failure in their own way. */
    if (board->options->presentation.format == FORMAT_TEXT) {
        cli_emit(&block);
    } else {
        buf_set_len(&block, block.len - 1);
        cli_error("%s", block.data);
        buf_free(&block);
    }
    VEC_PUSH(board->failures, xformat("%s failed in %s", name + BF_PREFIX_LEN, side));
    board->failed = true;
    free(title);
}

/* What was finished is still shown and saved, but must not pass for the whole. */
static void note_interruption(struct scoreboard *board)
{
    struct buf line = {0};
    buf_puts(&line, "FAIL\n");
    save(board, &line);
    VEC_PUSH(board->failures, xstrdup("the run was interrupted, so benchmarks may be missing"));
}

int scoreboard_finish(struct scoreboard *board)
{
    const struct presentation *how = &board->options->presentation;
    if (cli_interrupted())
        note_interruption(board);
    struct tables *tables = collection_tables(board->collection);
    tables_compare_paired(tables, board->alpha, &how->limits);
    tables_summarize(tables, 0.95);
    int status = present(how, tables, &board->failures, NULL, &board->notes);
    if (!tables->list.len && !board->failed && !cli_interrupted()) {
        cli_error("nothing was compared: no selected benchmark ran on two sides");
        board->failed = true;
    }
    if (board->output_fd >= 0)
        close(board->output_fd);
    clear_pending(board);
    free(board->pending.at);
    intern_free(&board->units);
    collection_free(board->collection);
    bf_writer_free(&board->writer);
    strings_free(&board->failures);
    strings_free(&board->notes);
    return status == EXIT_FINE && board->failed ? EXIT_FAILED : status;
}
