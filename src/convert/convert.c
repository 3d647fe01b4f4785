#include "convert/convert.h"

#include "benchfmt/reader.h"
#include "convert/detect.h"
#include "convert/document.h"
#include "convert/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int read_foreign(enum convert_format format, struct bf_source *source, struct rows *rows,
                        struct error *err)
{
    if (format == CONVERT_CRITERION)
        return error_set(err, "Criterion's results are a folder, such as target/criterion");
    if (format == CONVERT_LIBTEST)
        return libtest_read(source, rows, err);
    if (document_load(source, err) != 0)
        return -1;
    if (format == CONVERT_GOOGLE)
        return google_read(&source->text, rows, err);
    if (format == CONVERT_CATCH2)
        return catch2_read(&source->text, rows, err);
    return hyperfine_read(&source->text, rows, err);
}

int convert_source(struct bf_source *source, const struct convert_options *options,
                   const struct bf_sink *sink, struct error *err)
{
    enum convert_format format = options->from;
    if (detect_format(source, &format, err) != 0)
        return -1;
    if (format == CONVERT_GO)
        return bf_read(source, sink, err);
    struct rows rows = {.sink = sink, .naming.cpu = options->cpu};
    int status = read_foreign(format, source, &rows, err);
    rows_free(&rows);
    return status;
}

static int convert_folder(const char *path, const struct convert_options *options,
                          const struct bf_sink *sink, struct error *err)
{
    if (options->from != CONVERT_DETECT && options->from != CONVERT_CRITERION)
        return error_set(err, "%s", strerror(EISDIR));
    struct rows rows = {.sink = sink, .naming.cpu = options->cpu};
    int status = criterion_read(path, options, &rows, err);
    rows_free(&rows);
    return status;
}

int convert_path(const char *path, const struct convert_options *options,
                 const struct bf_sink *sink, struct error *err)
{
    bool is_stdin = !strcmp(path, "-");
    struct stat info;
    if (!is_stdin && stat(path, &info) == 0 && S_ISDIR(info.st_mode))
        return convert_folder(path, options, sink, err);
    struct bf_source source = {.fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC)};
    if (source.fd < 0)
        return error_set(err, "%s", strerror(errno));
    int status = convert_source(&source, options, sink, err);
    if (!is_stdin)
        close(source.fd);
    bf_source_free(&source);
    return status;
}
