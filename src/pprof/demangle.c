#include "pprof/demangle.h"

#include "util/buf.h"
#include "util/mem.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

typedef char *demangler(const char *name, char *space, size_t *size, int *status);

/* Loaded on demand, since it would slow every start of cbench. */
static demangler *find_demangler(void)
{
    static demangler *found;
    static bool tried;
    void *library = tried ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL);
    tried = true;
    if (library)
        found = (demangler *)dlsym(library, "__cxa_demangle");
    return found;
}

static size_t word_length(const char *at)
{
    size_t len = 0;
    while (isalnum((unsigned char)at[len]) || at[len] == '_' || (signed char)at[len] < 0)
        len++;
    return len;
}

static bool is_word(const char *at, const char *word)
{
    return word_length(at) == strlen(word) && !strncmp(at, word, strlen(word));
}

/* One character, a word, or what looks like brackets and is part of a name. */
static size_t token_length(const char *at)
{
    static const char anonymous[] = "(anonymous namespace)";
    size_t len = word_length(at);
    if (!strncmp(at, anonymous, strlen(anonymous)))
        return strlen(anonymous);
    if (is_word(at, "operator"))
        return len + (!strncmp(at + len, "()", 2) ? 2 : strspn(at + len, "<>=-"));
    return len ? len : 1;
}

/* Returns what follows any const, volatile, & or && after a list of parameters. */
static const char *skip_qualifiers(const char *at)
{
    while (*at == ' ' && (at[1] == '&' || is_word(at + 1, "const") || is_word(at + 1, "volatile")))
        at += 1 + word_length(at + 1) + strspn(at + 1, "&");
    return at;
}

/* Outside all brackets, a space before any operator ends a return type. `prose` keeps such words,
 * for "non-virtual thunk to". */
static void add_bare_name(struct buf *out, const char *at, bool prose)
{
    int depth = 0, braces = 0;
    while (*at) {
        size_t len = token_length(at);
        char mark = (char)(len == 1 ? *at : '\0');
        depth += mark == '<' || mark == '(';
        braces += (mark == '{' || mark == '[') - (mark == '}' || mark == ']');
        prose |= depth == 0 && is_word(at, "operator");
        if (depth == 0 && mark == ' ' && !prose && !braces && at[1] != '[')
            buf_set_len(out, 0);
        else if (depth == 0 && !(mark == ' ' && at[1] == '<'))
            buf_add(out, at, len);
        depth -= depth && (mark == '>' || mark == ')');
        at = mark == ')' ? skip_qualifiers(at + 1) : at + len;
    }
}

char *demangle(const char *name)
{
    enum { LONGEST = 2048 }; /* a longer one can expand beyond all reason */
    demangler *run = !strncmp(name, "_Z", 2) && strlen(name) < LONGEST ? find_demangler() : NULL;
    char *plain = run ? run(name, NULL, NULL, &(int){0}) : NULL;
    if (!plain)
        return xstrdup(name);
    struct buf bare = {0};
    add_bare_name(&bare, plain, name[2] == 'T' || name[2] == 'G');
    /* Nothing is left where the brackets of a return type surround the name. */
    if (!bare.len)
        buf_puts(&bare, plain);
    free(plain);
    return buf_take(&bare);
}
