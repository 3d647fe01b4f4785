/* The tokens of filters and projections. */
#ifndef STAT_LEXER_H
#define STAT_LEXER_H

#include "util/buf.h"
#include "util/error.h"

#include <stdbool.h>

/* The punctuation ( ) : @ , - * stands for itself. */
enum { TOKEN_END = 0, TOKEN_WORD = 256, TOKEN_REGEXP, TOKEN_AND, TOKEN_OR };

/* Set `source` and `err`, zero the rest, and advance once. Free `word` at the end. */
struct lexer {
    const char *source;
    struct error *err;
    size_t start, end; /* of the current token */
    int token;
    struct buf word; /* unquoted */
};

/* Only where a filter's value may stand does `/` begin a regexp. */
int lexer_advance(struct lexer *lexer, bool value_next);
/* Sets an error that points at the current token, and returns -1. */
int lexer_fail(const struct lexer *lexer, const char *complaint);

#endif
