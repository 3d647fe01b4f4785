/* Looks addresses up in DWARF. A compilation unit is indexed when an address first falls in it. */
#ifndef PPROF_DEBUG_INFO_H
#define PPROF_DEBUG_INFO_H

#include "pprof/source_frame.h"

#include <libelf.h>
#include <stdint.h>

struct debug_info;

/* Returns NULL if the Elf, which may be NULL, describes no code. It must be a private mapping, and
 * outlive the result. */
struct debug_info *debug_info_open(Elf *elf);
void debug_info_close(struct debug_info *info);

/* Appends the frames at an address. Assembly may have a line but no name. The strings last until
 * the close. */
void debug_info_find(struct debug_info *info, uint64_t address, source_frames *frames);

#endif
