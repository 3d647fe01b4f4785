#include "preload/dumper.h"

#include "preload/modules.h"

#include <string.h>

static void flush(struct dumper *dumper)
{
    dumper->sink(dumper->context, dumper->buffer, dumper->used);
    dumper->used = 0;
}

static void put(struct dumper *dumper, const void *bytes, size_t len)
{
    for (size_t done = 0, part; done < len; done += part) {
        if (dumper->used == sizeof dumper->buffer)
            flush(dumper);
        size_t room = sizeof dumper->buffer - dumper->used;
        part = len - done < room ? len - done : room;
        memcpy(dumper->buffer + dumper->used, (const char *)bytes + done, part);
        dumper->used += part;
    }
}

static void put_header(struct dumper *dumper, enum dump_type type, size_t size)
{
    put(dumper, &(struct dump_record){type, (uint32_t)size}, sizeof(struct dump_record));
}

void dumper_begin(struct dumper *dumper, const struct dump_begin *begin)
{
    put_header(dumper, DUMP_BEGIN, sizeof *begin);
    put(dumper, begin, sizeof *begin);
    dumper->last_module = 0;
    for (const struct module *module = modules_first(); module; module = module->next) {
        size_t len = strlen(module->path), padding = 8 - len % 8;
        if (module->info.id >> (64 - DUMP_MODULE_SHIFT))
            continue;
        put_header(dumper, DUMP_MODULE, sizeof module->info + len + padding);
        put(dumper, &module->info, sizeof module->info);
        put(dumper, module->path, len);
        put(dumper, (char[8]){0}, padding);
        if (module->info.id > dumper->last_module)
            dumper->last_module = module->info.id;
    }
}

void dumper_stack(struct dumper *dumper, const struct site *site, const struct dump_stack *values)
{
    put_header(dumper, DUMP_STACK, sizeof *values + site->depth * sizeof *site->frames);
    put(dumper, values, sizeof *values);
    for (size_t i = 0; i < site->depth; i++) {
        /* Other threads run on, and may have met a module since the list was written. */
        uint64_t frame = site->frames[i];
        if (DUMP_FRAME_MODULE(frame) > dumper->last_module)
            frame = DUMP_FRAME_ADDRESS(frame);
        put(dumper, &frame, sizeof frame);
    }
}

void dumper_end(struct dumper *dumper)
{
    put_header(dumper, DUMP_END, 0);
    flush(dumper);
}
