#include "pprof/dwarf_names.h"

#include "pprof/source_frame.h"
#include "util/buf.h"

#include <dwarf.h>

/* Bounds on chains of references, which may be circular in a damaged file. */
enum { MAX_ORIGINS = 16, MAX_QUALIFIERS = 32 };

struct member {
    void *entry, *owner; /* as in Dwarf_Die.addr */
};

/* An entry has no link to its parent, and libdw's search for it reads the whole unit each time. */
struct dwarf_nesting {
    VEC(struct member) members; /* in the order of the file */
};

static const char *string_attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

const char *dwarf_names_function(Dwarf_Die *function)
{
    const char *name = string_attribute(function, DW_AT_linkage_name);
    if (!name)
        name = string_attribute(function, DW_AT_MIPS_linkage_name);
    /* In C a linkage name is an assembler alias, such as __GI___strdup. */
    return is_mangled(name) ? name : string_attribute(function, DW_AT_name);
}

static bool qualifies_names(int tag)
{
    return tag == DW_TAG_namespace || tag == DW_TAG_class_type || tag == DW_TAG_structure_type ||
           tag == DW_TAG_union_type || tag == DW_TAG_subprogram;
}

static void index_members(struct dwarf_nesting *nesting, Dwarf_Die *parent, void *owner, int depth)
{
    Dwarf_Die die;
    if (depth > DWARF_MAX_DEPTH || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        if (qualifies_names(tag)) {
            if (owner)
                VEC_PUSH(nesting->members, (struct member){die.addr, owner});
            index_members(nesting, &die, die.addr, depth + 1);
        } else if (tag == DW_TAG_lexical_block) {
            index_members(nesting, &die, owner, depth + 1);
        }
    } while (dwarf_siblingof(&die, &die) == 0);
}

static const struct dwarf_nesting *nesting_around(struct dwarf_names *names, Dwarf_Die *die)
{
    size_t index = intern_add(&names->units, &die->cu, sizeof die->cu);
    if (index == names->nestings.len) {
        struct dwarf_nesting *nesting = xcalloc(1, sizeof *nesting);
        Dwarf_Die root;
        if (dwarf_diecu(die, &root, NULL, NULL))
            index_members(nesting, &root, NULL, 0);
        VEC_PUSH(names->nestings, nesting);
    }
    return names->nestings.at[index];
}

static int by_entry(const void *entry, const void *member)
{
    const void *other = ((const struct member *)member)->entry;
    return (entry > other) - (entry < other);
}

static bool find_owner(struct dwarf_names *names, Dwarf_Die *die, Dwarf_Die *owner)
{
    const struct dwarf_nesting *nesting = nesting_around(names, die);
    if (!nesting->members.len)
        return false;
    const struct member *member =
        bsearch(die->addr, nesting->members.at, nesting->members.len, sizeof *member, by_entry);
    return member && dwarf_die_addr_die(dwarf_cu_getdwarf(die->cu), member->owner, owner);
}

/* Code may be described anywhere in a unit; only the declaration sits inside its class. */
static Dwarf_Die declaration_of(Dwarf_Die die)
{
    Dwarf_Attribute link;
    for (int i = 0; i < MAX_ORIGINS; i++) {
        Dwarf_Die origin;
        if (!(dwarf_attr(&die, DW_AT_abstract_origin, &link) ||
              dwarf_attr(&die, DW_AT_specification, &link)) ||
            !dwarf_formref_die(&link, &origin))
            break;
        die = origin;
    }
    return die;
}

/* Leaves out template arguments, as pprof does, but not the < of operator<. */
static void add_component(struct buf *out, Dwarf_Die *die)
{
    const char *name = string_attribute(die, DW_AT_name);
    if (!name || name[0] == '<') {
        buf_puts(out, dwarf_tag(die) == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed}");
        return;
    }
    size_t len = strncmp(name, "operator<", 9) == 0 ? 9 + strspn(name + 9, "<=>") : 0;
    buf_add(out, name, len + strcspn(name + len, "<"));
}

static void add_qualified(struct dwarf_names *names, struct buf *out, Dwarf_Die *die, int depth)
{
    Dwarf_Die declaration = declaration_of(*die), owner;
    if (depth < MAX_QUALIFIERS && find_owner(names, &declaration, &owner)) {
        add_qualified(names, out, &owner, depth + 1);
        buf_puts(out, "::");
    }
    add_component(out, die);
}

const char *dwarf_names_qualified(struct dwarf_names *names, Dwarf_Die *function)
{
    struct buf text = {0};
    add_qualified(names, &text, function, 0);
    size_t index = intern_add(&names->texts, text.data, text.len);
    buf_free(&text);
    return names->texts.keys.at[index].data;
}

void dwarf_names_free(struct dwarf_names *names)
{
    for (size_t i = 0; i < names->nestings.len; i++) {
        free(names->nestings.at[i]->members.at);
        free(names->nestings.at[i]);
    }
    free(names->nestings.at);
    intern_free(&names->units);
    intern_free(&names->texts);
}
