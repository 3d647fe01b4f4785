/* The lines of a source, without what terminals and CI logs add: colour escapes, and a timestamp
 * at the start. Lines end in LF, CRLF or CR. */
#ifndef BENCHFMT_LINES_H
#define BENCHFMT_LINES_H

#include "benchfmt/source.h"

enum { BF_LONGEST_LINE = 1 << 20 };

struct bf_line {
    char *text; /* the caller may change it; good until the next call */
    size_t len;
    size_t number;   /* from 1; zero it before the first call */
    bool unfinished; /* the file ends without a line break */
};

/* Returns 1 with a line, 0 at the end, or -1. */
int bf_next_line(struct bf_source *source, struct bf_line *line, struct error *err);
/* The cleaning alone. It may move `text` forward. */
void bf_clean_line(struct bf_line *line);

#endif
