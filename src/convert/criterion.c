/* Criterion.rs: a folder for each benchmark, with one inside it for each saved run. */
#include "convert/document.h"
#include "convert/formats.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct tree {
    const struct convert_options *options;
    struct rows *rows;
    size_t root_len;
    struct intern visited;
    size_t found, without_baseline;
};

struct benchmark {
    struct tree *tree;
    const char *name;
    double bytes, elements; /* per iteration; NaN if not given */
};

/* ---- One benchmark ---- */

static int read_description(void *context, struct json_object *root, struct error *err)
{
    struct benchmark *benchmark = context;
    struct rows *rows = benchmark->tree->rows;
    const char *id = document_string(root, "full_id");
    if (!id)
        return error_set(err, "it has no \"full_id\"");
    benchmark->name = naming_get(&rows->naming, id, "");

    struct json_object *throughput = document_member(root, "throughput");
    struct json_object *both = document_member(throughput, "ElementsAndBytes");
    /* At most one is there, and fmax passes over NaN. */
    benchmark->bytes = fmax(
        fmax(document_number(throughput, "Bytes"), document_number(throughput, "BytesDecimal")),
        fmax(document_number(throughput, "Bits") / 8, document_number(both, "bytes")));
    benchmark->elements =
        fmax(document_number(throughput, "Elements"), document_number(both, "elements"));
    if (throughput && isnan(benchmark->bytes) && isnan(benchmark->elements))
        rows_remark(rows, BF_WARNING, "%s: its kind of throughput is unknown, and left out", id);
    return 0;
}

static void deliver(const struct benchmark *benchmark, double iterations, double total_ns)
{
    struct rows *rows = benchmark->tree->rows;
    double ns = total_ns / iterations;
    rows_add_rounded(rows, ns, "ns/op");
    if (benchmark->bytes > 0 && ns > 0)
        rows_add_rounded(rows, benchmark->bytes * 1e3 / ns, "MB/s");
    if (benchmark->elements > 0 && ns > 0)
        rows_add_rounded(rows, benchmark->elements * 1e9 / ns, "items/s");
    rows_deliver(rows, benchmark->name, (int64_t)iterations);
}

static double number_at(struct json_object *array, size_t index)
{
    return document_value(document_item(array, index));
}

/* Samples grow in size, so each epoch takes those that bring it nearest to its share of the
 * iterations that are left. */
static void deliver_epochs(const struct benchmark *benchmark, struct json_object *iters,
                           struct json_object *times, double left)
{
    size_t count = document_length(iters), epochs = (size_t)benchmark->tree->options->epochs;
    if (!epochs || epochs > count)
        epochs = count;
    for (size_t at = 0; epochs; epochs--) {
        double share = left / (double)epochs, iterations = 0, ns = 0;
        do {
            iterations += number_at(iters, at);
            ns += number_at(times, at++);
        } while (count - at >= epochs &&
                 (epochs == 1 || iterations + number_at(iters, at) / 2 <= share));
        deliver(benchmark, iterations, ns);
        left -= iterations;
    }
}

static int read_samples(void *context, struct json_object *root, struct error *err)
{
    bool pair = document_length(root) != 0; /* as up to version 0.3.2 */
    struct json_object *iters = pair ? document_item(root, 0) : document_member(root, "iters");
    struct json_object *times = pair ? document_item(root, 1) : document_member(root, "times");
    size_t count = document_length(iters);
    if (!count || count != document_length(times))
        return error_set(err, "it needs \"iters\" and \"times\", of equal length");
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += number_at(iters, i);
        if (!rows_is_count(number_at(iters, i)) || !rows_is_time(number_at(times, i)) ||
            total >= 0x1p62)
            return error_set(err, "sample %zu is not a count and a time", i + 1);
    }
    deliver_epochs(context, iters, times, total);
    return 0;
}

static void complain(struct tree *tree, const char *path, const char *cause)
{
    const char *inside = path + tree->root_len;
    inside += *inside == '/';
    rows_remark(tree->rows, BF_ERROR, "%s%s%s", inside, *inside ? ": " : "", cause);
}

static int read_file(struct benchmark *benchmark, const char *folder, const char *name,
                     document_reader *read)
{
    struct error err;
    char *path = xformat("%s/%s", folder, name);
    struct bf_source source = {.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    int status =
        source.fd < 0 ? error_set(&err, "%s", strerror(errno)) : document_load(&source, &err);
    if (status == 0)
        status = document_each(&source.text, read, benchmark, &err);
    if (status != 0)
        complain(benchmark->tree, path, err.text);
    if (source.fd >= 0)
        close(source.fd);
    bf_source_free(&source);
    free(path);
    return status;
}

static void read_run(struct tree *tree, const char *folder)
{
    struct benchmark benchmark = {.tree = tree};
    tree->found++;
    if (read_file(&benchmark, folder, "benchmark.json", read_description) == 0)
        read_file(&benchmark, folder, "sample.json", read_samples);
}

/* ---- The tree ---- */

static bool holds_run(const char *folder, const char *run)
{
    char *description = xformat("%s/%s/benchmark.json", folder, run);
    char *samples = xformat("%s/%s/sample.json", folder, run);
    struct stat info;
    bool holds = (stat(description, &info) == 0 && S_ISREG(info.st_mode)) ||
                 (stat(samples, &info) == 0 && S_ISREG(info.st_mode));
    free(description);
    free(samples);
    return holds;
}

static bool is_new_folder(struct tree *tree, const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISDIR(info.st_mode))
        return false;
    uint64_t key[] = {info.st_dev, info.st_ino};
    size_t before = tree->visited.keys.len;
    return intern_add(&tree->visited, key, sizeof key) == before;
}

/* No folder is passed over for its name: a group may be called `report`, and a function `new`. */
static void walk(struct tree *tree, const char *folder)
{
    if (!is_new_folder(tree, folder))
        return;
    if (holds_run(folder, tree->options->baseline)) {
        char *run = xformat("%s/%s", folder, tree->options->baseline);
        read_run(tree, run);
        free(run);
    } else {
        tree->without_baseline += holds_run(folder, "new");
    }
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0)
        complain(tree, folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = xformat("%s/%s", folder, name);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            walk(tree, path);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

int criterion_read(const char *folder, const struct convert_options *options, struct rows *rows,
                   struct error *err)
{
    struct tree tree = {.options = options, .rows = rows, .root_len = strlen(folder)};
    if (holds_run(folder, "."))
        read_run(&tree, folder);
    else
        walk(&tree, folder);
    intern_free(&tree.visited);
    /* A folder that nothing ties to Criterion was more likely named by a slip. */
    bool meant = options->from == CONVERT_CRITERION || tree.without_baseline ||
                 strcasestr(folder, "criterion");
    if (!tree.found && !meant)
        return error_set(err, "%s", strerror(EISDIR));
    if (!tree.found)
        return error_set(err, "it holds no %s/benchmark.json of Criterion's", options->baseline);
    if (tree.without_baseline)
        rows_remark(rows, BF_WARNING, "the baseline \"%s\" lacks %zu of the benchmarks",
                    options->baseline, tree.without_baseline);
    return 0;
}
