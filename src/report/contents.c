#include "report/contents.h"

#include "report/ranking.h"
#include "stat/wording.h"

#include <math.h>
#include <string.h>

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

char *contents_totals(const struct outline *outline)
{
    size_t measured = 0, fewest = SIZE_MAX, most = 0;
    for (size_t s = 0; s < outline->sections.len; s++) {
        const struct pivot *pivot = outline->sections.at[s].pivots.at;
        for (size_t i = 0; i < pivot->rows.len; i++) {
            for (const struct cell *cell = pivot->rows.at[i].first; cell < pivot->rows.at[i].end;
                 cell++) {
                measured++;
                fewest = cell->samples.len < fewest ? cell->samples.len : fewest;
                most = cell->samples.len > most ? cell->samples.len : most;
            }
        }
    }
    if (fewest >= most)
        return xformat("%zu benchmark%s, %zu sample%s each.", measured, plural(measured), most,
                       plural(most));
    return xformat("%zu benchmarks, %zu to %zu samples each.", measured, fewest, most);
}

static void add_range(struct sheet *sheet, const struct pivot *pivot)
{
    double bounds[2] = {NAN, NAN}; /* which fmin and fmax pass over */
    for (size_t i = 0; i < pivot->rows.len; i++) {
        for (const struct cell *cell = pivot->rows.at[i].first; cell < pivot->rows.at[i].end;
             cell++) {
            bounds[0] = fmin(bounds[0], cell->summary.center);
            bounds[1] = fmax(bounds[1], cell->summary.center);
        }
    }
    struct buf text = {0};
    int ends = bounds[1] > bounds[0] ? 2 : 1;
    for (int i = 0; i < ends; i++) {
        struct display display = display_for(bounds[i], pivot->table->unit);
        buf_puts(&text, i ? " to " : "");
        display_number(&text, bounds[i], &display);
        buf_printf(&text, " %s", display.unit);
        free(display.unit);
    }
    sheet_take(sheet, (struct sheet_entry){.text = buf_take(&text)});
}

/* How the first of a ranking fares against another, in the cases that the ranking counts. */
struct duel {
    size_t won, lost, untested;
};

static struct duel duel_with(const struct outline *outline, const struct pivot *pivot,
                             const standings *ranking, size_t other)
{
    struct duel duel = {0};
    for (size_t i = 0; i < pivot->rows.len; i++) {
        const struct case_row *row = &pivot->rows.at[i];
        if (!ranking_shares(row, ranking->at, ranking->len))
            continue;
        const struct cell *own = case_cell(row, ranking->at[0].column);
        const struct cell *rival = case_cell(row, ranking->at[other].column);
        enum difference difference = outline_difference(outline, pivot->table, own, rival);
        bool ahead = (own->summary.center - rival->summary.center) * pivot->table->better > 0;
        duel.won += difference == DIFFERENCE_REAL && ahead;
        duel.lost += difference == DIFFERENCE_REAL && !ahead;
        duel.untested += difference == DIFFERENCE_UNTESTED;
    }
    return duel;
}

static bool is_level(struct duel duel)
{
    return !duel.won && !duel.lost && !duel.untested;
}

/* Names the first of a ranking and those that are level with it, and returns how many they are. */
static size_t name_leaders(const struct outline *outline, const struct pivot *pivot,
                           const standings *ranking, struct buf *out)
{
    VEC(uint32_t) leaders = {0};
    for (size_t i = 0; i < ranking->len; i++)
        if (i == 0 || is_level(duel_with(outline, pivot, ranking, i)))
            VEC_PUSH(leaders, ranking->at[i].column);
    for (size_t i = 0; i < leaders.len; i++) {
        if (i)
            buf_puts(out, i + 1 < leaders.len ? ", " : " and ");
        buf_puts(out, outline->column_labels.at[leaders.at[i]]);
    }
    free(leaders.at);
    return leaders.len;
}

static struct sheet_entry describe_leader(const struct outline *outline, const struct pivot *pivot,
                                          const standings *ranking)
{
    const char *second = outline->column_labels.at[ranking->at[1].column];
    struct buf text = {0}, aside = {0};
    size_t leaders = name_leaders(outline, pivot, ranking, &text), cases = ranking->at[0].cases;
    if (leaders > 1)
        buf_puts(&text, " are level");
    else
        buf_printf(&aside, "%.2f× ahead of %s", ranking->at[1].behind, second);
    if (cases < pivot->rows.len)
        buf_printf(&aside, "%sin the %zu case%s that all have", aside.len ? " " : "", cases,
                   plural(cases));
    struct duel duel = duel_with(outline, pivot, ranking, 1);
    if (duel.lost)
        buf_printf(&aside, "%sbut behind %s in %zu case%s", aside.len ? ", " : "",
                   leaders > 1 ? second : "it", duel.lost, plural(duel.lost));
    if (duel.untested)
        buf_printf(&aside, "%stoo few samples to be sure", aside.len ? "; " : "");
    return (struct sheet_entry){buf_take(&text), aside.data, .bold = leaders == 1};
}

static void add_leader(struct sheet *sheet, const struct outline *outline,
                       const struct section *section)
{
    standings ranking = ranking_of(outline, section->pivots.at, false);
    if (ranking.len < 2)
        sheet_add(sheet, "%s", "");
    else
        sheet_take(sheet, describe_leader(outline, section->pivots.at, &ranking));
    free(ranking.at);
}

struct sheet contents_summary(const struct outline *outline)
{
    bool compares = false;
    for (size_t i = 0; i < outline->sections.len; i++)
        compares |= outline->sections.at[i].compares;
    struct sheet sheet = {.width = 3 + compares};
    sheet_add(&sheet, "Benchmark");
    if (compares)
        sheet_add_words(&sheet, "Best");
    sheet_add(&sheet, "Cases");
    sheet_add(&sheet, "Range");
    for (size_t i = 0; i < outline->sections.len; i++) {
        const struct section *section = &outline->sections.at[i];
        sheet_add(&sheet, "%s", section->title);
        if (compares)
            add_leader(&sheet, outline, section);
        sheet_add(&sheet, "%zu", section->pivots.at->rows.len);
        add_range(&sheet, section->pivots.at);
    }
    return sheet;
}

/* word_spread follows benchstat, whose figure is the wider side only above zero. */
static void add_spread(struct buf *out, struct summary summary)
{
    if (summary.center < 0)
        summary = (struct summary){-summary.center, -summary.high, -summary.low};
    buf_puts(out, "±");
    word_spread(out, &summary);
}

static void add_cell(struct sheet *sheet, const struct pivot *pivot, const struct cell *cell,
                     bool bold)
{
    struct buf text = {0}, spread = {0};
    if (cell) {
        display_number(&text, cell->summary.center, &pivot->display);
        if (cell->samples.len == 1 ||
            cell->samples.at[0] != cell->samples.at[cell->samples.len - 1]) {
            add_spread(&spread, cell->summary);
        }
        if (cell->vary_note) {
            char *note = xformat("† pools unlike results: %s.", cell->vary_note);
            intern_add_str(&sheet->notes, note);
            buf_puts(&spread, "†");
            free(note);
        }
    }
    sheet_take(sheet, (struct sheet_entry){buf_take(&text), spread.data, .bold = bold});
}

struct sheet contents_pivot(const struct outline *outline, const struct section *section,
                            const struct pivot *pivot)
{
    struct sheet sheet = {.width = 1 + pivot->columns.len};
    sheet_add(&sheet, "%s", pivot->display.unit);
    for (size_t i = 0; i < pivot->columns.len; i++)
        sheet_add(&sheet, "%s", outline->column_labels.at[pivot->columns.at[i]]);
    for (const struct case_row *row = pivot->rows.at; row < pivot->rows.at + pivot->rows.len;
         row++) {
        sheet_add(&sheet, "%s", row->label);
        for (size_t i = 0; i < pivot->columns.len; i++) {
            const struct cell *cell = case_cell(row, pivot->columns.at[i]);
            add_cell(&sheet, pivot, cell, cell && outline_leads(outline, cell));
        }
    }
    if (section->too_few && pivot == section->pivots.at)
        intern_add_str(&sheet.notes,
                       "There are too few samples to test for ties, so the order may be chance.");
    return sheet;
}

struct sheet contents_ranking(const struct outline *outline, const struct pivot *pivot)
{
    struct sheet sheet = {.width = 4};
    bool categories = ranking_has_categories(outline, pivot);
    standings ranking = ranking_of(outline, pivot, categories);
    sheet_add(&sheet, categories ? "Ranking within each category" : "Ranking");
    sheet_add(&sheet, "Rank");
    sheet_add(&sheet, "Behind the first");
    sheet_add(&sheet, "Shared cases");
    for (size_t i = 0; i < ranking.len; i++) {
        const struct standing *one = &ranking.at[i];
        sheet_take(&sheet,
                   (struct sheet_entry){.text = xstrdup(outline->column_labels.at[one->column]),
                                        .bold = one->rank == 1});
        sheet_add(&sheet, "%zu", one->rank);
        sheet_add(&sheet, "%.2f×", one->behind);
        sheet_add(&sheet, "%zu", one->cases);
    }
    char *note = xformat("By the geometric mean of %s over the shared cases.", pivot->display.unit);
    intern_add_str(&sheet.notes, note);
    free(note);
    free(ranking.at);
    return sheet;
}

/* The pivots' rows are in one order, and any of them may lack some. */
struct sheet contents_units(const struct section *section)
{
    const struct pivot *pivots = section->pivots.at;
    size_t count = section->pivots.len, *next = xcalloc(count, sizeof *next);
    struct sheet sheet = {.width = 1 + count};
    sheet_add(&sheet, "%s", "");
    for (size_t i = 0; i < count; i++)
        sheet_add(&sheet, "%s", pivots[i].display.unit);
    for (;;) {
        const char *label = NULL;
        size_t least = SIZE_MAX;
        for (size_t i = 0; i < count; i++) {
            if (next[i] < pivots[i].rows.len && pivots[i].rows.at[next[i]].first->row < least) {
                least = pivots[i].rows.at[next[i]].first->row;
                label = pivots[i].rows.at[next[i]].label;
            }
        }
        if (!label)
            break;
        sheet_add(&sheet, "%s", label);
        for (size_t i = 0; i < count; i++) {
            bool has =
                next[i] < pivots[i].rows.len && pivots[i].rows.at[next[i]].first->row == least;
            add_cell(&sheet, &pivots[i], has ? pivots[i].rows.at[next[i]++].first : NULL, false);
        }
    }
    free(next);
    return sheet;
}

/* Each distinct key and value, with the inputs that have it. */
struct settings {
    struct intern pairs, uses, files;
    VEC(struct buf) users;
    VEC(size_t) counts;
};

static void add_setting(struct settings *all, const char *file, const char *key, const char *value)
{
    struct buf pair = {0};
    buf_printf(&pair, "%s%c%s", key, 0, value);
    size_t id = intern_add(&all->pairs, pair.data, pair.len), known = all->uses.keys.len;
    buf_free(&pair);
    if (id == all->users.len) {
        VEC_PUSH(all->users, (struct buf){0});
        VEC_PUSH(all->counts, 0);
    }
    if (intern_add(&all->uses, (size_t[]){id, intern_add_str(&all->files, file)},
                   2 * sizeof(size_t)) == known)
        buf_printf(&all->users.at[id], "%s%s", all->counts.at[id]++ ? ", " : "", file);
}

static void gather_settings(struct settings *all, const struct report *report)
{
    const struct tables *flat = report->flat;
    for (const struct table *table = flat->list.at; table < flat->list.at + flat->list.len;
         table++) {
        const char *const *values = axis_values(flat->by_table, table->place);
        for (size_t c = 0; c < table->columns.len; c++) {
            const char *file = axis_values(flat->by_column, table->columns.at[c].place)[0];
            intern_add_str(&all->files, file);
            for (size_t i = 0; i < flat->by_table->names.len; i++)
                if (*values[i])
                    add_setting(all, file, flat->by_table->names.at[i], values[i]);
        }
    }
    for (size_t i = 0; i < report->facts->len; i++)
        add_setting(all, report->facts->at[i].file, report->facts->at[i].key,
                    report->facts->at[i].value);
}

struct sheet contents_configuration(const struct report *report)
{
    struct settings all = {0};
    struct sheet sheet = {.width = 2};
    size_t cpus = 0;
    gather_settings(&all, report);
    sheet_add(&sheet, "Key");
    sheet_add_words(&sheet, "Value");
    for (size_t i = 0; i < all.users.len; i++) {
        const char *key = all.pairs.keys.at[i].data;
        cpus += !strcmp(key, "cpu");
        sheet_add(&sheet, "%s", key);
        sheet_take(&sheet, (struct sheet_entry){.text = xstrdup(key + strlen(key) + 1),
                                                .aside = all.counts.at[i] < all.files.keys.len
                                                             ? xformat("(%s)", all.users.at[i].data)
                                                             : NULL});
        buf_free(&all.users.at[i]);
    }
    if (cpus > 1)
        intern_add_str(&sheet.notes, "These results come from different CPUs.");
    intern_free(&all.pairs);
    intern_free(&all.uses);
    intern_free(&all.files);
    free(all.users.at);
    free(all.counts.at);
    return sheet;
}
