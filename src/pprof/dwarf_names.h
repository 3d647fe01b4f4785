/* Names the function that a DWARF entry describes. A zeroed dwarf_names is ready for use. */
#ifndef PPROF_DWARF_NAMES_H
#define PPROF_DWARF_NAMES_H

#include "util/intern.h"

#include <elfutils/libdw.h>

/* Real entries nest far less deeply; damaged ones must not overflow the stack. */
enum { DWARF_MAX_DEPTH = 512 };

struct dwarf_nesting;

struct dwarf_names {
    struct intern units; /* of Dwarf_CU pointers, numbered as nestings are */
    VEC(struct dwarf_nesting *) nestings;
    struct intern texts;
};

/* The mangled name if there is one, else the plain one, else NULL. */
const char *dwarf_names_function(Dwarf_Die *function);
/* "space::type::function", as pprof would show the mangled name, which gcc leaves out for functions
 * with internal linkage: lambdas, and all in anonymous namespaces. It lasts as `names` does. */
const char *dwarf_names_qualified(struct dwarf_names *names, Dwarf_Die *function);
void dwarf_names_free(struct dwarf_names *names);

#endif
