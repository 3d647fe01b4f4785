/* A Prometheus Remote Write 2.0 request body: a Snappy block around a protobuf message. */
#ifndef DECODE_REMOTE_WRITE_H
#define DECODE_REMOTE_WRITE_H

#include "remote_write.pb-c.h"

typedef Io__Prometheus__Write__V2__Request rw_request;
typedef Io__Prometheus__Write__V2__TimeSeries rw_series;
typedef Io__Prometheus__Write__V2__Sample rw_sample;
typedef Io__Prometheus__Write__V2__Exemplar rw_exemplar;
typedef Io__Prometheus__Write__V2__Metadata rw_metadata;
typedef Io__Prometheus__Write__V2__Histogram rw_histogram;
typedef Io__Prometheus__Write__V2__BucketSpan rw_span;

#define RW_DESCRIPTOR(message) (&io__prometheus__write__v2__##message##__descriptor)
#define RW_METRIC_TYPE(type) IO__PROMETHEUS__WRITE__V2__METADATA__METRIC_TYPE__METRIC_TYPE_##type
#define RW_HISTOGRAM(constant) IO__PROMETHEUS__WRITE__V2__HISTOGRAM__##constant

/* Returns a request that owns all its memory, or NULL if the body is malformed or memory runs out.
 * References to symbols are not range-checked. */
rw_request *remote_write_decode(const uint8_t *body, size_t size);

/* Accepts NULL. */
void remote_write_free(rw_request *request);

#endif
