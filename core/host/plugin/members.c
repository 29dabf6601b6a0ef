// Adds plugins to a set, and gives each of their exports a name that no other member has.
#include "core/host/plugin/members.h"

#include <string.h>

#include "core/host/grammar/private.h"

bool plugins_contain(const plugin_vec* plugins, const plugin* p) {
  for (uint32_t i = 0; i < plugins->count; i++) {
    if (plugins->items[i] == p) return true;
  }
  return false;
}

static bool add_grammar(plugin_set* set, const plugin* p, diag_place place) {
  for (uint32_t i = 0; i < p->extension_count; i++) {
    if (!set->grammar) set->grammar = ARENA_NEW(set->arena, grammar, 1);
    const char* problem = grammar_extend(set->grammar, set->arena, p->name, &p->extensions[i]);
    if (!problem) continue;
    diag_report(set->sink, DIAG_ERROR, place, "The plugin '%s' %s.\n  It is in %s.", p->name,
                problem, p->path);
    return false;
  }
  return true;
}

const char* members_indexed_plugin(plugin_set* set, const char* name) {
  if (!set->index) {
    file_contents index = {0};
    if (set->installed) {
      const char* path = arena_format(set->arena, "%s/passes.index", set->installed);
      file_read(set->arena->heap, path, &index, &(diag_sink){0});
    }
    set->index = index.bytes ? index.bytes : "";
  }
  size_t length = strlen(name);
  for (const char* at = set->index; length && (at = strstr(at, name)); at++) {
    if (at[length] != ' ' || (at != set->index && at[-1] != '\n')) continue;
    const char* owner = at + length + 1;
    return arena_string(set->arena, owner, strcspn(owner, "\n"));
  }
  return NULL;
}

// The name of the plugin that ships an export of this kind and name, or NULL.
static const char* shipper_of(plugin_set* set, export_kind kind, const char* name) {
  for (uint32_t i = 0; i < set->linked.count; i++) {
    if (plugin_export_named(set->linked.items[i], kind, name)) return set->linked.items[i]->name;
  }
  return members_indexed_plugin(set, name);
}

bool plugin_set_ships(plugin_set* set, const plugin_export* e) {
  const char* shipper = shipper_of(set, e->kind, e->own_name);
  return shipper && !strcmp(shipper, e->plugin->name);
}

void plugin_set_report_ambiguity(plugin_set* set, const plugin_export* a, const plugin_export* b,
                                 diag_place place) {
  bool can_be_told_apart = strcmp(a->plugin->name, b->plugin->name) != 0;
  diag_report(set->sink, DIAG_ERROR, place,
              "Two plugins have a %s named '%s'. %s\n  '%s:%s', from %s\n  '%s:%s', from %s",
              export_kind_name(a->kind), a->own_name,
              can_be_told_apart ? "Write the one that you mean in full."
                                : "Their own names are equal too, so load only one.",
              a->plugin->name, a->own_name, a->plugin->path, b->plugin->name, b->own_name,
              b->plugin->path);
}

static void give_full_name(plugin_set* set, plugin_export* e) {
  e->full_name = arena_format(set->arena, "%s:%s", e->plugin->name, e->own_name);
}

static bool are_namesakes(const plugin_export* a, const plugin_export* b) {
  return a != b && a->kind == b->kind && !strcmp(a->own_name, b->own_name);
}

// A name never changes once it is given, so a private export leaves a shipped one's name free even
// if that plugin has not been loaded.
static bool add_export(plugin_set* set, plugin_export* e, bool is_shipped, diag_place place) {
  size_t length = strlen(e->own_name);
  uint32_t* first = hash_map_slot_bytes(&set->first_named[e->kind], e->own_name, length);
  if (!*first) *first = set->exports.count + 1;
  for (uint32_t i = *first - 1; i < set->exports.count; i++) {
    plugin_export* other = set->exports.items[i];
    if (!are_namesakes(e, other)) continue;
    if (!strcmp(e->plugin->name, other->plugin->name)) {
      plugin_set_report_ambiguity(set, other, e, place);
      return false;
    }
    give_full_name(set, other);
    give_full_name(set, e);
  }
  bool is_reserved =
      !is_shipped && shipper_of(set, e->kind, e->own_name) && !plugin_set_ships(set, e);
  if (is_reserved || hash_map_get_bytes(&set->export_named[e->kind], e->own_name, length)) {
    give_full_name(set, e);
    e->name = e->full_name;
  }
  vec_push(set->arena->heap, &set->exports, e);
  *hash_map_slot_bytes(&set->export_named[e->kind], e->name, strlen(e->name)) = set->exports.count;
  return true;
}

const plugin* members_add(plugin_set* set, const plugin* p, diag_place place) {
  if (plugins_contain(&set->members, p)) return p;
  // Most plugins are shipped ones, and one search of the index tells that for all their exports.
  bool is_shipped = p->export_count && plugin_set_ships(set, p->exports);
  for (uint32_t i = 0; i < p->export_count; i++) {
    if (!add_export(set, &p->exports[i], is_shipped, place)) return NULL;
  }
  vec_push(set->arena->heap, &set->members, p);
  return add_grammar(set, p, place) ? p : NULL;
}

// Among private exports, having been loaded first is no reason to be the one that is meant.
const plugin_export* members_refuse_if_ambiguous(plugin_set* set, const plugin_export* e,
                                                 diag_place place) {
  if (!e->full_name || plugin_set_ships(set, e)) return e;
  uint32_t other = 0;
  while (other < set->exports.count && !are_namesakes(e, set->exports.items[other])) other++;
  if (other == set->exports.count) return e;
  plugin_set_report_ambiguity(set, e, set->exports.items[other], place);
  return NULL;
}
