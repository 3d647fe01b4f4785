/* The worker's two connections: to the supervisor, and to the shim. */
#ifndef WORKER_LINK_H
#define WORKER_LINK_H

#include "preload/control.h"
#include "worker/protocol.h"

#include <stddef.h>

void link_open(void);

/* Thread-safe. These end the process if the supervisor is gone. The body may be NULL. */
void link_send(enum message_type type, const union body *body, const char *text, size_t len);
void link_send_text(enum message_type type, const union body *body, const char *text);
/* Returns a message that the next call overwrites. */
const struct message *link_receive(void);

/* The shim's interface, or NULL where it is not loaded. */
extern const struct control *shim;

/* Hide the harness's own allocations from the shim. */
void *link_mute(void);
void link_unmute(void *token);

#endif
