// Splits assembly into tokens, and reads one token ahead.
#ifndef CORE_HOST_CODEC_LEXER_H
#define CORE_HOST_CODEC_LEXER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/host/support/diag.h"

// A comma, a bracket, or a run of other characters in which quotes and backslashes protect blanks.
// Only the token at the end of the source is empty.
typedef struct token {
  const char* start;
  size_t length;
  uint32_t line;
} token;

typedef struct lexer {
  token current, following;
  const char *source, *at, *end;
  uint32_t line;
} lexer;

void lexer_start(lexer* l, const char* source, size_t length);
// Returns the current token, and moves on.
token lexer_take(lexer* l);

// Columns count characters, not bytes.
diag_place lexer_place(const lexer* l, token t);

static inline bool is_id_character(char c) {
  return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9') || c == '_';
}

static inline bool token_starts_with(token t, char c) { return t.length && t.start[0] == c; }
static inline bool token_is(token t, char c) { return t.length == 1 && t.start[0] == c; }

static inline bool token_is_opcode(token t) {
  return t.length > 2 && t.start[0] == 'O' && t.start[1] == 'p' && t.start[2] >= 'A' &&
         t.start[2] <= 'Z';
}

// Instructions need not be one to a line: an opcode or "%id =" starts the next.
static inline bool lexer_at_operand(const lexer* l) {
  return l->current.length && !token_is_opcode(l->current) &&
         !(token_starts_with(l->current, '%') && token_is(l->following, '='));
}

#endif
