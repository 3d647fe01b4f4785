/* Any bytes as another harness's results. What is written of them must read back as it was. */
#include "benchfmt/name.h"
#include "convert/convert.h"
#include "convert/transcript.h"

#include <math.h>
#include <string.h>

/* Each result is also noted in a form that does not depend on the writer. */
struct record {
    struct transcript transcript;
    struct buf text, facts;
    bool reading_back;
};

static void on_result(void *context, const struct bf_result *result, size_t line)
{
    (void)line;
    struct record *record = context;
    if (result->name[bf_name_suffix_start(result->name)] || result->iterations < 1)
        abort();
    transcript_result(&record->transcript, &record->text, result);
    buf_printf(&record->facts, "%s %lld", result->name, (long long)result->iterations);
    for (size_t i = 0; i < result->value_count; i++) {
        double value = result->values[i].value;
        buf_printf(&record->facts, " %a %s", isnan(value) ? NAN : value, result->values[i].unit);
    }
}

static void on_unit(void *context, const char *unit, const char *key, const char *value,
                    size_t line)
{
    (void)context, (void)unit, (void)key, (void)value, (void)line;
    abort();
}

static void on_remark(void *context, enum bf_remark kind, const char *text, size_t line)
{
    (void)kind, (void)line;
    if (((struct record *)context)->reading_back || strchr(text, '\n'))
        abort();
}

static void take(struct record *record, enum convert_format format, const void *bytes, size_t size)
{
    struct error err;
    struct convert_options options = CONVERT_DEFAULTS;
    struct bf_source source = {.fd = -1};
    options.from = format;
    buf_add(&source.raw, bytes, size);
    convert_source(&source, &options, &(struct bf_sink){record, on_result, on_unit, on_remark},
                   &err);
    bf_source_free(&source);
}

static void record_free(struct record *record)
{
    transcript_free(&record->transcript);
    buf_free(&record->text);
    buf_free(&record->facts);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (enum convert_format format = CONVERT_LIBTEST; format <= CONVERT_HYPERFINE; format++) {
        struct record first = {0}, second = {.reading_back = true};
        take(&first, format, data, size);
        take(&second, CONVERT_GO, buf_str(&first.text), first.text.len);
        if (strcmp(buf_str(&first.facts), buf_str(&second.facts)) != 0)
            abort();
        record_free(&first);
        record_free(&second);
    }
    return 0;
}
