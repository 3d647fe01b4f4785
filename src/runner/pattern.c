#include "runner/pattern.h"

#include "benchfmt/name.h"
#include "util/regex.h"

#include <string.h>

struct element {
    struct regex *regex;
    bool last; /* of its alternative */
};

struct pattern {
    VEC(struct element) elements;
};

/* The length up to the first `/` or `|` that is not escaped, or inside brackets or parentheses. */
static size_t element_length(const char *text)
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
        else if (!brackets && !parentheses && (text[i] == '/' || text[i] == '|'))
            break;
    }
    return i;
}

struct pattern *pattern_compile(const char *text, struct error *err)
{
    struct pattern *pattern = xcalloc(1, sizeof *pattern);
    do {
        size_t len = element_length(text);
        char *raw = xstrndup(text, len);
        struct buf source = {0};
        bf_name_escape(&source, raw);
        struct regex *regex = regex_compile(source.data, err);
        buf_free(&source);
        free(raw);
        if (!regex) {
            pattern_free(pattern);
            return NULL;
        }
        text += len;
        VEC_PUSH(pattern->elements, (struct element){regex, *text != '/'});
    } while (*text++);
    return pattern;
}

static enum match match_alternative(const struct element *element, const char *name)
{
    for (;; element++) {
        size_t len = strcspn(name, "/");
        if (!regex_match(element->regex, name, len))
            return MATCH_NONE;
        if (element->last || !name[len])
            return element->last ? MATCH_FULL : MATCH_PARTIAL;
        name += len + 1;
    }
}

enum match pattern_match(const struct pattern *pattern, const char *name)
{
    enum match match = MATCH_NONE;
    for (size_t i = 0; i < pattern->elements.len && match == MATCH_NONE; i++)
        if (i == 0 || pattern->elements.at[i - 1].last)
            match = match_alternative(&pattern->elements.at[i], name);
    return match;
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    for (size_t i = 0; i < pattern->elements.len; i++)
        regex_free(pattern->elements.at[i].regex);
    free(pattern->elements.at);
    free(pattern);
}
