/* Keeps users' text as text. Each appends it, with bytes that are not UTF-8 replaced. */
#ifndef UTIL_ESCAPE_H
#define UTIL_ESCAPE_H

#include "util/buf.h"

/* With its quotes. */
void escape_json(struct buf *out, const char *text);
/* Fit for running text and for a table cell. */
void escape_markdown(struct buf *out, const char *text);
/* Fit for an element's text, in SVG too, and for a quoted attribute. */
void escape_html(struct buf *out, const char *text);
/* One field, quoted if need be. Bytes pass unchanged. */
void escape_csv(struct buf *out, const char *text);

#endif
