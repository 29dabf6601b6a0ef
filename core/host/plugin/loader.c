// The search for plugins and for what they hold.
#include "core/host/plugin/loader.h"

#include <string.h>

#include "core/host/platform/file.h"
#include "core/host/plugin/members.h"
#include "core/host/plugin/prelinked.h"
#include "core/host/plugin/shared_object.h"
#include "core/host/support/suggest.h"
#include "core/host/support/text.h"

#define DESCRIPTOR_SYMBOL "spvp_plugin_descriptor"

typedef struct plugin_library {
  void* handle;  // NULL if the cache of prelinked plugins stands in for the file
  const spvp_plugin* descriptor;
  bool is_borrowed;     // from the set's base
  const char* problem;  // why it cannot be used, or NULL
  struct plugin plugin;
} plugin_library;

void plugin_set_open(plugin_set* set, arena* a, const char* plugin_path, const char* installation,
                     diag_sink* sink) {
  *set = (plugin_set){.arena = a, .sink = sink, .paths_tested.heap = a->heap};
  for (int kind = 0; kind < EXPORT_KIND_COUNT; kind++)
    set->export_named[kind].heap = set->first_named[kind].heap = a->heap;
  // An empty entry does not mean the working directory, which is never searched unasked.
  for (const char* at = plugin_path; at && *at; at += *at != '\0') {
    size_t length = strcspn(at, OS_LIST_SEPARATOR);
    if (length) vec_push(a->heap, &set->folders, arena_string(a, at, length));
    at += length;
  }
  if (!installation) return;
  set->installed = arena_format(a, "%s/lib/spvpass", installation);
  vec_push(a->heap, &set->folders, set->installed);
}

void plugin_set_close(plugin_set* set) {
  while (set->libraries.count) {
    const plugin_library* library = vec_pop(&set->libraries);
    if (library->handle && !library->is_borrowed && !set->stays_loaded)
      shared_object_close(library->handle);
  }
}

static bool file_exists(plugin_set* set, const char* path) {
  size_t length = strlen(path);
  uint32_t answer = set->base ? hash_map_get_bytes(&set->base->paths_tested, path, length) : 0;
  if (answer) return answer == 2;
  bool exists = os_exists(path);
  *hash_map_slot_bytes(&set->paths_tested, arena_string(set->arena, path, length), length) =
      1 + exists;
  return exists;
}

static const plugin_library* find_library(const plugin_set* set, const char* path) {
  for (uint32_t i = 0; i < set->libraries.count; i++) {
    if (!strcmp(set->libraries.items[i]->plugin.path, path)) return set->libraries.items[i];
  }
  return NULL;
}

// Only a short-lived program gains from the cache, which is never unloaded.
static const spvp_plugin* find_prelinked(plugin_set* set, const char* path) {
  if (!set->stays_loaded || !set->installed) return NULL;
  if (!set->prelinked) set->prelinked = prelinked_open(set->arena, set->installed);
  return prelinked_find(set->prelinked, path);
}

static void load_file(plugin_set* set, plugin_library* library) {
  plugin* p = &library->plugin;
  if (set->now_loading) *set->now_loading = p->path;
  library->problem =
      shared_object_open(set->arena, p->path, set->stays_loaded, &library->handle, &p->file_digest);
  if (set->now_loading) *set->now_loading = NULL;
  if (library->problem) return;
  library->descriptor = shared_object_symbol(library->handle, DESCRIPTOR_SYMBOL);
  if (library->descriptor) return;
  library->problem =
      "is not a plugin: it does not export " DESCRIPTOR_SYMBOL ". Declare one with SPVP_PLUGIN";
}

static void get_descriptor(plugin_set* set, plugin_library* library) {
  plugin* p = &library->plugin;
  const plugin_library* lender = set->base ? find_library(set->base, p->path) : NULL;
  if (lender) {
    library->is_borrowed = true;
    library->handle = lender->handle;
    library->descriptor = lender->descriptor;
    library->problem = lender->problem;
    p->file_digest = lender->plugin.file_digest;
    return;
  }
  library->descriptor = find_prelinked(set, p->path);
  if (!library->descriptor) load_file(set, library);
}

static const plugin_library* open_library(plugin_set* set, const char* path) {
  const plugin_library* known = find_library(set, path);
  if (known) return known;
  plugin_library* library = ARENA_NEW(set->arena, plugin_library, 1);
  // Without a slash, dlopen would search the system's folders.
  library->plugin.path = arena_format(set->arena, "%s%s", os_folder_length(path) ? "" : "./", path);
  vec_push(set->arena->heap, &set->libraries, library);
  get_descriptor(set, library);
  if (library->problem) return library;
  for (uint32_t i = 0; i + 1 < set->libraries.count; i++) {
    if (set->libraries.items[i]->descriptor == library->descriptor) return set->libraries.items[i];
  }
  library->problem = descriptor_read(set->arena, library->descriptor, &library->plugin);
  return library;
}

static const plugin* open_plugin(plugin_set* set, const char* path, diag_sink* sink,
                                 diag_severity severity, diag_place place) {
  const plugin_library* library = open_library(set, path);
  if (!library->problem) return &library->plugin;
  if (sink) diag_report(sink, severity, place, "'%s' %s.", path, library->problem);
  return NULL;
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

bool plugin_set_open_over(plugin_set* set, arena* a, const plugin_set* base, diag_sink* sink) {
  plugin_set_open(set, a, NULL, NULL, sink);
  set->base = base;
  set->folders = base->folders;
  set->installed = base->installed;
  set->installed_only = base->installed_only;
  set->index = base->index;
  set->names = base->names;
  const spvp_plugin** linked = ARENA_NEW(a, const spvp_plugin*, base->linked.count + 1);
  for (uint32_t i = 0; i < base->linked.count; i++) linked[i] = base->linked.items[i]->descriptor;
  return plugin_set_link(set, &(spvp_bundle){.plugins = linked});
}

static const plugin* add_existing_file(plugin_set* set, const char* path, diag_place place) {
  const plugin* p = open_plugin(set, path, set->sink, DIAG_ERROR, place);
  return p ? members_add(set, p, place) : NULL;
}

static size_t library_suffix_length(const char* path) {
  if (file_has_suffix(path, ".so")) return strlen(".so");
  return file_has_suffix(path, ".dll") ? strlen(".dll") : 0;
}

// So that Linux and Windows can share a pipeline, the other system's name for a plugin stands for
// this system's file beside it. MSVC and CMake build acme.dll where others build libacme.so.
static const char* native_file(plugin_set* set, const char* path) {
  size_t suffix = library_suffix_length(path);
  if (!suffix || file_has_suffix(path, OS_LIBRARY_SUFFIX)) return path;
  const char* name = os_file_name(path);
  const char* folder = arena_string(set->arena, path, os_folder_length(path));
  const char* stem = arena_string(set->arena, name, strlen(name) - suffix);
  const char* stems[] = {
      stem, strncmp(stem, "lib", 3) ? arena_format(set->arena, "lib%s", stem) : stem + 3};
  for (size_t i = 0; i < COUNT_OF(stems); i++) {
    const char* native = arena_format(set->arena, "%s%s" OS_LIBRARY_SUFFIX, folder, stems[i]);
    if (file_exists(set, native)) return native;
  }
  return file_exists(set, path) ? path
                                : arena_format(set->arena, "%s%s" OS_LIBRARY_SUFFIX, folder, stem);
}

const plugin* plugin_set_add_file(plugin_set* set, const char* path, diag_place place) {
  if (set->installed_only) {
    diag_report(
        set->sink, DIAG_ERROR, place,
        "The plugin '%s' was not loaded, because only installed plugins are allowed. If you "
        "trust it, install it and give its bare name.",
        path);
    return NULL;
  }
  path = native_file(set, path);
  if (file_exists(set, path)) return add_existing_file(set, path, place);
  diag_report(
      set->sink, DIAG_ERROR, place,
      "Plugin not found: there is no file '%s'. A plugin's path is relative to the pipeline "
      "that names it.",
      path);
  return NULL;
}

// The file of a bare name in a folder, or NULL.
static const char* file_in(plugin_set* set, const char* folder, const char* name) {
  const char* path = arena_format(set->arena, "%s/lib%s" OS_LIBRARY_SUFFIX, folder, name);
  if (file_exists(set, path)) return path;
  path = arena_format(set->arena, "%s/%s" OS_LIBRARY_SUFFIX, folder, name);
  return file_exists(set, path) ? path : NULL;
}

// The same in the first `folder_count` folders.
static const char* find_file(plugin_set* set, const char* name, uint32_t folder_count) {
  for (uint32_t i = 0; i < folder_count && !os_folder_length(name); i++) {
    const char* path = file_in(set, set->folders.items[i], name);
    if (path) return path;
  }
  return NULL;
}

path_vec plugin_set_names(plugin_set* set) {
  if (set->names.count) return set->names;
  path_vec names = {0};
  hash_map seen = {.heap = set->arena->heap};
  for (uint32_t i = 0; i < set->folders.count; i++) {
    path_vec files = file_list(set->arena, set->folders.items[i], "", OS_LIBRARY_SUFFIX);
    for (uint32_t j = 0; j < files.count; j++) {
      const char* name = files.items[j];
      if (!strncmp(name, "lib", 3)) name += 3;
      if (!(*hash_map_slot_bytes(&seen, name, strlen(name)))++) {
        vec_push(set->arena->heap, &names, name);
      }
    }
  }
  return set->names = names;
}

// What to do about a name that was not found.
static const char* advise(plugin_set* set, const char* name, diag_place place) {
  if (set->installed_only) return "Only installed plugins are allowed.";
  if (!set->folders.count) return "No installation was given, so only linked plugins are found.";
  size_t length = place.file ? os_folder_length(place.file) : 0;
  if (length && length > os_root_length(place.file)) length--;
  const char* folder = length ? arena_string(set->arena, place.file, length) : ".";
  const char* nearby = os_folder_length(name) ? NULL : file_in(set, folder, name);
  if (nearby) {
    return arena_format(set->arena, "There is %s. To use it, add `--plugin-path %s`.", nearby,
                        folder);
  }
  return "Give a plugin's path with --plugin or under `plugins`, or with --plugin-path the folder "
         "of its " OS_LIBRARY_SUFFIX " file.";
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

const plugin* plugin_set_add_named(plugin_set* set, const char* name, diag_place place) {
  const plugin* linked = find_linked(set, name);
  if (linked) return members_add(set, linked, place);
  const char* path = find_file(set, name, set->folders.count);
  if (path) return add_existing_file(set, path, place);
  suggestion nearest = {.typed = name, .length = strlen(name)};
  for (uint32_t i = 0; i < set->linked.count; i++)
    suggestion_offer(&nearest, set->linked.items[i]->name);
  path_vec names = plugin_set_names(set);
  for (uint32_t i = 0; i < names.count; i++) suggestion_offer(&nearest, names.items[i]);
  const char* what = arena_format(
      set->arena, "Plugin '%s' not found: there is no lib%s" OS_LIBRARY_SUFFIX ".%s", name, name,
      strchr(name, '.') ? " For a file of that name, start with './'." : "");
  report_missing(set, what, &nearest, place);
  return NULL;
}

bool plugin_is_path(const char* spelling) {
  return os_folder_length(spelling) || library_suffix_length(spelling);
}

const plugin* plugin_set_add(plugin_set* set, const char* spelling, diag_place place) {
  return (plugin_is_path(spelling) ? plugin_set_add_file : plugin_set_add_named)(set, spelling,
                                                                                 place);
}

plugin_vec plugin_set_scan(plugin_set* set, diag_sink* sink) {
  plugin_vec plugins = {0};
  for (uint32_t i = 0; i < set->members.count; i++) {
    vec_push(set->arena->heap, &plugins, set->members.items[i]);
  }
  for (uint32_t i = 0; i < set->linked.count; i++) {
    if (!plugins_contain(&plugins, set->linked.items[i]))
      vec_push(set->arena->heap, &plugins, set->linked.items[i]);
  }
  path_vec names = plugin_set_names(set);
  for (uint32_t i = 0; i < names.count; i++) {
    if (find_linked(set, names.items[i])) continue;
    const char* path = find_file(set, names.items[i], set->folders.count);
    const plugin* p = path ? open_plugin(set, path, sink, DIAG_WARNING, (diag_place){0}) : NULL;
    if (p && !plugins_contain(&plugins, p)) vec_push(set->arena->heap, &plugins, p);
  }
  return plugins;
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
      if (e->kind != kind && !strcmp(e->own_name, name)) other_kind = e;
      if (e->kind != kind) continue;
      suggestion_offer(&nearest, e->own_name);
      if (strcmp(e->own_name, name)) continue;
      if (found) {
        plugin_set_report_ambiguity(set, found, e, place);
        return NULL;
      }
      found = e;
    }
  }
  if (found) return members_add(set, found->plugin, place) ? found : NULL;
  if (other_kind) {
    diag_report(set->sink, DIAG_ERROR, place, "'%s' is %s %s, not a %s.", name,
                other_kind->kind == EXPORT_ANALYSIS ? "an" : "a",
                export_kind_name(other_kind->kind), export_kind_name(kind));
    return NULL;
  }
  const char* what = arena_format(set->arena, "Unknown %s '%s'.", export_kind_name(kind), name);
  report_missing(set, what, &nearest, place);
  // A plugin that cannot be loaded may be the one that was meant.
  plugin_set_scan(set, set->sink);
  return NULL;
}

// Two plugins may have one name if their exports differ, so one with the export is preferred.
static const plugin* named_among(plugin_vec plugins, const char* name, export_kind kind,
                                 const char* own_name) {
  const plugin* found = NULL;
  for (uint32_t i = 0; i < plugins.count; i++) {
    const plugin* p = plugins.items[i];
    if (!strcmp(p->name, name) && (!found || plugin_export_named(p, kind, own_name))) found = p;
  }
  return found;
}

// A plugin's file usually has its name, which saves loading all the others.
static const plugin* require_plugin(plugin_set* set, const char* name, export_kind kind,
                                    const char* own_name, diag_place place) {
  const plugin* p = named_among(set->members, name, kind, own_name);
  if (!p && !find_linked(set, name) && !find_file(set, name, set->folders.count))
    p = named_among(plugin_set_scan(set, NULL), name, kind, own_name);
  return p ? members_add(set, p, place) : plugin_set_add_named(set, name, place);
}

static const plugin_export* require_in_full(plugin_set* set, export_kind kind, const char* name,
                                            diag_place place) {
  const char* own_name = strchr(name, ':') + 1;
  const char* owner = arena_string(set->arena, name, (size_t)(own_name - 1 - name));
  const plugin* p = require_plugin(set, owner, kind, own_name, place);
  const plugin_export* e = p ? plugin_export_named(p, kind, own_name) : NULL;
  if (e || !p) return e;
  suggestion nearest = {.typed = own_name, .length = strlen(own_name)};
  for (uint32_t i = 0; i < p->export_count; i++) {
    if (p->exports[i].kind == kind) suggestion_offer(&nearest, p->exports[i].own_name);
  }
  diag_report(set->sink, DIAG_ERROR, place, "The plugin '%s' has no %s '%s'.%s\n  It is in %s.",
              p->name, export_kind_name(kind), own_name, suggestion_hint(&nearest, set->arena),
              p->path);
  return NULL;
}

const plugin_export* plugin_set_require(plugin_set* set, export_kind kind, const char* name,
                                        diag_place place) {
  if (strchr(name, ':')) return require_in_full(set, kind, name, place);
  uint32_t known = hash_map_get_bytes(&set->export_named[kind], name, strlen(name));
  if (known) return members_refuse_if_ambiguous(set, set->exports.items[known - 1], place);
  for (uint32_t i = 0; i < set->linked.count; i++) {
    const plugin_export* e = plugin_export_named(set->linked.items[i], kind, name);
    if (e) return members_add(set, e->plugin, place) ? e : NULL;
  }
  // A file of that name in the user's folders, then the index, then a file installed later.
  const char* bare_names[] = {name, members_indexed_plugin(set, name), name};
  for (uint32_t i = 0; i < COUNT_OF(bare_names); i++) {
    uint32_t folder_count = set->folders.count - (i == 0 && set->installed);
    const char* path = bare_names[i] ? find_file(set, bare_names[i], folder_count) : NULL;
    if (!path) continue;
    const plugin* p = open_plugin(set, path, set->sink, DIAG_ERROR, place);
    if (!p) return NULL;
    const plugin_export* e = plugin_export_named(p, kind, name);
    if (e) return members_add(set, p, place) ? e : NULL;
  }
  return require_by_scan(set, kind, name, place);
}
