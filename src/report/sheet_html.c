#include "report/sheet_html.h"

#include "util/escape.h"

#include <string.h>

/* From this many columns, the style sheet saves width. */
enum { WIDE = 8 };

/* Browsers do not break a line at a slash, and would split a word instead. */
static void breakable_html(const char *text, struct buf *out)
{
    while (*text) {
        size_t len = (size_t)(strchrnul(text + 1, '/') - text);
        char *part = xstrndup(text, len);
        escape_html(out, part);
        free(part);
        text += len;
        buf_puts(out, *text ? "<wbr>" : "");
    }
}

static void entry_html(const struct sheet *sheet, size_t index, struct buf *out)
{
    const struct sheet_entry *entry = &sheet->entries.at[index];
    size_t column = index % sheet->width;
    const char *tag = index < sheet->width || column == 0 ? "th" : "td";
    buf_printf(out, "<%s%s>%s", tag, sheet_holds_words(sheet, column) ? " class=text" : "",
               entry->bold ? "<b>" : "");
    if (column == 0 && index > 0)
        breakable_html(entry->text, out);
    else
        escape_html(out, entry->text);
    buf_puts(out, entry->bold ? "</b>" : "");
    if (entry->aside) {
        buf_puts(out, " <small>");
        escape_html(out, entry->aside);
        buf_puts(out, "</small>");
    }
    buf_printf(out, "</%s>", tag);
}

void sheet_html(struct sheet sheet, struct buf *out)
{
    size_t count = sheet.entries.len > sheet.width ? sheet.entries.len : 0;
    if (count)
        buf_printf(out, "<div class=sheet tabindex=0><table%s><thead><tr>",
                   sheet.width >= WIDE ? " class=wide" : "");
    for (size_t i = 0; i < count; i++) {
        if (i && i % sheet.width == 0)
            buf_puts(out, i == sheet.width ? "</tr></thead><tbody>\n<tr>" : "</tr>\n<tr>");
        entry_html(&sheet, i, out);
    }
    buf_puts(out, count ? "</tr></tbody></table></div>\n" : "");
    for (size_t i = 0; count && i < sheet.notes.keys.len; i++) {
        buf_puts(out, "<p class=note>");
        escape_html(out, sheet.notes.keys.at[i].data);
        buf_puts(out, "</p>\n");
    }
    sheet_free(&sheet);
}
