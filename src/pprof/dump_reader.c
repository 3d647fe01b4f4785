#include "pprof/dump_reader.h"

#include <math.h>
#include <string.h>

static uint64_t frame_word(const struct parsed_stack *stack, size_t index)
{
    uint64_t word;
    memcpy(&word, stack->frames + index * sizeof word, sizeof word);
    return word;
}

struct parsed_frame dump_frame(const struct parsed_dump *dump, const struct parsed_stack *stack,
                               size_t index)
{
    uint64_t word = frame_word(stack, index), id = DUMP_FRAME_MODULE(word);
    return (struct parsed_frame){intern_find(&dump->module_ids, &id, sizeof id),
                                 DUMP_FRAME_ADDRESS(word)};
}

/* Each parser returns what is wrong with its record, or NULL. */

static const char *parse_begin(struct parsed_dump *dump, const char *body, size_t size)
{
    struct dump_begin *begin = &dump->begin;
    if (size != sizeof *begin)
        return "a header of the wrong size";
    memcpy(begin, body, sizeof *begin);
    if (begin->kind != DUMP_HEAP && begin->kind != DUMP_CPU)
        return "an unknown kind of profile";
    if (begin->period < 0 || begin->time_ns < 0 || begin->duration_ns < 0)
        return "a negative period or time";
    return NULL;
}

static const char *parse_module(struct parsed_dump *dump, const char *body, size_t size)
{
    struct parsed_module module;
    struct dump_module *head = &module.head;
    if (size <= sizeof *head || !memchr(body + sizeof *head, '\0', size - sizeof *head))
        return "a module without a path";
    memcpy(head, body, sizeof *head);
    module.path = body + sizeof *head;
    if (head->build_id_len > sizeof head->build_id)
        return "an overlong build id";
    if (head->start > head->limit)
        return "a module that ends before it starts";
    if (!head->id || intern_add(&dump->module_ids, &head->id, sizeof head->id) != dump->modules.len)
        return "a module without an id of its own";
    VEC_PUSH(dump->modules, module);
    return NULL;
}

static const char *parse_stack(struct parsed_dump *dump, const char *body, size_t size)
{
    struct parsed_stack stack;
    if (size < sizeof stack.head)
        return "a stack without values";
    memcpy(&stack.head, body, sizeof stack.head);
    stack.frames = body + sizeof stack.head;
    stack.depth = (size - sizeof stack.head) / sizeof(uint64_t);
    for (size_t i = 0; i < COUNT_OF(stack.head.values); i++)
        if (!(fabs(stack.head.values[i]) < 0x1p63))
            return "a value out of range";
    for (size_t i = 0; i < stack.depth; i++)
        if (DUMP_FRAME_MODULE(frame_word(&stack, i)) &&
            dump_frame(dump, &stack, i).module == INTERN_NONE)
            return "a frame in a module that is not listed";
    VEC_PUSH(dump->stacks, stack);
    return NULL;
}

static const char *parse_record(struct parsed_dump *dump, struct dump_record record,
                                const char *body)
{
    if (record.size % 8)
        return "a misaligned record";
    if (dump->size == 0)
        return record.type == DUMP_BEGIN ? parse_begin(dump, body, record.size) : "no header";
    switch (record.type) {
    case DUMP_MODULE:
        return parse_module(dump, body, record.size);
    case DUMP_STACK:
        return parse_stack(dump, body, record.size);
    case DUMP_END:
        return record.size ? "an end that has a body" : NULL;
    default:
        return "an unexpected record";
    }
}

static int parse_records(struct parsed_dump *dump, const char *bytes, size_t len, struct error *err)
{
    struct dump_record record;
    while (len - dump->size >= sizeof record) {
        memcpy(&record, bytes + dump->size, sizeof record);
        size_t body = dump->size + sizeof record;
        if (record.size > len - body)
            break;
        const char *fault = parse_record(dump, record, bytes + body);
        if (fault)
            return error_set(err, "the raw profile is malformed: %s at byte %zu", fault,
                             dump->size);
        dump->size = body + record.size;
        if (record.type == DUMP_END)
            return 0;
    }
    return error_set(err, "the raw profile is cut short after %zu bytes", len);
}

int dump_parse(struct parsed_dump *dump, const void *bytes, size_t len, struct error *err)
{
    *dump = (struct parsed_dump){0};
    if (parse_records(dump, bytes, len, err) == 0)
        return 0;
    dump_free(dump);
    return -1;
}

void dump_free(struct parsed_dump *dump)
{
    free(dump->modules.at);
    free(dump->stacks.at);
    intern_free(&dump->module_ids);
    *dump = (struct parsed_dump){0};
}
