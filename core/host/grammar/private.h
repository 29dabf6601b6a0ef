// What plugins add to the grammar. It grows while a pipeline loads, and is only read afterwards.
#ifndef CORE_HOST_GRAMMAR_PRIVATE_H
#define CORE_HOST_GRAMMAR_PRIVATE_H

#include <spvpass/grammar.h>

#include "core/host/grammar/grammar.h"
#include "core/host/support/arena.h"
#include "core/host/support/vec.h"

// The values of PRIVATE_EXTENSIONS follow EXTENSION_COUNT, and those of PRIVATE_SETS start at
// EXT_SET_COUNT.
typedef enum private_table {
  PRIVATE_OPCODES,
  PRIVATE_CAPABILITIES,
  PRIVATE_EXTENSIONS,
  PRIVATE_SETS,
  PRIVATE_FIRST_SET,  // the instructions of each
  PRIVATE_TABLE_COUNT = PRIVATE_FIRST_SET + GRAMMAR_PRIVATE_LIMIT,
} private_table;

struct grammar {
  VEC(grammar_entry) tables[PRIVATE_TABLE_COUNT];  // each in order of value
  VEC(grammar_detail) details;
};

// Adds to a grammar that starts zeroed, and copies all that it keeps. The extension's arrays have
// this host's item sizes. Returns NULL, or what is wrong, as the rest of a sentence whose subject
// is the plugin. Needs a heap_guard.
const char* grammar_extend(grammar* g, arena* a, const char* plugin, const spvp_extension* added);

#endif
