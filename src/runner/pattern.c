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

struct pattern *pattern_compile(const char *text, struct error *err)
{
    struct pattern *pattern = xcalloc(1, sizeof *pattern);
    do {
        size_t len = regex_span(text, "/|");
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
