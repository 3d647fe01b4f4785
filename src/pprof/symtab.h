/* The functions in an ELF symbol table. A zeroed symtab is empty. */
#ifndef PPROF_SYMTAB_H
#define PPROF_SYMTAB_H

#include "pprof/ranges.h"
#include "util/buf.h"

#include <gelf.h>
#include <stdbool.h>

struct symtab {
    VEC(const char *) names; /* the Elf's */
    ranges extents;
    struct buf found;
};

/* Loads the SHT_SYMTAB or SHT_DYNSYM of an Elf, which may be NULL. False if it has no functions. */
bool symtab_load(struct symtab *symtab, Elf *elf, GElf_Word type);
/* Returns the function that the address lies inside, or NULL. The name is good until the next call,
 * and is the source's: without a compiler's suffix such as ".cold". */
const char *symtab_find(struct symtab *symtab, uint64_t address);
void symtab_free(struct symtab *symtab);

#endif
