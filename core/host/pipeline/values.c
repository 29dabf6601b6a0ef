// Turns the YAML of an option into the value that a pass gets, and reads the files that it names.
#include <string.h>

#include "core/host/pipeline/loading.h"
#include "core/host/platform/path.h"
#include "core/host/plugin/option_value.h"
#include "core/host/support/encoding.h"
#include "core/host/validate/load.h"

// A file is read once, as it may be a pipe. Its other forms are made when an option asks for them.
typedef struct option_file {
  const char* path;
  file_contents raw, text;
  const spvp_module* module;
} option_file;

const char* path_beside(arena* a, const char* file, const char* path) {
  size_t folder = file && !os_root_length(path) ? os_folder_length(file) : 0;
  if (folder && *path == '.' && os_is_separator(path[1])) path += 2;
  return arena_format(a, "%.*s%s", (int)folder, folder ? file : "", path);
}

// The parser gives lines and columns, which mean nothing without a file.
static void forget_places(const node* n) {
  ((node*)n)->place = (diag_place){0};
  for (uint32_t i = 0; i < n->count * (n->kind == NODE_MAP ? 2 : 1); i++)
    ((node*)n->items[i])->place = (diag_place){0};
}

const node* value_of_argument(loading* l, const spvp_option* option, const char* argument) {
  if (!option_is_list(option) && !option_is_map(option)) return node_scalar(&l->r, argument);
  if (*argument && *argument != '[' && *argument != '{') return node_scalar(&l->r, argument);
  const char* label = arena_format(l->r.arena, "<option %s>", option->name);
  const node* n = document_parse(&l->r, argument, strlen(argument), label);
  forget_places(n);
  return n;
}

static spvp_place place_of(const node* n) {
  return (spvp_place){n->place.file, n->place.line, n->place.column};
}

static const char* nearest_word(arena* a, const spvp_option* option, const char* typed) {
  if (option_item_type(option) != SPVP_OPTION_ENUM) return "";
  suggestion nearest = {.typed = typed, .length = strlen(typed)};
  for (const char* const* word = option_words(a, option); *word; word++)
    suggestion_offer(&nearest, *word);
  return suggestion_hint(&nearest, a);
}

static void read_item(loading* l, const spvp_option* option, const node* n, const char* what,
                      spvp_value* value) {
  const reader* r = &l->r;
  if (!option_parse(option, expect_text(r, n, what), value)) {
    reader_fail(r, n->place, "Expected %s for %s, but found '%s'.%s",
                option_describe_item(r->arena, option), what, n->text,
                nearest_word(r->arena, option, n->text));
  }
  value->place = place_of(n);
  if (!option_names_files(option)) return;
  // An empty path takes back an optional file that was given further in.
  bool may_be_empty = option->default_value && option->type == option_item_type(option);
  if (!*n->text && may_be_empty) return;
  if (!*n->text) reader_fail(r, n->place, "Expected a path for %s, but it is empty.", what);
  // Standard input is the module's.
  value->string = path_beside(r->arena, n->place.file, strcmp(n->text, "-") ? n->text : "./-");
  vec_push(&l->p->heap, &l->p->path_nodes, n);
}

void value_read(loading* l, const spvp_option* option, const node* n, const char* what,
                spvp_value* value) {
  bool is_map = option_is_map(option);
  if (!is_map && !option_is_list(option)) {
    read_item(l, option, n, what, value);
    return;
  }
  n = (is_map ? expect_map : expect_list)(&l->r, n, what);
  const spvp_value** items = ARENA_RAW(l->r.arena, const spvp_value*, n->count);
  for (uint32_t i = 0; i < n->count; i++) {
    spvp_value* item = ARENA_RAW(l->r.arena, spvp_value, 1);
    read_item(l, option, is_map ? node_value(n, i) : n->items[i], what, item);
    if (is_map) item->key = node_key(n, i)->text;
    items[i] = item;
  }
  *value = (spvp_value){
      .string = "", .key = "", .items = items, .count = n->count, .place = place_of(n)};
}

// Values that have no type recurse, to a depth of DOCUMENT_MAX_DEPTH.
// NOLINTNEXTLINE(misc-no-recursion)
spvp_value* value_read_untyped(arena* a, const node* n, const char* key) {
  spvp_value* value = ARENA_NEW(a, spvp_value, 1);
  if (option_parse(&(spvp_option){.type = SPVP_OPTION_INT}, n->text, value) ||
      option_parse(&(spvp_option){.type = SPVP_OPTION_BOOL}, n->text, value)) {
    value->real = (double)value->integer;
  } else if (!option_parse(&(spvp_option){.type = SPVP_OPTION_FLOAT}, n->text, value)) {
    value->real = 0;
  }
  const spvp_value** items = ARENA_RAW(a, const spvp_value*, n->count);
  for (uint32_t i = 0; i < n->count; i++) {
    items[i] = n->kind == NODE_MAP ? value_read_untyped(a, node_value(n, i), node_key(n, i)->text)
                                   : value_read_untyped(a, n->items[i], "");
  }
  value->string = n->kind == NODE_SCALAR ? n->text : "";
  value->key = key;
  value->items = items;
  value->count = n->count;
  value->place = place_of(n);
  return value;
}

static option_file* find_file(const option_file_set* files, const char* path) {
  uint32_t number = hash_map_get_bytes(&files->numbers, path, strlen(path));
  return number ? &files->list.items[number - 1] : NULL;
}

static option_file* open_file(loading* l, const spvp_value* value) {
  heap* h = &l->p->heap;
  const char* path = value->string;
  option_file_set* files = &l->p->option_files;
  files->numbers.heap = h;
  option_file* known = find_file(files, path);
  if (known) return known;
  if (l->base) known = find_file(&l->base->option_files, path);
  option_file file = known ? *known : (option_file){.path = path};
  diag_place named_at = {value->place.file, value->place.line, value->place.column};
  if (!known && !logged_file_read(l->log, h, path, &file.raw, reader_sink_at(&l->r, named_at)))
    reader_stop(&l->r);
  vec_push(h, &l->p->files_read, path);
  vec_push(h, &files->list, file);
  *hash_map_slot_bytes(&files->numbers, path, strlen(path)) = files->list.count;
  return &vec_last(&files->list);
}

static void report_to_reader(void* sink, const diagnostic* d) {
  diag_report(sink, d->severity, d->place, "%s", d->message);
}

// Messages without a file of their own are about this one.
static diag_sink sink_for(loading* l, const option_file* file) {
  return (diag_sink){.report = report_to_reader, .user = l->r.sink, .file = file->path};
}

static file_contents decode(loading* l, const option_file* file) {
  diag_sink sink = sink_for(l, file);
  decoded_text decoded;
  if (!decode_text(&decoded, &l->p->heap, file->raw.bytes, file->raw.size, &sink))
    reader_stop(&l->r);
  file_contents lines = {heap_zeroed(&l->p->heap, decoded.length + 1, 1), 0};
  for (size_t i = 0; i < decoded.length; i++) {
    char c = decoded.bytes[i];
    if (!c)
      reader_fail(&l->r, (diag_place){.file = file->path}, "This is not text: it has a zero byte.");
    if (c == '\n' && i && decoded.bytes[i - 1] == '\r') continue;
    lines.bytes[lines.size++] = (char)(c == '\r' ? '\n' : c);
  }
  heap_free(&l->p->heap, decoded.converted);
  return lines;
}

// What is taken from the module is validated for the target where it arrives, so only the universal
// rules are checked here.
static const spvp_module* lift(loading* l, const option_file* file) {
  diag_sink sink = sink_for(l, file);
  validate_options rules = l->p->settings.validate;
  rules.env = NULL;
  rules.grammar = l->p->plugins.grammar;
  input* in = ARENA_NEW(l->r.arena, input, 1);
  bool is_module =
      load_for_target(in, &l->p->heap, file->raw.bytes, file->raw.size, &rules, false, &sink);
  const ir_module* ir = is_module ? validate_and_lift(&in->binary, &rules, &sink) : NULL;
  if (!ir) reader_stop(&l->r);
  return &ir->view;
}

static void load_file(loading* l, spvp_option_type type, spvp_value* value) {
  if (!*value->string) return;
  option_file* file = open_file(l, value);
  if (type == SPVP_OPTION_TEXT_PATH && !file->text.bytes) file->text = decode(l, file);
  if (type == SPVP_OPTION_MODULE && !file->module) file->module = lift(l, file);
  file_contents contents = type == SPVP_OPTION_TEXT_PATH ? file->text : file->raw;
  value->bytes = contents.bytes;
  value->size = contents.size;
  if (type == SPVP_OPTION_MODULE) value->module = file->module;
}

void value_load_files(loading* l, const spvp_option* option, spvp_value* value) {
  if (!option_names_files(option)) return;
  load_file(l, option_item_type(option), value);
  for (uint32_t i = 0; i < value->count; i++)
    load_file(l, option_item_type(option), (spvp_value*)value->items[i]);
}
