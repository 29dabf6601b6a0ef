// The checks of a strict schema, and the way out of a document that fails one.
#include <stdlib.h>
#include <string.h>

#include "core/host/pipeline/document.h"
#include "core/host/plugin/option_value.h"
#include "core/host/support/text.h"

void reader_stop(const reader* r) { heap_abandon(r->arena->heap); }

void reader_fail(const reader* r, diag_place place, const char* format, ...) {
  va_list list;
  va_start(list, format);
  diag_vreport(r->sink, DIAG_ERROR, place, format, list);
  va_end(list);
  reader_stop(r);
}

const node* node_scalar(const reader* r, const char* text) {
  node* n = ARENA_NEW(r->arena, node, 1);
  *n = (node){.kind = NODE_SCALAR, .text = arena_string(r->arena, text, strlen(text))};
  return n;
}

const node* node_get(const node* map, const char* key) {
  for (uint32_t i = 0; map->kind == NODE_MAP && i < map->count; i++) {
    if (!strcmp(node_key(map, i)->text, key)) return node_value(map, i);
  }
  return NULL;
}

// An item that could be taken for several, or for none, is put in quotes.
static void spell_scalar(text* out, const char* string) {
  if (*string && !strpbrk(string, ",:[]{}'")) {
    text_add(out, string);
    return;
  }
  text_add_char(out, '\'');
  for (; *string; string++)
    text_append(out, *string == '\'' ? "''" : string, 1 + (*string == '\''));
  text_add_char(out, '\'');
}

// It recurses to a depth of DOCUMENT_MAX_DEPTH.
// NOLINTNEXTLINE(misc-no-recursion)
static void spell(text* out, const node* n) {
  if (n->kind == NODE_NULL) text_add(out, "null");
  if (n->kind == NODE_SCALAR) spell_scalar(out, n->text);
  if (n->kind != NODE_LIST && n->kind != NODE_MAP) return;
  bool is_map = n->kind == NODE_MAP;
  text_add_char(out, is_map ? '{' : '[');
  for (uint32_t i = 0; i < n->count * (is_map ? 2 : 1); i++) {
    if (i) text_add(out, is_map && i % 2 ? ": " : ", ");
    spell(out, n->items[i]);
  }
  text_add_char(out, is_map ? '}' : ']');
}

const char* node_spelling(arena* a, const node* n) {
  if (n->kind == NODE_SCALAR) return n->text;
  text out = {.heap = a->heap};
  spell(&out, n);
  const char* spelling = arena_string(a, out.bytes, out.length);
  text_free(&out);
  return spelling;
}

__attribute__((noreturn)) static void fail_kind(const reader* r, const node* n, const char* what,
                                                const char* wanted) {
  static const char* const kinds[] = {
      [NODE_NULL] = "nothing", [NODE_LIST] = "a list", [NODE_MAP] = "a map"};
  const char* found =
      n->kind == NODE_SCALAR ? arena_format(r->arena, "'%.80s'", n->text) : kinds[n->kind];
  reader_fail(r, n->place, "Expected %s for %s, but found %s.", wanted, what, found);
}

const char* expect_text(const reader* r, const node* n, const char* what) {
  if (n->kind != NODE_SCALAR) fail_kind(r, n, what, "a single value");
  return n->text;
}

static const node nothing = {.kind = NODE_NULL, .text = ""};

const node* expect_map(const reader* r, const node* n, const char* what) {
  if (n && n->kind != NODE_NULL && n->kind != NODE_MAP) fail_kind(r, n, what, "`key: value` pairs");
  return n ? n : &nothing;
}

const node* expect_list(const reader* r, const node* n, const char* what) {
  if (n && n->kind == NODE_MAP) fail_kind(r, n, what, "a list");
  if (!n || n->kind != NODE_SCALAR) return n ? n : &nothing;
  node* list = ARENA_NEW(r->arena, node, 1);
  *list = (node){.kind = NODE_LIST, .place = n->place, .text = "", .count = 1};
  list->items = ARENA_RAW(r->arena, const node*, 1);
  list->items[0] = n;
  return list;
}

static int64_t expect_integer(const reader* r, const node* n, const char* what, spvp_option type) {
  spvp_value value;
  if (n->kind != NODE_SCALAR || !option_parse(&type, n->text, &value)) {
    fail_kind(r, n, what, option_describe(r->arena, &type));
  }
  return value.integer;
}

uint32_t expect_number(const reader* r, const node* n, const char* what, uint32_t min,
                       uint32_t max) {
  return (uint32_t)expect_integer(r, n, what,
                                  (spvp_option){.type = SPVP_OPTION_INT, .min = min, .max = max});
}

bool expect_bool(const reader* r, const node* n, const char* what) {
  return expect_integer(r, n, what, (spvp_option){.type = SPVP_OPTION_BOOL}) != 0;
}

uint32_t expect_word(const reader* r, const node* n, const char* what, const char* const* words) {
  const char* typed = expect_text(r, n, what);
  for (uint32_t i = 0; words[i]; i++) {
    if (!strcmp(words[i], typed)) return i;
  }
  suggestion nearest = {.typed = typed, .length = strlen(typed)};
  text known = {.heap = r->arena->heap};
  for (uint32_t i = 0; words[i]; i++) {
    suggestion_offer(&nearest, words[i]);
    text_format(&known, "%s%s", i ? ", " : "", words[i]);
  }
  reader_fail(r, n->place, "Unknown %s '%s'.%s\n  Expected one of: %s.", what, typed,
              suggestion_hint(&nearest, r->arena), text_string(&known));
}

void expect_keys(const reader* r, const node* map, const char* const* keys) {
  for (uint32_t i = 0; i < map->count; i++) expect_word(r, node_key(map, i), "key", keys);
}

void expect_version(const reader* r, const node* map) {
  const node* version = node_get(map, "version");
  if (version && strcmp(expect_text(r, version, "`version`"), "1")) {
    reader_fail(r, version->place, "This file has version %s, and this spvpass reads version 1.",
                version->text);
  }
}
