// The state that the two halves of the assembler share: assemble.c reads instructions, and
// assemble_operand.c turns single tokens into words.
#ifndef CORE_HOST_CODEC_ASSEMBLER_H
#define CORE_HOST_CODEC_ASSEMBLER_H

#include "core/host/codec/assemble.h"
#include "core/host/codec/lexer.h"
#include "core/host/grammar/operands.h"
#include "core/host/support/hash_map.h"

typedef struct assembler {
  struct heap* heap;
  const struct grammar* grammar;
  diag_sink* sink;
  struct lexer lexer;
  word_vec* words;
  uint32_t start;  // where the instruction being read begins in `words`

  hash_map named_ids;  // from a name to its id
  hash_map kept_ids;   // the numbers that preserve_numeric_ids reserves
  uint32_t last_named_id, bound;

  hash_map types;          // from a type to where it is declared in `words`
  hash_map integers;       // from an integer value to where its type is declared
  hash_map imports;        // from an import to its ext_set
  struct id_names* names;  // NULL unless they are kept
} assembler;

// Arguments for "%.*s" that show at most the start of a token's first line.
int token_shown_length(token t);
#define SHOWN(t) token_shown_length(t), (t).start

// These return false.
__attribute__((format(printf, 3, 4))) bool assembler_fail(assembler* a, token where,
                                                          const char* format, ...);
// Suggests the nearest name in `known`, leaving out the first `skipped` letters of each.
bool assembler_fail_unknown(assembler* a, token name, const char* what, grammar_table known,
                            size_t skipped);

static inline void assembler_emit(assembler* a, uint32_t word) {
  vec_push(a->heap, a->words, word);
}

// The id that a token such as "%12" spells.
bool token_is_numeric_id(token t, uint32_t* id);

// These emit the token's words, or report an error and return false.
bool assemble_id(assembler* a, token t);
// What the cursor has just asked for; it is told what that brings.
bool assemble_operand(assembler* a, operand_cursor* cursor, operand_kind kind, token t);
// An operand that the grammar says nothing about: an id, a string, a 32-bit number or "!word".
bool assemble_raw_operand(assembler* a, token t);

#endif
