// Runs a compiler's functions as a check or a pass would be run, which gives them scratch memory
// and, for the partner, a transaction.
#include "core/host/plugin/compiler.h"

#include <stdio.h>

#include "core/host/codec/input.h"
#include "core/host/codec/lift.h"
#include "core/host/codec/write.h"
#include "core/host/ir/transaction.h"
#include "core/host/plugin/state.h"

typedef struct compiler_call {
  const struct plugin* plugin;
  char* problem;
  const char* choice;
  spvp_compiler_device* device;
  spvp_compilation* compilation;
  bool succeeded;
  diag_sink sink;
} compiler_call;

static void keep_error(void* user, const diagnostic* d) {
  const compiler_call* call = user;
  if (d->severity == DIAG_ERROR) snprintf(call->problem, SPVP_PROBLEM_SIZE, "%s", d->message);
}

static invocation invocation_of(compiler_call* call) {
  call->sink = (diag_sink){.report = keep_error, .user = call};
  return (invocation){.plugin = call->plugin->name,
                      .pass_user = call,
                      .sink = &call->sink,
                      .failure_severity = DIAG_ERROR};
}

static ir_module* blank_module(heap* h) {
  static const char assembly[] =
      "; Version: 1.3\nOpCapability Shader\nOpMemoryModel Logical GLSL450\n";
  diag_sink silent = {0};
  input in;
  input_load(&in, h, assembly, sizeof assembly - 1, NULL, &silent);
  return lift_module(&in.binary, &silent);
}

static void call_open(spvp_module* m) {
  compiler_call* call = caller_pass_user(m);
  call->succeeded = call->plugin->compiler->open(m, call->choice, call->device);
}

static spvp_status call_build_partner(spvp_module* m) {
  const compiler_call* call = caller_pass_user(m);
  call->plugin->compiler->build_partner(m, call->compilation->original);
  return SPVP_OK;
}

static void call_compile(spvp_module* m) {
  compiler_call* call = caller_pass_user(m);
  call->succeeded = call->plugin->compiler->compile(m, call->compilation);
}

static bool run_reading(compiler_call* call, ir_module* ir, void (*run)(spvp_module* m)) {
  invocation how = invocation_of(call);
  return invoke_check(ir, &(spvp_check){.name = "compiler", .run = run}, &how) && call->succeeded;
}

static bool build_partner(compiler_call* call, heap* h) {
  if (!call->plugin->compiler->build_partner) return true;
  ir_module* ir = blank_module(h);
  invocation how = invocation_of(call);
  spvp_pass pass = {.name = "build_partner", .run = call_build_partner};
  pass_outcome outcome = invoke_pass(ir, &pass, &how, &(uint64_t){0});
  if (outcome != PASS_CHANGED) return outcome != PASS_FAILED;
  ir_commit(ir);
  word_vec words = {0};
  write_module(ir, &words);
  call->compilation->partner = spvp_span_of(words.items, words.count);
  return true;
}

bool compiler_open(const plugin* p, heap* h, const char* choice, spvp_compiler_device* device) {
  compiler_call call = {
      .plugin = p, .problem = device->problem, .choice = choice, .device = device};
  return run_reading(&call, blank_module(h), call_open);
}

bool compiler_compile(const plugin* p, ir_module* ir, ir_module* original, spvp_compilation* c) {
  // No plugin may have run on the original yet, which is when a module gets the table.
  original->view.host = &host_table;
  c->original = &original->view;
  compiler_call call = {.plugin = p, .problem = c->problem, .compilation = c};
  return build_partner(&call, ir->heap) && run_reading(&call, ir, call_compile);
}
