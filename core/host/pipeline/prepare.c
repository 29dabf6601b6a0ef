// Lets each pass prepare what all of its runs share, once the whole pipeline is known.
#include "core/host/codec/input.h"
#include "core/host/pipeline/loading.h"
#include "core/host/plugin/invoke.h"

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

void prepare_passes(loading* l) {
  for (uint32_t i = 0; i < l->p->bindings.count; i++) {
    binding* b = l->p->bindings.items[i];
    if (b->target->kind == EXPORT_PASS && b->target->pass.prepare) prepare(l, b);
  }
}
