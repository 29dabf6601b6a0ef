// A module as a flat list of decoded instructions. It can hold any module whose words can be told
// apart: ids that are zero, undefined, defined twice or past the bound, and instructions out of
// place, are for the validator to find.
#ifndef CORE_HOST_CODEC_BINARY_H
#define CORE_HOST_CODEC_BINARY_H

#include "core/host/grammar/operands.h"
#include "core/host/support/diag.h"
#include "core/host/support/hash_map.h"

enum { BINARY_HEADER_WORDS = 5 };

typedef struct binary_inst {
  uint32_t offset;  // of its first word, in `words` and `kinds`
  uint16_t opcode, word_count;
  uint32_t result, type;  // 0 where it has none
} binary_inst;

typedef struct binary {
  struct heap* heap;
  const struct grammar* grammar;
  uint32_t version, generator, bound, schema;

  const uint32_t* words;  // in native order, the header included
  uint8_t* kinds;         // an operand_kind for each word
  uint32_t word_count;
  binary_inst* insts;
  uint32_t inst_count;

  // Set by input_load.
  const uint32_t* lines;  // each instruction's line when the input was assembly, else NULL
  const struct id_names* source_names;  // the assembly's own, if they were kept, else NULL
  bool swapped;                         // the input had the other byte order

  // An id's first definition, as an index into `insts` plus one. The array covers the ids below
  // `dense_ids`, which is the bound unless that is out of proportion to the module.
  uint32_t* definitions;
  uint32_t dense_ids;
  hash_map sparse_definitions;
  // An instruction is unknown, or defines an id that is 0, past the bound or already defined.
  bool has_faults;
  hash_map imports;  // from the result of an OpExtInstImport to its ext_set
} binary;

typedef struct binary_options {
  const struct grammar* grammar;
  const uint32_t* lines;  // becomes binary.lines, and places errors
  // Keeps an instruction that a newer grammar may explain, such as one with an unknown opcode,
  // enumerant or instruction set: all its operands are OPERAND_LITERAL, and its first word's kind
  // is OPERAND_LITERAL too.
  bool keep_unknown;
} binary_options;

// Decodes native-order words, which must outlive `b`. `options` may be NULL. False after reporting
// one error. Needs a heap_guard.
bool binary_decode(binary* b, heap* h, const uint32_t* words, size_t word_count,
                   const binary_options* options, diag_sink* sink);
// Frees what binary_decode allocated, whether or not it succeeded.
void binary_free(binary* b);

// The first instruction that defines `id`, or NULL.
static inline const binary_inst* binary_definition(const binary* b, uint32_t id) {
  uint32_t at = id < b->dense_ids ? b->definitions[id] : hash_map_get(&b->sparse_definitions, id);
  return at ? &b->insts[at - 1] : NULL;
}

// The whole instruction: index 0 is the word with the opcode.
static inline const uint32_t* binary_words(const binary* b, const binary_inst* inst) {
  return b->words + inst->offset;
}

static inline const uint8_t* binary_kinds(const binary* b, const binary_inst* inst) {
  return b->kinds + inst->offset;
}

// Whether binary_options.keep_unknown let the instruction through.
static inline bool binary_is_unknown(const binary* b, const binary_inst* inst) {
  return b->kinds[inst->offset] != OPERAND_OPCODE;
}

// The index of the first word after the opcode, the type and the result.
static inline uint32_t binary_first_operand(const binary* b, const binary_inst* inst) {
  const grammar_entry* op = grammar_opcode(b->grammar, inst->opcode);
  return op ? 1U + op->has_type + op->has_result : 1U;
}

// The terminated string that starts at word `index` of the instruction.
static inline const char* binary_string(const binary* b, const binary_inst* inst, uint32_t index) {
  return (const char*)(binary_words(b, inst) + index);
}

// The set that `id` imports, or EXT_SET_NONE.
static inline ext_set binary_import(const binary* b, uint32_t id) {
  return (ext_set)hash_map_get(&b->imports, id);
}

// The OpTypeInt or OpTypeFloat of the literals in an OpConstant, OpSpecConstant or OpSwitch; NULL
// if there is none.
const binary_inst* binary_number_type(const binary* b, const binary_inst* inst);

// The next OpExtension after `previous` that the grammar lacks, or that nobody has reviewed; or
// NULL. Start with NULL.
const binary_inst* binary_next_unknown_extension(const binary* b, const binary_inst* previous);

// The instruction's line, for a diagnostic; unknown unless the input was assembly.
static inline diag_place binary_place(const binary* b, const binary_inst* inst) {
  diag_place place = {NULL, b->lines ? b->lines[inst - b->insts] : 0, 0};
  return place;
}

#endif
