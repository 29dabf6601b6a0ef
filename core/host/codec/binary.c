// Splits a module's words into instructions and classifies every word.
#include "core/host/codec/binary.h"

#include <stdio.h>
#include <string.h>

#include "core/host/support/vec.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "binary_string reads words as bytes");
_Static_assert(OPERAND_ID == 0, "the kinds of ids are left as allocated");

typedef struct decoder {
  binary* b;
  diag_sink* sink;
  bool keep_unknown;
  bool has_met_unknown;  // an extension, an instruction set or an instruction
} decoder;

__attribute__((cold)) static bool refuse(const decoder* d, const binary_inst* inst,
                                         const char* fault, const char* advice) {
  const grammar_entry* op = grammar_opcode(d->b->grammar, inst->opcode);
  diag_report(d->sink, DIAG_ERROR, binary_place(d->b, inst), "%s at word %u %s.%s",
              op ? grammar_name(d->b->grammar, op) : "The instruction", inst->offset, fault,
              advice);
  return false;
}

const binary_inst* binary_number_type(const binary* b, const binary_inst* inst) {
  bool is_switch = inst->opcode == SpvOpSwitch;
  const binary_inst* value = is_switch ? binary_definition(b, binary_words(b, inst)[1]) : inst;
  const binary_inst* type = value && value->type ? binary_definition(b, value->type) : NULL;
  if (!type) return NULL;
  return type->opcode == SpvOpTypeInt || (type->opcode == SpvOpTypeFloat && !is_switch) ? type
                                                                                        : NULL;
}

static uint32_t number_words(const binary* b, const binary_inst* inst) {
  const binary_inst* type = binary_number_type(b, inst);
  return type ? (uint32_t)(((uint64_t)binary_words(b, type)[2] + 31) / 32) : 0;
}

static bool is_unknown_extension(const binary* b, const binary_inst* inst) {
  if (inst->opcode != SpvOpExtension || binary_is_unknown(b, inst)) return false;
  const char* name = binary_string(b, inst, 1);
  return !extension_is_reviewed(grammar_extension_named(b->grammar, name, strlen(name)));
}

const binary_inst* binary_next_unknown_extension(const binary* b, const binary_inst* previous) {
  const binary_inst* end = b->insts + b->inst_count;
  for (const binary_inst* inst = previous ? previous + 1 : b->insts;
       inst < end && inst->opcode != SpvOpMemoryModel; inst++) {
    if (is_unknown_extension(b, inst)) return inst;
  }
  return NULL;
}

static bool add_import(decoder* d, const binary_inst* inst) {
  binary* b = d->b;
  const char* name = binary_string(b, inst, 2);
  ext_set set = grammar_ext_set_named(b->grammar, name, strlen(name));
  d->has_met_unknown |= set == EXT_SET_UNKNOWN;
  if (set == EXT_SET_UNKNOWN && !d->keep_unknown) {
    diag_report(d->sink, DIAG_ERROR, binary_place(b, inst),
                "OpExtInstImport at word %u names the unknown instruction set \"%.200s\".\n "
                " " GRAMMAR_TOO_OLD,
                inst->offset, name);
    return false;
  }
  uint32_t* slot = hash_map_slot(&b->imports, inst->result);
  if (!*slot) *slot = set;
  return true;
}

// Whether a newer grammar may take the instruction. Otherwise the module is damaged.
static bool may_be_newer(const decoder* d, const operand_list* list, operand_fault fault) {
  const grammar* g = d->b->grammar;
  switch (fault) {
    case OPERANDS_UNKNOWN_OPCODE:
    case OPERANDS_UNKNOWN_ENUMERANT:
    case OPERANDS_UNKNOWN_EXT_INST:
      return true;
    case OPERANDS_UNKNOWN_SET:
      return list->set == EXT_SET_UNKNOWN;
    case OPERANDS_TOO_MANY:  // A revision of an extension may add an optional operand.
      return d->has_met_unknown ||
             grammar_opcode(g, list->opcode)->first_version == SPIRV_VERSION_NONE;
    case OPERANDS_BAD_SPEC_OP:
    case OPERANDS_UNKNOWN_WIDTH:
      return d->has_met_unknown;
    default:
      return false;
  }
}

// False after reporting it, unless the instruction is to be kept as unknown.
__attribute__((cold)) static bool meet_fault(decoder* d, const binary_inst* inst,
                                             const operand_list* list, operand_verdict verdict) {
  binary* b = d->b;
  bool is_newer = may_be_newer(d, list, verdict.fault);
  if (is_newer && d->keep_unknown) {
    memset(b->kinds + inst->offset, OPERAND_LITERAL, inst->word_count);
    d->has_met_unknown = true;
    return b->has_faults = true;
  }
  char fault[OPERAND_FAULT_SIZE];
  operands_explain(b->grammar, list, verdict, fault);
  const char* advice = is_newer ? "\n  " GRAMMAR_TOO_OLD : "";
  if (verdict.fault == OPERANDS_UNKNOWN_OPCODE) {
    advice = "\n  " GRAMMAR_TOO_OLD
             " If it is private, load its plugin: --plugin, or `plugins` in a pipeline.";
  }
  return refuse(d, inst, fault, advice);
}

// Classifies the words from `first` on, for an instruction that is not just ids and literals.
static bool decode_operands(decoder* d, const binary_inst* inst, uint32_t first) {
  binary* b = d->b;
  operand_list list = {inst->opcode, binary_words(b, inst) + first, inst->word_count - first, 0,
                       EXT_SET_NONE};
  if (list.count) {
    uint32_t op = inst->opcode;
    if (opcode_is_ext_inst(op)) list.set = binary_import(b, list.words[0]);
    if (op == SpvOpConstant || op == SpvOpSpecConstant || op == SpvOpSwitch) {
      list.number_words = number_words(b, inst);
    }
  }
  operand_verdict verdict = operands_walk(b->grammar, &list, b->kinds + inst->offset + first);
  if (verdict.fault) return meet_fault(d, inst, &list, verdict);
  d->has_met_unknown |= is_unknown_extension(b, inst);
  return inst->opcode != SpvOpExtInstImport || add_import(d, inst);
}

// For an id that is outside `definitions`, or that may not be defined.
__attribute__((cold)) static void define_odd_id(binary* b, uint32_t id, uint32_t ordinal) {
  uint32_t* slot =
      id < b->dense_ids ? &b->definitions[id] : hash_map_slot(&b->sparse_definitions, id);
  b->has_faults |= *slot || !id || id >= b->bound;
  if (!*slot) *slot = ordinal;
}

// `fixed` is a copy of the binary's members that do not change, which stays in registers.
static inline bool decode_inst(decoder* d, const binary* fixed, binary_inst* inst,
                               uint32_t ordinal) {
  const uint32_t* words = binary_words(fixed, inst);
  uint8_t* kinds = fixed->kinds + inst->offset;
  uint32_t word_count = inst->word_count;
  const grammar_entry* op = grammar_opcode(fixed->grammar, inst->opcode);
  if (!op) return decode_operands(d, inst, 1);
  bool has_type = op->has_type, has_result = op->has_result;
  uint32_t first = 1U + has_type + has_result;
  if (word_count < first) return refuse(d, inst, "ends before its result id", "");
  kinds[0] = OPERAND_OPCODE;
  if (has_type) {
    inst->type = words[1];
    kinds[1] = OPERAND_TYPE_ID;
  }
  if (has_result) {
    inst->result = words[first - 1];
    kinds[first - 1] = OPERAND_RESULT_ID;
  }
  if (operands_are_plain(op, word_count - first)) {
    // A single literal is too common to pay for a call.
    uint32_t literal = first + op->plain_ids;
    if (literal + 1 == word_count) {
      kinds[literal] = OPERAND_LITERAL;
    } else if (literal < word_count) {
      memset(kinds + literal, OPERAND_LITERAL, word_count - literal);
    }
  } else if (!decode_operands(d, inst, first)) {
    return false;
  }
  if (!has_result) return true;
  uint32_t id = inst->result;
  if (id && id < fixed->dense_ids && !fixed->definitions[id]) {
    fixed->definitions[id] = ordinal;
  } else {
    define_odd_id(d->b, id, ordinal);
  }
  return true;
}

static bool decode_insts(decoder* d) {
  binary* b = d->b;
  const binary fixed = *b;
  uint32_t capacity = 0;
  uint32_t count = 0;
  // Never NULL, so that even a bare header has an end to compare with.
  b->insts = vec_grow(b->heap, NULL, &capacity, fixed.word_count / 3, sizeof(binary_inst));
  for (uint32_t at = BINARY_HEADER_WORDS; at < fixed.word_count;) {
    uint32_t left = fixed.word_count - at;
    if (count == capacity) {
      uint32_t grown = capacity;
      b->insts = vec_grow(b->heap, b->insts, &grown, count + left / 3 + 1, sizeof(binary_inst));
      capacity = grown;
    }
    uint32_t word_count = fixed.words[at] >> 16;
    binary_inst* inst = &b->insts[count++];
    *inst = (binary_inst){at, (uint16_t)fixed.words[at], (uint16_t)word_count, 0, 0};
    if (word_count - 1 >= left) {
      return refuse(d, inst,
                    word_count ? "runs past the end of the module, which may be truncated"
                               : "has a word count of 0",
                    "");
    }
    if (!decode_inst(d, &fixed, inst, count)) return false;
    at += word_count;
  }
  b->inst_count = count;
  return true;
}

static bool check_header(const uint32_t* words, size_t word_count, diag_sink* sink) {
  if (word_count && words[0] != SpvMagicNumber) {
    diag_error(sink, "This is not SPIR-V: it starts with 0x%08x, not the magic number 0x%08x.",
               words[0], SpvMagicNumber);
  } else if (word_count < BINARY_HEADER_WORDS) {
    diag_error(sink, "The module is truncated: it has %zu of the header's 5 words.", word_count);
  } else if (word_count > UINT32_MAX / 4) {
    diag_error(sink, "The module is too large: the limit is 4 GiB.");
  } else if (words[1] & 0xFF0000FF || words[1] < SPIRV_VERSION(1, 0) ||
             words[1] > SPIRV_VERSION_NEWEST) {
    diag_error(sink, "The version word 0x%08x is not that of SPIR-V 1.0 to 1.%u.%s", words[1],
               SPIRV_MINOR(SPIRV_VERSION_NEWEST),
               words[1] > SPIRV_VERSION_NEWEST ? "\n  " GRAMMAR_TOO_OLD : "");
  } else {
    return true;
  }
  return false;
}

bool binary_decode(binary* b, heap* h, const uint32_t* words, size_t word_count,
                   const binary_options* options, diag_sink* sink) {
  binary_options chosen = options ? *options : (binary_options){0};
  *b = (binary){.heap = h,
                .grammar = chosen.grammar,
                .lines = chosen.lines,
                .sparse_definitions.heap = h,
                .imports.heap = h};
  if (!check_header(words, word_count, sink)) return false;
  b->words = words;
  b->word_count = (uint32_t)word_count;
  b->version = words[1];
  b->generator = words[2];
  b->bound = words[3];
  b->schema = words[4];
  uint32_t dense_limit = 2 * b->word_count + 256;
  uint32_t dense_ids = b->bound < dense_limit ? b->bound : dense_limit;
  // A spare kind lets a reader look past the end of the last instruction.
  b->definitions = heap_zeroed(h, dense_ids * sizeof(uint32_t) + word_count + 1, 1);
  b->dense_ids = dense_ids;
  b->kinds = (uint8_t*)(b->definitions + dense_ids);
  memset(b->kinds, OPERAND_LITERAL, BINARY_HEADER_WORDS);
  return decode_insts(&(decoder){b, sink, chosen.keep_unknown, false});
}

void binary_free(binary* b) {
  heap_free(b->heap, b->definitions);
  heap_free(b->heap, b->insts);
  hash_map_free(&b->sparse_definitions);
  hash_map_free(&b->imports);
  *b = (binary){0};
}
