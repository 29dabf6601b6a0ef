// Searches the generated tables.
#include "core/host/grammar/grammar.h"

#include <string.h>

#include "core/host/grammar/private.h"
#include "core/host/grammar/tables.h"
#include "core/host/support/digest.h"

static grammar_table table_at(uint32_t table) {
  grammar_span span = grammar_tables[table].entries;
  return (grammar_table){grammar_entries + span.first, span.count};
}

static grammar_table private_at(const grammar* g, private_table table) {
  static const grammar_entry blank = {0};
  if (!g || !g->tables[table].count) return (grammar_table){&blank, 0};
  return (grammar_table){g->tables[table].items, g->tables[table].count};
}

static const char* title_at(uint32_t table) {
  return grammar_strings + grammar_tables[table].title;
}

static const grammar_entry* find_value(grammar_table table, uint32_t value) {
  // Most tables start as a run of values with few gaps.
  uint32_t guess = value - table.entries[0].value;
  if (guess < table.count) {
    while (table.entries[guess].value > value) guess--;
    return table.entries[guess].value == value ? &table.entries[guess] : NULL;
  }
  for (uint32_t low = 0, high = table.count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (table.entries[middle].value == value) return &table.entries[middle];
    if (table.entries[middle].value < value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return NULL;
}

static bool spells(const char* known, const char* name, size_t length) {
  return strlen(known) == length && !memcmp(known, name, length);
}

static const grammar_entry* find_name(uint32_t table, const char* name, size_t length) {
  grammar_table wanted = table_at(table);
  for (uint32_t slot = (uint32_t)digest_bytes(digest_mix(0, table), name, length);; slot++) {
    grammar_key key = grammar_names[slot % GRAMMAR_NAME_SLOTS];
    if (!key.value) return NULL;
    const grammar_entry* entry = &grammar_entries[key.value];
    bool in_table = entry >= wanted.entries && entry < wanted.entries + wanted.count;
    if (in_table && spells(grammar_strings + key.name, name, length)) return entry;
  }
}

static const grammar_entry* find_private_name(const grammar* g, private_table table,
                                              const char* name, size_t length) {
  grammar_table all = private_at(g, table);
  for (uint32_t i = 0; i < all.count; i++) {
    if (spells(grammar_name(g, &all.entries[i]), name, length)) return &all.entries[i];
  }
  return NULL;
}

const grammar_detail* grammar_detail_of(const grammar* g, const grammar_entry* e) {
  return &g->details.items[e->name & ~GRAMMAR_PRIVATE];
}

const grammar_entry* grammar_private_opcode(const grammar* g, uint32_t opcode) {
  return find_value(private_at(g, PRIVATE_OPCODES), opcode);
}

grammar_table grammar_opcodes(const grammar* g) {
  (void)g;
  return table_at(TABLE_OPCODES);
}

grammar_table grammar_enumerants(const grammar* g, operand_kind kind) {
  (void)g;
  return table_at(TABLE_FIRST_KIND + kind);
}

grammar_table grammar_ext_insts(const grammar* g, ext_set set) {
  if (set >= EXT_SET_COUNT) return private_at(g, PRIVATE_FIRST_SET + set - EXT_SET_COUNT);
  return table_at(TABLE_FIRST_SET + set);
}

const grammar_entry* grammar_opcode_named(const grammar* g, const char* name, size_t length) {
  const grammar_entry* entry = find_name(TABLE_OPCODES, name, length);
  return entry ? entry : find_private_name(g, PRIVATE_OPCODES, name, length);
}

const grammar_entry* grammar_enumerant(const grammar* g, operand_kind kind, uint32_t value) {
  grammar_table all = grammar_enumerants(g, kind);
  if (kind != OPERAND_Capability) return find_value(all, value);
  uint32_t index = capability_index(value);
  return index ? &all.entries[index - 1] : find_value(private_at(g, PRIVATE_CAPABILITIES), value);
}

const grammar_entry* grammar_enumerant_named(const grammar* g, operand_kind kind, const char* name,
                                             size_t length) {
  const grammar_entry* entry = find_name(TABLE_FIRST_KIND + kind, name, length);
  if (entry || kind != OPERAND_Capability) return entry;
  return find_private_name(g, PRIVATE_CAPABILITIES, name, length);
}

const grammar_entry* grammar_ext_inst(const grammar* g, ext_set set, uint32_t number) {
  return find_value(grammar_ext_insts(g, set), number);
}

const grammar_entry* grammar_ext_inst_named(const grammar* g, ext_set set, const char* name,
                                            size_t length) {
  if (set < EXT_SET_COUNT) return find_name(TABLE_FIRST_SET + set, name, length);
  return find_private_name(g, PRIVATE_FIRST_SET + set - EXT_SET_COUNT, name, length);
}

static const char* name_or_unknown(const grammar* g, const grammar_entry* entry) {
  return entry ? grammar_name(g, entry) : "unknown";
}

const char* grammar_opcode_name(const grammar* g, uint32_t opcode) {
  return name_or_unknown(g, grammar_opcode(g, opcode));
}

const char* grammar_enumerant_name(const grammar* g, operand_kind kind, uint32_t value) {
  return name_or_unknown(g, grammar_enumerant(g, kind, value));
}

const char* grammar_kind_name(const grammar* g, operand_kind kind) {
  (void)g;
  return title_at(TABLE_FIRST_KIND + kind);
}

const char* grammar_operand_label(const grammar* g, grammar_operand operand) {
  const char* label = grammar_labels + operand.label;
  return *label ? label : grammar_kind_name(g, operand.kind);
}

extension grammar_extension_named(const grammar* g, const char* name, size_t length) {
  const grammar_entry* entry = find_name(TABLE_EXTENSIONS, name, length);
  if (!entry) entry = find_private_name(g, PRIVATE_EXTENSIONS, name, length);
  return entry ? (extension)entry->value : EXTENSION_COUNT;
}

const char* grammar_extension_name(const grammar* g, extension known) {
  grammar_table all =
      known < EXTENSION_COUNT ? table_at(TABLE_EXTENSIONS) : private_at(g, PRIVATE_EXTENSIONS);
  return name_or_unknown(g, find_value(all, known));
}

// A pattern that ends in a dot matches whatever starts with it.
static bool matches_import(const char* pattern, const char* name, size_t length) {
  size_t fixed = strlen(pattern);
  return spells(pattern, name, pattern[fixed - 1] == '.' && length > fixed ? fixed : length);
}

ext_set grammar_ext_set_named(const grammar* g, const char* name, size_t length) {
  for (ext_set set = EXT_SET_UNKNOWN_NON_SEMANTIC + 1; set < EXT_SET_COUNT; set++) {
    if (matches_import(grammar_ext_set_name(g, set), name, length)) return set;
  }
  const grammar_entry* added = find_private_name(g, PRIVATE_SETS, name, length);
  if (added) return (ext_set)added->value;
  return matches_import("NonSemantic.", name, length) ? EXT_SET_UNKNOWN_NON_SEMANTIC
                                                      : EXT_SET_UNKNOWN;
}

const char* grammar_ext_set_name(const grammar* g, ext_set set) {
  if (set < EXT_SET_COUNT) return title_at(TABLE_FIRST_SET + set);
  return name_or_unknown(g, find_value(private_at(g, PRIVATE_SETS), set));
}

const char* grammar_generator_name(uint32_t tool) {
  for (size_t i = 0; i < GRAMMAR_GENERATOR_COUNT; i++) {
    if (grammar_generators[i].value == tool) return grammar_strings + grammar_generators[i].name;
  }
  return NULL;
}

static uint64_t private_bit(const grammar* g, uint32_t capability) {
  grammar_table all = private_at(g, PRIVATE_CAPABILITIES);
  const grammar_entry* entry = find_value(all, capability);
  return entry ? UINT64_C(1) << (entry - all.entries) : 0;
}

void capability_set_declare(const grammar* g, capability_set* set, uint32_t capability) {
  if (!capability_index(capability)) {
    set->private_bits |= private_bit(g, capability);
    return;
  }
  uint16_t pending[CAPABILITY_COUNT];
  uint32_t count = 0;
  capability_set_add(set, capability);
  pending[count++] = (uint16_t)capability;
  while (count) {
    const grammar_entry* entry = grammar_enumerant(g, OPERAND_Capability, pending[--count]);
    const uint16_t* implied = grammar_capabilities(g, entry);
    for (uint32_t i = 0; i < entry->capabilities.count; i++) {
      if (capability_set_has(set, implied[i])) continue;
      capability_set_add(set, implied[i]);
      pending[count++] = implied[i];
    }
  }
}

bool capability_set_enables(const grammar* g, const capability_set* set, const grammar_entry* e) {
  for (uint32_t i = 0; i < e->capabilities.count; i++) {
    if (capability_set_has(set, grammar_capabilities(g, e)[i])) return true;
  }
  return e->capabilities.count && set->private_bits & private_bit(g, *grammar_capabilities(g, e));
}

bool extension_set_enables(const grammar* g, const extension_set* set, const grammar_entry* e) {
  for (uint32_t i = 0; i < e->extensions.count; i++) {
    if (extension_set_has(set, grammar_extensions(g, e)[i])) return true;
  }
  return false;
}
