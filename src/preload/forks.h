/* Gives a forked child counts, a profile and a report of its own. */
#ifndef PRELOAD_FORKS_H
#define PRELOAD_FORKS_H

/* Call it at start-up. */
void forks_start(void);

#endif
