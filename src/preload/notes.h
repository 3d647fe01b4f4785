/* ELF notes of a loaded object. */
#ifndef PRELOAD_NOTES_H
#define PRELOAD_NOTES_H

#include <link.h>
#include <string.h>

/* The contents of the segment's first note with this owner and type (-1 for any), or NULL. */
static inline const void *notes_find(uintptr_t bias, const ElfW(Phdr) * segment, const char *owner,
                                     int64_t type, size_t *len)
{
    size_t align = segment->p_align == 8 ? 7 : 3, owner_size = strlen(owner) + 1;
    const char *notes = (const char *)(bias + segment->p_vaddr);
    for (size_t at = 0;
         segment->p_type == PT_NOTE && at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t contents = (at + sizeof *note + note->n_namesz + align) & ~align;
        *len = note->n_descsz;
        if (contents + *len <= segment->p_memsz && (type < 0 || note->n_type == type) &&
            note->n_namesz >= owner_size && !memcmp(note + 1, owner, owner_size))
            return notes + contents;
        at = (contents + *len + align) & ~align;
    }
    return NULL;
}

#endif
