#include "remote_write.h"

#include <snappy-c.h>
#include <stdlib.h>

/* Snappy's densest element turns 3 bytes into 64. */
enum { MAX_EXPANSION = 22 };

rw_request *remote_write_decode(const uint8_t *body, size_t size)
{
    size_t raw_size;
    if (snappy_uncompressed_length((const char *)body, size, &raw_size) != SNAPPY_OK)
        return NULL;
    if (raw_size / MAX_EXPANSION > size) /* or five bytes could claim 4 GiB */
        return NULL;
    char *raw = malloc(raw_size ? raw_size : 1);
    if (!raw)
        return NULL;
    rw_request *request = NULL;
    if (snappy_uncompress((const char *)body, size, raw, &raw_size) == SNAPPY_OK)
        request = io__prometheus__write__v2__request__unpack(NULL, raw_size, (uint8_t *)raw);
    free(raw);
    return request;
}

void remote_write_free(rw_request *request)
{
    if (request)
        io__prometheus__write__v2__request__free_unpacked(request, NULL);
}
