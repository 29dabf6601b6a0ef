// Reads a case file's directives, and refuses those that could not fail as their writer meant.
#include <stdlib.h>
#include <string.h>

#include "core/cli/cases/case_file.h"
#include "core/host/support/suggest.h"
#include "core/host/support/text.h"

static const char* const directive_names[] = {
    [CASE_CHECK] = "check",
    [CASE_NEXT] = "next",
    [CASE_HAS] = "has",
    [CASE_NOT] = "not",
    [CASE_NEVER] = "never",
    [CASE_COUNT] = "count",
    [CASE_UNCHANGED] = "unchanged",
    [CASE_ERROR] = "error",
    [CASE_WARNING] = "warning",
    [CASE_PASSES] = "passes",
    [CASE_PIPELINE] = "pipeline",
    [CASE_RECORD] = "record",
    [CASE_ENV] = "env",
    [CASE_FLAGS] = "flags",
    [CASE_BOUND] = "bound",
    [CASE_NAMES] = "names",
};

typedef struct case_parser {
  case_file* file;
  arena* arena;
  diag_sink* sink;
  uint32_t line;
  text pipeline, record;
  line_words bound_captures;
  bool has_header;  // a disassembler's header has begun
  bool in_string;   // a string of the module goes on from an earlier line
} case_parser;

__attribute__((format(printf, 2, 3))) static bool refuse(case_parser* p, const char* format, ...) {
  va_list list;
  va_start(list, format);
  diag_vreport(p->sink, DIAG_ERROR, (diag_place){.line = p->line}, format, list);
  va_end(list);
  return false;
}

static bool take_number(case_parser* p, const char** at, uint32_t* number) {
  char* end = NULL;
  unsigned long long value = strtoull(*at, &end, 0);
  if (end == *at || value > UINT32_MAX || (*end && *end != ' ')) {
    return refuse(p, "'%s' should start with a number.", *at);
  }
  *number = (uint32_t)value;
  *at = end + strspn(end, " ");
  return true;
}

static uint32_t occurrences(line_words words, const char* word) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < words.count; i++) count += !strcmp(words.items[i], word);
  return count;
}

static bool parse_pattern(case_parser* p, case_expectation* e) {
  const char* cursor = e->text;
  e->pattern = line_words_take(p->arena, &cursor);
  for (uint32_t i = 0; i < e->pattern.count; i++) {
    const char* word = e->pattern.items[i];
    if (!pattern_is_capture(word) || occurrences(p->bound_captures, word)) continue;
    if (e->kind <= CASE_HAS) {
      vec_push(p->arena->heap, &p->bound_captures, word);
    } else if (occurrences(e->pattern, word) == 1) {
      return refuse(p, "Nothing before this line binds %s. Write * for any word.", word);
    }
  }
  return true;
}

static bool parse_expectation(case_parser* p, case_directive kind, const char* value) {
  case_expectation e = {.kind = kind, .line = p->line, .text = value};
  if (kind == CASE_COUNT && !take_number(p, &e.text, &e.count)) return false;
  if (kind == CASE_UNCHANGED && *e.text) return refuse(p, "'unchanged' takes no value.");
  if (kind != CASE_UNCHANGED && !*e.text) {
    return refuse(p, "'%s' needs something to look for.", directive_names[kind]);
  }
  if (kind <= CASE_COUNT && !parse_pattern(p, &e)) return false;
  p->file->expects_error |= kind == CASE_ERROR;
  vec_push(p->arena->heap, &p->file->expectations, e);
  return true;
}

static bool parse_flags(case_parser* p, const char* value) {
  line_words flags = line_words_take(p->arena, &value);
  for (uint32_t i = 0; i < flags.count; i++) {
    const char* flag = flags.items[i];
    if (strncmp(flag, "--", 2) != 0) return refuse(p, "'%s' should start with '--'.", flag);
    vec_push(p->arena->heap, &p->file->flags, flag);
  }
  return true;
}

static bool parse_directive(case_parser* p, case_directive kind, const char* indented) {
  const char* value = indented + strspn(indented, " \t");
  switch (kind) {
    case CASE_PASSES:
      text_format(&p->pipeline, "passes: [%s]", value);
      return true;
    case CASE_PIPELINE:
      text_add(&p->pipeline, indented);
      return true;
    case CASE_RECORD:
      text_add(&p->record, indented);
      return true;
    case CASE_ENV:
      p->file->env = environment_named(value);
      p->file->states_version = true;
      return p->file->env || refuse(p, "'%s' is not a target environment.", value);
    case CASE_FLAGS:
      return parse_flags(p, value);
    case CASE_BOUND:
      return take_number(p, &value, &p->file->bound);
    case CASE_NAMES:
      p->file->friendly_names = true;
      return !strcmp(value, "friendly") || refuse(p, "'names' takes only 'friendly'.");
    default:
      return parse_expectation(p, kind, value);
  }
}

static bool starts_with(const char* string, const char* prefix) {
  return !strncmp(string, prefix, strlen(prefix));
}

// Outside a disassembler's header, "Bound:" and "Schema:" count as misspelt directives.
static bool take_header_line(case_parser* p, const char* comment) {
  bool is_version = starts_with(comment, "Version: 1.");
  bool opens = is_version || !strcmp(comment, "SPIR-V") || starts_with(comment, "Generator:");
  p->file->states_version |= is_version;
  p->has_header |= opens;
  return opens ||
         (p->has_header && (starts_with(comment, "Bound:") || starts_with(comment, "Schema:")));
}

// `comment` is what follows the semicolon, without blanks at either end.
static bool parse_comment(case_parser* p, const char* comment) {
  if (take_header_line(p, comment)) return true;
  size_t length = strcspn(comment, ": \t");
  const char* rest = comment + length;
  if (*rest && *rest != ':') return true;
  suggestion near = {.typed = comment, .length = length};
  for (size_t kind = 0; kind < COUNT_OF(directive_names); kind++) {
    const char* name = directive_names[kind];
    // Without a colon, a lone word is more likely the end of a sentence.
    if (!*rest && kind != CASE_UNCHANGED) continue;
    if (strlen(name) == length && !memcmp(name, comment, length)) {
      return parse_directive(p, (case_directive)kind, *rest ? rest + 1 + (rest[1] == ' ') : rest);
    }
    suggestion_offer(&near, name);
  }
  return !*rest || !near.best ||
         refuse(p, "'%.*s' is not a directive. Write '%s', or reword the comment.", (int)length,
                comment, near.best);
}

// A string may span lines, as a shader's source does, and those lines hold no directives.
static void follow_strings(case_parser* p, const char* at, const char* end) {
  for (; at < end && (p->in_string || *at != ';'); at++) {
    if (*at == '"') p->in_string = !p->in_string;
    if (*at == '\\') at++;
  }
}

static bool parse_line(case_parser* p, const char* start, const char* end) {
  start += strspn(start, " \t");
  if (p->in_string || *start != ';') {
    follow_strings(p, start, end);
    return true;
  }
  start += 1 + strspn(start + 1, " \t");
  while (end > start && strchr(" \t", end[-1])) end--;
  return parse_comment(p, arena_string(p->arena, start, (size_t)(end - start)));
}

static bool check_expectations(case_parser* p) {
  p->line = 0;
  if (!p->file->expectations.count) {
    return refuse(p, "The case expects nothing. Add a directive such as '; check: PATTERN'.");
  }
  for (uint32_t i = 0; p->file->expects_error && i < p->file->expectations.count; i++) {
    const case_expectation* e = &p->file->expectations.items[i];
    p->line = e->line;
    if (e->kind <= CASE_COUNT) return refuse(p, "A run that fails has no output to check.");
  }
  return true;
}

bool case_expects(const case_file* c, case_directive kind) {
  for (uint32_t i = 0; i < c->expectations.count; i++) {
    if (c->expectations.items[i].kind == kind) return true;
  }
  return false;
}

// A coloured listing resets the colour at the end of a line, right after its first capability.
// Without that, an escape sequence is part of a string and must stay.
static const char* without_colours(arena* a, const char* source) {
  const char* first = strchr(source, '\033');
  const char* line = first ? first : source;
  while (line > source && line[-1] != '\n') line--;
  if (!first || !starts_with(line + strspn(line, " "), "OpCapability ")) return source;
  text plain = {.heap = a->heap};
  for (const char* at = source; *at; at++) {
    size_t last = starts_with(at, "\033[") ? 2 + strspn(at + 2, "0123456789;") : 0;
    if (last && at[last] == 'm') {
      at += last;
    } else {
      text_add_char(&plain, *at);
    }
  }
  return text_string(&plain);
}

bool case_parse(case_file* c, arena* a, const char* source, diag_sink* sink) {
  *c = (case_file){.source = without_colours(a, source), .env = environment_newest()};
  case_parser p = {.file = c,
                   .arena = a,
                   .sink = sink,
                   .pipeline = {.heap = a->heap},
                   .record = {.heap = a->heap}};
  for (const char* at = c->source; *at;) {
    const char* end = at + strcspn(at, "\r\n");
    p.line++;
    if (!parse_line(&p, at, end)) return false;
    text_add_char(&p.pipeline, '\n');
    text_add_char(&p.record, '\n');
    at = end + (*end == '\r');
    at += *at == '\n';
  }
  text_format(&p.pipeline, "version: 1\ntarget-env: %s\n", c->env->name);
  c->pipeline = text_string(&p.pipeline);
  if (p.record.length > p.line) c->record = text_string(&p.record);
  return check_expectations(&p);
}
