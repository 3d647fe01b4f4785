/* A table of finished text, which HTML and Markdown both print. */
#ifndef REPORT_SHEET_H
#define REPORT_SHEET_H

#include "util/buf.h"
#include "util/intern.h"

#include <stdbool.h>

struct sheet_entry {
    char *text, *aside; /* the second is in small print, and may be NULL */
    bool bold;
};

/* Zero it and set the width. The first row is the heading, and the first column names the rows. */
struct sheet {
    size_t width;
    size_t text_columns; /* after the first; the rest are numbers */
    VEC(struct sheet_entry) entries;
    struct intern notes; /* shown below it */
};

/* Each adds the next entry. The first takes over its strings. */
void sheet_take(struct sheet *sheet, struct sheet_entry entry);
void sheet_add(struct sheet *sheet, const char *fmt, ...) __attribute__((format(printf, 2, 3)));

/* Each prints the sheet, if it has any row, and frees it. */
void sheet_html(struct sheet sheet, struct buf *out);
void sheet_markdown(struct sheet sheet, struct buf *out);

#endif
