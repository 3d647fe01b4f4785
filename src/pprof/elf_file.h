/* Opens ELF files and finds their debug files. libdwfl could do both, but it may ask a debuginfod
 * server; this looks at the local disk alone. */
#ifndef PPROF_ELF_FILE_H
#define PPROF_ELF_FILE_H

#include <gelf.h>
#include <stdbool.h>
#include <stdint.h>

#define VDSO_PATH "[vdso]"

/* A longer id is cut to fit. */
struct build_id {
    size_t len;
    uint8_t bytes[32];
};

/* The caller frees the text. */
char *build_id_hex(const struct build_id *id);

/* Not open while elf is NULL. */
struct elf_file {
    Elf *elf;
    int fd;      /* libdw looks for .dwo and dwz files beside it */
    void *image; /* of the vdso, which has no descriptor */
};

/* Returns 0, or -1 with errno. */
int elf_file_open(struct elf_file *file, const char *path);
void elf_file_close(struct elf_file *file);

/* Opens the debug file of this build, by its id or else by the link in `binary`, which is the file
 * at `path` and need not be open. */
bool elf_file_open_debug(struct elf_file *debug, const struct build_id *id,
                         const struct elf_file *binary, const char *path);

/* Every file matches an empty id. */
bool elf_file_matches(Elf *elf, const struct build_id *id);
/* Returns the first executable segment, or a zeroed one. */
GElf_Phdr elf_file_code_segment(Elf *elf);

#endif
