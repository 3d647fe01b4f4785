/* Tells the system's libraries, which every build shares, from a build's own. */
#ifndef UTIL_SYSTEM_FOLDER_H
#define UTIL_SYSTEM_FOLDER_H

#include "util/prefix.h"

#include <stddef.h>

static inline bool is_in_system_folder(const char *path)
{
    return starts_with_any(path,
                           (const char *const[]){"/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/",
                                                 "/usr/local/lib/", "/usr/local/lib64/", NULL});
}

#endif
