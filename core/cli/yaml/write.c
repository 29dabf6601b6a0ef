// The entries that tuned pipelines, reproducers and `opt --emit-pipeline` have in common.
#include "core/cli/yaml/write.h"

#include <string.h>

#include "core/host/platform/path.h"

void emit_text_entry(emitter* e, const char* key, const char* value) {
  emit_text(e, key);
  emit_text(e, value);
}

void emit_list_entry(emitter* e, const char* key, path_vec items) {
  if (!items.count) return;
  emit_text(e, key);
  emit_list(e, EMIT_FLOW);
  for (uint32_t i = 0; i < items.count; i++) emit_text(e, items.items[i]);
  emit_end(e);
}

// What follows the root of a real folder. Each name in it has a slash before it.
static const char* below_root(const char* folder) {
  size_t root = os_root_length(folder);
  return folder[root] ? folder + root - 1 : "";
}

// There is no way from one drive to another.
static bool have_same_root(const char* a, const char* b) {
  return !strncmp(a, b, os_root_length(a));
}

// Appends the way from one real folder to another.
static void add_way(text* path, const char* from, const char* to) {
  const char *up = below_root(from), *down = below_root(to);
  for (size_t length; *up && *down; up += length, down += length) {
    length = 1 + strcspn(up + 1, "/");
    if (length != 1 + strcspn(down + 1, "/") || strncmp(up, down, length)) break;
  }
  text_add(path, *up ? ".." : ".");
  while (*up && (up = strchr(up + 1, '/'))) text_add(path, "/..");
  text_add(path, down);
}

// Only folders are resolved, so that a link to a file stays the link.
void emit_path(const pipeline_writer* w, const node* n) {
  if (os_root_length(n->text)) {
    emit_text(w->e, n->text);
    return;
  }
  const char *file = n->place.file ? n->place.file : "", *name = os_file_name(n->text);
  text path = {.heap = emitter_heap(w->e)};
  text_format(&path, "%.*s./%.*s", (int)os_folder_length(file), file, (int)(name - n->text),
              n->text);
  char from[OS_PATH_MAX], to[OS_PATH_MAX];
  if ((!w->folder || os_real_path(w->folder, from)) && os_real_path(text_string(&path), to)) {
    path.length = 0;
    if (w->folder && have_same_root(from, to)) {
      add_way(&path, from, to);
    } else {
      text_add(&path, to);
    }
    if (!file_is_spelt_as_folder(text_string(&path))) text_add_char(&path, '/');
  }
  text_add(&path, name);
  emit_text(w->e, text_string(&path));
  text_free(&path);
}

static bool is_path(const pipeline_plan* plan, const node* n) {
  for (uint32_t i = 0; i < plan->path_nodes.count; i++) {
    if (plan->path_nodes.items[i] == n) return true;
  }
  return false;
}

// It recurses to a depth of DOCUMENT_MAX_DEPTH.
// NOLINTNEXTLINE(misc-no-recursion)
void emit_node(const pipeline_writer* w, const node* n) {
  if (n->kind == NODE_LIST || n->kind == NODE_MAP) {
    (n->kind == NODE_MAP ? emit_map : emit_list)(w->e, EMIT_FLOW);
    for (uint32_t i = 0; i < n->count; i++) {
      if (n->kind == NODE_MAP) emit_text(w->e, node_key(n, i)->text);
      emit_node(w, n->kind == NODE_MAP ? node_value(n, i) : n->items[i]);
    }
    emit_end(w->e);
  } else if (is_path(w->plan, n)) {
    emit_path(w, n);
  } else {
    emit_scalar_node(w->e, n);
  }
}

bool has_spellings(const plugin_export* target, const char* const* spellings) {
  for (uint32_t i = 0; i < target->option_count; i++) {
    if (spellings[i]) return true;
  }
  return false;
}

void emit_options_entry(const pipeline_writer* w, const char* key, const plugin_export* target,
                        const char* const* spellings, const node* const* given) {
  if (!has_spellings(target, spellings)) return;
  emit_text(w->e, key);
  emit_map(w->e, EMIT_FLOW);
  for (uint32_t i = 0; i < target->option_count; i++) {
    if (!spellings[i]) continue;
    spvp_option_type type = target->options[i].type;
    emit_text(w->e, target->options[i].name);
    if (type > SPVP_OPTION_ENUM) {
      emit_node(w, given[i]);
    } else {
      (type >= SPVP_OPTION_STRING ? emit_text : emit_value)(w->e, spellings[i]);
    }
  }
  emit_end(w->e);
}

static void emit_binding(const pipeline_writer* w, const char* key, const binding* b) {
  emit_map(w->e, EMIT_FLOW);
  emit_text_entry(w->e, key, export_written_name(b->target));
  emit_options_entry(w, "options", b->target, b->spellings, b->given);
  emit_end(w->e);
}

void emit_pass(const pipeline_writer* w, const binding* pass) {
  if (has_spellings(pass->target, pass->spellings)) {
    emit_binding(w, "pass", pass);
  } else {
    emit_text(w->e, export_written_name(pass->target));
  }
}

void emit_version(emitter* e) {
  emit_text(e, "version");
  emit_number(e, 1);
}

void emit_checks(const pipeline_writer* w) {
  binding_list checks = w->plan->checks;
  if (!checks.count) return;
  emit_text(w->e, "checks");
  emit_list(w->e, EMIT_BLOCK);
  for (uint32_t i = 0; i < checks.count; i++) emit_binding(w, "check", checks.items[i]);
  emit_end(w->e);
}

static void emit_stated(emitter* e, const stated* setting) {
  emit_text(e, setting->key);
  emit_scalar_node(e, setting->value);
}

static void emit_validator_flags(emitter* e, const pipeline_settings* s, uint32_t depth) {
  bool is_open = false;
  for (uint32_t i = 0; i < s->stated_flags.count; i++) {
    if (s->stated_flags.items[i].depth > depth) continue;
    if (!is_open) {
      emit_text(e, "validate");
      emit_map(e, EMIT_BLOCK);
      is_open = true;
    }
    emit_stated(e, &s->stated_flags.items[i]);
  }
  if (is_open) emit_end(e);
}

void emit_settings(const pipeline_writer* w, uint32_t depth, path_vec omitted) {
  emitter* e = w->e;
  const pipeline_settings* s = w->plan->settings;
  for (uint32_t i = 0; i < s->stated_keys.count; i++) {
    const stated* setting = &s->stated_keys.items[i];
    bool is_wanted = setting->depth <= depth && strcmp(setting->key, "allow-extensions");
    for (uint32_t j = 0; j < omitted.count; j++)
      is_wanted &= strcmp(setting->key, omitted.items[j]) != 0;
    if (is_wanted) emit_stated(e, setting);
  }
  // Only a file can state a target.
  if (s->target && depth) {
    emit_text(e, "target");
    emit_node(w, s->target);
  }
  emit_validator_flags(e, s, depth);
  path_vec preserved = {0};
  for (uint32_t rest = s->preserve; rest; rest &= rest - 1)
    vec_push(emitter_heap(e), &preserved, settings_preserve_name(rest & -rest));
  emit_list_entry(e, "preserve", preserved);
  vec_free(emitter_heap(e), &preserved);
  emit_list_entry(e, "allow-extensions", s->allowed_extensions);
}
