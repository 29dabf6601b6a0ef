// Searches the generated tables.
#include "core/grammar/grammar.h"

#include <string.h>

#include "core/grammar/tables.h"

static grammar_table table_at(const grammar* g, uint32_t table) {
  (void)g;
  grammar_span span = grammar_tables[table].entries;
  return (grammar_table){grammar_entries + span.first, span.count};
}

static const char* title_at(const grammar* g, uint32_t table) {
  (void)g;
  return grammar_strings + grammar_tables[table].title;
}

static const grammar_entry* find_value(grammar_table table, uint32_t value) {
  // Most tables start as an unbroken run of values.
  uint32_t guess = value - table.entries[0].value;
  if (guess < table.count && table.entries[guess].value == value) return &table.entries[guess];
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

static const grammar_entry* find_name(const grammar* g, uint32_t table, const char* name,
                                      size_t length) {
  uint32_t hash = 2166136261U + table;
  for (size_t i = 0; i < length; i++) hash = (hash ^ (uint8_t)name[i]) * 16777619U;
  grammar_table wanted = table_at(g, table);
  for (uint32_t slot = hash ^ hash >> 16;; slot++) {
    grammar_key key = grammar_names[slot % GRAMMAR_NAME_SLOTS];
    if (!key.value) return NULL;
    const grammar_entry* entry = &grammar_entries[key.value];
    bool in_table = entry >= wanted.entries && entry < wanted.entries + wanted.count;
    if (in_table && spells(grammar_strings + key.name, name, length)) return entry;
  }
}

grammar_table grammar_opcodes(const grammar* g) { return table_at(g, TABLE_OPCODES); }

grammar_table grammar_enumerants(const grammar* g, operand_kind kind) {
  return table_at(g, TABLE_FIRST_KIND + kind);
}

grammar_table grammar_ext_insts(const grammar* g, ext_set set) {
  return table_at(g, TABLE_FIRST_SET + set);
}

const grammar_entry* grammar_opcode_named(const grammar* g, const char* name, size_t length) {
  return find_name(g, TABLE_OPCODES, name, length);
}

const grammar_entry* grammar_enumerant(const grammar* g, operand_kind kind, uint32_t value) {
  return find_value(grammar_enumerants(g, kind), value);
}

const grammar_entry* grammar_enumerant_named(const grammar* g, operand_kind kind, const char* name,
                                             size_t length) {
  return find_name(g, TABLE_FIRST_KIND + kind, name, length);
}

const grammar_entry* grammar_ext_inst(const grammar* g, ext_set set, uint32_t number) {
  return find_value(grammar_ext_insts(g, set), number);
}

const grammar_entry* grammar_ext_inst_named(const grammar* g, ext_set set, const char* name,
                                            size_t length) {
  return find_name(g, TABLE_FIRST_SET + set, name, length);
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
  return title_at(g, TABLE_FIRST_KIND + kind);
}

const char* grammar_operand_label(const grammar* g, grammar_operand operand) {
  const char* label = grammar_labels + operand.label;
  return *label ? label : grammar_kind_name(g, operand.kind);
}

extension grammar_extension_named(const grammar* g, const char* name, size_t length) {
  const grammar_entry* entry = find_name(g, TABLE_EXTENSIONS, name, length);
  return entry ? (extension)entry->value : EXTENSION_COUNT;
}

const char* grammar_extension_name(const grammar* g, extension known) {
  return name_or_unknown(g, find_value(table_at(g, TABLE_EXTENSIONS), known));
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
  return matches_import("NonSemantic.", name, length) ? EXT_SET_UNKNOWN_NON_SEMANTIC
                                                      : EXT_SET_UNKNOWN;
}

const char* grammar_ext_set_name(const grammar* g, ext_set set) {
  return title_at(g, TABLE_FIRST_SET + set);
}

uint32_t grammar_ext_set_version(const grammar* g, ext_set set) {
  (void)g;
  return grammar_revisions[set].version;
}

uint32_t grammar_ext_set_revision(const grammar* g, ext_set set) {
  (void)g;
  return grammar_revisions[set].revision;
}

const char* grammar_generator_name(uint32_t tool) {
  for (size_t i = 0; i < GRAMMAR_GENERATOR_COUNT; i++) {
    if (grammar_generators[i].value == tool) return grammar_strings + grammar_generators[i].name;
  }
  return NULL;
}

void capability_set_declare(const grammar* g, capability_set* set, uint32_t capability) {
  if (!capability_index(capability)) return;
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
  return false;
}

bool extension_set_enables(const grammar* g, const extension_set* set, const grammar_entry* e) {
  for (uint32_t i = 0; i < e->extensions.count; i++) {
    if (extension_set_has(set, grammar_extensions(g, e)[i])) return true;
  }
  return false;
}
