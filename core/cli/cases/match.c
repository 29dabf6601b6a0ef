// Matches a case's patterns, in order, against the lines of its output.
#include <string.h>

#include "core/cli/cases/case_file.h"
#include "core/host/support/text.h"

typedef struct case_matcher {
  heap* heap;
  diag_sink* sink;
  VEC(line_words) lines;
  uint32_t cursor;  // the line after the last that a `check` or `next` matched
  capture_vec captures;
  // The earliest match of a `not` since the cursor moved. It fails unless the cursor stops first.
  const case_expectation* forbidden;
  uint32_t forbidden_line;
} case_matcher;

static void add_line(text* t, const case_matcher* m, const char* label, uint32_t line) {
  if (line >= m->lines.count) return;
  text_format(t, "\n  %s:", label);
  line_words words = m->lines.items[line];
  for (uint32_t i = 0; i < words.count; i++) text_format(t, " %s", words.items[i]);
}

// Quotes `line` under `label`, if the output has that line.
static bool fail(const case_matcher* m, const case_expectation* e, const char* problem,
                 const char* label, uint32_t line) {
  text t = {.heap = m->heap};
  text_format(&t, "'%s' %s.", e->text, problem);
  add_line(&t, m, label, line);
  for (uint32_t i = 0; i < m->captures.count; i++) {
    text_format(&t, "\n  %s is %s", m->captures.items[i].name, m->captures.items[i].word);
  }
  diag_report(m->sink, DIAG_ERROR, (diag_place){.line = e->line}, "%s", text_string(&t));
  text_free(&t);
  return false;
}

// The first line from `first` that matches, or the number of lines. It binds captures.
static uint32_t find(case_matcher* m, const case_expectation* e, uint32_t first) {
  uint32_t line = first;
  for (; line < m->lines.count; line++) {
    if (pattern_match(m->heap, e->pattern, m->lines.items[line], &m->captures)) break;
  }
  return line;
}

static uint32_t find_without_binding(case_matcher* m, const case_expectation* e, uint32_t first) {
  uint32_t bound = m->captures.count;
  uint32_t line = find(m, e, first);
  m->captures.count = bound;
  return line;
}

static bool advance_past(case_matcher* m, uint32_t line) {
  if (m->forbidden_line < line) {
    return fail(m, m->forbidden, "should not match here", "it matches", m->forbidden_line);
  }
  m->forbidden_line = m->lines.count;
  m->cursor = line + 1;
  return true;
}

static bool match_count(case_matcher* m, const case_expectation* e) {
  uint32_t count = 0;
  for (uint32_t line = 0; (line = find_without_binding(m, e, line)) < m->lines.count; line++) {
    count++;
  }
  if (count == e->count) return true;
  diag_report(m->sink, DIAG_ERROR, (diag_place){.line = e->line}, "'%s' matches %u lines, not %u.",
              e->text, count, e->count);
  return false;
}

static bool match(case_matcher* m, const case_expectation* e) {
  uint32_t end = m->lines.count;
  uint32_t line = 0;
  switch (e->kind) {
    case CASE_CHECK:
      line = find(m, e, m->cursor);
      if (line < end) return advance_past(m, line);
      return fail(m, e, "matches no line", "searched after", m->cursor - 1);
    case CASE_NEXT:
      line = m->cursor;
      if (line < end && pattern_match(m->heap, e->pattern, m->lines.items[line], &m->captures)) {
        return advance_past(m, line);
      }
      return fail(m, e, "does not match the next line", "which is", line);
    case CASE_HAS:
      return find(m, e, 0) < end || fail(m, e, "matches no line", NULL, end);
    case CASE_NOT:
      line = find_without_binding(m, e, m->cursor);
      if (line < m->forbidden_line) {
        m->forbidden = e;
        m->forbidden_line = line;
      }
      return true;
    case CASE_NEVER:
      line = find_without_binding(m, e, 0);
      return line == end || fail(m, e, "should match nowhere", "it matches", line);
    case CASE_COUNT:
      return match_count(m, e);
    default:
      return true;
  }
}

static bool is_false_opcode(const grammar* g, const char* word) {
  bool claims_opcode = !strncmp(word, "Op", 2) && word[2] >= 'A' && word[2] <= 'Z';
  return claims_opcode && !strchr(word, '*') && !grammar_opcode_named(g, word, strlen(word));
}

// A `never` with a typing mistake in it would always pass.
static bool spells_opcodes_right(const case_file* c, diag_sink* sink) {
  for (uint32_t i = 0; i < c->expectations.count; i++) {
    const case_expectation* e = &c->expectations.items[i];
    for (uint32_t j = 0; j < e->pattern.count; j++) {
      if (!is_false_opcode(c->grammar, e->pattern.items[j])) continue;
      diag_report(sink, DIAG_ERROR, (diag_place){.line = e->line}, "%s is not an opcode.",
                  e->pattern.items[j]);
      return false;
    }
  }
  return true;
}

bool case_match(const case_file* c, arena* a, const char* output, diag_sink* sink) {
  if (!spells_opcodes_right(c, sink)) return false;
  case_matcher m = {.heap = a->heap, .sink = sink};
  while (*output) {
    line_words words = line_words_take(a, &output);
    if (words.count) vec_push(m.heap, &m.lines, words);
  }
  m.forbidden_line = m.lines.count;
  for (uint32_t i = 0; i < c->expectations.count; i++) {
    if (!match(&m, &c->expectations.items[i])) return false;
  }
  return advance_past(&m, m.lines.count);
}
