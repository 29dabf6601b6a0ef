// Prints operands, lines and comments. The layout is spirv-dis's to the byte, so that the two can
// be compared with diff.
#include "core/host/codec/disassemble.h"

#include <string.h>

#include "core/host/codec/literal.h"
#include "core/host/codec/outline.h"
#include "core/host/support/printable.h"

enum { OPCODE_COLUMN = 15, NEST_STEP = 2, COMMENT_COLUMN = 50, LAST_SHARED_COMMENT_COLUMN = 256 };

#define PLAIN "\x1b[0m"
#define GREY "\x1b[1;30m"
#define RED "\x1b[31m"
#define GREEN "\x1b[32m"
#define YELLOW "\x1b[33m"
#define BLUE "\x1b[34m"

typedef enum section { SECTION_NONE, SECTION_DEBUG, SECTION_ANNOTATIONS, SECTION_TYPES } section;

typedef struct printer {
  text* out;
  const binary* b;
  const id_names* names;
  disassemble_options options;
  size_t indent;
  size_t escape_bytes;    // on the current line
  size_t comment_column;  // of the line before, or 0 if it had no comment
  bool in_comment;
  bool titled[SECTION_TYPES + 1];
  // Each id's OpDecorate instructions as a list of indices plus one.
  hash_map first_decoration;
  uint32_t* next_decoration;
} printer;

static void paint(printer* p, const char* color) {
  if (!p->options.color) return;
  text_add(p->out, color);
  p->escape_bytes += strlen(color);
}

static void pad(printer* p, size_t count) {
  static const char blanks[] = "                                ";
  for (size_t step = 0; count; count -= step) {
    step = count < sizeof blanks - 1 ? count : sizeof blanks - 1;
    text_append(p->out, blanks, step);
  }
}

static void print_id(printer* p, uint32_t id) {
  text_add_char(p->out, '%');
  id_names_append(p->out, p->names, id);
}

static void print_string(printer* p, const char* string) {
  text_add_char(p->out, '"');
  paint(p, GREEN);
  while (*string) {
    // A line break would end a comment, and the rest of the string would be read as code.
    size_t run = strcspn(string, p->in_comment ? "\"\\\r\n" : "\"\\");
    (p->options.printable ? printable_append : text_append)(p->out, string, run);
    string += run;
    if (!*string) break;
    char escaped = *string++;
    text_add_char(p->out, '\\');
    text_add_char(p->out, (char)(escaped == '\n' ? 'n' : escaped == '\r' ? 'r' : escaped));
  }
  paint(p, PLAIN);
  text_add_char(p->out, '"');
}

static void print_enumerant(printer* p, operand_kind kind, uint32_t value) {
  do {
    uint32_t part = operand_is_mask(kind) ? value & -value : value;
    const grammar_entry* entry = grammar_enumerant(p->b->grammar, kind, part);
    // Only the zero of a mask can lack a name.
    text_add(p->out, entry ? grammar_name(p->b->grammar, entry) : "!0");
    value ^= part;
    if (value) text_add_char(p->out, '|');
  } while (value);
}

static void print_ext_inst(printer* p, uint32_t import, uint32_t number) {
  ext_set set = binary_import(p->b, import);
  // spirv-as takes only numbers for this set.
  bool numbered = set == EXT_SET_DEBUG_BREAK;
  const grammar_entry* inst = numbered ? NULL : grammar_ext_inst(p->b->grammar, set, number);
  if (inst) {
    text_add(p->out, grammar_name(p->b->grammar, inst));
  } else {
    literal_print_unsigned(p->out, number);
  }
}

static literal_type type_of_literal(const binary* b, const binary_inst* inst, operand_kind kind) {
  if (kind == OPERAND_NUMBER) return literal_type_of(binary_words(b, binary_number_type(b, inst)));
  return kind == OPERAND_FLOAT ? LITERAL_FLOAT : LITERAL_UNSIGNED;
}

static void print_operand(printer* p, const binary_inst* inst, uint32_t index) {
  const uint32_t* word = binary_words(p->b, inst) + index;
  operand_kind kind = binary_kinds(p->b, inst)[index];
  if (operand_is_id(kind)) {
    paint(p, YELLOW);
    print_id(p, *word);
  } else if (operand_is_enum(kind)) {
    print_enumerant(p, kind, *word);
  } else if (kind == OPERAND_STRING) {
    print_string(p, binary_string(p->b, inst, index));
  } else if (kind == OPERAND_EXT_INST) {
    paint(p, RED);
    print_ext_inst(p, word[-1], *word);
  } else if (kind == OPERAND_SPEC_OP) {
    paint(p, RED);
    text_add(p->out, grammar_opcode_name(p->b->grammar, *word) + strlen("Op"));
  } else {
    paint(p, RED);
    literal_print(p->out, type_of_literal(p->b, inst, kind), word);
    paint(p, PLAIN);
  }
  paint(p, PLAIN);
}

// Each operand from word `first` on, after a blank.
static void print_operands(printer* p, const binary_inst* inst, uint32_t first) {
  const uint8_t* kinds = binary_kinds(p->b, inst);
  for (uint32_t i = first; i < inst->word_count; i++) {
    if (kinds[i] == OPERAND_RESULT_ID || kinds[i] == OPERAND_CONTINUED) continue;
    text_add_char(p->out, ' ');
    print_operand(p, inst, i);
  }
}

// Right-aligns "%id = " before the opcode's column.
static void print_result(printer* p, uint32_t id) {
  text* out = p->out;
  paint(p, BLUE);
  size_t start = out->length;
  print_id(p, id);
  size_t length = out->length - start;
  if (length + strlen(" = ") < p->indent) {
    size_t shift = p->indent - strlen(" = ") - length;
    pad(p, shift);
    memmove(out->bytes + start + shift, out->bytes + start, length);
    memset(out->bytes + start, ' ', shift);
  }
  paint(p, PLAIN);
  text_add(out, " = ");
}

static void print_inst(printer* p, const binary_inst* inst, size_t nesting) {
  if (binary_is_unknown(p->b, inst)) {
    pad(p, p->indent);
    text_format(p->out, "OpUnknown(%u, %u)", inst->opcode, inst->word_count);
    const uint32_t* words = binary_words(p->b, inst);
    for (uint32_t i = 1; i < inst->word_count; i++) text_format(p->out, " %u", words[i]);
    return;
  }
  if (grammar_opcode(p->b->grammar, inst->opcode)->has_result) {
    print_result(p, inst->result);
  } else {
    pad(p, p->indent);
  }
  pad(p, nesting);
  text_add(p->out, grammar_opcode_name(p->b->grammar, inst->opcode));
  print_operands(p, inst, 1);
}

void disassemble_inst(text* out, const binary* b, const id_names* names, const binary_inst* inst) {
  print_inst(&(printer){.out = out, .b = b, .names = names}, inst, 0);
}

static void link_decorations(printer* p) {
  const binary* b = p->b;
  p->next_decoration = heap_zeroed(b->heap, b->inst_count, sizeof(uint32_t));
  for (uint32_t i = b->inst_count; i-- > 0;) {
    const binary_inst* inst = &b->insts[i];
    if (inst->opcode != SpvOpDecorate || binary_is_unknown(b, inst)) continue;
    uint32_t* first = hash_map_slot(&p->first_decoration, binary_words(b, inst)[1]);
    p->next_decoration[i] = *first;
    *first = i + 1;
  }
}

// Starts the next remark of a line's comment. Comments on lines that follow each other line up.
static void start_remark(printer* p, size_t line_length, bool* is_first) {
  if (*is_first) {
    size_t column = line_length + 2 > COMMENT_COLUMN ? line_length + 2 : COMMENT_COLUMN;
    column = ((column > p->comment_column ? column : p->comment_column) + 3) / 4 * 4;
    p->comment_column = column < LAST_SHARED_COMMENT_COLUMN ? column : LAST_SHARED_COMMENT_COLUMN;
    pad(p, column - line_length);
  }
  text_add_char(p->out, *is_first ? ';' : ',');
  *is_first = false;
}

static void print_comment(printer* p, const binary_inst* inst, size_t line_length) {
  const binary* b = p->b;
  bool is_first = true;
  if (p->options.offsets) {
    start_remark(p, line_length, &is_first);
    text_add_char(p->out, ' ');
    paint(p, GREY);
    text_format(p->out, "0x%08x", 4 * inst->offset);
    paint(p, PLAIN);
  }
  if (p->options.comment && inst->opcode == SpvOpName) {
    start_remark(p, line_length, &is_first);
    text_format(p->out, " id %%%u", binary_words(b, inst)[1]);
  }
  bool defines = inst->result && binary_definition(b, inst->result) == inst;
  for (uint32_t at = defines ? hash_map_get(&p->first_decoration, inst->result) : 0;
       at && &b->insts[at - 1] < inst; at = p->next_decoration[at - 1]) {
    start_remark(p, line_length, &is_first);
    p->in_comment = true;
    print_operands(p, &b->insts[at - 1], 2);
    p->in_comment = false;
  }
  if (is_first) p->comment_column = 0;
}

static section section_of(const grammar* g, uint32_t opcode) {
  const grammar_entry* op = grammar_opcode(g, opcode);
  if (!op || opcode == SpvOpDecorationGroup) return SECTION_NONE;
  if (op->op_class == CLASS_Debug) return SECTION_DEBUG;
  if (op->op_class == CLASS_Annotation) return SECTION_ANNOTATIONS;
  return opcode_declares_type(g, opcode) ? SECTION_TYPES : SECTION_NONE;
}

static void print_title(printer* p, const binary_inst* inst) {
  static const char TITLES[][32] = {
      [SECTION_DEBUG] = "Debug Information",
      [SECTION_ANNOTATIONS] = "Annotations",
      [SECTION_TYPES] = "Types, variables and constants",
  };
  bool is_function = inst->opcode == SpvOpFunction;
  section in = section_of(p->b->grammar, inst->opcode);
  if (!is_function && (!in || p->titled[in])) return;
  p->titled[in] = true;
  text_add(p->out, is_function && p->options.nested_indent ? "\n\n" : "\n");
  pad(p, p->indent);
  text_format(p->out, "; %s", is_function ? "Function " : TITLES[in]);
  if (is_function) id_names_append(p->out, p->names, inst->result);
  text_add_char(p->out, '\n');
}

static void print_line(printer* p, const binary_inst* inst, size_t nesting) {
  if (p->options.nested_indent && inst->opcode == SpvOpLabel) text_add_char(p->out, '\n');
  size_t start = p->out->length;
  p->escape_bytes = 0;
  print_inst(p, inst, nesting);
  if (binary_is_unknown(p->b, inst)) {
    text_add(p->out, "  ; note: ID bound may be incorrect after reassembly");
    p->comment_column = 0;
  } else if (p->options.offsets || p->options.comment) {
    print_comment(p, inst, p->out->length - start - p->escape_bytes);
  }
  text_add_char(p->out, '\n');
}

static void print_blocks(printer* p, const outline* o) {
  enum { MOST_STEPS = 512 };  // or the listing would grow with the square of the depth
  for (uint32_t i = 0; i < o->blocks.count; i++) {
    outline_block block = o->blocks.items[p->options.reorder_blocks ? o->order.items[i] : i];
    for (uint32_t at = block.first; at < block.end; at++) {
      size_t steps = p->options.nested_indent ? block.depth + (at > block.first) : 0;
      print_line(p, &p->b->insts[at], (steps < MOST_STEPS ? steps : MOST_STEPS) * NEST_STEP);
    }
  }
}

static void print_insts(printer* p) {
  const binary* b = p->b;
  bool outlined = p->options.nested_indent || p->options.reorder_blocks;
  outline o = {0};
  for (uint32_t at = 0, end = 0; at < b->inst_count; at = end) {
    bool has_blocks = outlined && b->insts[at].opcode == SpvOpLabel;
    if (has_blocks) outline_build(&o, b, at);
    end = has_blocks ? vec_last(&o.blocks).end : at + 1;
    for (uint32_t i = at; p->options.comment && i < end; i++) print_title(p, &b->insts[i]);
    if (has_blocks) {
      print_blocks(p, &o);
    } else {
      print_line(p, &b->insts[at], 0);
    }
  }
  outline_free(&o, b->heap);
}

static void print_header(text* out, const binary* b) {
  text_format(out, "; SPIR-V\n; Version: %u.%u\n; Generator: ", SPIRV_MAJOR(b->version),
              SPIRV_MINOR(b->version));
  const char* tool = grammar_generator_name(b->generator >> 16);
  if (tool) {
    text_add(out, tool);
  } else {
    text_format(out, "Unknown(%u)", b->generator >> 16);
  }
  text_format(out, "; %u\n; Bound: %u\n; Schema: %u\n", b->generator & 0xFFFF, b->bound, b->schema);
}

void disassemble(text* out, const binary* b, const disassemble_options* options) {
  printer p = {.out = out, .b = b, .first_decoration.heap = b->heap};
  if (options) p.options = *options;
  p.indent = p.options.no_indent ? 0 : OPCODE_COLUMN;
  id_names names = {0};
  if (!p.options.raw_id) {
    id_names_build(&names, b);
    p.names = &names;
  }
  if (p.options.comment) link_decorations(&p);
  if (!p.options.no_header) print_header(out, b);
  print_insts(&p);
  heap_free(b->heap, p.next_decoration);
  hash_map_free(&p.first_decoration);
  id_names_free(&names);
}
