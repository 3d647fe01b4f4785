#include "util/regex.h"

#include "util/mem.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

struct regex {
    pcre2_code *code;
    pcre2_match_data *match;
};

struct regex *regex_compile(const char *pattern, struct error *err)
{
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                         PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &code, &offset, NULL);
    if (!compiled) {
        PCRE2_UCHAR cause[256];
        pcre2_get_error_message(code, cause, sizeof cause);
        error_format(err, "invalid regexp \"%s\": %s", pattern, (char *)cause);
        return NULL;
    }
    struct regex *regex = xcalloc(1, sizeof *regex);
    regex->code = compiled;
    regex->match = pcre2_match_data_create(1, NULL);
    return regex;
}

bool regex_match(struct regex *regex, const char *text, size_t len)
{
    return pcre2_match(regex->code, (PCRE2_SPTR)text, len, 0, 0, regex->match, NULL) >= 0;
}

void regex_free(struct regex *regex)
{
    if (!regex)
        return;
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
    free(regex);
}

size_t regex_span(const char *text, const char *stops)
{
    int brackets = 0, parentheses = 0;
    size_t i = 0;
    for (; text[i]; i++) {
        if (text[i] == '\\' && text[i + 1])
            i++;
        else if (text[i] == '[' || text[i] == ']')
            brackets += text[i] == '[' ? 1 : brackets ? -1 : 0;
        else if (!brackets && (text[i] == '(' || text[i] == ')'))
            parentheses += text[i] == '(' ? 1 : -1;
        else if (!brackets && !parentheses && strchr(stops, text[i]))
            break;
    }
    return i;
}
