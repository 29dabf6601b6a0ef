// What the host keeps for the pass or check that is running on a module.
#ifndef CORE_HOST_PLUGIN_STATE_H
#define CORE_HOST_PLUGIN_STATE_H

#include "core/host/plugin/descriptor.h"
#include "core/host/plugin/handle_checks.h"
#include "core/host/plugin/invoke.h"

typedef struct pooled_map {
  spvp_map map;
  struct pooled_map* next;
} pooled_map;

typedef struct plugin_state {
  const invocation* call;
  const char* role;  // as export_kind_name gives it
  const char* name;
  spvp_array options;
  bool is_check;
  uint32_t errors;  // those already reported
  uint32_t calls;   // to the host, of those that count towards asking about cancellation
  uint32_t writes;  // counted in checked mode

  struct handle_checks handle_checks;
  bool has_asked_about_caller;  // this or an earlier pass has, for the entry point or `pass_user`

  arena scratch;
  pooled_map *maps, **next_map;  // kept from pass to pass, as clearing one is free
  spvp_list words;               // see scratch_words
  spvp_map* copies;              // see scratch_map
  spvp_simulator* simulator;     // for spvp_max_trips

  struct offered_cache* offered;
  spvp_function analysed;  // by the offered analysis that is running
  bool has_read_module;    // it has asked for something that depends on more than one function

  // What a failed pass gets in place of a map or an analysis.
  spvp_map blank_map;
  uint32_t blank_slot;
  spvp_cfg blank_cfg;
  spvp_constructs blank_constructs;
  spvp_loops blank_loops;
  spvp_call_graph blank_calls;
} plugin_state;

extern const spvp_host host_table;

void* scratch_alloc(spvp_module* m, size_t count, size_t size);
bool scratch_grow_list(spvp_module* m, spvp_list* list);
spvp_map* scratch_new_map(spvp_module* m);
bool scratch_grow_map(spvp_module* m, spvp_map* map, spvp_inst key);
bool scratch_grow_vector(spvp_module* m, void* items, uint32_t* capacity, size_t item_size);
uint32_t scratch_small_get(const spvp_small_map* map, uint64_t key);
uint32_t* scratch_small_slot(spvp_module* m, spvp_small_map* map, uint64_t key);
// An empty list and an empty map for an entry of the table. Each lasts until it is asked for again.
spvp_list* scratch_words(spvp_module* m);
spvp_map* scratch_map(spvp_module* m);
const void* scratch_blank_analysis(spvp_module* m, spvp_analysis which);
// Ends the life of all that a plugin was lent.
void scratch_reclaim(ir_module* ir);

// Makes an export the one that is running. False after reporting that memory ran out.
bool plugin_enter(ir_module* ir, const invocation* call, export_kind kind, const char* name,
                  spvp_array options);
// No jump may cross a plugin's frames. With the caller's guard hidden, ASSERT_GUARDED finds a table
// entry that allocates without a guard of its own. Returns the guard, for the caller to put back.
jmp_buf* plugin_suspend_guard(ir_module* ir);
// ir_settle, and then the bookkeeping that needs analyses.
bool plugin_settle(ir_module* ir, bool compact_on_overflow);

// Fails the running pass or check if its job has been cancelled.
__attribute__((cold)) void plugin_poll(ir_module* ir);

static inline void plugin_count_call(ir_module* ir) {
  enum { CALLS_PER_POLL = 128 };
  if (++ir->plugin_state->calls % CALLS_PER_POLL == 0) plugin_poll(ir);
}

// What spvp_report does: it gives the message, and an error fails a pass.
void plugin_report(spvp_module* m, spvp_severity severity, spvp_inst about, const char* message);
void plugin_report_at(spvp_module* m, spvp_severity severity, const spvp_place* place,
                      const char* message);
// Only gives the message, under the name of the running export and with a quotation of `about`.
void plugin_say(ir_module* ir, spvp_severity severity, spvp_inst about, const char* message);
// Call this when a plugin fails. If its own malloc has just failed, the job has run out of memory,
// although the host's heap saw nothing of it.
void plugin_note_failed_malloc(ir_module* ir);

#endif
