// Running one pass or check on a module.
#ifndef CORE_HOST_PLUGIN_INVOKE_H
#define CORE_HOST_PLUGIN_INVOKE_H

#include "core/host/grammar/environment.h"
#include "core/host/ir/module.h"
#include "core/host/plugin/caller.h"
#include "core/host/plugin/cancellation.h"
#include "core/host/support/diag.h"

struct plugin;

// What a pass or check is called with. Messages name it and its plugin.
typedef struct invocation {
  const char* plugin;
  const spvp_value* values;      // one for each of its options
  const void* prepared;          // what a pass's `prepare` returned
  struct counter_set* counters;  // gets what it counts, on the module's heap; or NULL
  handed_data_vec* handed;       // likewise, what it hands back
  entry_choice entry;
  void* pass_user;
  bool may_read_stages;
  spvp_module *previous_stage, *next_stage;  // or NULL
  diag_sink* sink;
  diag_severity failure_severity;  // how errors are reported: a warning when the run goes on
  const uint32_t* input_lines;     // binary.lines, or NULL
  bool compact_on_overflow;
  bool has_run;  // on this module, with these values
  // Whether `preserve` protects an instruction; NULL if nothing is preserved.
  bool (*is_preserved)(void* data, spvp_inst inst);
  void* preserve_data;
  struct cancellation cancellation;
  // The plugins whose analyses it may ask for.
  const struct plugin* const* providers;
  uint32_t provider_count;
} invocation;

typedef enum pass_outcome {
  PASS_IDLE,       // not run: nothing has changed since it last found nothing
  PASS_UNCHANGED,  // it ran, to no net effect
  PASS_CHANGED,    // the transaction is still open: verify it, then ir_commit or ir_abort
  PASS_FAILED,     // reported, and the module is as it was
} pass_outcome;

// The SPVP_TARGET_* bit of an environment, which may be NULL; 0 for a universal one.
uint32_t plugin_target_setting(const environment* env);

// `last_run` is the memory of one pass with one set of options on one module, and 0 at first. Zero
// it again after aborting a change. Needs no heap_guard, and never jumps to one.
pass_outcome invoke_pass(ir_module* ir, const spvp_pass* pass, const invocation* call,
                         uint64_t* last_run);

// Calls a pass's `prepare`, on a blank module whose heap then owns the result. False after
// reporting why.
bool invoke_prepare(ir_module* ir, const spvp_pass* pass, const invocation* call,
                    const void** prepared);

// Lets a pass that runs on another module ask questions of this one, which nothing may edit from
// then on. `call` must outlast that pass. False after reporting why.
bool invoke_lend(ir_module* ir, const spvp_pass* pass, const invocation* call);
// Follows that pass. False after reporting that it misused the module, or lacked memory in it.
bool invoke_take_back(ir_module* ir);

// False if the check reported an error. It may run while a pass's transaction is open.
bool invoke_check(ir_module* ir, const spvp_check* check, const invocation* call);
// Likewise for a metric, whose value must also be finite.
bool invoke_metric(ir_module* ir, const spvp_metric* metric, const invocation* call, double* value);

#endif
