#include "stat/projection.h"

#include "stat/lexer.h"
#include "util/number.h"

#include <math.h>
#include <string.h>

static int parse_list(struct lexer *lexer, struct field *field)
{
    field->order = ORDER_FIXED;
    if (!strcmp(field->key, ".config"))
        return lexer_fail(lexer, "a fixed order is not allowed for .config");
    for (;;) {
        if (lexer_advance(lexer, false) != 0)
            return -1;
        if (lexer->token == ')' && field->values.keys.len)
            return 0;
        if (lexer->token != TOKEN_WORD)
            return lexer_fail(lexer, field->values.keys.len ? "missing )" : "expected a value");
        intern_add_str(&field->values, lexer->word.data);
    }
}

static int parse_order(struct lexer *lexer, struct field *field)
{
    static const char *const names[] = {"first", "alpha", "num"};
    if (lexer->token == '(')
        return parse_list(lexer, field);
    for (size_t i = 0; i < COUNT_OF(names) && lexer->token == TOKEN_WORD; i++) {
        if (!strcmp(lexer->word.data, names[i])) {
            field->order = (enum field_order)i;
            return 0;
        }
    }
    return lexer_fail(lexer, "expected alpha, num or a list in parentheses");
}

static int parse_field(struct lexer *lexer, projection *out)
{
    if (lexer->token == ',' && out->len && lexer_advance(lexer, false) != 0)
        return -1;
    if (lexer->token != TOKEN_WORD || !*lexer->word.data)
        return lexer_fail(lexer, "expected a key");
    if (!strcmp(lexer->word.data, ".unit"))
        return lexer_fail(lexer, ".unit is only allowed in filters");
    VEC_PUSH(*out, (struct field){.key = xstrdup(lexer->word.data)});
    if (lexer_advance(lexer, false) != 0)
        return -1;
    if (lexer->token != '@')
        return 0;
    if (lexer_advance(lexer, false) != 0 || parse_order(lexer, &out->at[out->len - 1]) != 0)
        return -1;
    return lexer_advance(lexer, false);
}

int projection_parse(const char *text, projection *out, struct error *err)
{
    struct lexer lexer = {.source = text, .err = err};
    int status = lexer_advance(&lexer, false);
    while (status == 0 && lexer.token != TOKEN_END)
        status = parse_field(&lexer, out);
    buf_free(&lexer.word);
    return status;
}

void projection_free(projection *fields)
{
    for (size_t i = 0; i < fields->len; i++) {
        free(fields->at[i].key);
        intern_free(&fields->at[i].values);
    }
    free(fields->at);
}

bool projection_number(const char *text, double *value)
{
    static const char prefixes[] = "KMGTPEZY";
    if (number_parse(text, value) == NUMBER_OK)
        return true;
    const char *rest = text + (*text == '+' || *text == '-');
    rest += strspn(rest, "0123456789.");
    char *digits = xstrndup(text, (size_t)(rest - text));
    bool ok = number_parse(digits, value) == NUMBER_OK;
    free(digits);
    const char *prefix = *rest ? strchr(prefixes, *rest == 'k' ? 'K' : *rest) : NULL;
    if (ok && prefix) {
        bool binary = *++rest == 'i';
        *value *= pow(binary ? 1024 : 1000, (double)(prefix - prefixes + 1));
        rest += binary;
    }
    return ok && !rest[*rest == 'b' || *rest == 'B'];
}

struct rank field_rank(const struct field *field, const char *value)
{
    double number;
    if (field->order == ORDER_ALPHA)
        return (struct rank){0};
    if (field->order != ORDER_NUM)
        return (struct rank){0, (double)intern_find_str(&field->values, value)};
    if (!projection_number(value, &number))
        return (struct rank){2, 0};
    return isnan(number) ? (struct rank){1, 0} : (struct rank){0, number};
}
