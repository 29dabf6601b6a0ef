// Takes a pipeline through the stages of loading.
#include <string.h>

#include "core/host/pipeline/finishing.h"
#include "core/host/pipeline/pack.h"
#include "core/host/pipeline/variants.h"

typedef struct request {
  loading loading;
  pipeline_source source;
} request;

static void state_overrides(loading* l) {
  for (uint32_t i = 0; i < l->config->override_count; i++) {
    const pipeline_override* o = &l->config->overrides[i];
    l->p->is_for_stages |= o->kind == OVERRIDE_STAGES;
    if (o->kind == OVERRIDE_RECORD) continue;
    const node *key = node_scalar(&l->r, o->name), *value = node_scalar(&l->r, o->value);
    if (o->kind == OVERRIDE_VALIDATE) settings_state_flag(&l->r, &l->p->settings, key, value, 0);
    if (o->kind == OVERRIDE_SETTING &&
        !settings_state(&l->r, &l->p->settings, key->text, value, 0)) {
      reader_fail(&l->r, key->place, "Unknown setting '%s'.", o->name);
    }
  }
}

// The plugins of an include that is left out are not loaded. Any other step is checked even if it
// is left out, so that a mistake does not wait for its define.
static void bind_listed(loading* l, step* s, export_kind kind) {
  if (is_in_left_out_include(s)) return;
  if (s->draft->kinds) {
    bind_fuzz_step(l, s);
  } else {
    bind_step(l, s, kind);
  }
}

// Binding waits until every file has been read, because any of them may declare a pass's plugin.
static void bind_all(loading* l) {
  pipeline* p = l->p;
  for (uint32_t i = 0; i < p->steps.count; i++) {
    if (p->steps.items[i]->kind == STEP_PASS) bind_listed(l, p->steps.items[i], EXPORT_PASS);
  }
  for (uint32_t i = 0; i < l->checks.count; i++) {
    step* check = l->checks.items[i];
    bind_listed(l, check, EXPORT_CHECK);
    bool is_new = check->binding != NULL;
    for (uint32_t j = 0; j < p->checks.count; j++) is_new &= p->checks.items[j] != check->binding;
    if (is_new) vec_push(&p->heap, &p->checks, check->binding);
  }
}

// This waits until the floating steps are placed, so that no anchor can mean one of the new steps.
static void add_steps_for_stages(loading* l) {
  static const char shipped[] = "stages";
  const step_vec* steps = &l->p->steps;
  uint32_t first = steps->count;
  if (!l->p->is_for_stages || (!l->p->own_file && !strcmp(l->p->name, shipped))) return;
  for (uint32_t i = 0; i < first; i++) {
    if (steps->items[i]->kind == STEP_INCLUDE && !strcmp(steps->items[i]->name, shipped)) return;
  }
  parse_last_include(l, shipped);
  for (uint32_t i = first; i < steps->count; i++) {
    if (steps->items[i]->kind == STEP_PASS) bind_listed(l, steps->items[i], EXPORT_PASS);
  }
}

bool pipeline_open_plugins(plugin_set* set, arena* a, const pipeline_config* config,
                           diag_sink* sink) {
  plugin_set_open(set, a, config->installed_only ? NULL : config->plugin_path, config->installation,
                  sink);
  set->installed_only = config->installed_only;
  set->stays_loaded = config->keeps_plugins_loaded;
  set->now_loading = config->now_loading;
  bool opened = plugin_set_link(set, config->linked);
  for (uint32_t i = 0; opened && i < config->plugin_count; i++) {
    opened = plugin_set_add(set, config->plugins[i], (diag_place){0});
  }
  return opened;
}

static void read_sources(request* q) {
  loading* l = &q->loading;
  pipeline* p = l->p;
  bool is_open = l->base
                     ? plugin_set_open_over(&p->plugins, &p->arena, &l->base->plugins, l->r.sink)
                     : pipeline_open_plugins(&p->plugins, &p->arena, l->config, l->r.sink);
  if (!is_open) reader_stop(&l->r);
  for (uint32_t i = 0; i < l->config->plugin_count; i++) {
    declare_plugin(l, node_scalar(&l->r, l->config->plugins[i]), NULL);
  }
  state_overrides(l);
  if (l->base) {
    parse_base(l);
  } else if (q->source.name) {
    parse_named(l, q->source.name);
  } else if (q->source.path) {
    parse_text(l, q->source.yaml, q->source.size, q->source.path);
  } else {
    parse_entries(l, q->source.entries, q->source.entry_count);
  }
  settings_resolve(&l->r, &p->settings);
}

// A condition that was tested against another target than the pipeline ended up with, or NULL.
static const target_test* find_stale_test(const pipeline* p) {
  for (uint32_t i = 0; i < p->tested.targets.count; i++) {
    const target_test* test = &p->tested.targets.items[i];
    if (test->against != p->settings.validate.env) return test;
  }
  return NULL;
}

// An include may state the target after a condition has tested it. That condition may decide which
// settings and plugins there are, so everything is read again with the target known.
static void read_sources_again(request* q) {
  loading* l = &q->loading;
  pipeline* p = l->p;
  *l = (loading){.r = l->r,
                 .p = p,
                 .config = l->config,
                 .log = l->log,
                 .base = l->base,
                 .final_target = p->settings.validate.env,
                 .documents = l->documents};
  plugin_set_close(&p->plugins);
  *p = (pipeline){.heap = p->heap, .arena = p->arena, .log = p->log};
  read_sources(q);
  const target_test* stale = find_stale_test(p);
  if (!stale) return;
  reader_fail(&l->r, stale->place,
              "This tests `target-env`, but a condition on it also decides which include sets it. "
              "Set it in the outermost file, or with --target-env.");
}

static void fill_plan(pipeline* p) {
  p->plan = (pipeline_plan){
      .name = p->name,
      .root = p->root,
      .settings = &p->settings,
      .steps = {(const step* const*)p->steps.items, p->steps.count},
      .finishers = {(const step* const*)p->finishers.items, p->finishers.count},
      .checks = {p->checks.items, p->checks.count},
      .bindings = {(const binding* const*)p->bindings.items, p->bindings.count},
      .plugins = &p->plugins,
      .declared_plugins = {p->declared_plugins.items, p->declared_plugins.count},
      .files_read = {p->files_read.items, p->files_read.count},
      .path_nodes = {p->path_nodes.items, p->path_nodes.count},
      .record = p->record,
      .fuzzes = p->fuzzes,
  };
}

static const char* copy_string(arena* a, const char* string) {
  return arena_string(a, string, strlen(string));
}

static void keep_overrides(pipeline* p, const pipeline_config* config) {
  p->allow_unused_options = config->allow_unused_options;
  p->overrides = ARENA_RAW(&p->arena, pipeline_override, config->override_count);
  for (uint32_t i = 0; i < config->override_count; i++) {
    const pipeline_override* o = &config->overrides[i];
    if (o->kind == OVERRIDE_RECORD) continue;
    p->overrides[p->override_count++] = (pipeline_override){
        o->kind, copy_string(&p->arena, o->name), copy_string(&p->arena, o->value)};
  }
}

// The base's overrides come first, since the last one for a key wins.
static const pipeline_config* config_over_base(loading* l) {
  const pipeline* base = l->base;
  uint32_t count = base->override_count + l->config->override_count;
  pipeline_override* all = ARENA_RAW(l->r.arena, pipeline_override, count);
  for (uint32_t i = 0; i < count; i++) {
    all[i] = i < base->override_count ? base->overrides[i]
                                      : l->config->overrides[i - base->override_count];
  }
  pipeline_config* config = ARENA_NEW(l->r.arena, pipeline_config, 1);
  *config = (pipeline_config){.overrides = all,
                              .override_count = count,
                              .allow_unused_options = base->allow_unused_options};
  return config;
}

static void run_stages(void* data) {
  request* q = data;
  loading* l = &q->loading;
  pipeline* p = l->p;
  if (l->log && !l->log->is_reading) {
    pipeline_config config = *l->config;
    transfer_source(l->log, &q->source);
    pipeline_config_transfer(l->log, &config);
  }
  const pipeline_config* given = l->config;
  if (l->base) l->config = config_over_base(l);
  read_sources(q);
  if (find_stale_test(p)) read_sources_again(q);
  if (!given->shares_defines &&
      !pipelines_check_defines(given, &(const pipeline*){p}, 1, l->r.sink))
    reader_stop(&l->r);
  resolve_option_overrides(l);
  bind_all(l);
  place_floating_steps(l, 0);
  add_steps_for_stages(l);
  check_properties(l);
  bind_finishers(l);
  follow_preferences(l);
  bind_record(l);
  check_option_overrides(l);
  target_resolve(l);
  prepare_passes(l);
  p->variants = plan_variants(p);
  p->settings.validate.grammar = p->settings.validate_input.grammar = p->plugins.grammar;
  p->plugins.sink = NULL;
  keep_overrides(p, l->config);
  fill_plan(p);
}

pipeline* load_source(pipeline_source source, const pipeline_config* config, const archive* replay,
                      diag_sink* sink) {
  static const pipeline_config no_config = {0};
  if (!config) config = &no_config;
  pipeline* p = allocator_resize(config->allocator, NULL, sizeof *p);
  if (!p) {
    diag_error(sink, "Out of memory.");
    if (config->lacked_memory) *config->lacked_memory = true;
    return NULL;
  }
  *p = (pipeline){.heap = {.limit = config->memory_limit, .allocator = config->allocator},
                  .arena.heap = &p->heap};
  p->log = replay ? *replay : archive_writer(&p->heap);
  p->log.arena = &p->arena;
  request q = {{.r = {&p->arena, sink}, .p = p, .config = config, .base = source.base}, source};
  if (replay || config->is_packable) q.loading.log = &p->log;
  if (heap_guard_reporting(&p->heap, sink, run_stages, &q)) return p;
  if (config->lacked_memory) *config->lacked_memory = p->heap.has_refused;
  pipeline_free(p);
  return NULL;
}

pipeline* pipeline_load(const char* name, const pipeline_config* config, diag_sink* sink) {
  return load_source((pipeline_source){.name = name}, config, NULL, sink);
}

pipeline* pipeline_load_text(const char* yaml, size_t size, const char* path,
                             const pipeline_config* config, diag_sink* sink) {
  return load_source(
      (pipeline_source){.yaml = yaml, .size = size, .path = path ? path : "<pipeline>"}, config,
      NULL, sink);
}

pipeline* pipeline_load_entries(const pipeline_entry* entries, uint32_t count,
                                const pipeline_config* config, diag_sink* sink) {
  return load_source((pipeline_source){.entries = entries, .entry_count = count}, config, NULL,
                     sink);
}

pipeline* pipeline_derive(const pipeline* base, const pipeline_config* config, diag_sink* sink) {
  return load_source((pipeline_source){.base = base}, config, NULL, sink);
}

size_t pipeline_memory(const pipeline* p) { return p->heap.used; }

const pipeline_plan* plan_of(const pipeline* p) { return &p->plan; }

const grammar* pipeline_grammar(const pipeline* p) { return p->plugins.grammar; }

void pipeline_free(pipeline* p) {
  if (!p) return;
  plugin_set_close(&p->plugins);
  heap_release(&p->heap);
  allocator_release(p->heap.allocator, p);
}
