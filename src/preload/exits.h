#ifndef PRELOAD_EXITS_H
#define PRELOAD_EXITS_H

/* Call it muted, at start-up. */
void exits_start(void);

#endif
