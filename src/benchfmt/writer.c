#include "benchfmt/writer.h"

#include "benchfmt/count.h"
#include "util/utf8.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Go would print a tiny value as 0; give it the decimals that it needs. */
static int visible_decimals(double value, int decimals)
{
    if (value == 0 || fabs(value) > 0.5 * pow(10, -decimals))
        return decimals;
    return 2 - (int)floor(log10(fabs(value)));
}

/* Four significant digits or more, with the decimal points of a column in line. */
static void write_aligned(struct buf *out, double value)
{
    static const double from[] = {999.95, 99.995, 9.9995, 0.99995, 0.099995, 0.0099995, 0.00099995};
    int decimals = 0;
    while (value != 0 && decimals < (int)COUNT_OF(from) && fabs(value) < from[decimals])
        decimals++;
    buf_printf(out, "%*.*f", decimals ? 11 + decimals : 10, visible_decimals(value, decimals),
               value);
}

static bool is_count(const struct bf_value *v)
{
    bool fits = v->value == 0 || (v->value >= 0x1p-63 && v->value <= 0x1p63);
    return fits && (!strcmp(v->unit, "B/op") || !strcmp(v->unit, "allocs/op"));
}

static void write_value(struct buf *out, const struct bf_value *v)
{
    char space[BF_COUNT_SIZE];
    buf_putc(out, '\t');
    if (isnan(v->value))
        buf_printf(out, "%18s", "NaN");
    else if (isinf(v->value))
        buf_printf(out, "%10s", v->value > 0 ? "+Inf" : "-Inf");
    else if (is_count(v))
        buf_printf(out, "%8s", bf_format_count(space, v->value));
    else if (!strcmp(v->unit, "MB/s"))
        buf_printf(out, "%7.*f", visible_decimals(v->value, 2), v->value);
    else
        write_aligned(out, v->value);
    buf_printf(out, " %s", v->unit);
}

static void set_key(struct bf_writer *writer, struct buf *out, const char *key, const char *value)
{
    size_t i = 0;
    while (i < writer->keys.len && strcmp(writer->keys.at[i], key) != 0)
        i++;
    if (i == writer->keys.len) {
        VEC_PUSH(writer->keys, xstrdup(key));
        VEC_PUSH(writer->values, xstrdup(""));
    }
    if (!strcmp(writer->values.at[i], value))
        return;
    free(writer->values.at[i]);
    writer->values.at[i] = xstrdup(value);
    buf_printf(out, "%s:%s", key, *value ? " " : "");
    for (const char *c = value; *c; c++)
        buf_putc(out, (char)(*c == '\n' || *c == '\r' ? ' ' : *c));
    buf_putc(out, '\n');
}

void bf_write_config(struct bf_writer *writer, struct buf *out, const struct bf_config *config,
                     size_t count)
{
    for (size_t old = 0; old < writer->keys.len; old++) {
        size_t i = 0;
        while (i < count && strcmp(config[i].key, writer->keys.at[old]) != 0)
            i++;
        if (i == count)
            set_key(writer, out, writer->keys.at[old], "");
    }
    for (size_t i = 0; i < count; i++)
        set_key(writer, out, config[i].key, config[i].value);
}

void bf_write_result(struct bf_writer *writer, struct buf *out, const struct bf_result *result)
{
    bf_write_config(writer, out, result->config, result->config_count);
    size_t width = BF_PREFIX_LEN + utf8_length(result->name);
    if (width > writer->name_width)
        writer->name_width = width;
    buf_printf(out, BF_PREFIX "%s%*s\t%8lld", result->name, (int)(writer->name_width - width), "",
               (long long)result->iterations);
    for (size_t i = 0; i < result->value_count; i++)
        write_value(out, &result->values[i]);
    buf_putc(out, '\n');
}

void bf_writer_free(struct bf_writer *writer)
{
    strings_free(&writer->keys);
    strings_free(&writer->values);
}
