// Turns the token of one operand into words.
#include <stdio.h>
#include <string.h>

#include "core/host/codec/assembler.h"
#include "core/host/codec/literal.h"
#include "core/host/codec/names.h"
#include "core/host/support/encoding.h"
#include "core/host/support/suggest.h"

int token_shown_length(token t) {
  enum { LONGEST = 80 };
  size_t length = 0;
  while (length < t.length && (uint8_t)t.start[length] >= ' ') {
    bool inside_character = (t.start[length] & 0xC0) == 0x80;
    if (length >= LONGEST + (inside_character ? 3 : 0)) break;
    length++;
  }
  return (int)length;
}

bool assembler_fail(assembler* a, token where, const char* format, ...) {
  // A control character is the real cause, and would not show in the message.
  size_t shown = (size_t)token_shown_length(where);
  uint8_t hidden = shown < where.length ? (uint8_t)where.start[shown] : ' ';
  if (hidden < ' ' && !memchr(where.start, '"', shown)) {
    where.start += shown;
    diag_report(a->sink, DIAG_ERROR, lexer_place(&a->lexer, where),
                "Unexpected control character 0x%02x.%s", hidden,
                hidden == 0x1B ? " The text has colour codes: disassemble with --no-color." : "");
    return false;
  }
  const char* advice =
      token_starts_with(where, '"') ? "" : lookalike_advice(where.start, where.length);
  if (*advice) {
    diag_report(a->sink, DIAG_ERROR, lexer_place(&a->lexer, where), "Cannot read '%.*s'.%s",
                SHOWN(where), advice);
    return false;
  }
  va_list list;
  va_start(list, format);
  diag_vreport(a->sink, DIAG_ERROR, lexer_place(&a->lexer, where), format, list);
  va_end(list);
  return false;
}

bool assembler_fail_unknown(assembler* a, token name, const char* what, grammar_table known,
                            size_t skipped) {
  suggestion nearest = {.typed = name.start, .length = name.length};
  for (uint32_t i = 0; i < known.count; i++) {
    suggestion_offer(&nearest, grammar_name(a->grammar, &known.entries[i]) + skipped);
  }
  if (!nearest.best) {
    const char* advice =
        strcmp(what, "opcode")
            ? ""
            : " If it is private, load its plugin: --plugin, or `plugins` in a pipeline.";
    return assembler_fail(a, name, "Unknown %s '%.*s'.\n  " GRAMMAR_TOO_OLD "%s", what, SHOWN(name),
                          advice);
  }
  return assembler_fail(a, name, "Unknown %s '%.*s'. Did you mean '%s'?", what, SHOWN(name),
                        nearest.best);
}

static const uint32_t* words_so_far(const assembler* a) { return a->words->items + a->start; }

static token after_first_character(token t) { return (token){t.start + 1, t.length - 1, t.line}; }

static bool is_id_name(token name) {
  for (size_t i = 0; i < name.length; i++) {
    if (!is_id_character(name.start[i])) return false;
  }
  return name.length > 0;
}

bool token_is_numeric_id(token t, uint32_t* id) {
  uint64_t value = 0;
  if (!token_starts_with(t, '%') || t.length < 2 || hex_digit_value(t.start[1]) > 9) return false;
  if (literal_parse(LITERAL_UNSIGNED, t.start + 1, t.length - 1, &value)) return false;
  *id = (uint32_t)value;
  return true;
}

bool assemble_id(assembler* a, token t) {
  if (!token_starts_with(t, '%')) {
    return assembler_fail(a, t, "Expected an id, which starts with %%, but found '%.*s'.",
                          SHOWN(t));
  }
  uint32_t id = 0;
  if (!a->kept_ids.count || !token_is_numeric_id(t, &id)) {
    uint32_t* slot = hash_map_slot_bytes(&a->named_ids, t.start, t.length);
    if (!*slot && !is_id_name(after_first_character(t))) {
      return assembler_fail(a, t, "'%.*s' is not an id: use letters, digits and _ after the %%.",
                            SHOWN(t));
    }
    while (!*slot) {
      if (!hash_map_get(&a->kept_ids, ++a->last_named_id)) *slot = a->last_named_id;
    }
    id = *slot;
  }
  if (a->names && !id_names_get(a->names, id)) {
    id_names_set(a->names, id, arena_string(&a->names->arena, t.start + 1, t.length - 1));
  }
  if (id == UINT32_MAX) return assembler_fail(a, t, "Ids must be below %u.", UINT32_MAX);
  if (id >= a->bound) a->bound = id + 1;
  assembler_emit(a, id);
  return true;
}

static const char* describe(literal_type type) {
  if (type.is_float) return "float";
  return type.is_signed ? "signed integer" : "unsigned integer";
}

static bool assemble_number(assembler* a, literal_type type, token t) {
  uint64_t bits = 0;
  switch (literal_parse(type, t.start, t.length, &bits)) {
    case LITERAL_MALFORMED:
      return assembler_fail(a, t, "Expected a number (%u-bit %s), but found '%.*s'.", type.width,
                            describe(type), SHOWN(t));
    case LITERAL_OUT_OF_RANGE:
      return assembler_fail(a, t, "%.*s is out of range (%u-bit %s).", SHOWN(t), type.width,
                            describe(type));
    case LITERAL_UNSUPPORTED_TYPE:
      return assembler_fail(a, t,
                            "This type (%u-bit %s) has no notation. Give each word after a '!'.",
                            type.width, describe(type));
    case LITERAL_OK:
      break;
  }
  assembler_emit(a, (uint32_t)bits);
  if (type.width > 32) assembler_emit(a, (uint32_t)(bits >> 32));
  return true;
}

// The value of a constant, or of a switch case.
static bool assemble_typed_number(assembler* a, token t) {
  bool is_switch = words_so_far(a)[0] == SpvOpSwitch;
  uint32_t declared = hash_map_get(is_switch ? &a->integers : &a->types, words_so_far(a)[1]);
  const uint32_t* type = a->words->items + declared;
  uint32_t opcode = declared ? type[0] & 0xFFFF : SpvOpNop;
  if ((opcode == SpvOpTypeInt || opcode == SpvOpTypeFloat) && type[0] >> 16 >= 3) {
    return assemble_number(a, literal_type_of(type), t);
  }
  return assembler_fail(a, t, "%s must be %s before this number.",
                        is_switch ? "The selector" : "The constant's type",
                        is_switch ? "a scalar integer that is defined"
                                  : "an OpTypeInt or OpTypeFloat that is declared");
}

static bool assemble_string(assembler* a, token t) {
  if (!token_starts_with(t, '"')) {
    return assembler_fail(a, t, "Expected a string in double quotes, but found '%.*s'.", SHOWN(t));
  }
  size_t room = t.length / 4 + 1;
  vec_reserve(a->heap, a->words, room);
  char* bytes = memset(a->words->items + a->words->count, 0, 4 * room);
  size_t length = 0;
  size_t at = 1;
  for (; at < t.length && t.start[at] != '"'; at++) {
    if (t.start[at] == '\\' && at + 1 < t.length) at++;
    if (!t.start[at]) return assembler_fail(a, t, "A string cannot hold a zero byte.");
    bytes[length++] = t.start[at];
  }
  if (at == t.length) return assembler_fail(a, t, "The string has no closing quote.");
  if (at + 1 < t.length) {
    return assembler_fail(a, t, "Text follows the string's closing quote. Write \\\" for a quote.");
  }
  a->words->count += (uint32_t)(length / 4 + 1);
  return true;
}

// Names joined by "|", of which only a mask takes more than one.
static bool assemble_enumerant(assembler* a, operand_kind kind, token t) {
  uint32_t value = 0;
  for (const char *at = t.start, *end = t.start + t.length;;) {
    const char* bar = operand_is_mask(kind) ? memchr(at, '|', (size_t)(end - at)) : NULL;
    token name = {at, (size_t)((bar ? bar : end) - at), t.line};
    const grammar_entry* entry = grammar_enumerant_named(a->grammar, kind, at, name.length);
    if (!entry) {
      return assembler_fail_unknown(a, name, grammar_kind_name(a->grammar, kind),
                                    grammar_enumerants(a->grammar, kind), 0);
    }
    value |= entry->value;
    if (!bar) break;
    at = bar + 1;
  }
  assembler_emit(a, value);
  return true;
}

// The opcode is written without its "Op".
static bool assemble_spec_op(assembler* a, token t) {
  char name[96];
  int length = snprintf(name, sizeof name, "Op%.*s", SHOWN(t));
  const grammar_entry* op = grammar_opcode_named(a->grammar, name, (size_t)length);
  if (!op) return assembler_fail_unknown(a, t, "operation", grammar_opcodes(a->grammar), 2);
  if (!opcode_is_spec_op(op->value)) {
    return assembler_fail(a, t, "OpSpecConstantOp cannot hold %.*s.", SHOWN(t));
  }
  assembler_emit(a, op->value);
  return true;
}

static bool assemble_ext_inst(assembler* a, operand_cursor* cursor, token t) {
  ext_set set = (ext_set)hash_map_get(&a->imports, vec_last(a->words));
  if (!set) {
    return assembler_fail(a, t, "The id before '%.*s' must come from an earlier OpExtInstImport.",
                          SHOWN(t));
  }
  const grammar_entry* inst = grammar_ext_inst_named(a->grammar, set, t.start, t.length);
  if (inst) {
    assembler_emit(a, inst->value);
    operand_cursor_follow(cursor, OPERAND_EXT_INST, inst->value, set);
    return true;
  }
  grammar_table known = grammar_ext_insts(a->grammar, set);
  if (ext_set_is_non_semantic(set) && (!known.count || hex_digit_value(t.start[0]) <= 9)) {
    return assemble_number(a, LITERAL_UNSIGNED, t);
  }
  return assembler_fail_unknown(a, t, "extended instruction", known, 0);
}

bool assemble_operand(assembler* a, operand_cursor* cursor, operand_kind kind, token t) {
  if (operand_is_id(kind)) return assemble_id(a, t);
  if (kind == OPERAND_LITERAL) return assemble_number(a, LITERAL_UNSIGNED, t);
  if (kind == OPERAND_FLOAT) return assemble_number(a, LITERAL_FLOAT, t);
  if (kind == OPERAND_NUMBER) return assemble_typed_number(a, t);
  if (kind == OPERAND_STRING) return assemble_string(a, t);
  if (kind == OPERAND_EXT_INST) return assemble_ext_inst(a, cursor, t);
  bool named = kind == OPERAND_SPEC_OP ? assemble_spec_op(a, t) : assemble_enumerant(a, kind, t);
  if (named) operand_cursor_follow(cursor, kind, vec_last(a->words), EXT_SET_NONE);
  return named;
}

bool assemble_raw_operand(assembler* a, token t) {
  if (token_starts_with(t, '%')) return assemble_id(a, t);
  if (token_starts_with(t, '"')) return assemble_string(a, t);
  if (token_starts_with(t, '!')) {
    return assemble_number(a, LITERAL_UNSIGNED, after_first_character(t));
  }
  if (memchr(t.start, '.', t.length)) return assemble_number(a, LITERAL_FLOAT, t);
  return assemble_number(a, token_starts_with(t, '-') ? LITERAL_SIGNED : LITERAL_UNSIGNED, t);
}
