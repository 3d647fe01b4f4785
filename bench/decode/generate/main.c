/* Writes the decode fixtures and their manifest. The manifest describes the values before they
 * were encoded, so it owes nothing to the decoders that are tested against it. */
#include "batch.h"
#include "checksum.h"
#include "varint_data.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { VARINT_COUNT = 2000 };

static FILE *create(const char *name)
{
    FILE *file = fopen(name, "wb");
    if (!file)
        err(1, "cannot create %s", name);
    return file;
}

static void finish(FILE *file, const char *name)
{
    if (ferror(file) || fclose(file) != 0)
        err(1, "cannot write %s", name);
}

static void write_file(const char *name, const uint8_t *data, size_t size)
{
    FILE *file = create(name);
    fwrite(data, 1, size, file);
    finish(file, name);
}

static void write_varints(FILE *manifest, const char *name)
{
    static uint64_t values[VARINT_COUNT];
    static uint8_t data[VARINT_COUNT * VARINT_MAX_BYTES];
    varint_data_fill(values, VARINT_COUNT);
    size_t size = varint_data_encode(values, VARINT_COUNT, data);
    write_file(name, data, size);
    fprintf(manifest, "%s raw_bytes=%zu values=%d checksum=0x%016" PRIx64 "\n", name, size,
            VARINT_COUNT, checksum_varints(values, VARINT_COUNT));
}

static void write_request(FILE *manifest, const char *name, unsigned series)
{
    rw_request *request = batch_build(series);
    size_t size;
    uint8_t *body = batch_encode(request, &size);
    write_file(name, body, size);

    struct request_counts n = count_request(request);
    fprintf(manifest, "%s raw_bytes=%zu symbols=%zu series=%zu labels=%zu", name,
            protobuf_c_message_get_packed_size(&request->base), n.symbols, n.series, n.labels);
    fprintf(manifest, " samples=%zu histograms=%zu exemplars=%zu checksum=0x%016" PRIx64 "\n",
            n.samples, n.histograms, n.exemplars, checksum_request(request));
    free(body);
    remote_write_free(request);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "usage: %s DIRECTORY", argv[0]);
    if (chdir(argv[1]) != 0)
        err(1, "cannot enter %s", argv[1]);

    FILE *manifest = create("manifest.txt");
    write_varints(manifest, "varints_2000.bin");
    write_request(manifest, "remote_write_200.snappy", 200);
    write_request(manifest, "remote_write_2000.snappy", 2000);
    finish(manifest, "manifest.txt");
    return 0;
}
