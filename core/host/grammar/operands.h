// Tells what each operand word of an instruction is. Nothing here allocates.
//
// A word's kind is one byte, an operand_kind:
//   OPERAND_ID, OPERAND_SCOPE_ID, OPERAND_SEMANTICS_ID, OPERAND_TYPE_ID   a reference to an id
//   OPERAND_RESULT_ID, OPERAND_OPCODE    only in a whole instruction, as is OPERAND_TYPE_ID
//   OPERAND_LITERAL, OPERAND_FLOAT       one word
//   OPERAND_NUMBER                       the low word of a constant's value or of a switch case
//   OPERAND_STRING                       the first word of a string
//   OPERAND_CONTINUED                    a further word of a number or a string
//   OPERAND_EXT_INST, OPERAND_SPEC_OP    the instruction in OpExtInst and OpSpecConstantOp
//   OPERAND_StorageClass...              an enumerant or a mask; its parameters follow it
// OPERAND_PAIR_ID_ID, OPERAND_PAIR_ID_LITERAL and OPERAND_PAIR_NUMBER_ID appear only in the
// grammar.
#ifndef CORE_HOST_GRAMMAR_OPERANDS_H
#define CORE_HOST_GRAMMAR_OPERANDS_H

#include "core/host/grammar/grammar.h"

static inline bool operand_is_id(uint8_t kind) { return kind < OPERAND_RESULT_ID; }
// A mask or a plain enumerant.
static inline bool operand_is_enum(uint8_t kind) { return kind >= OPERAND_FIRST_ENUM; }
static inline bool operand_is_mask(uint8_t kind) { return kind >= OPERAND_FIRST_MASK; }

static inline bool opcode_is_ext_inst(uint32_t opcode) {
  return opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR;
}

// Whether the result is a type. The grammar files some such opcodes outside their class.
bool opcode_declares_type(const grammar* g, uint32_t opcode);

// Whether OpSpecConstantOp may hold the opcode, under some capability.
bool opcode_is_spec_op(uint32_t opcode);

typedef enum operand_fault {
  OPERANDS_OK,
  OPERANDS_UNKNOWN_OPCODE,
  OPERANDS_TOO_FEW,
  OPERANDS_TOO_MANY,
  OPERANDS_OPEN_STRING,
  OPERANDS_UNKNOWN_ENUMERANT,
  OPERANDS_UNKNOWN_SET,
  OPERANDS_UNKNOWN_EXT_INST,
  OPERANDS_BAD_SPEC_OP,
  OPERANDS_UNKNOWN_WIDTH,
} operand_fault;

typedef struct operand_verdict {
  uint8_t fault;   // operand_fault
  uint8_t kind;    // what was expected
  uint16_t index;  // at which operand word
} operand_verdict;

// One instruction's operands, with what only the rest of its module can tell.
typedef struct operand_list {
  uint32_t opcode;
  const uint32_t* words;  // those after the result type and the result id
  uint32_t count;         // below 65536
  uint32_t number_words;  // for OpConstant, OpSpecConstant and OpSwitch: words in a literal
  ext_set set;            // for OpExtInst and OpExtInstWithForwardRefsKHR
} operand_list;

// The general case of operands_classify.
operand_verdict operands_walk(const grammar* g, const operand_list* list, uint8_t* kinds);

static inline bool operands_are_plain(const grammar_entry* op, uint32_t count) {
  return count >= op->plain_min && count <= op->plain_max;
}

// Fills `kinds` with one byte for each word of the list, or says what is malformed.
static inline operand_verdict operands_classify(const grammar* g, const operand_list* list,
                                                uint8_t* kinds) {
  const grammar_entry* op = grammar_opcode(g, list->opcode);
  uint32_t count = list->count;
  if (!op || !operands_are_plain(op, count)) return operands_walk(g, list, kinds);
  uint32_t ids = op->plain_ids;
  for (uint32_t i = 0; i < count; i++) kinds[i] = i < ids ? OPERAND_ID : OPERAND_LITERAL;
  operand_verdict ok = {OPERANDS_OK, 0, 0};
  return ok;
}

// Words a fault to follow the opcode's name, as in "lacks an operand: expected an id".
enum { OPERAND_FAULT_SIZE = 160 };
void operands_explain(const grammar* g, const operand_list* list, operand_verdict verdict,
                      char message[OPERAND_FAULT_SIZE]);

typedef struct operand_frame {
  const grammar_operand *next, *end;
} operand_frame;

// The operands that an instruction still expects, for a reader that meets them one at a time.
// Each mask bit can add a frame, and a parameter can be a mask itself.
enum { OPERAND_CURSOR_DEPTH = 72 };
typedef struct operand_cursor {
  const struct grammar* grammar;
  operand_frame current;
  uint32_t depth;
  operand_frame suspended[OPERAND_CURSOR_DEPTH];  // none is empty
} operand_cursor;

void operand_cursor_start(operand_cursor* c, const grammar* g, const grammar_entry* op);
// Takes the next operand, with pairs split; false when no more may follow.
bool operand_cursor_next(operand_cursor* c, grammar_operand* operand);
// Expects what the word just read brings with it, if it is an enumerant, a mask, OPERAND_EXT_INST
// or OPERAND_SPEC_OP.
operand_fault operand_cursor_follow(operand_cursor* c, operand_kind kind, uint32_t word,
                                    ext_set set);

#endif
