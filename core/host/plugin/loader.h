// Finds and loads plugins. All but plugin_set_close need a heap_guard. A function that fails
// reports one error, at `place`.
#ifndef CORE_HOST_PLUGIN_LOADER_H
#define CORE_HOST_PLUGIN_LOADER_H

#include <spvpass/embed.h>

#include "core/host/plugin/descriptor.h"
#include "core/host/support/file.h"
#include "core/host/support/hash_map.h"

typedef VEC(const plugin*) plugin_vec;

// The plugins of one pipeline.
typedef struct plugin_set {
  struct arena* arena;
  diag_sink* sink;
  path_vec folders;          // in search order
  const char* installed;     // the last of them, or NULL without an installation
  const char* index;         // the text of its passes.index, once read
  bool installed_only;       // no plugin may be given by its path
  bool stays_loaded;         // closing the set unloads nothing
  const char** now_loading;  // unless NULL, holds a path while that file's initialisers may run
  plugin_vec linked;         // those in the program, which hide files
  plugin_vec members;
  struct grammar* grammar;  // what they add, or NULL. It needs only the arena
  VEC(plugin_export*) exports;
  // By export_kind, from a `name` and from the first of an `own_name` to an index plus one.
  hash_map export_named[EXPORT_KIND_COUNT], first_named[EXPORT_KIND_COUNT];
  VEC(struct plugin_library*) libraries;  // all that are open, members or not
  hash_map paths_tested;                  // to 1 if there was no such file, and 2 if there was
  path_vec names;                         // what plugin_set_names found
  struct prelinked_cache* prelinked;      // the installation's, once it was needed
  const struct plugin_set* base;          // or NULL
} plugin_set;

// `plugin_path` lists folders, separated by OS_LIST_SEPARATOR. It and `installation` may be NULL.
void plugin_set_open(plugin_set* set, arena* a, const char* plugin_path, const char* installation,
                     diag_sink* sink);
// Opens a set without members that sees the files as `base` saw them, and borrows its libraries.
// `base` is only read, and must outlive it. False after reporting an error.
bool plugin_set_open_over(plugin_set* set, arena* a, const plugin_set* base, diag_sink* sink);
// Unloads the libraries. The memory goes with the arena.
void plugin_set_close(plugin_set* set);

// Makes the plugins of a chain of bundles, which may be NULL, available by name.
bool plugin_set_link(plugin_set* set, const spvp_bundle* bundle);

// Adds a member by the path of its file, or by its bare name, and returns it or NULL.
const plugin* plugin_set_add_file(plugin_set* set, const char* path, diag_place place);
const plugin* plugin_set_add_named(plugin_set* set, const char* name, diag_place place);
// Either of those, as plugin_is_path tells.
const plugin* plugin_set_add(plugin_set* set, const char* spelling, diag_place place);
bool plugin_is_path(const char* spelling);

// Whether the installation's index or the program's bundle has this very export.
bool plugin_set_ships(plugin_set* set, const plugin_export* e);
// Reports that a bare name could mean either of two exports.
void plugin_set_report_ambiguity(plugin_set* set, const plugin_export* a, const plugin_export* b,
                                 diag_place place);

// The export that NAME or PLUGIN:NAME means where no plugin is declared. A bare name is the shipped
// export's if there is one. If no member has it, this looks in the folders and adds its plugin.
const plugin_export* plugin_set_require(plugin_set* set, export_kind kind, const char* name,
                                        diag_place place);

// The bare names of the plugins in the folders, each once.
path_vec plugin_set_names(plugin_set* set);

// The members, then every plugin in the folders that an earlier one's file name does not hide.
// It loads them all. Those that are broken are left out, with a warning to `sink` unless it is
// NULL.
plugin_vec plugin_set_scan(plugin_set* set, diag_sink* sink);

#endif
