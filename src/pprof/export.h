/* Turns a profile into the message that pprof reads. */
#ifndef PPROF_EXPORT_H
#define PPROF_EXPORT_H

#include "pprof/message.h"
#include "pprof/profile.h"

/* Initializes the message, which the caller frees. */
void profile_export(const struct profile *profile, struct message *message, strings *warnings);

#endif
