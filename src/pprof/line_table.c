#include "pprof/line_table.h"

#include <dwarf.h>
#include <stdbool.h>
#include <string.h>

/* Reads past the end yield 0. */
struct cursor {
    const uint8_t *at, *end;
};

struct program {
    struct cursor code;
    uint8_t instruction_size, line_range, opcode_base;
    int8_t line_base;
    struct cursor operand_counts; /* of the standard opcodes */
};

struct machine {
    struct line_table *table;
    uint64_t code_start;
    uint64_t address;
    struct line_row row;
    /* A row's extent is known only when the next one comes. */
    bool in_sequence, is_dropped;
    uint64_t open_address;
    struct line_row open_row;
};

static struct cursor take(struct cursor *in, uint64_t size)
{
    const uint8_t *begin = in->at;
    in->at = size < (uint64_t)(in->end - in->at) ? in->at + size : in->end;
    return (struct cursor){begin, in->at};
}

static uint64_t take_fixed(struct cursor *in, size_t size)
{
    struct cursor bytes = take(in, size);
    uint64_t value = 0;
    if (size <= sizeof value && (size_t)(bytes.end - bytes.at) == size) {
        size_t padding = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof value - size : 0;
        memcpy((char *)&value + padding, bytes.at, size);
    }
    return value;
}

static uint64_t take_leb128(struct cursor *in, bool is_signed)
{
    uint64_t value = 0, byte = 0x80;
    unsigned shift = 0;
    for (; (byte & 0x80) && shift < 64; shift += 7) {
        byte = take_fixed(in, 1);
        value |= (byte & 0x7f) << shift;
    }
    return is_signed && (byte & 0x40) && shift < 64 ? value | UINT64_MAX << shift : value;
}

/* Passes over the lists of directories and files, which libdw reads well. */
static bool read_header(struct cursor in, struct program *program)
{
    uint64_t length = take_fixed(&in, 4);
    bool is_64_bit = length == UINT32_MAX;
    in = take(&in, is_64_bit ? take_fixed(&in, 8) : length);
    uint64_t version = take_fixed(&in, 2);
    take(&in, version >= 5 ? 2 : 0); /* the sizes of an address and a segment selector */
    struct cursor header = take(&in, take_fixed(&in, is_64_bit ? 8 : 4));
    program->code = in;
    program->instruction_size = (uint8_t)take_fixed(&header, 1);
    take(&header, version >= 4 ? 2 : 1); /* operations per instruction, and default_is_stmt */
    program->line_base = (int8_t)take_fixed(&header, 1);
    program->line_range = (uint8_t)take_fixed(&header, 1);
    program->opcode_base = (uint8_t)take_fixed(&header, 1);
    program->operand_counts = header;
    return version >= 2 && version <= 5 && program->line_range && program->opcode_base;
}

static void emit_row(struct machine *m)
{
    if (!m->in_sequence) {
        m->is_dropped = m->address == 0 || m->address < m->code_start || m->address == UINT64_MAX;
    } else if (!m->is_dropped && m->open_address < m->address) {
        ranges_add(&m->table->extents, m->open_address, m->address, (uint32_t)m->table->rows.len,
                   0);
        VEC_PUSH(m->table->rows, m->open_row);
    }
    m->in_sequence = true;
    m->open_address = m->address;
    m->open_row = m->row;
}

static void begin_sequence(struct machine *m)
{
    *m = (struct machine){.table = m->table, .code_start = m->code_start, .row = {1, 1}};
}

static void run_extended(struct machine *m, struct cursor *code)
{
    struct cursor body = take(code, take_leb128(code, false));
    uint64_t opcode = take_fixed(&body, 1);
    if (opcode == DW_LNE_set_address) {
        m->address = take_fixed(&body, (size_t)(body.end - body.at));
    } else if (opcode == DW_LNE_end_sequence) {
        emit_row(m);
        begin_sequence(m);
    }
}

static void skip_operands(struct program *program, unsigned opcode)
{
    struct cursor counts = program->operand_counts;
    take(&counts, opcode - 1);
    for (uint64_t left = take_fixed(&counts, 1); left > 0; left--)
        take_leb128(&program->code, false);
}

static uint64_t special_advance(const struct program *program, unsigned opcode)
{
    return (uint64_t)((opcode - program->opcode_base) / program->line_range) *
           program->instruction_size;
}

static void run_standard(struct machine *m, struct program *program, unsigned opcode)
{
    switch (opcode) {
    case 0:
        run_extended(m, &program->code);
        break;
    case DW_LNS_copy:
        emit_row(m);
        break;
    case DW_LNS_advance_pc:
        m->address += take_leb128(&program->code, false) * program->instruction_size;
        break;
    case DW_LNS_advance_line:
        m->row.line += (uint32_t)take_leb128(&program->code, true);
        break;
    case DW_LNS_set_file:
        m->row.file = (uint32_t)take_leb128(&program->code, false);
        break;
    case DW_LNS_const_add_pc:
        m->address += special_advance(program, UINT8_MAX);
        break;
    case DW_LNS_fixed_advance_pc:
        m->address += take_fixed(&program->code, 2);
        break;
    default:
        skip_operands(program, opcode);
    }
}

void line_table_load(struct line_table *table, const void *bytes, size_t len, uint64_t code_start)
{
    struct program program;
    if (!read_header((struct cursor){bytes, (const uint8_t *)bytes + len}, &program))
        return;
    struct machine m = {.table = table, .code_start = code_start};
    begin_sequence(&m);
    while (program.code.at < program.code.end) {
        unsigned opcode = *program.code.at++;
        if (opcode < program.opcode_base) {
            run_standard(&m, &program, opcode);
            continue;
        }
        m.address += special_advance(&program, opcode);
        m.row.line += program.line_base + (opcode - program.opcode_base) % program.line_range;
        emit_row(&m);
    }
    ranges_sort(&table->extents);
}

const struct line_row *line_table_find(const struct line_table *table, uint64_t address)
{
    uint32_t index = ranges_find(&table->extents, address);
    return index == RANGES_NONE ? NULL : &table->rows.at[index];
}

void line_table_free(struct line_table *table)
{
    free(table->rows.at);
    free(table->extents.at);
}
