// Writes a recipe as a pipeline file that a person would write. Nodes recurse, to a depth of
// DOCUMENT_MAX_DEPTH.
#include <string.h>

#include "core/cli/tune/recipe.h"
#include "core/cli/yaml/write.h"

static void add_reference(const pipeline_writer* w, const node* n, bool is_path) {
  if (is_path) {
    emit_path(w, n);
  } else {
    emit_text(w->e, n->text);
  }
}

// NOLINTBEGIN(misc-no-recursion)

static void add_node(const pipeline_writer* w, const node* n, bool holds_steps);

static void add_entry(const pipeline_writer* w, const char* key, const node* value,
                      bool is_of_step) {
  emit_text(w->e, key);
  if (is_of_step && !strcmp(key, "include")) {
    add_reference(w, value, strpbrk(value->text, OS_SEPARATORS ".") != NULL);
  } else {
    add_node(w, value, is_of_step && !strcmp(key, "passes"));
  }
}

static void add_node(const pipeline_writer* w, const node* n, bool holds_steps) {
  if (!holds_steps || (n->kind != NODE_LIST && n->kind != NODE_MAP)) {
    emit_node(w, n);
    return;
  }
  (n->kind == NODE_MAP ? emit_map : emit_list)(w->e, EMIT_FLOW);
  for (uint32_t i = 0; i < n->count; i++) {
    if (n->kind == NODE_MAP) add_entry(w, node_key(n, i)->text, node_value(n, i), holds_steps);
    if (n->kind == NODE_LIST) add_node(w, n->items[i], holds_steps);
  }
  emit_end(w->e);
}

// NOLINTEND(misc-no-recursion)

static bool is_placing_key(const char* key) {
  for (size_t i = 0; i < COUNT_OF(anchor_keys); i++) {
    if (!strcmp(key, anchor_keys[i])) return true;
  }
  return !strcmp(key, "when") || !strcmp(key, "pin");
}

static void add_source_entries(const pipeline_writer* w, const node* source) {
  for (uint32_t i = 0; i < source->count; i++) {
    const char* key = node_key(source, i)->text;
    if (!is_placing_key(key)) add_entry(w, key, node_value(source, i), true);
  }
}

static void add_if_stated(const pipeline_writer* w, const node* map, const char* key) {
  const node* value = node_get(map, key);
  if (value) add_entry(w, key, value, false);
}

// The innermost of a step and the groups around it that has a `when`, or NULL.
static const step* conditioned(const step* s) {
  while (s && !(s->source && node_get(s->source, "when"))) s = s->listed_in;
  return s;
}

// Adds the key `repeat`, and leaves its map open.
static void open_repeat(emitter* e, uint32_t rounds) {
  emit_text(e, "repeat");
  emit_map(e, EMIT_FLOW);
  emit_text(e, "max");
  emit_number(e, rounds);
}

// A group that has the key is written whole, so a pass that is written by itself has it as its own.
static bool has_own_verify(const item* it) { return it->origin && it->origin->has_own_verify; }

static void add_step_as_map(const pipeline_writer* w, const item* it, const step* with_when) {
  emit_map(w->e, EMIT_FLOW);
  if (it->pass) {
    emit_text_entry(w->e, "pass", export_written_name(it->pass));
    emit_options_entry(w, "options", it->pass, it->spellings,
                       it->origin ? it->origin->binding->given : NULL);
    if (has_own_verify(it)) add_if_stated(w, it->origin->source, "verify");
  } else {
    add_source_entries(w, it->origin->source);
  }
  if (with_when) add_if_stated(w, with_when->source, "when");
  for (size_t i = 0; it->floats && i < COUNT_OF(anchor_keys); i++)
    add_if_stated(w, it->origin->source, anchor_keys[i]);
  if (it->is_pinned) {
    emit_text(w->e, "pin");
    emit_value(w->e, "true");
  }
  emit_end(w->e);
}

// A step has one `when`, so each further one takes a repeat of one round.
static void add_step(const pipeline_writer* w, const item* it) {
  const step* inner = conditioned(it->origin);
  const step* outer = inner ? conditioned(inner->listed_in) : NULL;
  for (const step* s = outer; s; s = conditioned(s->listed_in)) {
    emit_map(w->e, EMIT_FLOW);
    open_repeat(w->e, 1);
    emit_end(w->e);
    add_if_stated(w, s->source, "when");
    emit_text(w->e, "passes");
    emit_list(w->e, EMIT_FLOW);
  }
  if (!it->pass || has_spellings(it->pass, it->spellings) || inner || it->floats || it->is_pinned ||
      has_own_verify(it)) {
    add_step_as_map(w, it, inner);
  } else {
    emit_text(w->e, export_written_name(it->pass));
  }
  for (const step* s = outer; s; s = conditioned(s->listed_in)) {
    emit_end(w->e);
    emit_end(w->e);
  }
}

// A group that is written unchanged may contain the pass, so the loader decides whether this is
// valid.
static const char* name_of_held_pass(const recipe* r, uint32_t repeat, const char* name) {
  const char* held = NULL;
  for (uint32_t at = recipe_end_of(r, repeat); --at > repeat;) {
    const item* it = &r->items[at];
    if (it->pass && !strcmp(it->pass->name, name)) return export_written_name(it->pass);
    if (it->kind == ITEM_WHOLE) held = name;
  }
  return held;
}

// Leaves the step and its list of passes open.
static void open_repeat_step(emitter* e, const recipe* r, uint32_t at) {
  const node* drivers = r->items[at].drivers;
  path_vec held = {0};
  for (uint32_t i = 0; drivers && i < drivers->count; i++) {
    const char* name = name_of_held_pass(r, at, drivers->items[i]->text);
    if (name) vec_push(emitter_heap(e), &held, name);
  }
  emit_map(e, EMIT_BLOCK);
  open_repeat(e, r->items[at].rounds);
  emit_list_entry(e, "while", held);
  emit_end(e);
  vec_free(emitter_heap(e), &held);
  emit_text(e, "passes");
  emit_list(e, EMIT_BLOCK);
}

static void add_steps(const pipeline_writer* w, const recipe* r) {
  emit_text(w->e, "passes");
  emit_list(w->e, EMIT_BLOCK);
  for (uint32_t at = 0; at < r->count; at++) {
    if (r->items[at].kind == ITEM_REPEAT) {
      open_repeat_step(w->e, r, at);
    } else if (r->items[at].kind == ITEM_END) {
      emit_end(w->e);
      emit_end(w->e);
    } else {
      add_step(w, &r->items[at]);
    }
  }
  emit_end(w->e);
}

static void add_plugin(const pipeline_writer* w, const declared_plugin* d) {
  if (d->version) {
    emit_map(w->e, EMIT_FLOW);
    emit_text(w->e, "name");
  }
  add_reference(w, d->name, plugin_is_path(d->name->text));
  if (!d->version) return;
  emit_text_entry(w->e, "version", d->version->text);
  emit_end(w->e);
}

static void add_plugins(const pipeline_writer* w, const pipeline_plan* p) {
  if (!p->declared_plugins.count) return;
  emit_text(w->e, "plugins");
  emit_list(w->e, EMIT_FLOW);
  for (uint32_t i = 0; i < p->declared_plugins.count; i++) {
    const declared_plugin* d = &p->declared_plugins.items[i];
    bool is_new = true;
    for (uint32_t j = 0; j < i; j++) is_new &= p->declared_plugins.items[j].plugin != d->plugin;
    if (is_new || d->version) add_plugin(w, d);
  }
  emit_end(w->e);
}

typedef struct new_file {
  const pipeline_plan* start;
  const recipe* recipe;
  const char* folder;
} new_file;

static void add_file(emitter* e, const void* data) {
  const new_file* file = data;
  const pipeline_plan* p = file->start;
  const pipeline_writer* w = &(pipeline_writer){e, p, file->folder};
  emit_version(e);
  if (p->root) add_if_stated(w, p->root, "name");
  if (p->root) add_if_stated(w, p->root, "description");
  emit_settings(w, UINT32_MAX, (path_vec){0});
  add_plugins(w, p);
  emit_checks(w);
  add_steps(w, file->recipe);
}

bool recipe_write(const search_space* space, const recipe* r, const char* folder, text* out,
                  diag_sink* sink) {
  return emit_document(out, sink, add_file, &(new_file){space->start, r, folder});
}
