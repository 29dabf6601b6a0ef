// Writes a recipe as a pipeline file that a person would write. Nodes recurse, to a depth of
// DOCUMENT_MAX_DEPTH.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/lab/tune/recipe.h"
#include "core/lab/yaml/write.h"

typedef struct writer {
  text* out;
  const char* folder;
} writer;

// Only folders are resolved, so that a link to a file stays the link.
static void add_relative(const writer* w, text* path, const char* name) {
  char from[PATH_MAX], to[PATH_MAX];
  if (!realpath(w->folder, from) || !realpath(text_string(path), to)) {
    text_add(path, name);
    return;
  }
  const char *up = from[1] ? from : "", *down = to[1] ? to : "";
  for (size_t length; *up && *down; up += length, down += length) {
    length = 1 + strcspn(up + 1, "/");
    if (length != 1 + strcspn(down + 1, "/") || strncmp(up, down, length)) break;
  }
  path->length = 0;
  text_add(path, *up ? ".." : ".");
  while (*up && (up = strchr(up + 1, '/'))) text_add(path, "/..");
  text_format(path, "%s/%s", down, name);
}

// A name stays, and a relative path becomes one from the new file's folder.
static void add_reference(const writer* w, const node* n, bool is_path) {
  if (!is_path || *n->text == '/') {
    yaml_add_scalar(w->out, n->text);
    return;
  }
  const char* file = n->place.file ? n->place.file : "";
  const char *file_slash = strrchr(file, '/'), *slash = strrchr(n->text, '/');
  const char* name = slash ? slash + 1 : n->text;
  text path = {.heap = w->out->heap};
  text_format(&path, "%.*s./%.*s", file_slash ? (int)(file_slash + 1 - file) : 0, file,
              (int)(name - n->text), n->text);
  add_relative(w, &path, name);
  yaml_add_scalar(w->out, text_string(&path));
  text_free(&path);
}

// NOLINTBEGIN(misc-no-recursion)

static void add_node(const writer* w, const node* n, bool holds_steps);

static void add_entry(const writer* w, const char* key, const node* value, bool is_of_step) {
  yaml_add_scalar(w->out, key);
  text_add(w->out, ": ");
  if (is_of_step && !strcmp(key, "include")) {
    add_reference(w, value, strpbrk(value->text, "/.") != NULL);
  } else {
    add_node(w, value, is_of_step && !strcmp(key, "passes"));
  }
}

static void add_node(const writer* w, const node* n, bool holds_steps) {
  if (n->kind == NODE_NULL) text_add(w->out, "null");
  if (n->kind == NODE_SCALAR) yaml_add_scalar(w->out, n->text);
  if (n->kind != NODE_LIST && n->kind != NODE_MAP) return;
  text_add_char(w->out, n->kind == NODE_MAP ? '{' : '[');
  for (uint32_t i = 0; i < n->count; i++) {
    if (i) text_add(w->out, ", ");
    if (n->kind == NODE_MAP) add_entry(w, node_key(n, i)->text, node_value(n, i), holds_steps);
    if (n->kind == NODE_LIST) add_node(w, n->items[i], holds_steps);
  }
  text_add_char(w->out, n->kind == NODE_MAP ? '}' : ']');
}

// NOLINTEND(misc-no-recursion)

static bool is_placing_key(const char* key) {
  return !strcmp(key, "when") || !strcmp(key, "after") || !strcmp(key, "before") ||
         !strcmp(key, "pin");
}

static void add_source_entries(const writer* w, const node* source) {
  for (uint32_t i = 0, written = 0; i < source->count; i++) {
    if (is_placing_key(node_key(source, i)->text)) continue;
    if (written++) text_add(w->out, ", ");
    add_entry(w, node_key(source, i)->text, node_value(source, i), true);
  }
}

static void add_if_stated(const writer* w, const step* s, const char* key) {
  const node* value = node_get(s->source, key);
  if (!value) return;
  text_add(w->out, ", ");
  add_entry(w, key, value, false);
}

// The innermost of a step and the groups around it that has a `when`, or NULL.
static const step* conditioned(const step* s) {
  while (s && !(s->source && node_get(s->source, "when"))) s = s->listed_in;
  return s;
}

// A step has one `when`, so each further one takes a repeat of one round.
static void add_step(const writer* w, const item* it) {
  const step* inner = conditioned(it->origin);
  const step* outer = inner ? conditioned(inner->listed_in) : NULL;
  for (const step* s = outer; s; s = conditioned(s->listed_in)) {
    text_add(w->out, "{repeat: {max: 1}");
    add_if_stated(w, s, "when");
    text_add(w->out, ", passes: [");
  }
  size_t start = w->out->length;
  text_add(w->out, it->pass ? "{pass: " : "{");
  if (it->pass) yaml_add_scalar(w->out, it->pass->name);
  size_t named = w->out->length;
  if (it->pass) yaml_add_options(w->out, ", options: ", it->pass, it->spellings);
  if (!it->pass) add_source_entries(w, it->origin->source);
  if (inner) add_if_stated(w, inner, "when");
  if (it->floats) add_if_stated(w, it->origin, "after");
  if (it->floats) add_if_stated(w, it->origin, "before");
  if (it->is_pinned) text_add(w->out, ", pin: true");
  if (it->pass && w->out->length == named) {
    w->out->length = start;
    yaml_add_scalar(w->out, it->pass->name);
  } else {
    text_add_char(w->out, '}');
  }
  for (const step* s = outer; s; s = conditioned(s->listed_in)) text_add(w->out, "]}");
}

// What stays whole may hold the pass, so the loader has the last word.
static bool holds_pass(const recipe* r, uint32_t repeat, const char* name) {
  for (uint32_t at = recipe_end_of(r, repeat); --at > repeat;) {
    const item* it = &r->items[at];
    if (it->kind == ITEM_WHOLE || (it->pass && !strcmp(it->pass->name, name))) return true;
  }
  return false;
}

static void add_repeat(text* out, const recipe* r, uint32_t at) {
  const node* drivers = r->items[at].drivers;
  text_format(out, "repeat: {max: %u", r->items[at].rounds);
  bool any = false;
  for (uint32_t i = 0; drivers && i < drivers->count; i++) {
    if (!holds_pass(r, at, drivers->items[i]->text)) continue;
    text_add(out, any ? ", " : ", while: [");
    yaml_add_scalar(out, drivers->items[i]->text);
    any = true;
  }
  text_add(out, any ? "]}" : "}");
}

static void add_steps(const writer* w, const recipe* r) {
  text_add(w->out, r->count ? "passes:\n" : "passes: []\n");
  int indent = 2;
  for (uint32_t at = 0; at < r->count; at++) {
    if (r->items[at].kind == ITEM_END) {
      indent -= 4;
      continue;
    }
    text_format(w->out, "%*s- ", indent, "");
    if (r->items[at].kind == ITEM_REPEAT) {
      add_repeat(w->out, r, at);
      text_format(w->out, "\n%*s  passes:", indent, "");
      indent += 4;
    } else {
      add_step(w, &r->items[at]);
    }
    text_add_char(w->out, '\n');
  }
}

static void add_plugins(const writer* w, const pipeline* p) {
  uint32_t written = 0;
  for (uint32_t i = 0; i < p->declared_plugins.count; i++) {
    const node* n = p->declared_plugins.items[i];
    bool is_path = plugin_is_path(n->text), is_new = true;
    for (uint32_t j = 0; j < i && !is_path; j++)
      is_new &= strcmp(p->declared_plugins.items[j]->text, n->text) != 0;
    if (!is_new) continue;
    yaml_begin_item(w->out, "plugins", written++);
    add_reference(w, n, is_path);
  }
  if (written) text_add(w->out, "]\n");
}

void recipe_write(const pantry* pan, const recipe* r, const char* folder, text* out) {
  const pipeline* p = pan->start;
  writer w = {out, folder};
  text_add(out, "version: 1\n");
  for (size_t i = 0; i < 2; i++) {
    const char* key = i ? "description" : "name";
    const node* value = p->root ? node_get(p->root, key) : NULL;
    if (!value) continue;
    add_entry(&w, key, value, false);
    text_add_char(out, '\n');
  }
  yaml_add_settings(out, &p->settings, UINT32_MAX, (path_vec){0});
  add_plugins(&w, p);
  yaml_add_checks(out, p);
  add_steps(&w, r);
}
