/* Gives a profile's places their names, and its files their mappings. */
#ifndef PPROF_LOCATIONS_H
#define PPROF_LOCATIONS_H

#include "pprof/message.h"
#include "pprof/model.h"

/* Fills a message's mappings, functions and locations, one location for each place, in order. */
void locations_build(const struct profile *profile, struct message *message, strings *warnings);

#endif
