#include "benchfmt/units.h"

#include "util/buf.h"

#include <string.h>

struct word {
    const char *text;
    size_t len;
    bool below; /* in the denominator */
};

/* Start with the unit as `text` and the rest zero. */
static bool next_word(struct word *word)
{
    for (word->text += word->len; *word->text && strchr("/*- ", *word->text); word->text++)
        word->below = *word->text == '/' || (word->below && *word->text != '*');
    word->len = strcspn(word->text, "/*- ");
    return word->len != 0;
}

static bool word_is(const struct word *word, const char *text)
{
    return strlen(text) == word->len && !memcmp(word->text, text, word->len);
}

static bool has_word(const char *unit, bool below, const char *const *any)
{
    for (struct word word = {.text = unit}; next_word(&word);)
        for (size_t i = 0; any[i] && word.below == below; i++)
            if (word_is(&word, any[i]))
                return true;
    return false;
}

char *bf_tidy_unit(const char *unit, double *factor)
{
    struct buf tidy = {0};
    const char *copied = unit;
    *factor = 1;
    for (struct word word = {.text = unit}; next_word(&word);) {
        bool time = word_is(&word, "ns");
        if (word.below || (!time && !word_is(&word, "MB")))
            continue;
        buf_add(&tidy, copied, (size_t)(word.text - copied));
        buf_puts(&tidy, time ? "sec" : "B");
        copied = word.text + word.len;
        *factor = time ? *factor / 1e9 : *factor * 1e6;
    }
    buf_puts(&tidy, copied);
    return buf_take(&tidy);
}

bool bf_unit_is_bytes(const char *unit)
{
    return has_word(unit, false, (const char *const[]){"B", "MB", "bytes", NULL});
}

enum bf_better bf_unit_better(const char *unit)
{
    /* Only the numerator is tidied, so the denominator may still have ns. */
    static const char *const times[] = {"s", "sec", "ms", "us", "µs", "μs", "ns", NULL};
    static const char *const cycles[] = {"cycle", "cycles", NULL};
    static const char *const costs[] = {"B",      "bytes",        "allocs", "frees",
                                        "faults", "instructions", "cycles", NULL};
    if (has_word(unit, false, times))
        return has_word(unit, true, times) ? BF_UNKNOWN : BF_LOWER;
    if (has_word(unit, true, times) || has_word(unit, true, cycles))
        return BF_HIGHER;
    return has_word(unit, false, costs) ? BF_LOWER : BF_UNKNOWN;
}
