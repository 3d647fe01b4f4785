#include "pprof/elf_file.h"

#include "util/buf.h"
#include "util/mem.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_ROOT "/usr/lib/debug"

char *build_id_hex(const struct build_id *id)
{
    struct buf hex = {0};
    for (size_t i = 0; i < id->len; i++)
        buf_printf(&hex, "%02x", id->bytes[i]);
    return buf_take(&hex);
}

/* The profiled process ran on this kernel, so our vdso is the same as its. */
static void open_vdso(struct elf_file *file)
{
    const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
    if (!header || !header->e_shnum)
        return;
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    file->image = memcpy(xcalloc(size, 1), header, size);
    file->elf = elf_memory(file->image, size);
}

static void mark_closed(struct elf_file *file)
{
    file->elf = NULL;
    file->fd = -1;
    file->image = NULL;
}

int elf_file_open(struct elf_file *file, const char *path)
{
    mark_closed(file);
    elf_version(EV_CURRENT);
    if (strcmp(path, VDSO_PATH) == 0) {
        open_vdso(file);
    } else {
        /* Whatever has the name by now, even a FIFO, must not hang us. */
        file->fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        if (file->fd < 0)
            return -1;
        file->elf = elf_begin(file->fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    }
    if (elf_kind(file->elf) == ELF_K_ELF)
        return 0;
    elf_file_close(file);
    errno = ENOEXEC;
    return -1;
}

void elf_file_close(struct elf_file *file)
{
    elf_end(file->elf);
    if (file->fd >= 0)
        close(file->fd);
    free(file->image);
    mark_closed(file);
}

bool elf_file_matches(Elf *elf, const struct build_id *id)
{
    if (!id->len)
        return true;
    const void *bytes;
    ssize_t len = dwelf_elf_gnu_build_id(elf, &bytes);
    if (len > (ssize_t)sizeof id->bytes)
        len = sizeof id->bytes;
    return len == (ssize_t)id->len && memcmp(bytes, id->bytes, id->len) == 0;
}

GElf_Phdr elf_file_code_segment(Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
            return segment;
    return (GElf_Phdr){0};
}

static bool has_checksum(Elf *elf, GElf_Word checksum)
{
    size_t size;
    const char *bytes = elf_rawfile(elf, &size);
    return bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

/* Frees the path. The checksum reads the whole file, so it only stands in for a missing id. */
static bool try_debug_file(struct elf_file *debug, char *path, const struct build_id *id,
                           GElf_Word checksum)
{
    if (elf_file_open(debug, path) == 0 &&
        !(id->len ? elf_file_matches(debug->elf, id) : has_checksum(debug->elf, checksum)))
        elf_file_close(debug);
    free(path);
    return debug->elf;
}

static bool open_by_build_id(struct elf_file *debug, const struct build_id *id)
{
    if (!id->len)
        return false;
    char *hex = build_id_hex(id);
    char *path = xformat(DEBUG_ROOT "/.build-id/%.2s/%s.debug", hex, hex + 2);
    free(hex);
    return try_debug_file(debug, path, id, 0);
}

/* The places where gdb looks, but beside the binary last: the link may hold the binary's own name,
 * and its id matches too. */
static bool open_by_link(struct elf_file *debug, const struct build_id *id, Elf *binary,
                         const char *path)
{
    GElf_Word checksum;
    const char *name = dwelf_elf_gnu_debuglink(binary, &checksum);
    const char *slash = strrchr(path, '/');
    if (!name || !slash)
        return false;
    int dir = (int)(slash - path);
    return try_debug_file(debug, xformat("%.*s/.debug/%s", dir, path, name), id, checksum) ||
           try_debug_file(debug, xformat(DEBUG_ROOT "%.*s/%s", dir, path, name), id, checksum) ||
           try_debug_file(debug, xformat("%.*s/%s", dir, path, name), id, checksum);
}

bool elf_file_open_debug(struct elf_file *debug, const struct build_id *id,
                         const struct elf_file *binary, const char *path)
{
    return open_by_build_id(debug, id) ||
           (binary->elf && open_by_link(debug, id, binary->elf, path));
}
