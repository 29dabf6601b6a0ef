// Reads records by their kinds' fields. Groups, instructions and uses recurse, at most
// two levels deep.
#include "core/host/pipeline/record_file.h"

#include <string.h>

#include "core/host/grammar/grammar.h"

static const spvp_field use_parts[RECORD_USE_WORDS] = {
    {.name = "id", .type = SPVP_FIELD_ID},          {.name = "base", .type = SPVP_FIELD_ID},
    {.name = "opcode", .type = SPVP_FIELD_OPCODE},  {.name = "skip", .type = SPVP_FIELD_NUMBER},
    {.name = "operand", .type = SPVP_FIELD_NUMBER},
};

spvp_array record_field_parts(const spvp_field* field) {
  if (field->type == SPVP_FIELD_GROUPS) return field->group;
  return (spvp_array){use_parts + (field->type == SPVP_FIELD_INST), record_blank_words(field->type),
                      sizeof *use_parts};
}

// NOLINTBEGIN(misc-no-recursion)

typedef struct entry_reader {
  const reader* r;
  record_entry* entry;
} entry_reader;

static void add_word(const entry_reader* e, uint32_t word) {
  vec_push(e->r->arena->heap, &e->entry->words, word);
}

static void read_number(const entry_reader* e, const spvp_field* field, const node* n) {
  uint32_t number = expect_number(e->r, n, field->name, 0, UINT32_MAX);
  if (field->type == SPVP_FIELD_NUMBER || field->type == SPVP_FIELD_NUMBERS) {
    add_word(e, number);
  } else {
    record_add_id(e->r->arena->heap, e->entry, number);
  }
}

static void read_opcode(const entry_reader* e, const spvp_field* field, const node* n) {
  const char* name = expect_text(e->r, n, field->name);
  const grammar_entry* op = grammar_opcode_named(NULL, name, strlen(name));
  if (!op && (*name < '0' || *name > '9'))
    reader_fail(e->r, n->place, "Unknown opcode '%s'.", name);
  add_word(e, op ? op->value : expect_number(e->r, n, field->name, 0, UINT16_MAX));
}

static void read_fields(const entry_reader* e, spvp_array fields, const node* map, bool is_entry);

static void read_field(const entry_reader* e, const spvp_field* field, const node* n) {
  if (field->type == SPVP_FIELD_OPCODE) {
    read_opcode(e, field, n);
  } else if (field->type == SPVP_FIELD_INST || field->type == SPVP_FIELD_USE) {
    read_fields(e, record_field_parts(field), expect_map(e->r, n, field->name), false);
  } else if (field->type < SPVP_FIELD_IDS) {
    read_number(e, field, n);
  } else {
    bool is_map = field->type == SPVP_FIELD_ID_MAP;
    n = (is_map ? expect_map : expect_list)(e->r, n, field->name);
    uint32_t count = is_map ? 2 * n->count : n->count;
    add_word(e, count);
    for (uint32_t i = 0; i < count; i++) {
      if (field->type == SPVP_FIELD_GROUPS) {
        read_fields(e, field->group, expect_map(e->r, n->items[i], field->name), false);
      } else {
        read_number(e, field, n->items[i]);
      }
    }
  }
}

static void read_fields(const entry_reader* e, spvp_array fields, const node* map, bool is_entry) {
  const spvp_field* field = fields.items;
  const char** keys = ARENA_NEW(e->r->arena, const char*, fields.count + 3);
  for (uint32_t i = 0; i < fields.count; i++) keys[i] = field[i].name;
  if (is_entry) {
    keys[fields.count] = KIND_KEY;
    keys[fields.count + 1] = SPARE_IDS_KEY;
  }
  expect_keys(e->r, map, keys);
  for (uint32_t i = 0; i < fields.count; i++) {
    const node* n = node_get(map, field[i].name);
    if (n) {
      read_field(e, &field[i], n);
    } else if (field[i].optional || field[i].type >= SPVP_FIELD_IDS) {
      for (uint32_t j = record_blank_words(field[i].type); j--;) add_word(e, 0);
    } else {
      reader_fail(e->r, map->place, "The key `%s` is missing.", field[i].name);
    }
  }
}

// NOLINTEND(misc-no-recursion)

static void read_spares(const reader* r, const node* n, record_entry* entry) {
  n = expect_map(r, n, SPARE_IDS_KEY);
  expect_keys(r, n, (const char* const[]){"first", "count", NULL});
  const node *first = node_get(n, "first"), *count = node_get(n, "count");
  if (!first || !count) reader_fail(r, n->place, "`" SPARE_IDS_KEY "` needs `first` and `count`.");
  entry->first_spare = expect_number(r, first, "first", 1, INT32_MAX);
  entry->spare_count = expect_number(r, count, "count", 0, INT32_MAX);
}

static record_entry read_entry(const reader* r, plugin_set* plugins, const node* n) {
  const node* kind = node_get(expect_map(r, n, "an entry"), KIND_KEY);
  if (!kind) reader_fail(r, n->place, "The key `" KIND_KEY "` is missing.");
  const char* name = expect_text(r, kind, KIND_KEY);
  record_entry entry = {.kind = &record_declaration, .place = n->place};
  if (strcmp(name, DECLARATION_KIND) != 0) {
    entry.kind = plugin_set_require(plugins, EXPORT_TRANSFORMATION, name, kind->place);
  }
  if (!entry.kind) reader_stop(r);
  read_fields(&(entry_reader){r, &entry}, entry.kind->transformation.fields, n, true);
  if (node_get(n, SPARE_IDS_KEY)) read_spares(r, node_get(n, SPARE_IDS_KEY), &entry);
  return entry;
}

typedef struct numbering {
  diag_sink* sink;
  const fuzz_record* record;
} numbering;

static void report_with_number(void* user, const diagnostic* d) {
  const numbering* n = user;
  diag_report(n->sink, d->severity, d->place, "Entry %u: %s", n->record->count + 1, d->message);
}

void record_read(const reader* r, plugin_set* plugins, const char* yaml, const char* path,
                 fuzz_record* record) {
  const node* list = document_parse_large(r, yaml, strlen(yaml), path, RECORD_SCALE);
  if (list->kind != NODE_LIST) {
    const node* root = list;
    list = node_get(root, "transformations");
    if (!list) reader_fail(r, root->place, "This is not a record: it has no `transformations`.");
    expect_version(r, root);
    expect_keys(r, root,
                (const char* const[]){"$schema", "version", "plugins", "transformations", NULL});
    // This tells a reader which versions made the record. Any version may replay it.
    expect_list(r, node_get(root, "plugins"), "`plugins`");
    list = expect_list(r, list, "`transformations`");
  }
  // The plugin set keeps this sink if reading stops, so it cannot be on the stack.
  numbering* n = ARENA_NEW(r->arena, numbering, 1);
  reader numbered = {r->arena, ARENA_NEW(r->arena, diag_sink, 1)};
  *n = (numbering){r->sink, record};
  *numbered.sink = (diag_sink){.report = report_with_number, .user = n};
  plugins->sink = numbered.sink;
  for (uint32_t i = 0; i < list->count; i++) {
    vec_push(r->arena->heap, record, read_entry(&numbered, plugins, list->items[i]));
  }
  plugins->sink = r->sink;
}
