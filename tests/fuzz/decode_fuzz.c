/* The arena decoder against libsnappy and protobuf-c: any bytes as a request body, and as the
 * message inside one. They must agree on what is malformed and on the checksum of the rest, once
 * the differences that docs/decode-study.md lists are put right here, by other code than ours. */
#include "arena/checksum.h"
#include "checksum.h"

#include <locale.h>
#include <snappy-c.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

enum { LAST_FIELD_NUMBER = (1 << 29) - 1, SERIES_FIELD = 5, METADATA_FIELD = 5 };

/* Under a descriptor with no fields, protobuf-c lists a message's fields as they were sent. */
static ProtobufCMessage *split(ProtobufCBinaryData bytes)
{
    static ProtobufCMessageDescriptor opaque;
    opaque = *RW_DESCRIPTOR(bucket_span);
    opaque.fields = NULL;
    opaque.n_fields = opaque.n_field_ranges = 0;
    ProtobufCMessage *fields = protobuf_c_message_unpack(&opaque, NULL, bytes.len, bytes.data);
    REQUIRE(fields);
    return fields;
}

static ProtobufCBinaryData contents(const ProtobufCMessageUnknownField *field)
{
    size_t prefix = 1;
    while (field->data[prefix - 1] & 0x80)
        prefix++;
    return (ProtobufCBinaryData){field->len - prefix, field->data + prefix};
}

static bool is_utf8(ProtobufCBinaryData text)
{
    mbstate_t state = {0};
    for (size_t i = 0, length; i < text.len; i += length ? length : 1) {
        wchar_t code;
        length = mbrtowc(&code, (const char *)text.data + i, text.len - i, &state);
        if (length > 4 || code > 0x10ffff)
            return false;
    }
    return true;
}

/* The rules that protobuf-c does not enforce, for a message that it accepted. */
static bool conforms(const ProtobufCMessageDescriptor *descriptor, ProtobufCBinaryData bytes)
{
    ProtobufCMessage *fields = split(bytes);
    bool ok = true;
    for (unsigned i = 0; ok && i < fields->n_unknown_fields; i++) {
        const ProtobufCMessageUnknownField *field = &fields->unknown_fields[i];
        const ProtobufCFieldDescriptor *known =
            protobuf_c_message_descriptor_get_field(descriptor, field->tag);
        if (!known)
            ok = field->tag >= 1 && field->tag <= LAST_FIELD_NUMBER;
        else if (known->type == PROTOBUF_C_TYPE_STRING)
            ok = is_utf8(contents(field));
        else if (known->type == PROTOBUF_C_TYPE_MESSAGE)
            ok = conforms(known->descriptor, contents(field));
    }
    protobuf_c_message_free_unpacked(fields, NULL);
    return ok;
}

/* To merge messages is to decode them joined end to end. */
static void merge_metadata(rw_series *series, ProtobufCBinaryData bytes)
{
    ProtobufCMessage *fields = split(bytes);
    uint8_t *joined = malloc(bytes.len + 1);
    size_t size = 0;
    REQUIRE(joined);
    for (unsigned i = 0; i < fields->n_unknown_fields; i++) {
        if (fields->unknown_fields[i].tag == METADATA_FIELD) {
            ProtobufCBinaryData part = contents(&fields->unknown_fields[i]);
            memcpy(joined + size, part.data, part.len);
            size += part.len;
        }
    }
    protobuf_c_message_free_unpacked((ProtobufCMessage *)series->metadata, NULL);
    series->metadata = io__prometheus__write__v2__metadata__unpack(NULL, size, joined);
    REQUIRE(series->metadata);
    free(joined);
    protobuf_c_message_free_unpacked(fields, NULL);
}

static void compare_values(struct ar_request *ours, rw_request *theirs, ProtobufCBinaryData raw)
{
    ProtobufCMessage *fields = split(raw);
    for (unsigned i = 0, series = 0; i < fields->n_unknown_fields; i++)
        if (fields->unknown_fields[i].tag == SERIES_FIELD)
            merge_metadata(theirs->timeseries[series++], contents(&fields->unknown_fields[i]));
    protobuf_c_message_free_unpacked(fields, NULL);

    /* protobuf-c keeps no length, so its checksum stops at a NUL, though it copied the rest. */
    REQUIRE(ours->n_symbols == theirs->n_symbols);
    for (size_t i = 0; i < ours->n_symbols; i++) {
        struct ar_string *symbol = &ours->symbols[i];
        REQUIRE(memcmp(symbol->data, theirs->symbols[i], symbol->size) == 0);
        symbol->size = strnlen(symbol->data, symbol->size);
    }
    REQUIRE(ar_request_checksum(ours) == checksum_request(theirs));
}

/* libsnappy adds 1 to this literal's length in 32 bits, and so takes 4 GiB for nothing. */
static bool may_hold_wrapping_literal(const uint8_t *body, size_t size)
{
    return memmem(body, size, "\xfc\xff\xff\xff\xff", 5) != NULL;
}

static ProtobufCBinaryData uncompressed(const uint8_t *body, size_t size)
{
    size_t raw_size;
    REQUIRE(snappy_uncompressed_length((const char *)body, size, &raw_size) == SNAPPY_OK);
    char *raw = malloc(raw_size + 1);
    REQUIRE(raw && snappy_uncompress((const char *)body, size, raw, &raw_size) == SNAPPY_OK);
    return (ProtobufCBinaryData){raw_size, (uint8_t *)raw};
}

static void compare(const uint8_t *body, size_t size)
{
    struct ar_request *ours = ar_request_decode(body, size);
    rw_request *theirs = remote_write_decode(body, size);
    REQUIRE(theirs || !ours);
    if (theirs) {
        ProtobufCBinaryData raw = uncompressed(body, size);
        bool valid = conforms(RW_DESCRIPTOR(request), raw);
        REQUIRE(ours ? valid : !valid || may_hold_wrapping_literal(body, size));
        if (ours)
            compare_values(ours, theirs, raw);
        free(raw.data);
    }
    remote_write_free(theirs);
    ar_request_free(ours);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (MB_CUR_MAX == 1)
        REQUIRE(setlocale(LC_CTYPE, "C.UTF-8"));
    compare(data, size);

    size_t body_size = snappy_max_compressed_length(size);
    char *body = malloc(body_size);
    REQUIRE(body && snappy_compress((const char *)data, size, body, &body_size) == SNAPPY_OK);
    compare((const uint8_t *)body, body_size);
    free(body);
    return 0;
}
