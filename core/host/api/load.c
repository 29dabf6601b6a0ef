// The public functions that load a pipeline. An spvp_pipeline is the host's pipeline.
#include "core/host/api/call.h"
#include "core/host/pipeline/pipeline.h"
#include "core/host/platform/path.h"
#include "core/host/support/arena.h"

static const options_layout layout = OPTIONS_LAYOUT(spvp_load_options, defines);

typedef struct loading {
  api_call call;
  spvp_load_options options;
  struct arena arena;
  const char *name, *yaml;  // one of them
  size_t size;
  pipeline* loaded;
  bool lacked_memory;
} loading;

static void load_guarded(void* data) {
  loading* l = data;
  const spvp_load_options* o = &l->options;
  char own[OS_PATH_MAX];
  pipeline_config config = {
      .installation = o->installation ? o->installation : library_installation(own),
      .plugin_path = o->plugin_path,
      .installed_only = o->flags & SPVP_LOAD_INSTALLED_PLUGINS_ONLY,
      .linked = o->linked,
      .lacked_memory = &l->lacked_memory,
      .allocator = o->allocator,
  };
  call_read_overrides(&l->call, &l->arena, o->defines, o->options, &config);
  if (l->yaml) l->size = call_trim_terminator(l->yaml, l->size);
  l->loaded = l->name ? pipeline_load(l->name, &config, &l->call.sink)
                      : pipeline_load_text(l->yaml, l->size, NULL, &config, &l->call.sink);
}

static spvp_outcome load(loading* l, const char* argument, const spvp_load_options* options,
                         spvp_pipeline** result) {
  bool is_understood = call_read_options(&l->options, &layout, options);
  call_begin(&l->call, l->options.report, l->options.user);
  uint32_t unknown_flags = l->options.flags & ~(uint32_t)SPVP_LOAD_INSTALLED_PLUGINS_ONLY;
  heap h = {.allocator = l->options.allocator};
  l->arena.heap = &h;
  if (!is_understood) {
    call_refuse_options(&l->call, &layout, options);
  } else if (unknown_flags) {
    diag_error(&l->call.sink, "The flags 0x%x need a newer library than spvpass %s.", unknown_flags,
               spvp_library_version());
  } else if (call_accepts_allocator(&l->call, l->options.allocator) &&
             call_needs(&l->call, result, "pipeline") &&
             call_needs(&l->call, l->name ? l->name : l->yaml, argument)) {
    heap_guard_reporting(&h, &l->call.sink, load_guarded, l);
    l->lacked_memory |= h.has_refused;
  }
  heap_release(&h);
  if (result) *result = (spvp_pipeline*)l->loaded;
  return call_end(&l->call, l->loaded, l->lacked_memory);
}

spvp_outcome spvp_pipeline_load(const char* name, const spvp_load_options* options,
                                spvp_pipeline** pipeline) {
  return load(&(loading){.name = name}, "name", options, pipeline);
}

spvp_outcome spvp_pipeline_load_text(const char* yaml, size_t size,
                                     const spvp_load_options* options, spvp_pipeline** pipeline) {
  return load(&(loading){.yaml = yaml, .size = size}, "yaml", options, pipeline);
}

void spvp_pipeline_free(spvp_pipeline* pipeline) { pipeline_free((struct pipeline*)pipeline); }
