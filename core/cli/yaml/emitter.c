// libyaml quotes what the syntax requires. It knows no types, so this file decides which strings
// need quotes to stay strings, under both YAML 1.1 and 1.2.
#include "core/cli/yaml/emitter.h"

#include <stdio.h>
#include <string.h>
#include <yaml.h>

#include "core/host/platform/strings.h"
#include "core/host/support/utf8.h"
#include "core/host/support/vec.h"

#define DIGITS "0123456789"

struct emitter {
  yaml_emitter_t yaml;
  text* out;
  diag_sink* sink;
  void (*fill)(emitter* e, const void* data);
  const void* data;
  VEC(node_kind) open;
};

heap* emitter_heap(const emitter* e) { return e->out->heap; }

static int append_output(void* out, unsigned char* bytes, size_t size) {
  text_append(out, (const char*)bytes, size);
  return 1;
}

// With valid text and balanced calls, libyaml fails only for lack of memory.
static void send(emitter* e, yaml_event_t* event, bool is_made) {
  if (!is_made || !yaml_emitter_emit(&e->yaml, event)) heap_exhausted(emitter_heap(e));
}

void emit_map(emitter* e, emit_style style) {
  yaml_event_t event;
  vec_push(emitter_heap(e), &e->open, NODE_MAP);
  send(e, &event,
       yaml_mapping_start_event_initialize(
           &event, NULL, NULL, true,
           style == EMIT_FLOW ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE));
}

void emit_list(emitter* e, emit_style style) {
  yaml_event_t event;
  vec_push(emitter_heap(e), &e->open, NODE_LIST);
  send(e, &event,
       yaml_sequence_start_event_initialize(
           &event, NULL, NULL, true,
           style == EMIT_FLOW ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE));
}

void emit_end(emitter* e) {
  yaml_event_t event;
  send(e, &event,
       vec_pop(&e->open) == NODE_MAP ? yaml_mapping_end_event_initialize(&event)
                                     : yaml_sequence_end_event_initialize(&event));
}

static bool is_utf8(const char* string) {
  const unsigned char* at = (const unsigned char*)string;
  while (*at && utf8_length(at)) at += utf8_length(at);
  return !*at;
}

static void emit_scalar(emitter* e, const char* string, bool is_quoted) {
  if (!is_utf8(string)) {
    diag_error(e->sink, "A YAML file cannot hold '%s', which is not UTF-8.", string);
    heap_abandon(emitter_heap(e));
  }
  // Double quotes keep a line break on one line, as an escape. Readers disagree on a bare colon.
  is_quoted |= strpbrk(string, "\n:") != NULL;
  yaml_event_t event;
  send(e, &event,
       yaml_scalar_event_initialize(
           &event, NULL, NULL, (const yaml_char_t*)string, (int)strlen(string), true, true,
           is_quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE));
}

// This errs towards quotes. The characters are those of numbers in any base, times and dates.
static bool could_be_other_type(const char* string) {
  static const char words[][6] = {"",   "~",    "null",  "true",  "false", "yes",
                                  "no", "y",    "n",     "on",    "off",   "<<",
                                  "=",  ".inf", "+.inf", "-.inf", ".nan"};
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    if (os_equal_ignoring_case(string, words[i])) return true;
  }
  return strchr(DIGITS "+-.", *string) && !string[strspn(string, DIGITS "abcdefABCDEFxotTZ_.:+- ")];
}

void emit_text(emitter* e, const char* string) {
  emit_scalar(e, string, could_be_other_type(string));
}

static bool is_made_of(const char* string, const char* characters) {
  return *string && !string[strspn(string, characters)];
}

// A leading zero means octal to some readers, and some take an exponent for text.
static bool is_plain_number(const char* spelling) {
  if (!strncmp(spelling, "0x", 2)) return is_made_of(spelling + 2, DIGITS "abcdefABCDEF");
  spelling += *spelling == '-';
  size_t whole = strspn(spelling, DIGITS);
  if (!whole || (whole > 1 && *spelling == '0')) return false;
  return !spelling[whole] || (spelling[whole] == '.' && is_made_of(spelling + whole + 1, DIGITS));
}

void emit_value(emitter* e, const char* spelling) {
  bool is_typed = os_equal_ignoring_case(spelling, "true") ||
                  os_equal_ignoring_case(spelling, "false") || is_plain_number(spelling);
  emit_scalar(e, spelling, !is_typed && could_be_other_type(spelling));
}

void emit_number(emitter* e, uint32_t number) {
  char digits[sizeof "4294967295"];
  snprintf(digits, sizeof digits, "%u", number);
  emit_scalar(e, digits, false);
}

void emit_scalar_node(emitter* e, const node* n) {
  if (n->kind == NODE_NULL) {
    emit_scalar(e, "null", false);
  } else if (n->is_quoted) {
    emit_text(e, n->text);
  } else if (n->place.file) {
    emit_scalar(e, n->text, false);
  } else {
    emit_value(e, n->text);
  }
}

static void emit_stream(void* data) {
  emitter* e = data;
  yaml_event_t event;
  send(e, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
  send(e, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true));
  emit_map(e, EMIT_BLOCK);
  e->fill(e, e->data);
  emit_end(e);
  send(e, &event, yaml_document_end_event_initialize(&event, true));
  send(e, &event, yaml_stream_end_event_initialize(&event));
}

bool emit_document(text* out, diag_sink* sink, void (*fill)(emitter* e, const void* data),
                   const void* data) {
  emitter e = {.out = out, .sink = sink, .fill = fill, .data = data};
  if (!yaml_emitter_initialize(&e.yaml)) heap_exhausted(out->heap);
  yaml_emitter_set_output(&e.yaml, append_output, out);
  yaml_emitter_set_unicode(&e.yaml, true);
  yaml_emitter_set_width(&e.yaml, -1);
  size_t start = out->length;
  bool finished = heap_guard(out->heap, emit_stream, &e);
  yaml_emitter_delete(&e.yaml);
  vec_free(out->heap, &e.open);
  if (!finished && !out->heap->was_abandoned) heap_resume_jump(out->heap);
  if (!finished) out->length = start;
  return finished;
}
