/* The decode workloads; see docs/workloads.md. */
#include <cbench.h>

#include "arena/request.h"
#include "fixtures.h"
#include "remote_write.h"
#include "varints.h"

enum { VARINT_COUNT = 2000 };

static void decode_varints(cbench_t *b, void *arg)
{
    const struct fixture *input = arg;
    uint64_t values[VARINT_COUNT];
    size_t count;

    cbench_set_bytes(b, (int64_t)input->size);
    cbench_max_allocs(b, 0);
    while (cbench_loop(b)) {
        if (varints_decode(input->data, input->size, values, VARINT_COUNT, &count) != VARINTS_OK)
            cbench_fatal(b, "the fixture is malformed after %zu values", count);
        cbench_keep(values);
    }
}

static void decode_remote_write(cbench_t *b, void *arg)
{
    const struct fixture *input = arg;

    cbench_set_bytes(b, (int64_t)input->size);
    while (cbench_loop(b)) {
        rw_request *request = remote_write_decode(input->data, input->size);
        if (!request)
            cbench_fatal(b, "the fixture does not decode");
        cbench_keep(request);
        remote_write_free(request);
    }
}

static void decode_into_arena(cbench_t *b, void *arg)
{
    const struct fixture *input = arg;

    cbench_set_bytes(b, (int64_t)input->size);
    cbench_max_allocs(b, 19);
    while (cbench_loop(b)) {
        struct ar_request *request = ar_request_decode(input->data, input->size);
        if (!request)
            cbench_fatal(b, "the fixture does not decode");
        cbench_keep(request);
        ar_request_free(request);
    }
}

static void run_request(cbench_t *b, struct fixture input, int samples)
{
    cbench_run(b, decode_remote_write, &input, "samples=%d/lang=c", samples);
    cbench_run(b, decode_into_arena, &input, "samples=%d/lang=c-arena", samples);
}

CBENCH(DecodeVarints, b)
{
    struct fixture input = fixture_varints_2000;
    cbench_run(b, decode_varints, &input, "samples=%d/lang=c", VARINT_COUNT);
}

CBENCH(DecodeRemoteWrite2, b)
{
    run_request(b, fixture_remote_write_200, 200);
    run_request(b, fixture_remote_write_2000, 2000);
}
