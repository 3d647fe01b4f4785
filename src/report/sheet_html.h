/* A sheet as an HTML table, with the classes that page.css styles. */
#ifndef REPORT_SHEET_HTML_H
#define REPORT_SHEET_HTML_H

#include "stat/sheet.h"

/* Prints the sheet, if it has any row, and frees it. */
void sheet_html(struct sheet sheet, struct buf *out);

#endif
