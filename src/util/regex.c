#include "util/regex.h"

#include "util/mem.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

struct regex {
    pcre2_code *code;
    pcre2_match_data *match;
    char *pattern;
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
    regex->pattern = xstrdup(pattern);
    regex->match = pcre2_match_data_create(1, NULL);
    return regex;
}

/* Slower as a rule, but never exponential. It needs code compiled for valid UTF-8 alone. */
static int match_without_backtracking(const struct regex *regex, const char *text, size_t len)
{
    enum { WORKSPACE = 1 << 16 };
    int status, *workspace = xcalloc(WORKSPACE, sizeof *workspace);
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)regex->pattern, PCRE2_ZERO_TERMINATED, PCRE2_UTF,
                                     &status, &offset, NULL);
    status = pcre2_dfa_match(code, (PCRE2_SPTR)text, len, 0, PCRE2_DFA_SHORTEST, regex->match, NULL,
                             workspace, WORKSPACE);
    pcre2_code_free(code);
    free(workspace);
    return status;
}

bool regex_match(struct regex *regex, const char *text, size_t len)
{
    int status = pcre2_match(regex->code, (PCRE2_SPTR)text, len, 0, 0, regex->match, NULL);
    /* Giving up is not the same as finding no match. */
    if (status == PCRE2_ERROR_MATCHLIMIT)
        status = match_without_backtracking(regex, text, len);
    return status >= 0;
}

void regex_free(struct regex *regex)
{
    if (!regex)
        return;
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
    free(regex->pattern);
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
