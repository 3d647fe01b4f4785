/* Rust's libtest, as text or as JSON lines, and Criterion's imitation of the text. */
#include "benchfmt/lines.h"
#include "convert/document.h"
#include "convert/formats.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

struct libtest {
    struct rows *rows;
    struct buf binary; /* as cargo announced it, if its messages were kept */
    bool in_suite;
    double suite_size;
    size_t position; /* of the latest test in its suite */
    char *pending;   /* a test whose outcome has yet to come, after what it printed */
};

/* Moves past the words and any blanks after them, if they are there. */
static bool accept(const char **at, const char *words)
{
    size_t len = strlen(words);
    if (strncmp(*at, words, len) != 0)
        return false;
    *at += len + strspn(*at + len, " \t");
    return true;
}

/* A name comes again when a run is repeated, and also when two binaries share it. Without cargo's
 * word, a different place in the list of tests shows a different binary. */
static const char *name_of(struct libtest *t, const char *test)
{
    struct buf wanted = {0}, identity = {0};
    while (*test) {
        bool separator = !strncmp(test, "::", 2);
        buf_putc(&wanted, separator ? '/' : *test);
        test += 1 + separator;
    }
    if (t->binary.len)
        buf_puts(&identity, t->binary.data);
    else if (t->in_suite)
        buf_printf(&identity, "%zu of %g", t->position, t->suite_size);
    const char *name = naming_get(&t->rows->naming, buf_str(&wanted), buf_str(&identity));
    buf_free(&wanted);
    buf_free(&identity);
    return name;
}

static void deliver(struct libtest *t, const char *test, double ns, double mb_per_s)
{
    const char *name = name_of(t, test);
    if (ns == 0) {
        rows_fail(t->rows, BF_WARNING, name, "0 ns is left out: it never iterated, or is too fast");
        return;
    }
    rows_add(t->rows, ns, "ns/op");
    if (mb_per_s > 0)
        rows_add(t->rows, mb_per_s, "MB/s");
    rows_deliver(t->rows, name, 1);
}

static void give_up_pending(struct libtest *t)
{
    if (t->pending)
        rows_fail(t->rows, BF_ERROR, name_of(t, t->pending), "it has no outcome; did it crash?");
    free(t->pending);
    t->pending = NULL;
}

static void end_suite(struct libtest *t, bool properly)
{
    give_up_pending(t);
    if (t->in_suite && !properly)
        rows_remark(t->rows, BF_ERROR, "a run ends without its summary; is it cut off?");
    t->in_suite = false;
}

static void begin_suite(struct libtest *t, double size)
{
    end_suite(t, false);
    t->in_suite = true;
    t->suite_size = size;
    t->position = 0;
}

/* ---- Text ---- */

/* Groups are added up, not strung together: rounding can overfill the last, and 1,1000.00 is 2000.
 */
static bool accept_number(const char **at, double *value)
{
    static const char digits[] = "0123456789";
    const char *text = *at;
    size_t len = strspn(text, digits);
    if (!len)
        return false;
    for (*value = 0; len; len--)
        *value = *value * 10 + (*text++ - '0');
    for (; *text == ','; text += 1 + len) {
        len = strspn(text + 1, digits);
        if (len != 3 && (len != 4 || strncmp(text + 1, "1000", 4) != 0))
            return false;
        double group = 0;
        for (size_t i = 1; i <= len; i++)
            group = group * 10 + (text[i] - '0');
        *value = *value * 1000 + group;
    }
    double scale = 1;
    for (text += *text == '.'; isdigit((unsigned char)*text); text++) {
        *value = *value * 10 + (*text - '0');
        scale *= 10;
    }
    *value /= scale;
    *at = text + strspn(text, " \t");
    return isfinite(*value);
}

static void read_figures(struct libtest *t, const char *figures)
{
    const char *at = figures;
    double ns, spread, mb_per_s = 0;
    if (accept_number(&at, &ns) && accept(&at, "ns/iter") && accept(&at, "(+/-") &&
        accept_number(&at, &spread) && accept(&at, ")") &&
        (!accept(&at, "=") || (accept_number(&at, &mb_per_s) && accept(&at, "MB/s"))))
        deliver(t, t->pending, ns, mb_per_s);
    else
        rows_remark(t->rows, BF_ERROR, "\"%.60s\" is cut off, or not like \"%s\"", figures,
                    "1,234.56 ns/iter (+/- 7.89)");
}

static void read_outcome(struct libtest *t, const char *text)
{
    if (accept(&text, "bench:"))
        read_figures(t, text);
    else if (accept(&text, "FAILED"))
        rows_fail(t->rows, BF_ERROR, name_of(t, t->pending), "failed");
    /* Every plain #[test] is listed as ignored too, so only a reason makes it news. */
    else if (accept(&text, "ignored,"))
        rows_remark(t->rows, BF_WARNING, "%s was ignored: %s", t->pending, text);
    else if (strcmp(text, "ignored") != 0 && strcmp(text, "ok") != 0)
        return;
    free(t->pending);
    t->pending = NULL;
}

static void read_test(struct libtest *t, const char *text)
{
    const char *dots = strstr(text, " ...");
    size_t len = (size_t)(dots - text);
    while (len && text[len - 1] == ' ')
        len--;
    give_up_pending(t);
    t->position++;
    t->pending = xstrndup(text, len);
    accept(&dots, " ...");
    read_outcome(t, dots);
}

/* "benches/a.rs (target/release/deps/a-0123abcd)": the hash changes with the build. */
static void read_binary(struct libtest *t, const char *text)
{
    const char *hash = strrchr(text, '-');
    end_suite(t, false);
    buf_set_len(&t->binary, 0);
    buf_add(&t->binary, text, hash ? (size_t)(hash - text) : strlen(text));
}

/* Under `cargo bench -q`, a mark for each test before it may stand on a benchmark's line. */
static bool accept_test(const char **at)
{
    const char *text = *at + strspn(*at, "i.F");
    if (!accept(&text, "test ") || !strstr(text, " ..."))
        return false;
    *at = text;
    return true;
}

static void read_other(struct libtest *t, const char *text)
{
    const char *terse_failure = strstr(text, " --- FAILED"), *figures = strstr(text, "bench:");
    bool is_result = strstr(text, "ns/iter (+/-") != NULL;
    if (terse_failure) {
        char *test = xstrndup(text, (size_t)(terse_failure - text));
        rows_fail(t->rows, BF_ERROR, name_of(t, test), "failed");
        free(test);
    } else if (t->pending) {
        read_outcome(t, is_result && figures ? figures : text);
    } else if (is_result || (!strncmp(text, BF_PREFIX, BF_PREFIX_LEN) && strstr(text, " ns/op"))) {
        rows_remark(t->rows, BF_ERROR, "this result is lost: it does not begin `test NAME ...`");
    }
}

static void read_text(struct libtest *t, const char *text)
{
    const char *at = text;
    double size;
    if (accept(&at, "test result: ")) {
        end_suite(t, true);
        if (accept(&at, "FAILED"))
            rows_remark(t->rows, BF_FAILED, "%s", "");
    } else if (accept_test(&at)) {
        read_test(t, at);
    } else if (accept(&at, "running ") && accept_number(&at, &size) && accept(&at, "test")) {
        begin_suite(t, size);
    } else if (strstr(text, "deps") && accept(&at, "Running ")) {
        read_binary(t, at);
    } else {
        read_other(t, text);
    }
}

/* ---- JSON ---- */

static bool says(struct json_object *event, const char *key, const char *word)
{
    const char *value = document_string(event, key);
    return value && !strcmp(value, word);
}

static void read_event(struct libtest *t, struct json_object *event)
{
    const char *test = document_string(event, "name"), *reason = document_string(event, "message");
    double ns = document_number(event, "median");
    if (says(event, "type", "suite") && says(event, "event", "started"))
        begin_suite(t, document_number(event, "test_count"));
    else if (says(event, "type", "suite"))
        end_suite(t, true);
    else if (says(event, "type", "bench") && test && rows_is_time(ns * 100))
        /* To two decimals, as in the text. The rate is decimal, whatever its key says. */
        deliver(t, test, round(ns * 100) / 100, document_number(event, "mib_per_second"));
    else if (!event || says(event, "type", "bench"))
        rows_remark(t->rows, BF_ERROR, "this event is cut off or damaged");
    else if (says(event, "event", "started"))
        t->position++;
    else if (test && says(event, "event", "failed"))
        rows_fail(t->rows, BF_ERROR, name_of(t, test), "failed");
    else if (test && reason && says(event, "event", "ignored"))
        rows_remark(t->rows, BF_WARNING, "%s was ignored: %s", test, reason);
}

int libtest_read(struct bf_source *source, struct rows *rows, struct error *err)
{
    struct libtest t = {.rows = rows};
    struct bf_line line = {0};
    int status;
    while ((status = bf_next_line(source, &line, err)) > 0) {
        while (line.len && isblank((unsigned char)line.text[line.len - 1]))
            line.text[--line.len] = '\0';
        const char *text = line.text + strspn(line.text, " \t");
        rows->line = line.number;
        if (*text == '{' && strstr(text, "\"type\"")) {
            struct json_object *event = json_tokener_parse(text);
            read_event(&t, event);
            json_object_put(event);
        } else {
            read_text(&t, text);
        }
    }
    end_suite(&t, false);
    buf_free(&t.binary);
    return status;
}
