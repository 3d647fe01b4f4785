#include "report/outline.h"

#include "stat/utest.h"

#include <math.h>
#include <string.h>

#define ALPHA 0.05

const struct cell *case_cell(const struct case_row *row, uint32_t column)
{
    for (const struct cell *cell = row->first; cell < row->end; cell++)
        if (cell->column == column)
            return cell;
    return NULL;
}

/* NULL if it is not known which way is better. */
static const struct cell *case_best(const struct table *table, const struct case_row *row)
{
    const struct cell *best = row->first;
    for (const struct cell *cell = row->first; cell < row->end; cell++)
        if ((cell->summary.center - best->summary.center) * table->better > 0)
            best = cell;
    return table->better == BF_UNKNOWN ? NULL : best;
}

bool outline_leads(const struct outline *outline, const struct cell *cell)
{
    return outline->leads[cell - outline->tables->list.at[0].cells];
}

enum difference outline_difference(const struct outline *outline, const struct table *table,
                                   const struct cell *a, const struct cell *b)
{
    size_t m = a->samples.len, n = b->samples.len;
    if (a->summary.center == b->summary.center)
        return DIFFERENCE_NONE;
    if (table->exact)
        return DIFFERENCE_REAL;
    if (utest_least_p(m, n) > ALPHA)
        return DIFFERENCE_UNTESTED;
    return utest(a->samples.at, m, b->samples.at, n, outline->cache) > ALPHA ? DIFFERENCE_NONE
                                                                             : DIFFERENCE_REAL;
}

static void mark_leaders(struct outline *outline, struct section *section,
                         const struct table *table, const struct case_row *row)
{
    const struct cell *best = row->end - row->first > 1 ? case_best(table, row) : NULL;
    section->compares |= row->end - row->first > 1;
    for (const struct cell *cell = row->first; best && cell < row->end; cell++) {
        enum difference difference = outline_difference(outline, table, best, cell);
        section->too_few |= difference == DIFFERENCE_UNTESTED;
        outline->leads[cell - outline->tables->list.at[0].cells] = difference == DIFFERENCE_NONE;
    }
}

struct builder {
    struct outline outline;
    struct intern families, sections;
    size_t *family_of; /* by row; INTERN_NONE for one that belongs with the odd ones */
};

/* A name with parts is of the family of its base; so is one that is run under several -cpu entries.
 */
static void find_families(struct builder *b, const struct axis *rows)
{
    size_t count = rows->keys.keys.len, *sizes = xcalloc(count, sizeof *sizes);
    bool by_name = rows->names.len == 1 && !strcmp(rows->names.at[0], ".fullname");
    b->family_of = xcalloc(count, sizeof *b->family_of);
    for (size_t row = 0; row < count && by_name; row++) {
        struct bf_result result = {.name = axis_values(rows, row)[0]};
        struct slice base = key_value(&(struct subject){"", &result}, ".name");
        sizes[b->family_of[row] = intern_add(&b->families, base.text, base.len)]++;
    }
    size_t odd = 0;
    for (size_t row = 0; row < count && by_name; row++)
        odd += sizes[b->family_of[row]] == 1 && !strchr(axis_values(rows, row)[0], '/');
    /* A name that would be alone among the odd ones may as well give the section its title. */
    for (size_t row = 0; row < count; row++)
        if (!by_name ||
            (odd > 1 && sizes[b->family_of[row]] == 1 && !strchr(axis_values(rows, row)[0], '/')) ||
            !strcmp(b->families.keys.at[b->family_of[row]].data, "*"))
            b->family_of[row] = INTERN_NONE;
    free(sizes);
}

static struct section *find_section(struct builder *b, const struct table *table, size_t family)
{
    const struct axis *axis = b->outline.tables->by_table;
    size_t id = intern_add(&b->sections, (size_t[]){table->place, family}, 2 * sizeof(size_t));
    if (id == b->outline.sections.len) {
        struct buf title = {0};
        buf_puts(&title, family != INTERN_NONE ? b->families.keys.at[family].data : "Benchmarks");
        for (size_t i = 0; i < axis->names.len && axis->keys.keys.len > 1; i++)
            if (*axis_values(axis, table->place)[i])
                buf_printf(&title, " · %s", axis_values(axis, table->place)[i]);
        VEC_PUSH(b->outline.sections, (struct section){.title = buf_take(&title)});
    }
    return &b->outline.sections.at[id];
}

static void add_row(struct builder *b, const struct table *table, const struct cell *first)
{
    size_t family = b->family_of[first->row];
    struct section *section = find_section(b, table, family);
    struct buf label = {0};
    axis_label(b->outline.tables->by_row, first->row, &label);
    size_t skip = family != INTERN_NONE ? b->families.keys.at[family].len : 0;
    skip = skip && label.data[skip] == '/' ? skip + 1 : 0;
    struct case_row row = {first, table_row_end(table, first), xstrdup(label.data + skip)};
    buf_free(&label);
    if (!section->pivots.len || section->pivots.at[section->pivots.len - 1].table != table)
        VEC_PUSH(section->pivots, (struct pivot){.table = table});
    VEC_PUSH(section->pivots.at[section->pivots.len - 1].rows, row);
    mark_leaders(&b->outline, section, table, &row);
}

static void complete_pivot(struct pivot *pivot)
{
    const struct table *table = pivot->table;
    bool *used = xcalloc(table->columns.len, sizeof *used);
    double least = 0;
    for (const struct case_row *row = pivot->rows.at; row < pivot->rows.at + pivot->rows.len;
         row++) {
        for (const struct cell *cell = row->first; cell < row->end; cell++) {
            double size = fabs(cell->summary.center);
            least = size > 0 && (least == 0 || size < least) ? size : least;
            used[table_column_of(table, cell)] = true;
        }
    }
    for (size_t i = 0; i < table->columns.len; i++)
        if (used[i])
            VEC_PUSH(pivot->columns, table->columns.at[i].place);
    pivot->display = display_for(least, table->unit);
    free(used);
}

static void complete_section(struct section *section)
{
    struct pivot *pivots = section->pivots.at;
    for (size_t i = 0; i < section->pivots.len; i++) {
        complete_pivot(&pivots[i]);
        if (!strcmp(pivots[i].table->unit, "sec/op")) {
            struct pivot time = pivots[i];
            memmove(pivots + 1, pivots, i * sizeof *pivots);
            pivots[0] = time;
        }
        section->compares |=
            pivots[i].columns.len > 1 || pivots[i].columns.at[0] != pivots[0].columns.at[0];
    }
}

struct outline outline_build(const struct tables *tables)
{
    struct builder b = {.outline.tables = tables};
    const struct table *all = tables->list.at, *end = all + tables->list.len;
    b.outline.leads = xcalloc((size_t)(end[-1].cells_end - all->cells), sizeof(bool));
    b.outline.cache = xcalloc(1, sizeof *b.outline.cache);
    find_families(&b, tables->by_row);
    for (size_t i = 0; i < tables->by_column->keys.keys.len; i++) {
        struct buf label = {0};
        axis_label(tables->by_column, i, &label);
        buf_puts(&label, label.len ? "" : "(none)");
        VEC_PUSH(b.outline.column_labels, buf_take(&label));
    }
    for (const struct table *table = all; table < end; table++)
        for (const struct cell *cell = table->cells; cell < table->cells_end;
             cell = table_row_end(table, cell))
            add_row(&b, table, cell);
    for (size_t i = 0; i < b.outline.sections.len; i++)
        complete_section(&b.outline.sections.at[i]);
    intern_free(&b.families);
    intern_free(&b.sections);
    free(b.family_of);
    return b.outline;
}

void outline_free(struct outline *outline)
{
    for (size_t s = 0; s < outline->sections.len; s++) {
        struct section *section = &outline->sections.at[s];
        for (struct pivot *pivot = section->pivots.at;
             pivot < section->pivots.at + section->pivots.len; pivot++) {
            for (size_t i = 0; i < pivot->rows.len; i++)
                free(pivot->rows.at[i].label);
            free(pivot->rows.at);
            free(pivot->columns.at);
            free(pivot->display.unit);
        }
        free(section->pivots.at);
        free(section->title);
    }
    free(outline->sections.at);
    strings_free(&outline->column_labels);
    free(outline->leads);
    utest_cache_free(outline->cache);
    free(outline->cache);
}
