// Lets each pass prepare what all of its runs share, once the whole pipeline is known.
#include <string.h>

#include "core/host/codec/input.h"
#include "core/host/pipeline/cache_key.h"
#include "core/host/pipeline/loading.h"
#include "core/host/plugin/invoke.h"
#include "core/host/plugin/option_value.h"

// A pass may make types and constants in it, to evaluate things.
static ir_module* blank_module(loading* l) {
  static const char assembly[] =
      "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";
  pipeline* p = l->p;
  validate_options rules = validate_defaults();
  input_options options = {.assembly.grammar = rules.grammar = p->plugins.grammar};
  input* in = ARENA_NEW(l->r.arena, input, 1);
  bool is_read = input_load(in, &p->heap, assembly, sizeof assembly - 1, &options, l->r.sink);
  ir_module* ir = is_read ? validate_binary(&in->binary, &rules, l->r.sink) : NULL;
  if (!ir) reader_stop(&l->r);
  ir->settings = settings_for_passes(&p->settings);
  ir->target = &p->target.view;
  return ir;
}

typedef struct at_step {
  diag_sink* sink;
  diag_place place;
} at_step;

static void report_at_step(void* user, const diagnostic* d) {
  const at_step* at = user;
  diag_report(at->sink, d->severity, d->place.file ? d->place : at->place, "%s", d->message);
}

static void prepare(loading* l, binding* b) {
  diag_sink sink = {.report = report_at_step, .user = &(at_step){l->r.sink, b->place}};
  invocation call = {.plugin = b->action.plugin,
                     .values = b->values,
                     .sink = &sink,
                     .failure_severity = DIAG_ERROR};
  ir_module* ir = blank_module(l);
  const char** now_loading = l->config->now_loading;
  if (now_loading) *now_loading = b->target->plugin->path;
  bool is_prepared = invoke_prepare(ir, &b->target->pass, &call, &b->prepared);
  if (now_loading) *now_loading = NULL;
  if (!is_prepared) reader_stop(&l->r);
}

// The binding of the same pass and values in another pipeline, or NULL.
static const binding* counterpart_in(const pipeline* p, const binding* b) {
  for (uint32_t i = 0; i < p->bindings.count; i++) {
    const plugin_export* other = p->bindings.items[i]->target;
    if (other->kind == EXPORT_PASS && other->plugin->descriptor == b->target->plugin->descriptor &&
        !strcmp(other->own_name, b->target->own_name) &&
        option_values_equal(p->bindings.items[i]->values, b->values, other->option_count))
      return p->bindings.items[i];
  }
  return NULL;
}

void prepare_passes(loading* l) {
  bool can_share = l->base && have_same_settings(l->base, l->p);
  for (uint32_t i = 0; i < l->p->bindings.count; i++) {
    binding* b = l->p->bindings.items[i];
    if (b->target->kind != EXPORT_PASS || !b->target->pass.prepare) continue;
    const binding* shared = can_share ? counterpart_in(l->base, b) : NULL;
    if (shared) {
      b->prepared = shared->prepared;
    } else {
      prepare(l, b);
    }
  }
}
