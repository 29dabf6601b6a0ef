// The generated tables that only grammar.c reads.
#ifndef CORE_HOST_GRAMMAR_TABLES_H
#define CORE_HOST_GRAMMAR_TABLES_H

#include "core/host/grammar/grammar.h"

// Where each table of entries is listed in grammar_tables.
enum {
  TABLE_OPCODES,
  TABLE_EXTENSIONS,
  TABLE_FIRST_KIND,
  TABLE_FIRST_SET = TABLE_FIRST_KIND + OPERAND_KIND_COUNT,
  TABLE_COUNT = TABLE_FIRST_SET + EXT_SET_COUNT,
};

typedef struct grammar_directory {
  uint32_t title;  // in grammar_strings
  grammar_span entries;
} grammar_directory;

typedef struct grammar_key {
  uint32_t name;  // in grammar_strings
  uint32_t value;
} grammar_key;

extern const grammar_directory grammar_tables[TABLE_COUNT];
extern const grammar_key grammar_generators[GRAMMAR_GENERATOR_COUNT];
// Open addressing by table and name. A value is an index into grammar_entries, or 0 when free.
extern const grammar_key grammar_names[GRAMMAR_NAME_SLOTS];
extern const char grammar_labels[];

#endif
