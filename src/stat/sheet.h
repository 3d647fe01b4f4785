/* A table of finished text, which is what every Markdown and HTML table is printed from. */
#ifndef STAT_SHEET_H
#define STAT_SHEET_H

#include "util/buf.h"
#include "util/intern.h"

#include <stdbool.h>

struct sheet_entry {
    char *text, *aside; /* the second is in small print, and may be NULL */
    bool bold;
    bool italic; /* in Markdown alone */
    bool words;  /* of a heading: its column holds words, not numbers */
};

/* Zero it and set the width. The first row is the heading, and the first column names the rows. */
struct sheet {
    size_t width;
    VEC(struct sheet_entry) entries;
    struct intern notes; /* shown below it */
};

/* Each adds the next entry. The first takes over its strings. */
void sheet_take(struct sheet *sheet, struct sheet_entry entry);
void sheet_add(struct sheet *sheet, const char *fmt, ...) __attribute__((format(printf, 2, 3)));
void sheet_add_words(struct sheet *sheet, const char *heading);
void sheet_free(struct sheet *sheet);

/* Words stand at the left of their column, and numbers at the right. */
static inline bool sheet_holds_words(const struct sheet *sheet, size_t column)
{
    return column == 0 || sheet->entries.at[column].words;
}

/* Prints the sheet, if it has any row, and frees it. A blank line parts it from what `out` has. */
void sheet_markdown(struct sheet sheet, struct buf *out);

#endif
