// Splits a rule file into statements, and those into tokens.
#include <string.h>

#include "core/host/rules/reader.h"
#include "core/host/support/encoding.h"

enum { MAX_TOKENS = 512, MAX_WORD = 1024 };

void rules_fail(rule_reader* r, diag_place place, const char* format, ...) {
  va_list list;
  va_start(list, format);
  diag_vreport(r->sink, DIAG_ERROR, place, format, list);
  va_end(list);
  heap_abandon(r->arena->heap);
}

void rules_fail_expecting(rule_reader* r, const rule_token* found, const char* expected,
                          const char* hint) {
  if (!*found->word) rules_fail(r, found->place, "expected %s after this.", expected);
  rules_fail(r, found->place, "expected %s, but found '%s'.%s", expected, found->word, hint);
}

bool rules_is_name(const char* word) {
  static const char allowed[] = "-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
  return !strchr("-0123456789", *word) && !word[strspn(word, allowed)];
}

static void advance(rule_reader* r, size_t length) {
  r->at += length;
  r->place.column += (uint32_t)length;
}

static bool comes_next(const rule_reader* r, const char* text) {
  size_t length = strlen(text);
  return (size_t)(r->end - r->at) >= length && !memcmp(r->at, text, length);
}

// Skips white space and comments, and returns whether a line ended among them.
static bool skip_space(rule_reader* r) {
  uint32_t line = r->place.line;
  for (bool is_comment = false; r->at < r->end;) {
    char c = *r->at;
    if (c == '\n' || c == '\r') {
      advance(r, comes_next(r, "\r\n") ? 2 : 1);
      r->place = (diag_place){r->place.file, r->place.line + 1, 1};
      is_comment = false;
      continue;
    }
    is_comment |= c == '#' || c == ';';
    if (!is_comment && c != ' ' && c != '\t' && c != '\f') break;
    advance(r, 1);
  }
  return r->place.line != line;
}

static bool ends_word(const rule_reader* r) {
  if (r->at == r->end) return true;
  if (*r->at > ';') return *r->at == '=' && comes_next(r, "=>");
  return *r->at && strchr(" \t\f\r\n#;()", *r->at);
}

static rule_token read_token(rule_reader* r) {
  const char* start = r->at;
  diag_place place = r->place;
  if (ends_word(r)) {
    advance(r, comes_next(r, "=>") ? 2 : 1);
  } else {
    for (; !ends_word(r); advance(r, 1)) {
      if (*r->at > ' ' && *r->at <= '~') continue;
      size_t left = (size_t)(r->end - r->at);
      rules_fail(r, r->place, "the byte 0x%02X may stand only in a comment.%s",
                 (unsigned char)*r->at, lookalike_advice(r->at, left < 3 ? left : 3));
    }
  }
  size_t length = (size_t)(r->at - start);
  if (length > MAX_WORD) rules_fail(r, place, "a word may have at most %d characters.", MAX_WORD);
  return (rule_token){arena_string(r->arena, start, length), place};
}

static bool starts_statement(const rule_reader* r) {
  static const char keywords[][8] = {"rule", "lower", "define"};
  for (size_t i = 0; i < COUNT_OF(keywords); i++) {
    if (!comes_next(r, keywords[i])) continue;
    const char* after = r->at + strlen(keywords[i]);
    return after == r->end || strchr(" \t\r\n(", *after);
  }
  return false;
}

const rule_token* rules_next_statement(rule_reader* r) {
  rule_token tokens[MAX_TOKENS + 1];
  uint32_t count = 0;
  for (skip_space(r); r->at < r->end;) {
    if (count == MAX_TOKENS) {
      rules_fail(r, tokens[0].place, "a rule may have at most %d words and parentheses.",
                 MAX_TOKENS);
    }
    tokens[count++] = read_token(r);
    if (skip_space(r) && starts_statement(r)) break;
  }
  if (!count) return NULL;
  tokens[count] = (rule_token){"", tokens[count - 1].place};
  return memcpy(ARENA_RAW(r->arena, rule_token, count + 1), tokens, (count + 1) * sizeof *tokens);
}
