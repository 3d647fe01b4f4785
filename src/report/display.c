#include "report/display.h"

#include "stat/wording.h"
#include "util/number.h"

#include <math.h>
#include <string.h>

struct display display_for(double magnitude, const char *unit)
{
    struct scale scale = scale_for(magnitude, unit);
    size_t word = strcspn(unit, "/");
    bool seconds =
        word >= 3 && !strncmp(unit + word - 3, "sec", 3) && (word == 3 || unit[word - 4] == '-');
    bool bytes = unit[word - !!word] == 'B' && (word == 1 || unit[word - 2] == '-');
    /* Counts read best as they are. */
    if ((!seconds && !bytes) || !isfinite(magnitude) || (seconds && scale.divisor > 1))
        scale = (struct scale){1, "", 0};
    if (!seconds && !bytes)
        return (struct display){1, xstrdup(unit)};
    return (struct display){scale.divisor,
                            xformat("%.*s%s%s%s", (int)word - (seconds ? 3 : 1), unit, scale.prefix,
                                    seconds ? "s" : "B", unit + word)};
}

void display_number(struct buf *out, double value, const struct display *display)
{
    struct buf plain = {0};
    value /= display->divisor;
    double size = fabs(value);
    /* Whether a scaled value comes out whole is an accident of rounding. */
    bool count = value == 0 || (display->divisor == 1 && value == floor(value));
    int decimals = !count && size < 99.95 ? 2 - (int)floor(log10(size)) : 0;
    number_fixed(&plain, value, decimals, false);
    size_t sign = value < 0, whole = sign + strspn(plain.data + sign, "0123456789");
    for (size_t i = 0; i < plain.len; i++) {
        buf_puts(out, i > sign && i < whole && (whole - i) % 3 == 0 ? "," : "");
        buf_putc(out, plain.data[i]);
    }
    buf_free(&plain);
}
