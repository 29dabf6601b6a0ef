// Answers a plugin's questions about capabilities and extensions from the grammar.
#include "core/host/plugin/enablers.h"

#include <string.h>

#include "core/host/ir/module.h"

typedef struct enablers {
  spvp_module* m;
  const grammar* g;
  spvp_list *capabilities, *extensions;
} enablers;

static void add_extension(const enablers* e, extension known) {
  const char* name = grammar_extension_name(e->g, known);
  spvp_foreach_in (e->m, SPVP_EXTENSIONS, inst) {
    if (spvp_opcode(e->m, inst) == SpvOpExtension && !strcmp(spvp_string(e->m, inst, 0), name)) {
      spvp_push(e->m, e->extensions, inst);
    }
  }
}

static void add_entry(const enablers* e, const grammar_entry* entry) {
  if (!entry) return;
  for (uint32_t i = 0; i < entry->capabilities.count; i++) {
    spvp_push(e->m, e->capabilities, grammar_capabilities(e->g, entry)[i]);
  }
  for (uint32_t i = 0; i < entry->extensions.count && e->m->version < entry->first_version; i++) {
    add_extension(e, grammar_extensions(e->g, entry)[i]);
  }
}

// Each entry appends what it implies, and no capability implies itself.
static void add_declared(const enablers* e, uint32_t capability) {
  uint32_t at = e->capabilities->count;
  for (spvp_push(e->m, e->capabilities, capability); at < e->capabilities->count; at++) {
    add_entry(e, grammar_enumerant(e->g, OPERAND_Capability, e->capabilities->items[at]));
  }
}

static void add_operand(const enablers* e, spvp_inst inst, operand_kind kind, uint32_t word) {
  if (kind == OPERAND_Capability) {
    add_declared(e, word);
  } else if (kind == OPERAND_SPEC_OP) {
    add_entry(e, grammar_opcode(e->g, word));
  } else if (kind == OPERAND_EXT_INST) {
    add_entry(e, grammar_ext_inst(e->g, ir_ext_set(ir_of(e->m), inst), word));
  } else if (operand_is_mask(kind)) {
    for (; word; word &= word - 1) add_entry(e, grammar_enumerant(e->g, kind, word & -word));
  } else if (operand_is_enum(kind)) {
    add_entry(e, grammar_enumerant(e->g, kind, word));
  } else if ((kind == OPERAND_SCOPE_ID || kind == OPERAND_SEMANTICS_ID) &&
             spvp_opcode(e->m, word) == SpvOpConstant) {
    uint32_t value = spvp_operand(e->m, word, 0);
    if (kind == OPERAND_SCOPE_ID) add_entry(e, grammar_enumerant(e->g, OPERAND_Scope, value));
    for (; kind == OPERAND_SEMANTICS_ID && value; value &= value - 1) {
      add_entry(e, grammar_enumerant(e->g, OPERAND_MemorySemantics, value & -value));
    }
  }
}

void plugin_list_enablers(spvp_module* m, spvp_inst inst, spvp_list* capabilities,
                          spvp_list* extensions) {
  const ir_module* ir = ir_of(m);
  if (inst < IR_FIRST_HANDLE || inst >= m->handle_bound) return;
  enablers e = {m, ir->grammar, capabilities, extensions};
  add_entry(&e, grammar_opcode(e.g, spvp_opcode(m, inst)));
  for (uint32_t i = 0; i < spvp_operand_count(m, inst); i++) {
    add_operand(&e, inst, ir_kinds(ir, inst)[i], spvp_operand(m, inst, i));
  }
}

// One of the two lists of an entry: its capabilities or its extensions.
typedef enum enabler_list { CAPABILITIES, EXTENSIONS } enabler_list;

static bool table_lists(const grammar* g, grammar_table table, enabler_list list, uint32_t value) {
  for (const grammar_entry* entry = table.entries; entry < table.entries + table.count; entry++) {
    uint32_t count = list == EXTENSIONS ? entry->extensions.count : entry->capabilities.count;
    const uint16_t* values =
        list == EXTENSIONS ? grammar_extensions(g, entry) : grammar_capabilities(g, entry);
    for (uint32_t i = 0; i < count; i++) {
      if (values[i] == value) return true;
    }
  }
  return false;
}

static bool instructions_list(const grammar* g, enabler_list list, uint32_t value) {
  bool is_listed = table_lists(g, grammar_opcodes(g), list, value);
  for (ext_set set = EXT_SET_NONE; set < EXT_SET_COUNT; set++) {
    is_listed |= table_lists(g, grammar_ext_insts(g, set), list, value);
  }
  return is_listed;
}

static void mark_operand_kinds(const grammar* g, grammar_table table, bool* kinds) {
  for (const grammar_entry* entry = table.entries; entry < table.entries + table.count; entry++) {
    for (uint32_t i = 0; i < entry->operands.count; i++) {
      kinds[grammar_operands(g, entry)[i].kind] = true;
    }
  }
}

bool plugin_grammar_shows_capability(spvp_module* m, SpvCapability capability) {
  const grammar* g = ir_of(m)->grammar;
  // The values of a kind that no operand has are held by ids.
  bool is_literal[OPERAND_KIND_COUNT] = {false};
  mark_operand_kinds(g, grammar_opcodes(g), is_literal);
  for (operand_kind kind = 0; kind < OPERAND_KIND_COUNT; kind++) {
    mark_operand_kinds(g, grammar_enumerants(g, kind), is_literal);
  }
  bool is_listed = instructions_list(g, CAPABILITIES, capability);
  for (operand_kind kind = 0; kind < OPERAND_KIND_COUNT; kind++) {
    if (kind == OPERAND_Capability) continue;
    if (!table_lists(g, grammar_enumerants(g, kind), CAPABILITIES, capability)) continue;
    if (!is_literal[kind]) return false;
    is_listed = true;
  }
  return is_listed;
}

bool plugin_grammar_shows_extension(spvp_module* m, const char* name) {
  const grammar* g = ir_of(m)->grammar;
  extension known = grammar_extension_named(g, name, strlen(name));
  if (known >= EXTENSION_COUNT) return false;
  bool is_listed = instructions_list(g, EXTENSIONS, known);
  for (operand_kind kind = 0; kind < OPERAND_KIND_COUNT; kind++) {
    is_listed |= table_lists(g, grammar_enumerants(g, kind), EXTENSIONS, known);
  }
  return is_listed;
}

SpvCapability plugin_capability_named(spvp_module* m, const char* name, size_t length) {
  const grammar_entry* entry =
      grammar_enumerant_named(ir_of(m)->grammar, OPERAND_Capability, name, length);
  return entry ? (SpvCapability)entry->value : SpvCapabilityMax;
}
