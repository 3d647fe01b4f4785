#include "stat/gate.h"

#include "stat/wording.h"
#include "util/flags.h"
#include "util/number.h"

#include <math.h>
#include <string.h>

static int parse_limit(char *item, struct limit *limit, struct error *err)
{
    char *equals = strrchr(item, '='), *amount = equals ? equals + 1 : item;
    size_t len = strlen(amount);
    double factor = 1;
    limit->relative = len && amount[len - 1] == '%';
    amount[len - limit->relative] = '\0';
    if (equals == item || number_parse(amount, &limit->amount) != NUMBER_OK ||
        !(limit->amount >= 0) || isinf(limit->amount) ||
        (!equals && !limit->relative && limit->amount != 0))
        return error_set(err,
                         "use a percentage, or units with limits: 5%% or sec/op=5%%,allocs/op=0");
    if (equals) {
        *equals = '\0';
        /* Far more likely a forgotten % than a limit in seconds, which nothing would ever reach. */
        if (!limit->relative && limit->amount != 0 && strstr(item, "sec/op"))
            return error_set(err, "write %s%%, or give a time in nanoseconds, as in ns/op=20",
                             amount);
        limit->unit = bf_tidy_unit(item, &factor);
    }
    limit->amount = limit->relative ? limit->amount / 100 : limit->amount * factor;
    return 0;
}

int gate_parse(const char *text, limits *out, struct error *err)
{
    strings items = split_list(text);
    int status = items.len ? 0 : error_set(err, "use a percentage, such as 5%%");
    for (size_t i = 0; i < items.len && status == 0; i++) {
        struct limit limit = {0};
        if ((status = parse_limit(items.at[i], &limit, err)) == 0)
            VEC_PUSH(*out, limit);
    }
    strings_free(&items);
    return status;
}

void gate_free(limits *all)
{
    for (size_t i = 0; i < all->len; i++)
        free(all->at[i].unit);
    free(all->at);
    *all = (limits){0};
}

const struct limit *gate_limit(const limits *all, const char *unit)
{
    const struct limit *own = NULL, *general = NULL;
    for (size_t i = 0; i < all->len; i++) {
        if (!all->at[i].unit)
            general = &all->at[i];
        else if (!strcmp(all->at[i].unit, unit))
            own = &all->at[i];
    }
    return own ? own : general;
}

struct judging {
    const struct tables *tables;
    const struct table *table;
    const struct limit *limit;
    struct findings *findings;
};

/* "Name sec/op in new.txt", with the table's keys if there are others. */
static struct buf describe(const struct judging *j, const struct cell *cell, size_t column)
{
    struct buf text = {0};
    axis_label(j->tables->by_row, cell->row, &text);
    if (j->tables->by_table->keys.keys.len > 1) {
        buf_puts(&text, " [");
        axis_label(j->tables->by_table, j->table->place, &text);
        buf_putc(&text, ']');
    }
    buf_printf(&text, " %s in ", j->table->unit);
    axis_label(j->tables->by_column, column, &text);
    return text;
}

static void add(strings *list, struct buf text, const char *ending)
{
    buf_puts(&text, ending);
    VEC_PUSH(*list, buf_take(&text));
}

/* Whether a change in the bad direction, as a fraction, is beyond the limit. The margin keeps
 * rounding from making exactly 5% more than 5%. */
static bool exceeds(const struct judging *j, const struct cell *cell, double change)
{
    double old = cell->baseline->summary.center, worse = -change * j->table->better;
    if (!j->limit->relative)
        worse = old != 0 ? worse * fabs(old) : worse > 0 ? fabs(cell->summary.center) : 0;
    return worse > j->limit->amount * (1 + 1e-9);
}

static void add_regression(const struct judging *j, const struct cell *cell)
{
    struct buf text = describe(j, cell, cell->column);
    double old = cell->baseline->summary.center, new = cell->summary.center;
    buf_puts(&text, ": ");
    word_value(&text, old, scale_for(old, j->table->unit));
    buf_puts(&text, " to ");
    word_value(&text, new, scale_for(new, j->table->unit));
    if (old != 0) {
        buf_puts(&text, ", ");
        word_percent(&text, cell->comparison.change);
    }
    struct scale scale = j->limit->relative ? (struct scale){.divisor = 0.01, .prefix = "%"}
                                            : scale_for(j->limit->amount, j->table->unit);
    buf_printf(&text, "; the limit is %g%s", j->limit->amount / scale.divisor, scale.prefix);
    add(&j->findings->regressions, text, "");
}

static void judge_cell(const struct judging *j, const struct cell *cell)
{
    const struct comparison *comparison = &cell->comparison;
    double worst = !j->tables->paired             ? comparison->change
                   : j->table->better == BF_LOWER ? comparison->high
                                                  : comparison->low;
    if (comparison->verdict == VERDICT_WORSE && exceeds(j, cell, comparison->change))
        add_regression(j, cell);
    else if (comparison->incomplete)
        add(&j->findings->unjudged, describe(j, cell, cell->column),
            " cannot be compared: some epochs lack this unit");
    else if (comparison->too_few)
        add(&j->findings->unjudged, describe(j, cell, cell->column),
            " has too few samples to show any change; raise -count");
    else if (!comparison->significant && exceeds(j, cell, worst))
        add(&j->findings->remarks, describe(j, cell, cell->column),
            " may be worse by more than the limit, but is too noisy to tell");
}

/* Whatever the first column of all has, every other must have too. */
static void find_vanished(const struct judging *j, const struct cell *first, const struct cell *end)
{
    const struct cell *cell = first;
    for (size_t column = 0; first->column == 0 && column < j->tables->by_column->keys.keys.len;
         column++) {
        if (cell < end && cell->column == column)
            cell++;
        else
            add(&j->findings->unjudged, describe(j, first, column), " is missing");
    }
}

static void judge_table(const struct judging *j)
{
    const struct table *table = j->table;
    for (const struct cell *first = table->cells, *end; first < table->cells_end; first = end) {
        end = table_row_end(table, first);
        find_vanished(j, first, end);
        for (const struct cell *cell = first; cell < end; cell++)
            if (cell->baseline)
                judge_cell(j, cell);
    }
}

static bool compares_any(const struct table *table)
{
    for (const struct cell *cell = table->cells; cell < table->cells_end; cell++)
        if (cell->baseline)
            return true;
    return false;
}

static void explain_nothing_compared(const struct tables *tables, struct findings *findings)
{
    struct buf text = {0};
    const struct axis *axis = tables->by_table;
    buf_puts(&text, tables->by_column->keys.keys.len < 2
                        ? "there are not two columns to compare"
                        : "the columns have no gated benchmark in common");
    for (size_t i = 0, shown = 0; axis->keys.keys.len > 1 && i < axis->names.len; i++)
        if (strcmp(axis_values(axis, 0)[i], axis_values(axis, 1)[i]) != 0)
            buf_printf(&text, shown++ ? ",%s" : "; their configurations differ, so try -ignore %s",
                       axis->names.at[i]);
    add(&findings->unjudged, text, "");
}

static void add_unknown_direction(strings *list, const char *unit)
{
    VEC_PUSH(*list, xformat("%s is not gated, since it is not known which way is better; say so in "
                            "the input, as in `Unit %s better=lower`",
                            unit, unit));
}

void gate_judge(const limits *all, const struct tables *tables, struct findings *findings)
{
    struct intern units = {0};
    bool compared = false;
    for (size_t i = 0; i < tables->list.len; i++)
        compared |= gate_limit(all, tables->list.at[i].unit) &&
                    tables->list.at[i].better != BF_UNKNOWN && compares_any(&tables->list.at[i]);
    for (size_t i = 0; i < tables->list.len; i++) {
        const struct table *table = &tables->list.at[i];
        struct judging j = {tables, table, gate_limit(all, table->unit), findings};
        size_t seen = units.keys.len;
        bool first_time = intern_add_str(&units, table->unit) == seen;
        if (j.limit && table->better != BF_UNKNOWN && compared)
            judge_table(&j);
        else if (j.limit && table->better == BF_UNKNOWN && first_time)
            add_unknown_direction(j.limit->unit ? &findings->unjudged : &findings->remarks,
                                  table->unit);
    }
    for (size_t i = 0; i < all->len; i++)
        if (all->at[i].unit && intern_find_str(&units, all->at[i].unit) == INTERN_NONE)
            VEC_PUSH(findings->unjudged, xformat("no result has the unit %s", all->at[i].unit));
    if (!compared)
        explain_nothing_compared(tables, findings);
    intern_free(&units);
}

void findings_free(struct findings *findings)
{
    strings_free(&findings->regressions);
    strings_free(&findings->unjudged);
    strings_free(&findings->remarks);
}
