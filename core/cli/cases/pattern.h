// Word patterns with captures, matched against lines of assembly. See docs/case-files.md.
#ifndef CORE_CLI_CASES_PATTERN_H
#define CORE_CLI_CASES_PATTERN_H

#include "core/host/support/arena.h"
#include "core/host/support/vec.h"

typedef VEC(const char*) line_words;

typedef struct capture {
  const char* name;  // with its '$'
  const char* word;
} capture;

typedef VEC(capture) capture_vec;

// Splits the line at `*cursor` and moves past its end. A quoted string is one word, even if it
// holds newlines. Everything here needs a heap_guard.
line_words line_words_take(arena* a, const char** cursor);

static inline bool pattern_is_capture(const char* word) { return word[0] == '$' && word[1]; }

// On a match, the captures that the pattern bound are appended.
bool pattern_match(heap* h, line_words pattern, line_words line, capture_vec* captures);

#endif
