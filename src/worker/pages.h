/* A file keeps its physical pages for as long as it is cached, and unlucky ones can make it slower
 * than a copy of itself by several percent, in every process alike. Private copies of the pages
 * draw that luck anew in each epoch of `cbench ab`. */
#ifndef WORKER_PAGES_H
#define WORKER_PAGES_H

/* Copies the pages of the benchmark library and of the other loaded libraries that are not the
 * system's, but for the one that holds `spared`. Addresses, contents and protections stay as they
 * are, and so do any pages that the system will not let it copy. */
void pages_make_private(const char *library, const void *spared);

#endif
