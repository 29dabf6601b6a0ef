// Reads assembly one instruction at a time, and writes the header last.
#include "core/host/codec/assemble.h"

#include <string.h>

#include "core/host/codec/assembler.h"
#include "core/host/codec/binary.h"
#include "core/host/codec/literal.h"
#include "core/host/codec/names.h"
#include "core/host/platform/strings.h"

enum { MAX_INST_WORDS = 0xFFFF };

static bool assemble_raw_operands(assembler* a) {
  while (lexer_at_operand(&a->lexer)) {
    if (!assemble_raw_operand(a, lexer_take(&a->lexer))) return false;
  }
  return true;
}

static bool fail_unknown_syntax(assembler* a, token where) {
  return assembler_fail(a, where, "Expected OpUnknown(OPCODE, WORD_COUNT), both below 65536.");
}

// Reads the mark and then a 16-bit number.
static bool take_half_word(assembler* a, char mark, uint64_t* value) {
  token t = lexer_take(&a->lexer);
  if (!token_is(t, mark)) return fail_unknown_syntax(a, t);
  t = lexer_take(&a->lexer);
  return !literal_parse((literal_type){.width = 16}, t.start, t.length, value) ||
         fail_unknown_syntax(a, t);
}

// OpUnknown(opcode, word count), then raw operands.
static bool assemble_unknown(assembler* a, token name) {
  uint64_t opcode = 0;
  uint64_t word_count = 0;
  if (!take_half_word(a, '(', &opcode) || !take_half_word(a, ',', &word_count)) return false;
  token close = lexer_take(&a->lexer);
  if (!token_is(close, ')')) return fail_unknown_syntax(a, close);
  assembler_emit(a, (uint32_t)(word_count << 16 | opcode));
  while (a->words->count - a->start < word_count && lexer_at_operand(&a->lexer)) {
    if (!assemble_raw_operand(a, lexer_take(&a->lexer))) return false;
  }
  uint32_t given = a->words->count - a->start;
  return given == word_count ||
         assembler_fail(a, name, "OpUnknown states %u words, but has %u with its opcode.",
                        (uint32_t)word_count, given);
}

static bool fail_missing(assembler* a, token name, const char* label) {
  token next = a->lexer.current;
  if (next.line == name.line && token_is_opcode(next) &&
      a->words->items[a->start] == SpvOpSpecConstantOp) {
    return assembler_fail(a, next, "Write the operation without its \"Op\": %.*s.",
                          token_shown_length(next) - 2, next.start + 2);
  }
  return assembler_fail(a, name, "%.*s lacks an operand: %s.", SHOWN(name), label);
}

// After a "!" word the grammar no longer guides the rest of the instruction.
static bool assemble_operands(assembler* a, const grammar_entry* op, token name, token result) {
  lexer* l = &a->lexer;
  bool raw = false;
  if (op->has_type) {
    if (!lexer_at_operand(l)) return fail_missing(a, name, "result type");
    token type = lexer_take(l);
    raw = token_starts_with(type, '!');
    if (!(raw ? assemble_raw_operand(a, type) : assemble_id(a, type))) return false;
  }
  if (op->has_result && !assemble_id(a, result)) return false;
  operand_cursor cursor;
  operand_cursor_start(&cursor, a->grammar, op);
  for (grammar_operand operand; !raw && operand_cursor_next(&cursor, &operand);) {
    if (!lexer_at_operand(l)) {
      return operand.quantifier != QUANTIFIER_ONE ||
             fail_missing(a, name, grammar_operand_label(a->grammar, operand));
    }
    raw = token_starts_with(l->current, '!');
    if (!raw && !assemble_operand(a, &cursor, operand.kind, lexer_take(l))) return false;
  }
  return !raw || assemble_raw_operands(a);
}

static bool define_once(assembler* a, hash_map* map, uint32_t value, token result) {
  uint32_t* slot = hash_map_slot(map, a->words->items[a->start + 1]);
  if (*slot) return assembler_fail(a, result, "%.*s is already defined.", SHOWN(result));
  *slot = value;
  return true;
}

static bool record_import(assembler* a, token result) {
  const char* name = (const char*)(a->words->items + a->start + 2);
  token shown = {name, os_bounded_length(name, 4 * (size_t)(a->words->count - a->start - 2)), 0};
  ext_set set = grammar_ext_set_named(a->grammar, name, shown.length);
  if (set != EXT_SET_UNKNOWN) return define_once(a, &a->imports, set, result);
  return assembler_fail(a, result, "Unknown extended instruction set \"%.*s\".\n  " GRAMMAR_TOO_OLD,
                        SHOWN(shown));
}

// Notes what the numbers and extended instructions further on depend upon.
static bool record_result(assembler* a, const grammar_entry* op, token result) {
  const uint32_t* words = a->words->items + a->start;
  if (op->has_type) {
    uint32_t declared = hash_map_get(&a->types, words[1]);
    if (declared && (a->words->items[declared] & 0xFFFF) == SpvOpTypeInt) {
      *hash_map_slot(&a->integers, words[2]) = declared;
    }
    return true;
  }
  if (op->value == SpvOpExtInstImport) return record_import(a, result);
  if (op->value == SpvOpTypeFloat && words[0] >> 16 > 3 &&
      !literal_is_supported(literal_type_of(words))) {
    return assembler_fail(a, result, "The encoding %s is not %u bits wide.",
                          grammar_enumerant_name(a->grammar, OPERAND_FPEncoding, words[3]),
                          words[2]);
  }
  return !opcode_declares_type(a->grammar, op->value) ||
         define_once(a, &a->types, a->start, result);
}

// Whether capabilities and extensions are declared is for the validator.
static bool check_version(assembler* a, const grammar_entry* op, token name) {
  uint32_t version = a->words->items[1];
  if (op->capabilities.count || op->extensions.count) return true;
  if (version >= op->first_version && version <= op->last_version) return true;
  return assembler_fail(a, name, "%.*s is not in SPIR-V %u.%u. Choose another target environment.",
                        SHOWN(name), SPIRV_MAJOR(version), SPIRV_MINOR(version));
}

static bool fail_opcode(assembler* a, token name) {
  bool like_opcode = name.length > 2 && (name.start[0] | 0x20) == 'o';
  if (like_opcode) return assembler_fail_unknown(a, name, "opcode", grammar_opcodes(a->grammar), 0);
  if (!name.length) return assembler_fail(a, name, "Expected an opcode, but the text ends.");
  const char* advice = a->start == BINARY_HEADER_WORDS
                           ? "The input is not SPIR-V as binary, hex text or assembly."
                           : "Is it an operand too many, or is there no blank around a '='?";
  return assembler_fail(a, name, "Expected an instruction, but found '%.*s'. %s", SHOWN(name),
                        advice);
}

static bool assemble_inst(assembler* a) {
  lexer* l = &a->lexer;
  if (token_starts_with(l->current, '!')) return assemble_raw_operands(a);
  token result = {0};
  if (token_starts_with(l->current, '%') && token_is(l->following, '=')) {
    result = lexer_take(l);
    lexer_take(l);
  }
  token name = lexer_take(l);
  const grammar_entry* op = grammar_opcode_named(a->grammar, name.start, name.length);
  bool unknown = !op && name.length == 9 && !memcmp(name.start, "OpUnknown", 9);
  if (!op && !unknown) return fail_opcode(a, name);
  if (result.length && (unknown || !op->has_result)) {
    return assembler_fail(a, result, "%.*s has no result for %.*s to name.", SHOWN(name),
                          SHOWN(result));
  }
  if (unknown) return assemble_unknown(a, name);
  if (op->has_result && !result.length) {
    return assembler_fail(a, name, "%.*s has a result: write \"%%name = \" before it.",
                          SHOWN(name));
  }
  assembler_emit(a, op->value);
  if (!check_version(a, op, name) || !assemble_operands(a, op, name, result)) return false;
  uint32_t word_count = a->words->count - a->start;
  if (word_count > MAX_INST_WORDS) {
    return assembler_fail(a, name, "%.*s has %u words, but an instruction holds at most %u.",
                          SHOWN(name), word_count, MAX_INST_WORDS);
  }
  a->words->items[a->start] |= word_count << 16;
  return !op->has_result || record_result(a, op, result);
}

static bool assemble_insts(assembler* a, word_vec* lines) {
  // Raw words can make a reader see other instructions than were written, so lines follow it.
  for (size_t reader_at = BINARY_HEADER_WORDS; a->lexer.current.length;) {
    uint32_t line = a->lexer.current.line;
    a->start = a->words->count;
    if (!assemble_inst(a)) return false;
    while (reader_at < a->words->count) {
      uint32_t word_count = a->words->items[reader_at] >> 16;
      reader_at += word_count ? word_count : 1;
      vec_push(a->heap, lines, line);
    }
  }
  return true;
}

static void reserve_numeric_ids(assembler* a) {
  for (lexer l = a->lexer; l.current.length;) {
    uint32_t id = 0;
    if (token_is_numeric_id(lexer_take(&l), &id)) *hash_map_slot(&a->kept_ids, id) = 1;
  }
}

// What a disassembler's header comment states, before the first token.
static const environment* stated_environment(const lexer* l) {
  static const char prefix[] = "; Version: 1.";
  const char* end = l->current.start;
  const char* found = os_find_in_bytes(l->source, (size_t)(end - l->source), prefix);
  const char* minor = found ? found + sizeof prefix - 1 : end;
  bool one_digit = minor < end && (minor + 1 == end || hex_digit_value(minor[1]) > 9);
  return one_digit ? environment_universal(SPIRV_VERSION(1, hex_digit_value(*minor))) : NULL;
}

bool assemble(assembly* out, heap* h, const char* source, size_t length,
              const assemble_options* options, diag_sink* sink) {
  assemble_options chosen = options ? *options : (assemble_options){0};
  *out = (assembly){0};
  assembler a = {
      .heap = h, .grammar = chosen.grammar, .sink = sink, .words = &out->words, .bound = 1};
  hash_map* maps[] = {&a.named_ids, &a.kept_ids, &a.types, &a.integers, &a.imports};
  for (size_t i = 0; i < COUNT_OF(maps); i++) maps[i]->heap = h;
  if (chosen.keep_names) {
    a.names = out->names = heap_zeroed(h, 1, sizeof *out->names);
    *a.names = (id_names){.arena.heap = h, .of_id.heap = h};
  }
  lexer_start(&a.lexer, source, length);
  if (chosen.preserve_numeric_ids) reserve_numeric_ids(&a);

  const environment* target =
      !chosen.environment || chosen.prefer_stated_version ? stated_environment(&a.lexer) : NULL;
  if (!target) target = chosen.environment;
  if (!target) target = environment_newest();
  // Generator 0 stands for a tool that is not registered.
  const uint32_t header[BINARY_HEADER_WORDS] = {SpvMagicNumber, target->spirv_version};
  for (size_t i = 0; i < BINARY_HEADER_WORDS; i++) assembler_emit(&a, header[i]);
  bool done = assemble_insts(&a, &out->lines);
  out->words.items[3] = a.bound;

  for (size_t i = 0; i < COUNT_OF(maps); i++) hash_map_free(maps[i]);
  if (!done) assembly_free(out, h);
  return done;
}

void assembly_free(assembly* a, heap* h) {
  vec_free(h, &a->words);
  vec_free(h, &a->lines);
  if (a->names) id_names_free(a->names);
  heap_free(h, a->names);
  a->names = NULL;
}
