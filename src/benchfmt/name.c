#include "benchfmt/name.h"

#include "util/regex.h"
#include "util/utf8.h"

#include <ctype.h>
#include <string.h>

static bool is_printable(uint32_t rune, const char *bytes, size_t len)
{
    static struct regex *graphic;
    struct error unused;
    if (rune < 0x80)
        return rune >= ' ' && rune != 0x7F;
    if (!graphic)
        graphic = regex_compile("[\\pL\\pM\\pN\\pP\\pS]", &unused);
    return regex_match(graphic, bytes, len);
}

void bf_name_escape(struct buf *out, const char *text)
{
    buf_puts(out, "");
    for (size_t left = strlen(text), size; left; text += size, left -= size) {
        uint32_t rune;
        size = utf8_decode(text, left, &rune);
        if (utf8_is_space(rune))
            buf_putc(out, '_');
        else if (rune == UTF8_REPLACEMENT || is_printable(rune, text, size))
            utf8_encode(out, rune);
        else if (rune == '\a' || rune == '\b')
            buf_puts(out, rune == '\a' ? "\\a" : "\\b");
        else
            buf_printf(out, rune < 0x80 ? "\\x%02x" : rune < 0x10000 ? "\\u%04x" : "\\U%08x", rune);
    }
}

size_t bf_name_suffix_start(const char *name)
{
    size_t len = strlen(name), at = len;
    while (at && isdigit((unsigned char)name[at - 1]))
        at--;
    return at && at < len && name[at - 1] == '-' ? at - 1 : len;
}

const char *bf_names_claim(struct bf_names *names, const char *name)
{
    if (!*name || intern_find_str(&names->taken, name) != INTERN_NONE)
        return bf_names_number(names, name);
    size_t id = intern_add_str(&names->taken, name);
    VEC_PUSH(names->repeats, 1);
    return names->taken.keys.at[id].data;
}

const char *bf_names_number(struct bf_names *names, const char *name)
{
    size_t base = intern_add_str(&names->taken, name);
    if (base == names->repeats.len)
        VEC_PUSH(names->repeats, 0);
    for (;;) {
        char *numbered = xformat("%s#%02d", name, names->repeats.at[base]++);
        size_t id = intern_add_str(&names->taken, numbered);
        free(numbered);
        if (id == names->repeats.len) {
            VEC_PUSH(names->repeats, 1);
            return names->taken.keys.at[id].data;
        }
    }
}

void bf_names_free(struct bf_names *names)
{
    intern_free(&names->taken);
    free(names->repeats.at);
    *names = (struct bf_names){0};
}
