// The search for plugins and for what they hold.
#include "core/host/plugin/loader.h"

#include <string.h>

#include "core/host/grammar/private.h"
#include "core/host/platform/file.h"
#include "core/host/plugin/shared_object.h"
#include "core/host/support/suggest.h"
#include "core/host/support/text.h"

#define DESCRIPTOR_SYMBOL "spvp_plugin_descriptor"

typedef struct plugin_library {
  void* handle;
  const char* problem;  // why it cannot be used, or NULL
  struct plugin plugin;
} plugin_library;

void plugin_set_open(plugin_set* set, arena* a, const char* plugin_path, const char* installation,
                     diag_sink* sink) {
  *set = (plugin_set){.arena = a, .sink = sink};
  for (int kind = 0; kind < EXPORT_KIND_COUNT; kind++) set->export_named[kind].heap = a->heap;
  // An empty entry does not mean the working directory, which is never searched unasked.
  for (const char* at = plugin_path; at && *at; at += *at == ':') {
    size_t length = strcspn(at, ":");
    if (length) vec_push(a->heap, &set->folders, arena_string(a, at, length));
    at += length;
  }
  if (!installation) return;
  set->installed = arena_format(a, "%s/lib/spvpass", installation);
  vec_push(a->heap, &set->folders, set->installed);
}

void plugin_set_close(plugin_set* set) {
  while (set->libraries.count) {
    void* handle = vec_pop(&set->libraries)->handle;
    if (handle && !set->stays_loaded) shared_object_close(handle);
  }
}

static const char* inspect(arena* a, plugin_library* library) {
  const spvp_plugin* descriptor = shared_object_symbol(library->handle, DESCRIPTOR_SYMBOL);
  if (descriptor) return descriptor_read(a, descriptor, &library->plugin);
  return "is not a plugin: it does not export " DESCRIPTOR_SYMBOL ". Declare one with SPVP_PLUGIN";
}

static const plugin_library* open_library(plugin_set* set, const char* path) {
  for (uint32_t i = 0; i < set->libraries.count; i++) {
    if (!strcmp(set->libraries.items[i]->plugin.path, path)) return set->libraries.items[i];
  }
  plugin_library* library = ARENA_NEW(set->arena, plugin_library, 1);
  // Without a slash, dlopen would search the system's folders.
  library->plugin.path = arena_format(set->arena, "%s%s", strchr(path, '/') ? "" : "./", path);
  vec_push(set->arena->heap, &set->libraries, library);
  if (set->now_loading) *set->now_loading = library->plugin.path;
  library->problem =
      shared_object_open(set->arena, library->plugin.path, set->stays_loaded, &library->handle);
  if (set->now_loading) *set->now_loading = NULL;
  if (library->problem) return library;
  for (uint32_t i = 0; i + 1 < set->libraries.count; i++) {
    if (set->libraries.items[i]->handle == library->handle) return set->libraries.items[i];
  }
  library->problem = inspect(set->arena, library);
  return library;
}

static const plugin* open_plugin(plugin_set* set, const char* path, diag_sink* sink,
                                 diag_severity severity, diag_place place) {
  const plugin_library* library = open_library(set, path);
  if (!library->problem) return &library->plugin;
  if (sink) diag_report(sink, severity, place, "'%s' %s.", path, library->problem);
  return NULL;
}

static bool contains(const plugin_vec* plugins, const plugin* p) {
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

static bool add_member(plugin_set* set, const plugin* p, diag_place place) {
  if (contains(&set->members, p)) return true;
  for (uint32_t i = 0; i < p->export_count; i++) {
    const plugin_export* e = &p->exports[i];
    uint32_t* slot = hash_map_slot_bytes(&set->export_named[e->kind], e->name, strlen(e->name));
    if (*slot) {
      const plugin* other = set->exports.items[*slot - 1]->plugin;
      diag_report(set->sink, DIAG_ERROR, place,
                  "Two plugins have a %s named '%s'. Rename it in one, or load only one.\n"
                  "  '%s', from %s\n  '%s', from %s",
                  export_kind_name(e->kind), e->name, other->name, other->path, p->name, p->path);
      return false;
    }
    vec_push(set->arena->heap, &set->exports, e);
    *slot = set->exports.count;
  }
  vec_push(set->arena->heap, &set->members, p);
  return add_grammar(set, p, place);
}

static const plugin* find_linked(const plugin_set* set, const char* name) {
  for (uint32_t i = 0; i < set->linked.count; i++) {
    if (!strcmp(set->linked.items[i]->name, name)) return set->linked.items[i];
  }
  return NULL;
}

bool plugin_set_link(plugin_set* set, const spvp_bundle* bundle) {
  for (uint32_t number = 1; bundle; bundle = bundle->next) {
    for (const spvp_plugin* const* at = bundle->plugins; at && *at; at++, number++) {
      plugin* p = ARENA_NEW(set->arena, plugin, 1);
      p->path = "the program";
      const char* problem = descriptor_read(set->arena, *at, p);
      if (problem) {
        diag_error(set->sink, "Linked plugin number %u %s.", number, problem);
        return false;
      }
      if (!find_linked(set, p->name)) vec_push(set->arena->heap, &set->linked, p);
    }
  }
  return true;
}

static bool add_existing_file(plugin_set* set, const char* path, diag_place place) {
  const plugin* p = open_plugin(set, path, set->sink, DIAG_ERROR, place);
  return p && add_member(set, p, place);
}

bool plugin_set_add_file(plugin_set* set, const char* path, diag_place place) {
  if (set->installed_only) {
    diag_report(
        set->sink, DIAG_ERROR, place,
        "The plugin '%s' was not loaded, because only installed plugins are allowed. If you "
        "trust it, install it and give its bare name.",
        path);
    return false;
  }
  if (os_exists(path)) return add_existing_file(set, path, place);
  diag_report(
      set->sink, DIAG_ERROR, place,
      "Plugin not found: there is no file '%s'. A plugin's path is relative to the pipeline "
      "that names it.",
      path);
  return false;
}

// The file of a bare name in a folder, or NULL.
static const char* file_in(arena* a, const char* folder, const char* name) {
  const char* path = arena_format(a, "%s/lib%s.so", folder, name);
  if (os_exists(path)) return path;
  path = arena_format(a, "%s/%s.so", folder, name);
  return os_exists(path) ? path : NULL;
}

// The same in the first `folder_count` folders.
static const char* find_file(plugin_set* set, const char* name, uint32_t folder_count) {
  for (uint32_t i = 0; i < folder_count && !strchr(name, '/'); i++) {
    const char* path = file_in(set->arena, set->folders.items[i], name);
    if (path) return path;
  }
  return NULL;
}

path_vec plugin_set_names(plugin_set* set) {
  path_vec names = {0};
  hash_map seen = {.heap = set->arena->heap};
  for (uint32_t i = 0; i < set->folders.count; i++) {
    path_vec files = file_list(set->arena, set->folders.items[i], "", ".so");
    for (uint32_t j = 0; j < files.count; j++) {
      const char* name = files.items[j];
      if (!strncmp(name, "lib", 3)) name += 3;
      if (!(*hash_map_slot_bytes(&seen, name, strlen(name)))++) {
        vec_push(set->arena->heap, &names, name);
      }
    }
  }
  return names;
}

// What to do about a name that was not found.
static const char* advise(plugin_set* set, const char* name, diag_place place) {
  if (set->installed_only) return "Only installed plugins are allowed.";
  if (!set->folders.count) return "No installation was given, so only linked plugins are found.";
  const char* slash = place.file ? strrchr(place.file, '/') : NULL;
  const char* folder = slash ? arena_string(set->arena, place.file, slash - place.file) : ".";
  const char* nearby = strchr(name, '/') ? NULL : file_in(set->arena, folder, name);
  if (nearby) {
    return arena_format(set->arena, "There is %s. To use it, add `--plugin-path %s`.", nearby,
                        folder);
  }
  return "Give a plugin's path with --plugin or under `plugins`, or with --plugin-path the folder "
         "of its .so file.";
}

static void report_missing(plugin_set* set, const char* what, const suggestion* nearest,
                           diag_place place) {
  text message = {.heap = set->arena->heap};
  text_format(&message, "%s%s", what, suggestion_hint(nearest, set->arena));
  for (uint32_t i = 0; i < set->folders.count; i++) {
    const char* folder = set->folders.items[i];
    bool is_file = os_exists(folder) && !file_is_folder(folder);
    text_format(&message, "\n  searched %s%s", folder, is_file ? ", which is not a folder" : "");
  }
  diag_report(set->sink, DIAG_ERROR, place, "%s\n  %s", text_string(&message),
              advise(set, nearest->typed, place));
}

bool plugin_set_add_named(plugin_set* set, const char* name, diag_place place) {
  const plugin* linked = find_linked(set, name);
  if (linked) return add_member(set, linked, place);
  const char* path = find_file(set, name, set->folders.count);
  if (path) return add_existing_file(set, path, place);
  suggestion nearest = {.typed = name, .length = strlen(name)};
  for (uint32_t i = 0; i < set->linked.count; i++)
    suggestion_offer(&nearest, set->linked.items[i]->name);
  path_vec names = plugin_set_names(set);
  for (uint32_t i = 0; i < names.count; i++) suggestion_offer(&nearest, names.items[i]);
  const char* what =
      arena_format(set->arena, "Plugin '%s' not found: there is no lib%s.so.%s", name, name,
                   strchr(name, '.') ? " For a file of that name, start with './'." : "");
  report_missing(set, what, &nearest, place);
  return false;
}

bool plugin_is_path(const char* spelling) {
  return strchr(spelling, '/') || file_has_suffix(spelling, ".so");
}

bool plugin_set_add(plugin_set* set, const char* spelling, diag_place place) {
  return (plugin_is_path(spelling) ? plugin_set_add_file : plugin_set_add_named)(set, spelling,
                                                                                 place);
}

plugin_vec plugin_set_scan(plugin_set* set, diag_sink* sink) {
  plugin_vec plugins = {0};
  for (uint32_t i = 0; i < set->members.count; i++) {
    vec_push(set->arena->heap, &plugins, set->members.items[i]);
  }
  for (uint32_t i = 0; i < set->linked.count; i++) {
    if (!contains(&plugins, set->linked.items[i]))
      vec_push(set->arena->heap, &plugins, set->linked.items[i]);
  }
  path_vec names = plugin_set_names(set);
  for (uint32_t i = 0; i < names.count; i++) {
    if (find_linked(set, names.items[i])) continue;
    const char* path = find_file(set, names.items[i], set->folders.count);
    const plugin* p = path ? open_plugin(set, path, sink, DIAG_WARNING, (diag_place){0}) : NULL;
    if (p && !contains(&plugins, p)) vec_push(set->arena->heap, &plugins, p);
  }
  return plugins;
}

// The bare name of the plugin that the installation's index gives for a pass or check, or NULL.
static const char* indexed_plugin(plugin_set* set, const char* name) {
  if (!set->index) {
    file_contents index = {0};
    if (set->installed) {
      const char* path = arena_format(set->arena, "%s/passes.index", set->installed);
      file_read(set->arena->heap, path, &index, &(diag_sink){0});
    }
    set->index = index.bytes ? index.bytes : "";
  }
  size_t length = strlen(name);
  for (const char* line = set->index; *line; line += strspn(line, "\n")) {
    size_t end = strcspn(line, "\n");
    if (length < end && line[length] == ' ' && !memcmp(line, name, length)) {
      return arena_string(set->arena, line + length + 1, end - length - 1);
    }
    line += end;
  }
  return NULL;
}

// The last resort, which also finds the nearest name and a clash.
static const plugin_export* require_by_scan(plugin_set* set, export_kind kind, const char* name,
                                            diag_place place) {
  plugin_vec plugins = plugin_set_scan(set, NULL);
  suggestion nearest = {.typed = name, .length = strlen(name)};
  const plugin_export *found = NULL, *other_kind = NULL;
  for (uint32_t i = 0; i < plugins.count; i++) {
    for (uint32_t j = 0; j < plugins.items[i]->export_count; j++) {
      const plugin_export* e = &plugins.items[i]->exports[j];
      if (e->kind != kind && !strcmp(e->name, name)) other_kind = e;
      if (e->kind != kind) continue;
      suggestion_offer(&nearest, e->name);
      if (strcmp(e->name, name)) continue;
      if (!add_member(set, e->plugin, place)) return NULL;
      found = e;
    }
  }
  if (found) return found;
  if (other_kind) {
    diag_report(set->sink, DIAG_ERROR, place, "'%s' is a %s, not a %s.", name,
                export_kind_name(other_kind->kind), export_kind_name(kind));
    return NULL;
  }
  const char* what = arena_format(set->arena, "Unknown %s '%s'.", export_kind_name(kind), name);
  report_missing(set, what, &nearest, place);
  // A plugin that cannot be loaded may be the one that was meant.
  plugin_set_scan(set, set->sink);
  return NULL;
}

const plugin_export* plugin_set_require(plugin_set* set, export_kind kind, const char* name,
                                        diag_place place) {
  uint32_t known = hash_map_get_bytes(&set->export_named[kind], name, strlen(name));
  if (known) return set->exports.items[known - 1];
  for (uint32_t i = 0; i < set->linked.count; i++) {
    const plugin_export* e = plugin_export_named(set->linked.items[i], kind, name);
    if (e) return add_member(set, e->plugin, place) ? e : NULL;
  }
  // A file of that name in the user's folders, then the index, then a file installed later.
  const char* bare_names[] = {name, indexed_plugin(set, name), name};
  for (uint32_t i = 0; i < COUNT_OF(bare_names); i++) {
    uint32_t folder_count = set->folders.count - (i == 0 && set->installed);
    const char* path = bare_names[i] ? find_file(set, bare_names[i], folder_count) : NULL;
    if (!path) continue;
    const plugin* p = open_plugin(set, path, set->sink, DIAG_ERROR, place);
    if (!p) return NULL;
    const plugin_export* e = plugin_export_named(p, kind, name);
    if (e) return add_member(set, p, place) ? e : NULL;
  }
  return require_by_scan(set, kind, name, place);
}
