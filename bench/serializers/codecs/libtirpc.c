/* libtirpc's XDR: one filter serves both directions, on memory and on stdio streams. */
#include <rpc/types.h>
#include <rpc/xdr.h>

#include "codec.h"

static bool filter(XDR *xdr, const struct type *type, void *at)
{
    switch (type->kind) {
    case KIND_BOOL: {
        bool_t flag = xdr->x_op == XDR_ENCODE && *(bool *)at;
        return xdr_bool(xdr, &flag) && (xdr->x_op == XDR_ENCODE || store_bool(type, at, flag));
    }
    case KIND_INT32:
        return xdr_int32_t(xdr, at);
    case KIND_INT64:
        return xdr_int64_t(xdr, at);
    case KIND_DOUBLE:
        return xdr_double(xdr, at);
    case KIND_TEXT: {
        char *text = at;
        return xdr_string(xdr, &text, TEXT_SIZE - 1);
    }
    default:
        break;
    }
    /* Lists carry their length, as they do in every other format. */
    u_int count = type->count;
    bool ok = type->kind == KIND_RECORD || (xdr_u_int(xdr, &count) && count == type->count);
    for (size_t i = 0; ok && i < type->count; i++)
        ok = filter(xdr, child_type(type, i), child_at(type, at, i));
    return ok;
}

static bool encode(const struct job *job, const void *values, struct buffer *out)
{
    XDR xdr;
    xdrmem_create(&xdr, out->data, out->capacity, XDR_ENCODE);
    bool ok = filter(&xdr, job->type, (void *)values);
    out->size = xdr_getpos(&xdr);
    xdr_destroy(&xdr);
    return ok;
}

static bool decode(const struct job *job, const struct buffer *in, void *values)
{
    XDR xdr;
    xdrmem_create(&xdr, in->data, in->size, XDR_DECODE);
    bool ok = filter(&xdr, job->type, values);
    xdr_destroy(&xdr);
    return ok;
}

static bool filter_stream(const struct job *job, FILE *stream, enum xdr_op op, void *values)
{
    XDR xdr;
    xdrstdio_create(&xdr, stream, op);
    bool ok = filter(&xdr, job->type, values);
    xdr_destroy(&xdr);
    return ok;
}

static bool write_stream(const struct job *job, const void *values, FILE *out)
{
    return filter_stream(job, out, XDR_ENCODE, (void *)values);
}

static bool read_stream(const struct job *job, FILE *in, void *values)
{
    return filter_stream(job, in, XDR_DECODE, values);
}

const struct codec libtirpc_codec = {.name = "libtirpc",
                                     .format = "schema",
                                     .encode = encode,
                                     .decode = decode,
                                     .write = write_stream,
                                     .read = read_stream};
