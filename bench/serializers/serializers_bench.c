/* Times every codec on every fixture, and checks what the timed calls themselves produced. */
#include <cbench.h>
#include <stdlib.h>

#include "codec.h"
#include "fidelity.h"

/* Several times the largest encoding, which is 100 telemetry records as JSON. */
enum { BUFFER_CAPACITY = 512 * 1024 };

struct row {
    const struct batch *batch;
    const struct codec *codec;
    bool decoding, streaming;
    bool unfaithful; /* set by measure() */
};

struct trial {
    const struct row *row;
    struct job job;
    struct buffer encoded;
    void *decoded;
};

static void *owned(cbench_t *b, void *memory)
{
    if (!memory)
        cbench_fatal(b, "out of memory");
    cbench_cleanup(b, free, memory);
    return memory;
}

static void close_stream(void *stream)
{
    fclose(stream);
}

static FILE *open_stream(cbench_t *b, char *data, size_t size, const char *mode)
{
    FILE *stream = fmemopen(data, size, mode);
    if (!stream)
        cbench_fatal(b, "cannot open a stream on %zu bytes", size);
    cbench_cleanup(b, close_stream, stream);
    return stream;
}

/* Both take a null stream for buffer mode. */
static void encode(cbench_t *b, struct trial *trial, FILE *stream)
{
    const struct row *row = trial->row;
    bool ok;
    if (stream) {
        ok = fseek(stream, 0, SEEK_SET) == 0 &&
             row->codec->write(&trial->job, row->batch->values, stream) && fflush(stream) == 0 &&
             !ferror(stream);
    } else {
        trial->encoded.size = 0;
        ok = row->codec->encode(&trial->job, row->batch->values, &trial->encoded);
    }
    if (!ok)
        cbench_fatal(b, "%s could not encode", row->codec->name);
}

static void decode(cbench_t *b, struct trial *trial, FILE *stream)
{
    const struct codec *codec = trial->row->codec;
    bool ok =
        stream ? fseek(stream, 0, SEEK_SET) == 0 && codec->read(&trial->job, stream, trial->decoded)
               : codec->decode(&trial->job, &trial->encoded, trial->decoded);
    if (!ok)
        cbench_fatal(b, "%s could not decode what it encoded", codec->name);
}

/* In both, a call before the loop keeps one-time allocations out of even the shortest run. */
static void time_encoding(cbench_t *b, struct trial *trial)
{
    struct buffer *out = &trial->encoded;
    FILE *stream = trial->row->streaming ? open_stream(b, out->data, out->capacity, "w") : NULL;
    encode(b, trial, stream);
    while (cbench_loop(b))
        encode(b, trial, stream);
    if (stream)
        out->size = (size_t)ftell(stream);
    fidelity_poison(trial->job.type, trial->row->batch->values, trial->decoded);
    decode(b, trial, NULL);
}

static void time_decoding(cbench_t *b, struct trial *trial)
{
    encode(b, trial, NULL);
    struct buffer *in = &trial->encoded;
    FILE *stream = trial->row->streaming ? open_stream(b, in->data, in->size, "r") : NULL;
    decode(b, trial, stream);
    fidelity_poison(trial->job.type, trial->row->batch->values, trial->decoded);
    while (cbench_loop(b))
        decode(b, trial, stream);
}

static void measure(cbench_t *b, void *arg)
{
    struct row *row = arg;
    const struct type *type = &row->batch->type;
    struct trial trial = {.row = row, .job = {.fixture = row->batch->fixture, .type = type}};
    trial.encoded.data = owned(b, malloc(BUFFER_CAPACITY));
    trial.encoded.capacity = BUFFER_CAPACITY;
    trial.decoded = owned(b, malloc(type->size));
    if (row->codec->open) {
        bool opened = row->codec->open(&trial.job);
        if (trial.job.state)
            cbench_cleanup(b, row->codec->close, trial.job.state);
        if (!opened)
            cbench_fatal(b, "cannot set up %s", row->codec->name);
    }

    (row->decoding ? time_decoding : time_encoding)(b, &trial);

    struct fidelity found = fidelity_check(type, row->batch->values, trial.decoded);
    if (found.wrong) {
        cbench_log(b, "%zu of %zu fields differ, first %s", found.wrong, found.fields,
                   found.first_wrong);
        row->unfaithful = true;
    }
    cbench_report_metric(b, 1e9 * cbench_iterations(b) / cbench_elapsed_ns(b), "ops/s");
    cbench_report_metric(b, (double)trial.encoded.size, "encoded-B");
    cbench_report_metric(b, (double)(found.fields - found.wrong) / found.fields, "fidelity");
}

static void run_codecs(cbench_t *b, const struct batch *batch, bool decoding, bool streaming)
{
    for (size_t i = 0; codecs[i]; i++) {
        const struct codec *codec = codecs[i];
        if (streaming && (decoding ? !codec->read : !codec->write))
            continue;
        struct row row = {batch, codec, decoding, streaming, false};
        cbench_run(b, measure, &row, "op=%s/n=%zu/mode=%s/format=%s/lib=%s",
                   decoding ? "decode" : "encode", batch->list.count,
                   streaming ? "stream" : "buffer", codec->format, codec->name);
        /* The parent takes the failure, because a benchmark that fails loses its row. */
        if (row.unfaithful)
            cbench_error(b, "%s changed fields in a round trip", codec->name);
    }
}

static void describe(cbench_t *b)
{
    for (size_t i = 0; codec_versions[i]; i++)
        cbench_fact(b, "%s", codec_versions[i]);
    cbench_unit(b, "ops/s", "better=higher");
    cbench_unit(b, "encoded-B", "better=lower assume=exact");
    cbench_unit(b, "fidelity", "better=higher assume=exact");
}

static void run_fixture(cbench_t *b, enum fixture fixture)
{
    describe(b);
    const struct batch *batches[] = {owned(b, batch_new(fixture, 1)),
                                     owned(b, batch_new(fixture, 100))};
    for (int decoding = 0; decoding < 2; decoding++)
        for (size_t i = 0; i < sizeof batches / sizeof *batches; i++)
            for (int streaming = 0; streaming < 2; streaming++)
                run_codecs(b, batches[i], decoding, streaming);
}

CBENCH(Message, b)
{
    run_fixture(b, MESSAGE);
}

CBENCH(Document, b)
{
    run_fixture(b, DOCUMENT);
}

CBENCH(Telemetry, b)
{
    run_fixture(b, TELEMETRY);
}

CBENCH(Strings, b)
{
    run_fixture(b, STRINGS);
}

CBENCH(Event, b)
{
    run_fixture(b, EVENT);
}
