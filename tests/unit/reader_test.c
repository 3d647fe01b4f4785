#include "benchfmt/lines.h"
#include "benchfmt/reader.h"
#include "benchfmt/writer.h"
#include "util/rng.h"
#include "util/utf8.h"

#include "unit.h"

#include <math.h>
#include <pthread.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum encoding { UTF8, UTF16_LE, UTF16_BE };

static void encode(struct buf *out, uint32_t rune, enum encoding encoding)
{
    if (encoding == UTF8) {
        utf8_encode(out, rune);
    } else if (rune >= 0x10000) {
        encode(out, 0xD800 + ((rune - 0x10000) >> 10), encoding);
        encode(out, 0xDC00 + (rune & 0x3FF), encoding);
    } else {
        buf_putc(out, (char)(encoding == UTF16_LE ? rune : rune >> 8));
        buf_putc(out, (char)(encoding == UTF16_LE ? rune >> 8 : rune));
    }
}

/* Each packet of the socket is one read, so the chunks end wherever the seed says. */
struct feed {
    int fd;
    struct buf bytes;
    uint64_t rng;
};

static void *feed_in_pieces(void *arg)
{
    struct feed *feed = arg;
    for (size_t at = 0, len; at < feed->bytes.len; at += len) {
        len = 1 + rng_below(&feed->rng, 7);
        len = len < feed->bytes.len - at ? len : feed->bytes.len - at;
        if (send(feed->fd, feed->bytes.data + at, len, MSG_NOSIGNAL) < 0)
            break;
    }
    close(feed->fd);
    return NULL;
}

static strings write_lines(struct buf *file, uint64_t *rng, enum encoding encoding, bool unfinished)
{
    static const uint32_t runes[] = {'a', ' ', 0xE9, 0x0D0A, 0x4E16, 0x1D11E};
    static const char *const breaks[] = {"\n", "\r\n", "\r"};
    strings lines = {0};
    if (rng_below(rng, 2))
        encode(file, 0xFEFF, encoding);
    for (int left = 12; left--;) {
        struct buf line = {0};
        for (size_t i = 0, len = 2 + rng_below(rng, 9); i < len; i++) {
            uint32_t rune = i < 2 ? 'x' : runes[rng_below(rng, COUNT_OF(runes))];
            encode(&line, rune, UTF8);
            encode(file, rune, encoding);
        }
        VEC_PUSH(lines, buf_take(&line));
        for (const char *c = left || !unfinished ? breaks[rng_below(rng, 3)] : ""; *c; c++)
            encode(file, (uint32_t)*c, encoding);
    }
    return lines;
}

TEST(lines_do_not_depend_on_where_chunks_end)
{
    static struct feed feed;
    uint64_t rng = 1;
    for (int round = 0; round < 300; round++) {
        int fds[2];
        assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, fds), 0);
        feed = (struct feed){.fd = fds[1], .rng = rng_next(&rng)};
        strings want = write_lines(&feed.bytes, &rng, (enum encoding)(round % 3), round % 2);
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, feed_in_pieces, &feed), 0);
        struct bf_source source = {.fd = fds[0]};
        struct bf_line line = {0};
        struct error err;
        for (size_t i = 0; i < want.len; i++) {
            assert_int_equal(bf_next_line(&source, &line, &err), 1);
            assert_string_equal(line.text, want.at[i]);
            assert_int_equal(line.number, i + 1);
            assert_int_equal(line.unfinished, round % 2 && i + 1 == want.len);
        }
        assert_int_equal(bf_next_line(&source, &line, &err), 0);
        pthread_join(thread, NULL);
        close(fds[0]);
        bf_source_free(&source);
        buf_free(&feed.bytes);
        strings_free(&want);
    }
}

struct record {
    struct bf_result result;
    struct bf_value values[4];
    struct bf_config config[3];
};

static void invent(struct record *record, uint64_t *rng)
{
    static const char *const names[] = {"A", "Größe/n=1-8", "lower", "", "A/b:c"};
    static const char *const units[] = {"ns/op", "B/op", "MB/s", "x"};
    static const char *const keys[] = {"pkg", "é", "a-b"}, *const texts[] = {"x", "a: b", "1 2"};
    struct bf_result *result = &record->result;
    *result = (struct bf_result){.name = names[rng_below(rng, COUNT_OF(names))],
                                 .iterations = (int64_t)(rng_next(rng) >> (1 + rng_below(rng, 63))),
                                 .values = record->values,
                                 .value_count = 1 + rng_below(rng, COUNT_OF(units)),
                                 .config = record->config};
    for (size_t i = 0; i < result->value_count; i++) {
        double size = pow(10, (double)rng_below(rng, 30000) / 1000 - 12);
        record->values[i] = (struct bf_value){size * ((double)rng_below(rng, 4) - 1), units[i]};
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (rng_below(rng, 3))
            record->config[result->config_count++] =
                (struct bf_config){keys[i], texts[rng_below(rng, COUNT_OF(texts))]};
}

struct replay {
    uint64_t rng;
    size_t count;
};

static void expect_next(void *context, const struct bf_result *got, size_t line)
{
    (void)line;
    struct replay *replay = context;
    struct record want;
    invent(&want, &replay->rng);
    replay->count++;
    assert_string_equal(got->name, want.result.name);
    assert_int_equal(got->iterations, want.result.iterations);
    assert_int_equal(got->value_count, want.result.value_count);
    for (size_t i = 0; i < want.result.value_count; i++) {
        /* Three significant digits, unless Go's two or seven decimals show fewer, and not none. */
        double value = want.values[i].value;
        double half_place = strcmp(want.values[i].unit, "MB/s") ? 5e-8 : 5e-3;
        double slack =
            fabs(value) > half_place ? fmax(0.005 * fabs(value), half_place) : 0.005 * fabs(value);
        assert_true(fabs(got->values[i].value - value) <= slack);
        assert_string_equal(got->values[i].unit, want.values[i].unit);
    }
    size_t matches = 0;
    for (size_t i = 0; i < got->config_count; i++)
        for (size_t k = 0; k < want.result.config_count; k++)
            matches += !strcmp(got->config[i].key, want.config[k].key) &&
                       !strcmp(got->config[i].value, want.config[k].value);
    assert_int_equal(got->config_count, want.result.config_count);
    assert_int_equal(matches, want.result.config_count);
}

static void expect_no_remark(void *context, enum bf_remark kind, const char *text, size_t line)
{
    (void)context;
    fail_msg("line %zu: remark %d: %s", line, (int)kind, text);
}

TEST(reads_what_the_writer_writes)
{
    enum { RESULTS = 5000, SEED = 2 };
    struct bf_writer writer = {0};
    struct bf_source source = {.fd = -1};
    uint64_t rng = SEED;
    for (int i = 0; i < RESULTS; i++) {
        struct record record;
        invent(&record, &rng);
        bf_write_result(&writer, &source.raw, &record.result);
    }
    struct replay replay = {SEED, 0};
    struct error err;
    assert_int_equal(
        bf_read(&source, &(struct bf_sink){&replay, expect_next, NULL, expect_no_remark}, &err), 0);
    assert_int_equal(replay.count, RESULTS);
    bf_source_free(&source);
    bf_writer_free(&writer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_do_not_depend_on_where_chunks_end),
        cmocka_unit_test(reads_what_the_writer_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
