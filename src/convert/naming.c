#include "convert/naming.h"

#include "benchfmt/result.h"
#include "util/regex.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool starts_in_lower_case(const char *text)
{
    static struct regex *lower;
    if (!lower)
        lower = regex_compile("^\\p{Ll}", &(struct error){0});
    return regex_match(lower, text, strlen(text));
}

static void add_valid(struct buf *name, const char *wanted)
{
    wanted += strspn(wanted, "./ ");
    if (!strncmp(wanted, BF_PREFIX, BF_PREFIX_LEN) && isupper((unsigned char)wanted[BF_PREFIX_LEN]))
        wanted += BF_PREFIX_LEN;
    if (*wanted >= 'a' && *wanted <= 'z')
        buf_putc(name, (char)toupper(*wanted++));
    else if (!*wanted || starts_in_lower_case(wanted))
        buf_putc(name, '_');
    bf_name_escape(name, wanted);
}

/* sha-256 would be read as sha on 256 CPUs. A minus sign is spelled out, since it has a meaning. */
static void hide_false_suffix(struct buf *name)
{
    size_t at = bf_name_suffix_start(name->data);
    if (at == name->len)
        return;
    char *digits = xstrdup(name->data + at + 1);
    bool minus = !at || strchr("/=_", name->data[at - 1]);
    buf_set_len(name, at);
    buf_printf(name, "%s%s", !minus ? "_" : at ? "neg" : "Neg", digits);
    free(digits);
}

const char *naming_get(struct naming *naming, const char *wanted, const char *identity)
{
    struct buf text = {0};
    buf_printf(&text, "%s%c%s", wanted, '\0', identity);
    size_t id = intern_add(&naming->identities, text.data, text.len);
    if (id == naming->names.len) {
        buf_set_len(&text, 0);
        add_valid(&text, wanted);
        if (naming->cpu <= 1)
            hide_false_suffix(&text);
        const char *name = bf_names_claim(&naming->taken, text.data);
        VEC_PUSH(naming->names, naming->cpu > 1 ? xformat("%s-%lld", name, (long long)naming->cpu)
                                                : xstrdup(name));
    }
    buf_free(&text);
    return naming->names.at[id];
}

void naming_free(struct naming *naming)
{
    intern_free(&naming->identities);
    strings_free(&naming->names);
    bf_names_free(&naming->taken);
}

const char *namesakes_next(struct namesakes *seen, const char *key)
{
    size_t id = intern_add_str(&seen->keys, key);
    if (id == seen->counts.len)
        VEC_PUSH(seen->counts, 0);
    snprintf(seen->ordinal, sizeof seen->ordinal, "%zu", seen->counts.at[id]++);
    return seen->ordinal;
}

void namesakes_free(struct namesakes *seen)
{
    intern_free(&seen->keys);
    free(seen->counts.at);
    *seen = (struct namesakes){0};
}
