// Decides what the names in a pipeline mean. A bare name is that of a plugin which the same file
// declares, if one has it, and otherwise the loader's choice, which is the shipped export. A step
// takes its export's `name`, so that the later stages can compare names as strings.
#include <string.h>

#include "core/host/pipeline/loading.h"
#include "core/host/plugin/version_range.h"

static void check_version(loading* l, const plugin* p, const node* range) {
  version_fit fit = version_in_range(p->version, expect_text(&l->r, range, "`version`"));
  if (fit == VERSION_RANGE_MALFORMED) {
    reader_fail(&l->r, range->place,
                "Expected a version, or comparisons such as \">=2.1, <3\", but found '%s'.",
                range->text);
  }
  if (fit == VERSION_FITS) return;
  reader_fail(&l->r, range->place,
              "The pipeline needs version %s of the plugin '%s', but %s has %s%s.\n  Install a "
              "version that fits, or change the pipeline.",
              range->text, p->name, p->path, *p->version ? "version " : "no version", p->version);
}

void declare_plugin(loading* l, const node* name, const node* version) {
  const char* spelling = name->text;
  if (plugin_is_path(spelling) && name->place.file)
    spelling = path_beside(l->r.arena, name->place.file, spelling);
  const plugin* p = plugin_is_path(name->text)
                        ? plugin_set_add_file(&l->p->plugins, spelling, name->place)
                        : plugin_set_add_named(&l->p->plugins, spelling, name->place);
  if (!p) reader_stop(&l->r);
  if (version) check_version(l, p, version);
  vec_push(&l->p->heap, &l->p->declared_plugins, (declared_plugin){name, version, p});
}

static bool are_one_file(const char* a, const char* b) {
  return a == b || (a && b && !strcmp(a, b));
}

// A private export wins, since a later release may add its name to a shipped plugin.
static const plugin_export* declared_in(loading* l, const char* file, export_kind kind,
                                        const node* name) {
  plugin_set* set = &l->p->plugins;
  const plugin_export* found = NULL;
  for (uint32_t i = 0; i < l->p->declared_plugins.count; i++) {
    const declared_plugin* d = &l->p->declared_plugins.items[i];
    if (!are_one_file(d->name->place.file, file)) continue;
    const plugin_export* e = plugin_export_named(d->plugin, kind, name->text);
    if (!e || e == found || (found && plugin_set_ships(set, e))) continue;
    if (found && !plugin_set_ships(set, found)) {
      plugin_set_report_ambiguity(set, found, e, name->place);
      reader_stop(&l->r);
    }
    found = e;
  }
  return found;
}

// A file that is read later may declare the plugin, so a failure waits until the step is bound.
static const plugin_export* find_in_full(loading* l, export_kind kind, const node* name) {
  plugin_set* set = &l->p->plugins;
  set->sink = ARENA_NEW(l->r.arena, diag_sink, 1);
  const plugin_export* e = plugin_set_require(set, kind, name->text, name->place);
  set->sink = l->r.sink;
  return e;
}

// The command line, which is no file, and the outermost file see each other's plugins, unless that
// file is a shipped one.
const plugin_export* find_declared(loading* l, export_kind kind, const node* name) {
  if (strchr(name->text, ':')) return find_in_full(l, kind, name);
  const char* file = name->place.file;
  const plugin_export* e = declared_in(l, file, kind, name);
  if (e || !l->p->own_file) return e;
  if (!file) return declared_in(l, l->p->own_file, kind, name);
  return are_one_file(file, l->p->own_file) ? declared_in(l, NULL, kind, name) : NULL;
}

bool is_in_left_out_include(const step* s) {
  for (const step* outer = s->listed_in; outer; outer = outer->listed_in) {
    if (outer->kind == STEP_INCLUDE && outer->left_out) return true;
  }
  return false;
}

void resolve_step_name(loading* l, step* s, export_kind kind, const node* name) {
  s->draft->target = is_in_left_out_include(s) ? NULL : find_declared(l, kind, name);
  if (s->draft->target) s->name = s->draft->target->name;
}

// How well a step's name answers a reference: 3 is best, and 0 is not at all.
static int closeness(const char* step_name, const char* typed, const plugin_export* declared) {
  if (declared && !strcmp(step_name, declared->name)) return 3;
  if (!strcmp(step_name, typed)) return 2;
  const char* colon = strchr(step_name, ':');
  return colon && !strcmp(colon + 1, typed);
}

const node* resolve_reference(loading* l, const node* name, uint32_t first, const step* except) {
  if (name->kind != NODE_SCALAR) return name;
  const plugin_export* declared = find_declared(l, EXPORT_PASS, name);
  if (!declared) declared = find_declared(l, EXPORT_CHECK, name);
  node* meant = ARENA_RAW(l->r.arena, node, 1);
  *meant = *name;
  const step_vec* lists[] = {&l->p->steps, &l->checks};
  int best = 0;
  for (size_t list = 0; list < COUNT_OF(lists); list++) {
    for (uint32_t i = list ? 0 : first; i < lists[list]->count; i++) {
      const step* s = lists[list]->items[i];
      bool is_in_range = !list || !first || (s->listed_in && s->listed_in->position + 1 >= first);
      int fit = is_in_range && s != except ? closeness(s->name, name->text, declared) : 0;
      if (fit > best) meant->text = s->name;
      if (fit > best) best = fit;
    }
  }
  return meant;
}

const node* resolve_references(loading* l, const node* names, uint32_t first) {
  uint32_t stride = names->kind == NODE_MAP ? 2 : 1;
  node* meant = ARENA_RAW(l->r.arena, node, 1);
  *meant = *names;
  meant->items = ARENA_RAW(l->r.arena, const node*, (size_t)stride * names->count);
  for (uint32_t i = 0; i < stride * names->count; i++) {
    const node* item = names->items[i];
    meant->items[i] = i % stride ? item : resolve_reference(l, item, first, NULL);
  }
  return meant;
}
