// Checks the options of a call, and runs its work on a heap of its own.
#include "core/host/api/tool.h"

#include "core/host/api/output.h"

static const options_layout layout = OPTIONS_LAYOUT(spvp_tool_options, allocator);

static bool takes_options(const tool* which, tool_call* t) {
  const spvp_tool_options* o = &t->options;
  bool has_tables = o->fnvar_targets || o->fnvar_architectures;
  if (o->flags & ~which->flags) {
    diag_error(&t->call.sink, "%s does not take the flags 0x%x.", which->name,
               o->flags & ~which->flags);
  } else if (o->validator_flags && !which->takes_validator_flags) {
    diag_error(&t->call.sink, "%s does not take `validator_flags`.", which->name);
  } else if (has_tables && !which->takes_variant_tables) {
    diag_error(&t->call.sink, "%s does not take tables of function variants.", which->name);
  } else if (o->target_env && !(t->env = environment_named(o->target_env))) {
    diag_error(&t->call.sink, "Unknown target environment '%s'. Name one such as vulkan1.3.",
               o->target_env);
  } else {
    return call_accepts_allocator(&t->call, o->allocator);
  }
  return false;
}

typedef struct guarded_work {
  const tool* which;
  tool_call* t;
  bool succeeded;
} guarded_work;

static void work(void* data) {
  guarded_work* w = data;
  w->succeeded = w->which->work(w->t);
}

spvp_outcome tool_run(const tool* which, tool_call* t, const spvp_tool_options* options) {
  bool is_understood = call_read_options(&t->options, &layout, options);
  call_begin(&t->call, t->options.report, t->options.user);
  t->heap.allocator = t->options.allocator;
  guarded_work w = {which, t, false};
  if (!is_understood) {
    call_refuse_options(&t->call, &layout, options);
  } else if (takes_options(which, t) && (!t->size || call_needs(&t->call, t->input, "input"))) {
    if (!t->input) t->input = "";
    if (t->options.pipeline) t->grammar = pipeline_grammar((const pipeline*)t->options.pipeline);
    heap_guard_reporting(&t->heap, &t->call.sink, work, &w);
  }
  bool lacked_memory = t->heap.has_refused;
  heap_release(&t->heap);
  return call_end(&t->call, w.succeeded, lacked_memory);
}

bool tool_load(tool_call* t, input* in) {
  input_options reading = {
      .assembly = {.grammar = t->grammar, .environment = t->env, .preserve_numeric_ids = true},
      .keep_unknown = t->options.flags & SPVP_DISASSEMBLE_HANDLE_UNKNOWN_OPCODES};
  return input_load(in, &t->heap, t->input, call_trim_terminator(t->input, t->size), &reading,
                    &t->call.sink);
}

void* tool_give(tool_call* t, const void* bytes, size_t size) {
  void* copy = output_copy(t->options.allocator, bytes, size);
  if (copy) return copy;
  t->heap.has_refused = t->heap.system_has_refused = true;
  heap_exhausted(&t->heap);
}
