// The public functions that load a pipeline. An spvp_pipeline is the host's pipeline.
#include <string.h>

#include "core/host/api/call.h"
#include "core/host/pipeline/opt_flags.h"
#include "core/host/platform/path.h"
#include "core/host/support/arena.h"

static const options_layout layout = OPTIONS_LAYOUT(spvp_load_options, defines);

typedef struct loading {
  api_call call;
  spvp_load_options options;
  struct arena arena;
  const char *name, *yaml;  // one of these and `flags`
  const char* const* flags;
  size_t size;
  pipeline* loaded;
  bool lacked_memory;
} loading;

// Returns whether it took `next` for the flag's value.
static bool add_flag(opt_flags* f, const char* word, const char* next) {
  size_t length = strcspn(word, "=");
  const char* name = strncmp(word, "--", 2) ? "" : arena_string(f->r.arena, word + 2, length - 2);
  const char* value = word[length] ? word + length + 1 : NULL;
  opt_setting setting = opt_flags_setting(name);
  if (!setting) {
    opt_flag_result result = opt_flags_add_step(f, word, next);
    if (result.refusal) reader_fail(&f->r, (diag_place){0}, "%s", result.refusal);
    return result.took_next;
  }
  bool takes_next = setting == OPT_SETTING_WITH_VALUE && !value;
  if (takes_next && !next) reader_fail(&f->r, (diag_place){0}, "--%s needs a value.", name);
  if (setting == OPT_SWITCH && value)
    reader_fail(&f->r, (diag_place){0}, "--%s takes no value.", name);
  opt_flags_add_setting(f, name, takes_next ? next : value);
  return takes_next;
}

static pipeline* load_flags(loading* l, pipeline_config* config) {
  opt_flags f = {.r = {&l->arena, &l->call.sink},
                 .installation = config->installation,
                 .linked = config->linked};
  for (const char* const* at = l->flags; *at; at++)
    at += add_flag(&f, at[0], at[1] && *at[1] != '-' ? at[1] : NULL);
  for (uint32_t i = 0; i < config->override_count; i++)
    vec_push(l->arena.heap, &f.request.overrides, config->overrides[i]);
  return pipeline_load_request(&f.request, config, &l->call.sink);
}

static void ask_for_stages(arena* a, pipeline_config* config) {
  pipeline_override* all = ARENA_NEW(a, pipeline_override, config->override_count + 1);
  for (uint32_t i = 0; i < config->override_count; i++) all[i] = config->overrides[i];
  all[config->override_count++] = (pipeline_override){OVERRIDE_STAGES, "", ""};
  config->overrides = all;
}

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
  if (o->flags & SPVP_LOAD_FOR_STAGES) ask_for_stages(&l->arena, &config);
  if (l->yaml) l->size = call_trim_terminator(l->yaml, l->size);
  l->loaded = l->flags  ? load_flags(l, &config)
              : l->name ? pipeline_load(l->name, &config, &l->call.sink)
                        : pipeline_load_text(l->yaml, l->size, NULL, &config, &l->call.sink);
}

static spvp_outcome load(loading* l, const void* source, const char* argument,
                         const spvp_load_options* options, spvp_pipeline** result) {
  bool is_understood = call_read_options(&l->options, &layout, options);
  call_begin(&l->call, l->options.report, l->options.user);
  uint32_t unknown_flags =
      l->options.flags & ~(uint32_t)(SPVP_LOAD_INSTALLED_PLUGINS_ONLY | SPVP_LOAD_FOR_STAGES);
  heap h = {.allocator = l->options.allocator};
  l->arena.heap = &h;
  if (!is_understood) {
    call_refuse_options(&l->call, &layout, options);
  } else if (unknown_flags) {
    diag_error(&l->call.sink, "The flags 0x%x need a newer library than spvpass %s.", unknown_flags,
               spvp_library_version());
  } else if (call_accepts_allocator(&l->call, l->options.allocator) &&
             call_needs(&l->call, result, "pipeline") && call_needs(&l->call, source, argument)) {
    heap_guard_reporting(&h, &l->call.sink, load_guarded, l);
    l->lacked_memory |= h.has_refused;
  }
  heap_release(&h);
  if (result) *result = (spvp_pipeline*)l->loaded;
  return call_end(&l->call, l->loaded, l->lacked_memory);
}

spvp_outcome spvp_pipeline_load(const char* name, const spvp_load_options* options,
                                spvp_pipeline** pipeline) {
  return load(&(loading){.name = name}, name, "name", options, pipeline);
}

spvp_outcome spvp_pipeline_load_text(const char* yaml, size_t size,
                                     const spvp_load_options* options, spvp_pipeline** pipeline) {
  return load(&(loading){.yaml = yaml, .size = size}, yaml, "yaml", options, pipeline);
}

spvp_outcome spvp_pipeline_load_flags(const char* const* flags, const spvp_load_options* options,
                                      spvp_pipeline** pipeline) {
  return load(&(loading){.flags = flags}, flags, "flags", options, pipeline);
}

void spvp_pipeline_free(spvp_pipeline* pipeline) { pipeline_free((struct pipeline*)pipeline); }
