// Answers a pass's questions about its run, and keeps what it hands back.
#include "core/host/plugin/caller.h"

#include <string.h>

#include "core/host/codec/extract.h"
#include "core/host/plugin/state.h"

spvp_inst find_chosen_entry_point(const spvp_module* m, entry_choice choice) {
  if (!choice.name) return 0;
  spvp_foreach_entry_point (m, entry) {
    if (spvp_entry_model(m, entry) == choice.model &&
        !strcmp(spvp_string(m, entry, 2), choice.name))
      return entry;
  }
  return 0;
}

static const invocation* ask_about_caller(spvp_module* m) {
  plugin_state* state = ir_of(m)->plugin_state;
  state->has_asked_about_caller = true;
  return state->call;
}

spvp_inst caller_chosen_entry_point(spvp_module* m) {
  return find_chosen_entry_point(m, ask_about_caller(m)->entry);
}

void* caller_pass_user(spvp_module* m) { return ask_about_caller(m)->pass_user; }

static const invocation* ask_about_stages(spvp_module* m) {
  const invocation* call = ir_of(m)->plugin_state->call;
  if (!call->may_read_stages)
    ir_fail(ir_of(m), "only a pass with SPVP_PASS_READS_STAGES may ask for its own neighbours");
  return call;
}

spvp_module* caller_previous_stage(spvp_module* m) { return ask_about_stages(m)->previous_stage; }

spvp_module* caller_next_stage(spvp_module* m) { return ask_about_stages(m)->next_stage; }

bool caller_was_asked(spvp_module* m) {
  const plugin_state* state = ir_of(m)->plugin_state;
  return state && state->has_asked_about_caller;
}

typedef struct handing {
  ir_module* ir;
  handed_data given;
} handing;

static const void* copy_bytes(heap* h, const void* bytes, size_t size) {
  void* copy = heap_resize(h, NULL, size);
  return size ? memcpy(copy, bytes, size) : copy;
}

handed_data handed_data_copy(heap* h, handed_data data) {
  data.name = copy_bytes(h, data.name, strlen(data.name) + 1);
  data.bytes = copy_bytes(h, data.bytes, data.size);
  return data;
}

static void keep_copy(void* data) {
  const handing* call = data;
  heap* h = call->ir->heap;
  handed_data copy = handed_data_copy(h, call->given);
  vec_push(h, call->ir->plugin_state->call->handed, copy);
}

void caller_hand_back(spvp_module* m, const char* name, const void* bytes, size_t size) {
  ir_module* ir = ir_of(m);
  if (!name || !*name) ir_fail(ir, "it handed back data that has no name");
  if (size && !bytes) ir_fail(ir, "it handed back %zu bytes at a null pointer", size);
  if (ir->plugin_state->call->handed && !m->failed)
    ir_guard(ir, keep_copy, &(handing){ir, {name, bytes, size, false}});
}

typedef struct module_handing {
  ir_module* ir;
  const char* name;
  spvp_inst entry_point;
} module_handing;

static void keep_module(void* data) {
  const module_handing* call = data;
  word_vec words = {0};
  extract_entry_point(call->ir, call->entry_point, &words);
  handed_data given = {call->name, words.items, words.count * sizeof *words.items, true};
  keep_copy(&(handing){call->ir, given});
  vec_free(call->ir->heap, &words);
}

void caller_hand_back_module(spvp_module* m, const char* name, spvp_inst entry_point) {
  ir_module* ir = ir_of(m);
  if (!name || !*name) ir_fail(ir, "it handed back a module that has no name");
  if (!ir_is_handle(ir, entry_point) || spvp_parent(m, entry_point) != SPVP_ENTRY_POINTS)
    ir_fail(ir, "spvp_hand_back_module was given something that is not an entry point");
  if (ir->plugin_state->call->handed && !m->failed)
    ir_guard(ir, keep_module, &(module_handing){ir, name, entry_point});
}
