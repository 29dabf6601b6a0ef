// A plugin's descriptor, checked and copied into this host's layout.
#ifndef CORE_HOST_PLUGIN_DESCRIPTOR_H
#define CORE_HOST_PLUGIN_DESCRIPTOR_H

#include <spvpass/fuzz.h>
#include <spvpass/grammar.h>

#include "core/host/support/arena.h"

typedef enum export_kind {
  EXPORT_PASS,
  EXPORT_CHECK,
  EXPORT_TRANSFORMATION,
  EXPORT_METRIC,
  EXPORT_REDUCTION,
  EXPORT_ANALYSIS,
  EXPORT_KIND_COUNT,
} export_kind;

// Words that a fuzz record keeps for itself: a kind, and two keys of every entry.
#define DECLARATION_KIND "declare"
#define KIND_KEY "kind"
#define SPARE_IDS_KEY "spare-ids"

// Something that a plugin offers by name. Only `full_name` may be NULL.
typedef struct plugin_export {
  export_kind kind;
  // No other export of its kind in its plugin_set has this name. It is `own_name`, unless a shipped
  // or an earlier plugin has that, and then it is PLUGIN:NAME.
  const char* name;
  const char* own_name;   // as the plugin declares it
  const char* full_name;  // PLUGIN:NAME if another plugin has the same `own_name`; else NULL
  const char* summary;
  const spvp_option* options;
  uint32_t option_count;
  const char* const* outputs;  // the names of a pass's extra outputs
  uint32_t output_count;
  const struct plugin* plugin;
  union {
    spvp_pass pass;
    spvp_check check;
    spvp_transformation transformation;
    spvp_metric metric;
    spvp_reduction reduction;
    spvp_offered_analysis analysis;
  };
} plugin_export;

typedef struct plugin {
  const char* name;
  const char* version;
  const char* path;
  const spvp_plugin* descriptor;
  uint64_t file_digest;                  // 0 if it is linked, or if its set stays loaded
  const char* finished_by;               // or NULL
  bool checks_handles;                   // it was built with SPVP_DEBUG
  const struct spvp_compiler* compiler;  // or NULL
  plugin_export* exports;
  uint32_t export_count;
  const spvp_extension* extensions;  // whose arrays have this host's item sizes
  uint32_t extension_count;
} plugin;

static inline const char* export_kind_name(export_kind kind) {
  static const char* const names[EXPORT_KIND_COUNT] = {"pass",   "check",     "transformation",
                                                       "metric", "reduction", "analysis"};
  return names[kind];
}

// The name that means this export in a file which declares all the plugins of its set.
static inline const char* export_written_name(const plugin_export* e) {
  return e->full_name ? e->full_name : e->name;
}

// Fills all of `p` but its path. Returns NULL, or what is wrong, as the rest of a sentence whose
// subject is the plugin. Needs a heap_guard.
const char* descriptor_read(arena* a, const spvp_plugin* descriptor, plugin* p);

// NULL if it has none of that kind and `own_name`.
const plugin_export* plugin_export_named(const plugin* p, export_kind kind, const char* name);

#endif
