// Matches operand words against the grammar.
#include "core/host/grammar/operands.h"

#include <stdio.h>
#include <string.h>

bool opcode_declares_type(const grammar* g, uint32_t opcode) {
  const grammar_entry* op = grammar_opcode(g, opcode);
  return op && op->has_result && !op->has_type && !strncmp(grammar_name(g, op), "OpType", 6);
}

bool opcode_is_spec_op(uint32_t opcode) {
  switch (opcode) {
    case SpvOpAccessChain ... SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
    case SpvOpUntypedAccessChainKHR ... SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR ... SpvOpUntypedInBoundsPtrAccessChainKHR:
    case SpvOpVectorShuffle:
    case SpvOpCompositeExtract ... SpvOpCompositeInsert:
    case SpvOpConvertFToU ... SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr ... SpvOpGenericCastToPtr:
    case SpvOpBitcast:
    case SpvOpSNegate ... SpvOpFMod:
    case SpvOpLogicalEqual ... SpvOpSLessThanEqual:
    case SpvOpShiftRightLogical ... SpvOpNot:
    case SpvOpCooperativeMatrixLengthKHR:
    case SpvOpCooperativeMatrixLengthNV:
      return true;
    default:
      return false;
  }
}

// These take the current frame apart from its cursor, so that operands_walk can keep it in
// registers.
#define STEP static inline __attribute__((always_inline))

STEP void expect(operand_cursor* c, operand_frame* current, const grammar_operand* operands,
                 uint32_t count) {
  if (!count) return;
  if (current->next != current->end) c->suspended[c->depth++] = *current;
  *current = (operand_frame){operands, operands + count};
}

STEP void expect_operands_of(operand_cursor* c, operand_frame* current, const grammar_entry* e) {
  expect(c, current, grammar_operands(c->grammar, e), e->operands.count);
}

void operand_cursor_start(operand_cursor* c, const grammar* g, const grammar_entry* op) {
  c->grammar = g;
  c->depth = 0;
  c->current.next = grammar_operands(g, op);
  c->current.end = c->current.next + op->operands.count;
}

STEP bool take_operand(operand_cursor* c, operand_frame* current, grammar_operand* operand) {
  static const grammar_operand id = {OPERAND_ID, QUANTIFIER_ONE, 0};
  static const grammar_operand literal = {OPERAND_LITERAL, QUANTIFIER_ONE, 0};
  if (current->next == current->end) {
    if (!c->depth) return false;
    *current = c->suspended[--c->depth];
  }
  *operand = *current->next;
  if (operand->quantifier != QUANTIFIER_ANY) {
    current->next++;
  } else if (operand->kind >= OPERAND_PAIR_ID_ID && operand->kind <= OPERAND_PAIR_NUMBER_ID) {
    expect(c, current, operand->kind == OPERAND_PAIR_ID_LITERAL ? &literal : &id, 1);
    operand->kind = operand->kind == OPERAND_PAIR_NUMBER_ID ? OPERAND_NUMBER : OPERAND_ID;
  }
  return true;
}

bool operand_cursor_next(operand_cursor* c, grammar_operand* operand) {
  return take_operand(c, &c->current, operand);
}

// The parameters of a mask's lowest bit come first, so they are expected last.
STEP operand_fault follow_enumerant(operand_cursor* c, operand_frame* current, operand_kind kind,
                                    uint32_t word) {
  bool is_mask = operand_is_mask(kind);
  for (bool more = !is_mask || word; more; more = word) {
    uint32_t value = is_mask ? 1U << (31 - __builtin_clz(word)) : word;
    const grammar_entry* enumerant = grammar_enumerant(c->grammar, kind, value);
    if (!enumerant) return OPERANDS_UNKNOWN_ENUMERANT;
    expect_operands_of(c, current, enumerant);
    word ^= value;
  }
  return OPERANDS_OK;
}

// A non-semantic instruction may be newer than the grammar, so any ids can follow what is known.
STEP operand_fault follow_ext_inst(operand_cursor* c, operand_frame* current, ext_set set,
                                   uint32_t number) {
  if (set == EXT_SET_NONE || set == EXT_SET_UNKNOWN) return OPERANDS_UNKNOWN_SET;
  const grammar_entry* inst = grammar_ext_inst(c->grammar, set, number);
  if (!ext_set_is_non_semantic(set)) {
    if (!inst) return OPERANDS_UNKNOWN_EXT_INST;
    current->next = current->end;
  }
  if (inst) expect_operands_of(c, current, inst);
  return OPERANDS_OK;
}

STEP operand_fault follow(operand_cursor* c, operand_frame* current, operand_kind kind,
                          uint32_t word, ext_set set) {
  if (operand_is_enum(kind)) return follow_enumerant(c, current, kind, word);
  if (kind == OPERAND_EXT_INST) return follow_ext_inst(c, current, set, word);
  if (kind == OPERAND_SPEC_OP) {
    if (!opcode_is_spec_op(word)) return OPERANDS_BAD_SPEC_OP;
    expect_operands_of(c, current, grammar_opcode(c->grammar, word));
  }
  return OPERANDS_OK;
}

operand_fault operand_cursor_follow(operand_cursor* c, operand_kind kind, uint32_t word,
                                    ext_set set) {
  return follow(c, &c->current, kind, word, set);
}

static inline bool has_zero_byte(uint32_t word) {
  return (word - 0x01010101U) & ~word & 0x80808080U;
}

operand_verdict operands_walk(const grammar* g, const operand_list* list, uint8_t* kinds) {
  const grammar_entry* op = grammar_opcode(g, list->opcode);
  if (!op) return (operand_verdict){OPERANDS_UNKNOWN_OPCODE, OPERAND_OPCODE, 0};
  const uint32_t* words = list->words;
  uint32_t count = list->count;
  operand_cursor cursor;
  operand_cursor_start(&cursor, g, op);
  operand_frame current = cursor.current;
  grammar_operand operand;
  for (uint32_t at = 0; at < count; at++) {
    if (!take_operand(&cursor, &current, &operand))
      return (operand_verdict){OPERANDS_TOO_MANY, 0, at};
    uint8_t kind = operand.kind;
    kinds[at] = kind;
    if (kind < OPERAND_NUMBER) continue;
    if (kind == OPERAND_STRING) {
      while (!has_zero_byte(words[at])) {
        if (++at == count) return (operand_verdict){OPERANDS_OPEN_STRING, kind, at};
        kinds[at] = OPERAND_CONTINUED;
      }
    } else if (kind == OPERAND_NUMBER) {
      if (!list->number_words) return (operand_verdict){OPERANDS_UNKNOWN_WIDTH, kind, at};
      if (list->number_words > count - at) return (operand_verdict){OPERANDS_TOO_FEW, kind, at};
      for (uint32_t i = 1; i < list->number_words; i++) kinds[++at] = OPERAND_CONTINUED;
    } else {
      operand_fault fault = follow(&cursor, &current, kind, words[at], list->set);
      if (fault) return (operand_verdict){fault, kind, at};
    }
  }
  if (take_operand(&cursor, &current, &operand) && operand.quantifier == QUANTIFIER_ONE) {
    return (operand_verdict){OPERANDS_TOO_FEW, operand.kind, count};
  }
  return (operand_verdict){OPERANDS_OK, 0, 0};
}

void operands_explain(const grammar* g, const operand_list* list, operand_verdict verdict,
                      char message[OPERAND_FAULT_SIZE]) {
  const char* kind = grammar_kind_name(g, verdict.kind);
  uint32_t word = verdict.index < list->count ? list->words[verdict.index] : 0;
#define SAY(...) (void)snprintf(message, OPERAND_FAULT_SIZE, __VA_ARGS__)
  switch ((operand_fault)verdict.fault) {
    case OPERANDS_OK:
      SAY("is well formed");
      break;
    case OPERANDS_UNKNOWN_OPCODE:
      SAY("has the unknown opcode %u", list->opcode);
      break;
    case OPERANDS_TOO_FEW:
      SAY("ends too soon: its next operand (%s) is missing", kind);
      break;
    case OPERANDS_TOO_MANY:
      SAY("has %u operand words, but takes only %u", list->count, verdict.index);
      break;
    case OPERANDS_OPEN_STRING:
      SAY("has a string with no terminating zero");
      break;
    case OPERANDS_UNKNOWN_ENUMERANT:
      SAY(operand_is_mask(verdict.kind) ? "has unknown bits in the %s mask 0x%x"
                                        : "has the unknown %s %u",
          kind, word);
      break;
    case OPERANDS_UNKNOWN_SET:
      SAY("names the set %%%u, which no earlier OpExtInstImport defines", list->words[0]);
      break;
    case OPERANDS_UNKNOWN_EXT_INST:
      SAY("has the instruction number %u, which %s lacks", word,
          grammar_ext_set_name(g, list->set));
      break;
    case OPERANDS_BAD_SPEC_OP:
      SAY("cannot hold opcode %u (%s)", word, grammar_opcode_name(g, word));
      break;
    case OPERANDS_UNKNOWN_WIDTH:
      SAY(list->opcode == SpvOpSwitch
              ? "needs a selector of scalar integer type that is defined before it"
              : "needs a scalar integer or floating-point type that is declared before it");
      break;
  }
#undef SAY
}
