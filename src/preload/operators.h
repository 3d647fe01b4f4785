#ifndef PRELOAD_OPERATORS_H
#define PRELOAD_OPERATORS_H

/* Call after a library is unloaded: it may have held the real operators. */
void operators_forget(void);

#endif
