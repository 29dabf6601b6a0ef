// Builds a tree from libyaml's events, within limits on size, depth and the growth from aliases.
#include "core/host/pipeline/document.h"

#include <string.h>
#include <yaml.h>

#include "core/host/platform/strings.h"
#include "core/host/support/encoding.h"
#include "core/host/support/hash_map.h"

// A node, and how many it has with aliases expanded.
typedef struct weighed {
  const node* node;
  uint32_t weight;
} weighed;

typedef struct open_node {
  node* node;
  const char* anchor;
  uint32_t first_item;     // in builder.items
  uint32_t weight_before;  // of the document
} open_node;

typedef struct builder {
  const reader* r;
  const char *path, *bytes;
  size_t size;
  yaml_parser_t parser;
  yaml_event_t event;
  VEC(open_node) open;
  VEC(const node*) items;  // finished nodes that wait for their parents
  VEC(weighed) anchored;
  hash_map anchors;  // to an index into `anchored`, plus one
  uint32_t weight, max_weight;
} builder;

static diag_place place_of(const builder* b, yaml_mark_t mark) {
  return (diag_place){b->path, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

// The causes that are hard to see in an editor, or that come with pasting.
static const char* syntax_advice(const builder* b) {
  int next = b->parser.error == YAML_SCANNER_ERROR ? *b->parser.buffer.pointer : 0;
  if (next == '\t') return " Indent with spaces, not tabs.";
  if (next == '`') return " Remove the backticks.";
  return os_find_in_bytes(b->bytes, b->size, "\u00A0") ? lookalike_advice("\u00A0", 2) : "";
}

static void fail_syntax(const builder* b) {
  const yaml_parser_t* parser = &b->parser;
  if (parser->error == YAML_MEMORY_ERROR) heap_exhausted(b->r->arena->heap);
  if (parser->error == YAML_READER_ERROR) {
    reader_fail(b->r, (diag_place){.file = b->path},
                "This is not YAML text: %s at byte %zu. Save it as UTF-8.", parser->problem,
                parser->problem_offset);
  }
  const char* context = "";
  if (parser->context) {
    context = arena_format(b->r->arena, ", %s that starts on line %zu", parser->context,
                           parser->context_mark.line + 1);
  }
  const char* advice = syntax_advice(b);
  reader_fail(b->r, place_of(b, parser->problem_mark), "Invalid YAML: %s%s.%s", parser->problem,
              *advice ? "" : context, advice);
}

static void add_item(builder* b, const node* n, uint32_t weight) {
  b->weight += weight;
  if (b->weight > b->max_weight) {
    reader_fail(b->r, place_of(b, b->event.start_mark),
                "The file has more than %u values, counting what its aliases repeat.",
                b->max_weight);
  }
  vec_push(b->r->arena->heap, &b->items, n);
}

static void open_value(builder* b, node_kind kind, const yaml_char_t* anchor,
                       const yaml_char_t* tag) {
  node* n = ARENA_NEW(b->r->arena, node, 1);
  *n = (node){.kind = kind, .place = place_of(b, b->event.start_mark), .text = ""};
  if (tag)
    reader_fail(b->r, n->place, "YAML tags are not supported. Remove '%s'.", (const char*)tag);
  if (b->open.count == DOCUMENT_MAX_DEPTH) {
    reader_fail(b->r, n->place, "Values are nested more than %d deep.", DOCUMENT_MAX_DEPTH);
  }
  const char* name = anchor ? arena_format(b->r->arena, "%s", (const char*)anchor) : NULL;
  vec_push(b->r->arena->heap, &b->open, (open_node){n, name, b->items.count, b->weight});
}

static void check_keys(const builder* b, const node* map) {
  hash_map seen = {.heap = b->r->arena->heap};
  for (uint32_t i = 0; i < map->count; i++) {
    const node* key = node_key(map, i);
    const char* name = expect_text(b->r, key, "a key");
    uint32_t* line = hash_map_slot_bytes(&seen, name, strlen(name));
    if (*line) {
      reader_fail(b->r, key->place, "Duplicate key '%s': it is also on line %u.", name, *line);
    }
    *line = key->place.line;
  }
  hash_map_free(&seen);
}

static bool is_merge_key(const node* key) { return !key->is_quoted && !strcmp(key->text, "<<"); }

// Adds those entries of `from` whose keys `into` lacks.
static void merge_entries(node* into, const node* from, hash_map* seen) {
  for (uint32_t i = 0; i < from->count; i++) {
    const node* key = node_key(from, i);
    if (is_merge_key(key) || (*hash_map_slot_bytes(seen, key->text, strlen(key->text)))++) continue;
    into->items[2 * into->count] = key;
    into->items[2 * into->count++ + 1] = node_value(from, i);
  }
}

// Replaces `<<` by the entries of its map, or of its list of maps. The map's own keys win, and then
// those that come first.
static void resolve_merge_key(const builder* b, node* map) {
  uint32_t at = 0;
  while (at < map->count && !is_merge_key(node_key(map, at))) at++;
  if (at == map->count) return;
  const node own = *map, *value = node_value(map, at);
  const node* const* sources = value->kind == NODE_LIST ? value->items : &value;
  uint32_t source_count = value->kind == NODE_LIST ? value->count : 1, most = own.count;
  for (uint32_t i = 0; i < source_count; i++) most += expect_map(b->r, sources[i], "`<<`")->count;
  map->items = ARENA_RAW(b->r->arena, const node*, 2 * (size_t)most);
  map->count = 0;
  hash_map seen = {.heap = b->r->arena->heap};
  merge_entries(map, &own, &seen);
  for (uint32_t i = 0; i < source_count; i++) merge_entries(map, sources[i], &seen);
  hash_map_free(&seen);
}

static void close_value(builder* b) {
  open_node top = vec_pop(&b->open);
  uint32_t count = b->items.count - top.first_item;
  top.node->items = ARENA_RAW(b->r->arena, const node*, count);
  for (uint32_t i = 0; i < count; i++) top.node->items[i] = b->items.items[top.first_item + i];
  top.node->count = top.node->kind == NODE_MAP ? count / 2 : count;
  if (top.node->kind == NODE_MAP) {
    check_keys(b, top.node);
    resolve_merge_key(b, top.node);
  }
  b->items.count = top.first_item;
  add_item(b, top.node, 1);
  if (!top.anchor) return;
  vec_push(b->r->arena->heap, &b->anchored, (weighed){top.node, b->weight - top.weight_before});
  *hash_map_slot_bytes(&b->anchors, top.anchor, strlen(top.anchor)) = b->anchored.count;
}

static void add_scalar(builder* b) {
  const yaml_event_t* e = &b->event;
  open_value(b, NODE_SCALAR, e->data.scalar.anchor, e->data.scalar.tag);
  node* n = vec_last(&b->open).node;
  n->text = arena_string(b->r->arena, (const char*)e->data.scalar.value, e->data.scalar.length);
  if (strlen(n->text) != e->data.scalar.length) {
    reader_fail(b->r, n->place, "A value cannot hold a zero byte.");
  }
  n->is_quoted = e->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
  if (!n->is_quoted && (!*n->text || !strcmp(n->text, "~") || !strcmp(n->text, "null"))) {
    n->kind = NODE_NULL;
  }
  close_value(b);
}

static void add_alias(builder* b) {
  const char* name = (const char*)b->event.data.alias.anchor;
  uint32_t found = hash_map_get_bytes(&b->anchors, name, strlen(name));
  if (!found) {
    reader_fail(b->r, place_of(b, b->event.start_mark),
                "The alias *%s has no complete anchor &%s before it.", name, name);
  }
  add_item(b, b->anchored.items[found - 1].node, b->anchored.items[found - 1].weight);
}

static void take_event(builder* b) {
  const yaml_event_t* e = &b->event;
  switch (e->type) {
    case YAML_DOCUMENT_START_EVENT:
      if (!b->items.count) break;
      reader_fail(b->r, place_of(b, e->start_mark),
                  "A second YAML document starts here. Keep one.");
    case YAML_SCALAR_EVENT:
      add_scalar(b);
      break;
    case YAML_ALIAS_EVENT:
      add_alias(b);
      break;
    case YAML_SEQUENCE_START_EVENT:
      open_value(b, NODE_LIST, e->data.sequence_start.anchor, e->data.sequence_start.tag);
      break;
    case YAML_MAPPING_START_EVENT:
      open_value(b, NODE_MAP, e->data.mapping_start.anchor, e->data.mapping_start.tag);
      break;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
      close_value(b);
      break;
    default:
      break;
  }
}

static void build(void* data) {
  builder* b = data;
  while (b->event.type != YAML_STREAM_END_EVENT) {
    yaml_event_delete(&b->event);
    if (!yaml_parser_parse(&b->parser, &b->event)) fail_syntax(b);
    take_event(b);
  }
  if (b->items.count) return;
  open_value(b, NODE_NULL, NULL, NULL);
  close_value(b);
}

const node* document_parse(const reader* r, const char* bytes, size_t size, const char* path) {
  return document_parse_large(r, bytes, size, path, 1);
}

const node* document_parse_large(const reader* r, const char* bytes, size_t size, const char* path,
                                 uint32_t scale) {
  if (size > (size_t)scale * DOCUMENT_MAX_BYTES) {
    reader_fail(r, (diag_place){.file = path}, "The file is larger than the limit of %u bytes.",
                scale * DOCUMENT_MAX_BYTES);
  }
  uint32_t max_nodes = DOCUMENT_MAX_NODES + (scale > 1 ? (uint32_t)size : 0);
  return document_parse_within(r, bytes, size, path, max_nodes);
}

const node* document_parse_within(const reader* r, const char* bytes, size_t size, const char* path,
                                  uint32_t max_nodes) {
  builder b = {.r = r,
               .path = path,
               .bytes = size ? bytes : "",
               .size = size,
               .max_weight = max_nodes,
               .anchors = {.heap = r->arena->heap}};
  if (!yaml_parser_initialize(&b.parser)) heap_exhausted(r->arena->heap);
  yaml_parser_set_input_string(&b.parser, (const unsigned char*)b.bytes, size);
  bool built = heap_guard(r->arena->heap, build, &b);
  yaml_event_delete(&b.event);
  yaml_parser_delete(&b.parser);
  if (!built) heap_resume_jump(r->arena->heap);
  return b.items.items[0];
}

typedef struct naming {
  diag_sink* sink;
  diag_place place;
} naming;

static void report_where_named(void* user, const diagnostic* d) {
  const naming* n = user;
  diag_report(n->sink, d->severity, n->place, "%s: %s", d->place.file, d->message);
}

diag_sink* reader_sink_at(const reader* r, diag_place named_at) {
  if (!named_at.file) return r->sink;
  naming* n = ARENA_RAW(r->arena, naming, 1);
  diag_sink* sink = ARENA_RAW(r->arena, diag_sink, 1);
  *n = (naming){r->sink, named_at};
  *sink = (diag_sink){.report = report_where_named, .user = n};
  return sink;
}

const node* document_read(const reader* r, archive* log, const char* path, diag_place named_at) {
  file_contents file;
  diag_sink* sink = reader_sink_at(r, named_at);
  if (!logged_file_read_text(log, r->arena->heap, path, DOCUMENT_MAX_BYTES, &file, sink))
    reader_stop(r);
  const node* root = document_parse(r, file.bytes, file.size, path);
  heap_free(r->arena->heap, file.bytes);
  return root;
}
