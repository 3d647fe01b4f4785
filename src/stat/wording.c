#include "stat/wording.h"

#include "util/number.h"

#include <math.h>
#include <string.h>

/* The least values that print with one, two and three decimals. Written out in full, since a
 * product would round differently. */
#define DECIMAL(prefix, e)                                                                         \
    {                                                                                              \
        prefix, 1e##e,                                                                             \
        {                                                                                          \
            99.995e##e, 9.9995e##e, .99995e##e                                                     \
        }                                                                                          \
    }
#define BINARY(prefix, size)                                                                       \
    {                                                                                              \
        prefix, size,                                                                              \
        {                                                                                          \
            99.995 * (size), 9.9995 * (size), .99995 * (size)                                      \
        }                                                                                          \
    }

struct step {
    const char *prefix;
    double size, from[3];
};

static const struct step decimal_steps[] = {
    DECIMAL("T", 12),
    DECIMAL("G", 9),
    DECIMAL("M", 6),
    DECIMAL("k", 3),
    DECIMAL("", 0),
    {"m", 1e-3, {99.995e-3, 9.9995e-3, .99995e-3}},
    {"µ", 1e-6, {99.995e-6, 9.9995e-6, .99995e-6}},
    {"n", 1e-9, {99.995e-9, 9.9995e-9, .99995e-9}},
    {0},
};

static const struct step binary_steps[] = {
    BINARY("Ti", 0x1p40), BINARY("Gi", 0x1p30), BINARY("Mi", 0x1p20),
    BINARY("Ki", 0x1p10), BINARY("", 1),        {0},
};

struct scale scale_for(double magnitude, const char *unit)
{
    static const double below_one[] = {9.9995e-1, 9.9995e-2, 9.9995e-3, 9.9995e-4,
                                       9.9995e-5, 9.9995e-6, 9.9995e-7};
    const struct step *step = bf_unit_is_bytes(unit) ? binary_steps : decimal_steps;
    magnitude = fabs(magnitude);
    if (!(magnitude > 0))
        return (struct scale){1, "", 3};
    for (; step->prefix; step++)
        for (int i = 0; i < 3; i++)
            if (magnitude >= step->from[i])
                return (struct scale){step->size, step->prefix, i + 1};
    step--;
    size_t more = 0;
    while (more < COUNT_OF(below_one) && magnitude / step->size < below_one[more])
        more++;
    return (struct scale){step->size, step->prefix, 3 + (int)more};
}

struct scale scale_of_row(const struct table *table, const struct cell *first)
{
    double least = 0;
    for (const struct cell *cell = first, *end = table_row_end(table, first); cell < end; cell++) {
        double magnitude = fabs(cell->summary.center);
        if (magnitude > 0 && (least == 0 || magnitude < least))
            least = magnitude;
    }
    return scale_for(least, table->unit);
}

void word_value(struct buf *out, double value, struct scale scale)
{
    number_fixed(out, value / scale.divisor, scale.decimals, false);
    buf_puts(out, scale.prefix);
}

void word_percent(struct buf *out, double fraction)
{
    number_fixed(out, fraction * 100, 2, true);
    buf_putc(out, '%');
}

static int sign(double value)
{
    return (value > 0) - (value < 0);
}

static void put_whole_percent(struct buf *out, double fraction)
{
    number_fixed(out, 100 * fraction, 0, false);
    buf_putc(out, '%');
}

void word_spread(struct buf *out, const struct summary *summary)
{
    double center = summary->center;
    if (isinf(summary->low) || isinf(summary->high))
        buf_puts(out, "∞");
    else if (sign(summary->low) != sign(center) || sign(summary->high) != sign(center))
        buf_putc(out, '?');
    else if (center == 0)
        buf_puts(out, "0%");
    else
        put_whole_percent(out, fmax(summary->high / center - 1, 1 - summary->low / center));
}

void word_change(struct buf *out, const struct tables *tables, const struct cell *cell)
{
    const struct comparison *comparison = &cell->comparison;
    double old = cell->baseline->summary.center;
    if (comparison->incomplete)
        buf_puts(out, "unknown");
    else if (!tables->paired && !comparison->significant)
        buf_putc(out, '~');
    else if (comparison->change == 0)
        buf_puts(out, "0.00%");
    else if (old == 0)
        buf_putc(out, '?');
    else
        word_percent(out, tables->paired ? comparison->change : cell->summary.center / old - 1);
}

void word_evidence(struct buf *out, const struct tables *tables, const struct cell *cell)
{
    const struct comparison *comparison = &cell->comparison;
    if (comparison->incomplete) {
        buf_puts(out, "not in every epoch");
        return;
    }
    if (tables->paired && comparison->significant && isinf(comparison->change)) {
        buf_puts(out, "from 0");
        return;
    }
    if (tables->paired) {
        word_percent(out, comparison->low);
        buf_puts(out, " to ");
        word_percent(out, comparison->high);
        return;
    }
    if (comparison->p != 0) {
        buf_puts(out, "p=");
        number_fixed(out, comparison->p, 3, false);
        buf_putc(out, ' ');
    }
    buf_puts(out, "n=");
    number_fixed(out, (double)cell->baseline->samples.len, 0, false);
    if (cell->samples.len != cell->baseline->samples.len)
        number_fixed(out, (double)cell->samples.len, 0, true);
}

void word_mark(struct buf *out, size_t index)
{
    static const char *const digits[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    size_t number = index + 1, place = 1;
    while (number / place >= 10)
        place *= 10;
    for (; place; place /= 10)
        buf_puts(out, digits[number / place % 10]);
}

void word_marks(struct buf *out, struct footnotes *footnotes, const char *const *notes,
                size_t count)
{
    size_t start = out->len;
    for (size_t i = 0; i < count; i++) {
        if (!notes[i])
            continue;
        buf_puts(out, out->len > start ? " " : "");
        word_mark(out, intern_add_str(&footnotes->texts, notes[i]));
    }
}

bool word_heading(struct buf *out, const struct tables *tables, size_t table, size_t field)
{
    const struct axis *axis = tables->by_table;
    const char *value = axis_values(axis, tables->list.at[table].place)[field];
    if (table && !strcmp(value, axis_values(axis, tables->list.at[table - 1].place)[field]))
        return false;
    buf_printf(out, "%s: %s", axis->names.at[field], value);
    return true;
}
