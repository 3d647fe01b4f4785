#include "stat/filter.h"

#include "stat/lexer.h"
#include "util/regex.h"

#include <string.h>

/* ALL of no operands is `*`. */
struct filter {
    enum filter_kind { ALL, ANY, NOT, TERM } kind;
    VEC(struct filter *) operands;
    char *key, *word;
    struct regex *regex;
};

/* Nodes join the tree as they are made, so that freeing its root cleans up after any error. */
static struct filter *add(struct filter *parent, enum filter_kind kind)
{
    struct filter *node = xcalloc(1, sizeof *node);
    node->kind = kind;
    VEC_PUSH(parent->operands, node);
    return node;
}

static int parse_value(struct lexer *lexer, struct filter *parent, const char *key)
{
    if (lexer->token != TOKEN_WORD && lexer->token != TOKEN_REGEXP)
        return lexer_fail(lexer, "expected a value");
    struct filter *term = add(parent, TERM);
    term->key = xstrdup(key);
    term->word = xstrdup(lexer->word.data);
    if (lexer->token == TOKEN_REGEXP && !(term->regex = regex_compile(term->word, lexer->err)))
        return -1;
    return lexer_advance(lexer, false);
}

/* From the colon on: one value, or a list of them. */
static int parse_values(struct lexer *lexer, struct filter *parent, const char *key)
{
    if (lexer->token != ':')
        return lexer_fail(lexer, "expected key:value");
    if (lexer_advance(lexer, true) != 0)
        return -1;
    if (lexer->token != '(')
        return parse_value(lexer, parent, key);
    struct filter *any = add(parent, ANY);
    do {
        if (lexer_advance(lexer, true) != 0 || parse_value(lexer, any, key) != 0)
            return -1;
    } while (lexer->token == TOKEN_OR);
    return lexer->token == ')' ? lexer_advance(lexer, false)
                               : lexer_fail(lexer, "expected OR or )");
}

static int parse_term(struct lexer *lexer, struct filter *parent)
{
    if (!*lexer->word.data || !strcmp(lexer->word.data, ".config"))
        return lexer_fail(lexer, *lexer->word.data ? ".config is only allowed in projections"
                                                   : "a key must not be empty");
    char *key = xstrdup(lexer->word.data);
    int status = lexer_advance(lexer, false) == 0 ? parse_values(lexer, parent, key) : -1;
    free(key);
    return status;
}

static int parse_alternatives(struct lexer *lexer, struct filter *any, int depth);

static int parse_operand(struct lexer *lexer, struct filter *parent, int depth)
{
    int token = lexer->token;
    if (depth > FILTER_DEEPEST)
        return lexer_fail(lexer, "nested more than 200 deep");
    if (token == TOKEN_WORD)
        return parse_term(lexer, parent);
    if (token != '*' && token != '-' && token != '(')
        return lexer_fail(lexer, "expected key:value or a subexpression");
    struct filter *node = add(parent, token == '*' ? ALL : token == '-' ? NOT : ANY);
    if (lexer_advance(lexer, false) != 0)
        return -1;
    if (token != '(')
        return token == '-' ? parse_operand(lexer, node, depth + 1) : 0;
    if (parse_alternatives(lexer, node, depth + 1) != 0)
        return -1;
    return lexer->token == ')' ? lexer_advance(lexer, false) : lexer_fail(lexer, "missing )");
}

static int parse_alternatives(struct lexer *lexer, struct filter *any, int depth)
{
    for (struct filter *all = add(any, ALL);;) {
        if (parse_operand(lexer, all, depth) != 0)
            return -1;
        if (lexer->token == TOKEN_END || lexer->token == ')')
            return 0;
        if (lexer->token == TOKEN_OR)
            all = add(any, ALL);
        if ((lexer->token == TOKEN_OR || lexer->token == TOKEN_AND) &&
            lexer_advance(lexer, false) != 0)
            return -1;
    }
}

struct filter *filter_parse(const char *text, struct error *err)
{
    struct lexer lexer = {.source = text, .err = err};
    struct filter *root = xcalloc(1, sizeof *root);
    root->kind = ANY;
    if (lexer_advance(&lexer, false) != 0 || parse_alternatives(&lexer, root, 0) != 0 ||
        (lexer.token != TOKEN_END && lexer_fail(&lexer, "unmatched )") != 0)) {
        filter_free(root);
        root = NULL;
    }
    buf_free(&lexer.word);
    return root;
}

static bool term_matches(const struct filter *term, struct slice value)
{
    if (term->regex)
        return regex_match(term->regex, value.text, value.len);
    return strlen(term->word) == value.len && !memcmp(term->word, value.text, value.len);
}

bool filter_match(const struct filter *filter, const struct subject *subject, const char *unit,
                  const char *tidy_unit)
{
    if (filter->kind == TERM && !strcmp(filter->key, ".unit"))
        return term_matches(filter, (struct slice){unit, strlen(unit)}) ||
               term_matches(filter, (struct slice){tidy_unit, strlen(tidy_unit)});
    if (filter->kind == TERM)
        return term_matches(filter, key_value(subject, filter->key));
    bool decisive = filter->kind != ALL;
    for (size_t i = 0; i < filter->operands.len; i++)
        if (filter_match(filter->operands.at[i], subject, unit, tidy_unit) == decisive)
            return filter->kind == ANY;
    return filter->kind != ANY;
}

void filter_free(struct filter *filter)
{
    if (!filter)
        return;
    for (size_t i = 0; i < filter->operands.len; i++)
        filter_free(filter->operands.at[i]);
    free(filter->operands.at);
    free(filter->key);
    free(filter->word);
    regex_free(filter->regex);
    free(filter);
}
