#include "stat/sheet.h"

#include "util/escape.h"

#include <string.h>

void sheet_take(struct sheet *sheet, struct sheet_entry entry)
{
    VEC_PUSH(sheet->entries, entry);
}

void sheet_add(struct sheet *sheet, const char *fmt, ...)
{
    struct buf text = {0};
    va_list args;
    va_start(args, fmt);
    buf_vprintf(&text, fmt, args);
    va_end(args);
    sheet_take(sheet, (struct sheet_entry){.text = buf_take(&text)});
}

void sheet_add_words(struct sheet *sheet, const char *heading)
{
    sheet_take(sheet, (struct sheet_entry){.text = xstrdup(heading), .words = true});
}

void sheet_free(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->entries.len; i++) {
        free(sheet->entries.at[i].text);
        free(sheet->entries.at[i].aside);
    }
    free(sheet->entries.at);
    intern_free(&sheet->notes);
}

/* Emphasis does not hold if a space lies just inside it. */
static void put_markdown(const char *text, const char *emphasis, struct buf *out)
{
    struct buf escaped = {0};
    escape_markdown(&escaped, text);
    const char *from = buf_str(&escaped), *to = from + escaped.len;
    from += strspn(from, " ");
    while (to > from && to[-1] == ' ')
        to--;
    if (to > from)
        buf_printf(out, " %s%.*s%s", emphasis, (int)(to - from), from, emphasis);
    buf_free(&escaped);
}

static void row_markdown(const struct sheet_entry *row, size_t width, struct buf *out)
{
    for (const struct sheet_entry *entry = row; entry < row + width; entry++) {
        buf_putc(out, '|');
        put_markdown(entry->text, entry->bold ? "**" : entry->italic ? "*" : "", out);
        if (entry->aside)
            put_markdown(entry->aside, "", out);
        buf_putc(out, ' ');
    }
    buf_puts(out, "|\n");
}

void sheet_markdown(struct sheet sheet, struct buf *out)
{
    if (sheet.entries.len > sheet.width) {
        buf_puts(out, out->len ? "\n" : "");
        row_markdown(sheet.entries.at, sheet.width, out);
        for (size_t column = 0; column < sheet.width; column++)
            buf_puts(out, sheet_holds_words(&sheet, column) ? "|:--" : "|--:");
        buf_puts(out, "|\n");
        for (size_t i = sheet.width; i < sheet.entries.len; i += sheet.width)
            row_markdown(sheet.entries.at + i, sheet.width, out);
        for (size_t i = 0; i < sheet.notes.keys.len; i++) {
            buf_putc(out, '\n');
            escape_markdown(out, sheet.notes.keys.at[i].data);
            buf_putc(out, '\n');
        }
    }
    sheet_free(&sheet);
}
