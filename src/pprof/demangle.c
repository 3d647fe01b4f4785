#include "pprof/demangle.h"

#include "util/mem.h"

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

/* The length of text that looks like brackets and is part of the name. */
static size_t literal_length(const char *at)
{
    static const char anonymous[] = "(anonymous namespace)";
    if (!strncmp(at, anonymous, strlen(anonymous)))
        return strlen(anonymous);
    if (strncmp(at, "operator", 8) != 0)
        return 0;
    return 8 + (!strncmp(at + 8, "()", 2) ? 2 : strspn(at + 8, "<>=-"));
}

static void drop_brackets(char *name)
{
    char *to = name;
    int depth = 0;
    for (const char *at = name; *at;) {
        size_t len = literal_length(at);
        bool closing = !len && (*at == '>' || *at == ')');
        depth += !len && (*at == '<' || *at == '(');
        len += !len;
        if (depth == 0)
            to = (char *)memmove(to, at, len) + len;
        depth -= closing && depth;
        at += len;
    }
    *to = '\0';
}

char *demangle(const char *name)
{
    enum { LONGEST = 2048 }; /* a longer one can expand beyond all reason */
    demangler *run = !strncmp(name, "_Z", 2) && strlen(name) < LONGEST ? find_demangler() : NULL;
    char *plain = run ? run(name, NULL, NULL, &(int){0}) : NULL;
    if (!plain)
        return xstrdup(name);
    drop_brackets(plain);
    return plain;
}
