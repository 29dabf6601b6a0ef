// Quotes single instructions of the IR in diagnostics.
#include <string.h>

#include "core/host/codec/literal.h"
#include "core/host/codec/names.h"
#include "core/host/codec/write.h"
#include "core/host/platform/strings.h"
#include "core/host/support/printable.h"

enum { MOST_OPERANDS = 48, LONGEST_STRING = 80 };

static bool is_number_type(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeInt || spvp_opcode(m, type) == SpvOpTypeFloat;
}

static void put_number(const spvp_module* m, spvp_type type, spvp_span words, text* out) {
  uint32_t count = spvp_operand_count(m, type);
  if (!is_number_type(m, type) || (spvp_width(m, type) + 31) / 32 > words.count) {
    literal_print_unsigned(out, words.items[0]);
    return;
  }
  const uint32_t declaration[] = {(count + 2) << 16 | spvp_opcode(m, type), 0,
                                  spvp_operand(m, type, 0), spvp_operand(m, type, 1)};
  literal_print(out, literal_type_of(declaration), words.items);
}

static bool put_scalar_name(const spvp_module* m, spvp_type type, text* out) {
  uint32_t width = spvp_operand(m, type, 0);
  if (spvp_opcode(m, type) == SpvOpTypeVoid || spvp_opcode(m, type) == SpvOpTypeBool) {
    text_add(out, spvp_opcode(m, type) == SpvOpTypeVoid ? "void" : "bool");
    return true;
  }
  if (!is_number_type(m, type)) return false;
  text_add(out, spvp_is_float(m, type) ? "float" : spvp_is_signed(m, type) ? "int" : "uint");
  if (width != 32) literal_print_unsigned(out, width);
  return true;
}

// Types and constants are named by what they are, if that is short to say.
static bool put_description(const ir_module* ir, spvp_inst inst, text* out) {
  const spvp_module* m = &ir->view;
  if (spvp_opcode(m, inst) == SpvOpTypePointer) {
    const char* storage =
        grammar_enumerant_name(ir->grammar, OPERAND_StorageClass, spvp_operand(m, inst, 0));
    text_format(out, "_ptr_%s_", storage);
    inst = spvp_operand(m, inst, 1);
  }
  if (spvp_opcode(m, inst) == SpvOpTypeVector) {
    text_format(out, "v%u", spvp_operand(m, inst, 1));
    inst = spvp_operand(m, inst, 0);
  }
  if (spvp_opcode(m, inst) == SpvOpConstantTrue || spvp_opcode(m, inst) == SpvOpConstantFalse) {
    text_add(out, spvp_opcode(m, inst) == SpvOpConstantTrue ? "true" : "false");
    return true;
  }
  if (spvp_opcode(m, inst) != SpvOpConstant) return put_scalar_name(m, inst, out);
  if (!put_scalar_name(m, spvp_type_of(m, inst), out)) return false;
  text_add_char(out, '_');
  put_number(m, spvp_type_of(m, inst), spvp_operands(m, inst, 0), out);
  return true;
}

static bool is_name_character(char c) {
  return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

void write_name_text(const ir_module* ir, spvp_inst inst, text* out) {
  text_add_char(out, '%');
  size_t start = out->length;
  const char* name = id_names_get(ir->source_names, ir_id(ir, inst));
  if (!name) name = spvp_name(&ir->view, inst);
  if (name && *name) {
    text_append(out, name, os_bounded_length(name, LONGEST_STRING));
  } else if (!put_description(ir, inst, out)) {
    out->length = start;
    if (!inst) text_add(out, "none");
    if (inst && !ir_id(ir, inst)) text_add(out, "new_");
    if (inst) literal_print_unsigned(out, ir_id(ir, inst) ? ir_id(ir, inst) : inst);
  }
  for (char* c = out->bytes + start; c < out->bytes + out->length; c++) {
    if (!is_name_character(*c)) *c = *c == '-' ? 'n' : '_';
  }
}

static void put_string(const char* string, text* out) {
  size_t length = os_bounded_length(string, LONGEST_STRING + 1);
  char quoted[2 * LONGEST_STRING + 1] = "";
  size_t used = 0;
  for (size_t i = 0; i < length && i < LONGEST_STRING; i++) {
    if (string[i] == '"' || string[i] == '\\') quoted[used++] = '\\';
    quoted[used++] = (char)((unsigned char)string[i] < ' ' ? ' ' : string[i]);
  }
  text_add_char(out, '"');
  printable_append(out, quoted, used);
  text_add(out, length > LONGEST_STRING ? "...\"" : "\"");
}

static void put_entry(const ir_module* ir, const grammar_entry* entry, uint32_t word, text* out) {
  if (entry) {
    text_add(out, grammar_name(ir->grammar, entry));
  } else {
    literal_print_unsigned(out, word);
  }
}

static void put_enum(const ir_module* ir, operand_kind kind, uint32_t word, text* out) {
  do {
    uint32_t value = operand_is_mask(kind) ? word & -word : word;
    put_entry(ir, grammar_enumerant(ir->grammar, kind, value), value, out);
    word ^= value;
    if (word) text_add_char(out, '|');
  } while (word);
}

static void put_operand(const ir_module* ir, spvp_inst inst, uint32_t index, text* out) {
  const spvp_module* m = &ir->view;
  operand_kind kind = ir_kinds(ir, inst)[index];
  uint32_t word = spvp_operand(m, inst, index);
  if (operand_is_id(kind)) {
    write_name_text(ir, word, out);
  } else if (operand_is_enum(kind)) {
    put_enum(ir, kind, word, out);
  } else if (kind == OPERAND_STRING) {
    put_string(spvp_string(m, inst, index), out);
  } else if (kind == OPERAND_NUMBER) {
    spvp_inst typed = spvp_opcode(m, inst) == SpvOpSwitch ? spvp_operand(m, inst, 0) : inst;
    put_number(m, spvp_type_of(m, typed), spvp_operands(m, inst, index), out);
  } else if (kind == OPERAND_FLOAT) {
    literal_print(out, LITERAL_FLOAT, &word);
  } else if (kind == OPERAND_EXT_INST) {
    put_entry(ir, grammar_ext_inst(ir->grammar, ir_ext_set(ir, inst), word), word, out);
  } else if (kind == OPERAND_SPEC_OP) {
    text_add(out, grammar_opcode_name(ir->grammar, word) + strlen("Op"));
  } else {
    literal_print_unsigned(out, word);
  }
}

void write_inst_text(const ir_module* ir, spvp_inst inst, text* out) {
  const spvp_module* m = &ir->view;
  if (spvp_is(m, inst, SPVP_RESULT)) {
    write_name_text(ir, inst, out);
    text_add(out, " = ");
  }
  text_add(out, grammar_opcode_name(ir->grammar, spvp_opcode(m, inst)));
  if (spvp_type_of(m, inst)) {
    text_add_char(out, ' ');
    write_name_text(ir, spvp_type_of(m, inst), out);
  }
  for (uint32_t i = 0, shown = 0; i < spvp_operand_count(m, inst); i++) {
    if (ir_kinds(ir, inst)[i] == OPERAND_CONTINUED) continue;
    if (++shown > MOST_OPERANDS) {
      text_add(out, " ...");
      break;
    }
    text_add_char(out, ' ');
    put_operand(ir, inst, i, out);
  }
}
