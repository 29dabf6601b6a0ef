// Writes a recipe as a pipeline file that a person would write. Nodes recurse, to a depth of
// DOCUMENT_MAX_DEPTH.
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/lab/tune/recipe.h"
#include "core/support/json.h"

enum { LINE_WIDTH = 100 };

typedef struct writer {
  text* out;
  const char* folder;
} writer;

static void add_scalar(text* out, const char* value) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+=-";
  bool is_plain = *value && !value[strspn(value, plain)] && strcmp(value, "-");
  if (is_plain && strcasecmp(value, "null")) {
    text_add(out, value);
  } else {
    json_string(out, value);
  }
}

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
    add_scalar(w->out, n->text);
    return;
  }
  const char* file = n->place.file ? n->place.file : "";
  const char *file_slash = strrchr(file, '/'), *slash = strrchr(n->text, '/');
  const char* name = slash ? slash + 1 : n->text;
  text path = {.heap = w->out->heap};
  text_format(&path, "%.*s./%.*s", file_slash ? (int)(file_slash + 1 - file) : 0, file,
              (int)(name - n->text), n->text);
  add_relative(w, &path, name);
  add_scalar(w->out, text_string(&path));
  text_free(&path);
}

// NOLINTBEGIN(misc-no-recursion)

static void add_node(const writer* w, const node* n, bool holds_steps);

static void add_entry(const writer* w, const char* key, const node* value, bool is_of_step) {
  add_scalar(w->out, key);
  text_add(w->out, ": ");
  if (is_of_step && !strcmp(key, "include")) {
    add_reference(w, value, strpbrk(value->text, "/.") != NULL);
  } else {
    add_node(w, value, is_of_step && !strcmp(key, "passes"));
  }
}

static void add_node(const writer* w, const node* n, bool holds_steps) {
  if (n->kind == NODE_NULL) text_add(w->out, "null");
  if (n->kind == NODE_SCALAR) add_scalar(w->out, n->text);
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

// Adds `before` and a map, if any option is stated.
static void add_option_map(text* out, const char* before, const plugin_export* e,
                           const char* const* spellings) {
  bool any = false;
  for (uint32_t i = 0; i < e->option_count; i++) {
    if (!spellings[i]) continue;
    text_format(out, "%s%s", any ? "," : before, any ? " " : "{");
    add_scalar(out, e->options[i].name);
    text_add(out, ": ");
    add_scalar(out, spellings[i]);
    any = true;
  }
  if (any) text_add_char(out, '}');
}

static void add_options(text* out, const plugin_export* e, const char* const* spellings) {
  add_option_map(out, ", options: ", e, spellings);
}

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
  if (it->pass) add_scalar(w->out, it->pass->name);
  size_t named = w->out->length;
  if (it->pass) add_options(w->out, it->pass, it->spellings);
  if (!it->pass) add_source_entries(w, it->origin->source);
  if (inner) add_if_stated(w, inner, "when");
  if (it->floats) add_if_stated(w, it->origin, "after");
  if (it->floats) add_if_stated(w, it->origin, "before");
  if (it->is_pinned) text_add(w->out, ", pin: true");
  if (it->pass && w->out->length == named) {
    w->out->length = start;
    add_scalar(w->out, it->pass->name);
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
    add_scalar(out, drivers->items[i]->text);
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

// Begins item `index` of a top-level list in brackets, on a new line if this one is nearly full.
static void begin_item(text* out, const char* key, uint32_t index) {
  const char* line = memrchr(out->bytes, '\n', out->length);
  if (!index) text_format(out, "%s: [", key);
  if (index) text_add(out, out->bytes + out->length - line > LINE_WIDTH - 20 ? ",\n  " : ", ");
}

static void add_list(text* out, const char* key, path_vec items) {
  for (uint32_t i = 0; i < items.count; i++) {
    begin_item(out, key, i);
    add_scalar(out, items.items[i]);
  }
  if (items.count) text_add(out, "]\n");
}

// Those that were stated at most `depth` files deep.
static void add_settings(const writer* w, const pipeline_settings* s, uint32_t depth) {
  for (uint32_t i = 0; i < s->stated_keys.count; i++) {
    const stated* setting = &s->stated_keys.items[i];
    if (setting->depth > depth || !strcmp(setting->key, "allow-extensions")) continue;
    add_entry(w, setting->key, setting->value, false);
    text_add_char(w->out, '\n');
  }
  for (uint32_t i = 0, written = 0; i < s->stated_flags.count; i++) {
    if (s->stated_flags.items[i].depth > depth) continue;
    text_add(w->out, written++ ? "  " : "validate:\n  ");
    add_entry(w, s->stated_flags.items[i].key, s->stated_flags.items[i].value, false);
    text_add_char(w->out, '\n');
  }
  path_vec preserved = {0};
  for (uint32_t rest = s->preserve; rest; rest &= rest - 1)
    vec_push(w->out->heap, &preserved, settings_preserve_name(rest & -rest));
  add_list(w->out, "preserve", preserved);
  vec_free(w->out->heap, &preserved);
  add_list(w->out, "allow-extensions", s->allowed_extensions);
}

static void add_plugins(const writer* w, const pipeline* p) {
  uint32_t written = 0;
  for (uint32_t i = 0; i < p->declared_plugins.count; i++) {
    const node* n = p->declared_plugins.items[i];
    bool is_path = plugin_is_path(n->text), is_new = true;
    for (uint32_t j = 0; j < i && !is_path; j++)
      is_new &= strcmp(p->declared_plugins.items[j]->text, n->text) != 0;
    if (!is_new) continue;
    begin_item(w->out, "plugins", written++);
    add_reference(w, n, is_path);
  }
  if (written) text_add(w->out, "]\n");
}

static void add_checks(text* out, const pipeline* p) {
  for (uint32_t i = 0; i < p->checks.count; i++) {
    const binding* b = p->checks.items[i];
    text_add(out, i ? "  - {check: " : "checks:\n  - {check: ");
    add_scalar(out, b->action.name);
    add_options(out, b->target, b->spellings);
    text_add(out, "}\n");
  }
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
  add_settings(&w, &p->settings, UINT32_MAX);
  add_plugins(&w, p);
  add_checks(out, p);
  add_steps(&w, r);
}

static bool is_in_folder(const char* path, const char* folder) {
  size_t length = folder ? strlen(folder) : 0;
  return folder && !strncmp(path, folder, length) && path[length] == '/';
}

// The installation finds its own plugins by their passes, but not by the instructions they add.
static void add_plugins_needed(text* out, const plugin_set* set) {
  uint32_t written = 0;
  for (uint32_t i = 0; i < set->members.count; i++) {
    const plugin* member = set->members.items[i];
    if (is_in_folder(member->path, set->installed) && !member->extension_count) continue;
    char path[PATH_MAX];
    begin_item(out, "plugins", written++);
    add_scalar(out, realpath(member->path, path) ? path : member->path);
  }
  if (written) text_add(out, "]\n");
}

// What the overrides gave to a step, by option; NULL if they gave nothing.
static const char** overridden(heap* h, const step* s, const pipeline_config* config) {
  const plugin_export* pass = s->binding->target;
  path_vec spellings = {0};
  bool any = false;
  for (uint32_t i = 0; i < pass->option_count; i++) {
    vec_push(h, &spellings, NULL);
    for (uint32_t j = 0; j < config->override_count; j++) {
      const char* key = overridden_key(&config->overrides[j], s->name);
      if (!key || strcmp(key, pass->options[i].name)) continue;
      spellings.items[i] = config->overrides[j].value;
      any = true;
    }
  }
  return any ? spellings.items : NULL;
}

static bool is_first_of_its_name(const pipeline* p, const step* s, const step* group) {
  for (uint32_t at = group->position + 1; at < s->position; at++) {
    if (p->steps.items[at]->binding && !strcmp(p->steps.items[at]->name, s->name)) return false;
  }
  return true;
}

static void add_include(text* out, const pipeline* p, const step* include,
                        const pipeline_config* config) {
  text_add(out, "include: ");
  add_scalar(out, include->name);
  const char* heading = "\n    options:";
  for (uint32_t at = include->position + 1; at < include->partner->position; at++) {
    const step* s = p->steps.items[at];
    const char** spellings = s->binding && !s->kinds ? overridden(out->heap, s, config) : NULL;
    if (!spellings || !is_first_of_its_name(p, s, include)) continue;
    text_format(out, "%s\n      ", heading);
    heading = "";
    add_scalar(out, s->name);
    add_option_map(out, ": ", s->binding->target, spellings);
  }
}

void recipe_write_entries(const pipeline* p, const pipeline_config* config, text* out) {
  writer w = {.out = out};
  text_add(out, "version: 1\n");
  add_settings(&w, &p->settings, 0);
  add_plugins_needed(out, &p->plugins);
  text_add(out, p->steps.count ? "passes:\n" : "passes: []\n");
  for (uint32_t at = 0; at < p->steps.count; at++) {
    const step* s = p->steps.items[at];
    text_add(out, "  - ");
    if (s->kind == STEP_INCLUDE) {
      add_include(out, p, s, config);
      at = s->partner->position;
    } else {
      add_step(
          &w, &(item){.origin = s, .pass = s->binding->target, .spellings = s->binding->spellings});
    }
    text_add_char(out, '\n');
  }
}
