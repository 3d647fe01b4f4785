/* Whether a loop has other threads or child processes at work, and so must not be pinned. */
#ifndef WORKER_COMPANY_H
#define WORKER_COMPANY_H

#include <stdbool.h>

void company_begin(void);
/* Whether any exist now, or have run since company_begin. */
bool company_seen(void);

#endif
