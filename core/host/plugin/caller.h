// What passes get from, and give to, the program that runs a pipeline.
#ifndef CORE_HOST_PLUGIN_CALLER_H
#define CORE_HOST_PLUGIN_CALLER_H

#include <spvpass/host.h>

#include "core/host/support/vec.h"

// The two are what tells an entry point from the others of its module, whatever passes do.
typedef struct entry_choice {
  const char* name;  // NULL if none is chosen
  SpvExecutionModel model;
} entry_choice;

// Its name and bytes are on the module's heap.
typedef struct handed_data {
  const char* name;
  const void* bytes;
  size_t size;
  bool is_module;  // it came from spvp_hand_back_module
} handed_data;

typedef VEC(handed_data) handed_data_vec;

// 0 if none is chosen, or the module has lost it.
spvp_inst find_chosen_entry_point(const spvp_module* m, entry_choice choice);

// The entries of the host's table for <spvpass/caller.h>.
spvp_inst caller_chosen_entry_point(spvp_module* m);
void* caller_pass_user(spvp_module* m);
void caller_hand_back(spvp_module* m, const char* name, const void* bytes, size_t size);
void caller_hand_back_module(spvp_module* m, const char* name, spvp_inst entry_point);

// Those for <spvpass/stages.h>.
spvp_module* caller_previous_stage(spvp_module* m);
spvp_module* caller_next_stage(spvp_module* m);

// Whether any pass has asked for the chosen entry point or for `pass_user`.
bool caller_was_asked(spvp_module* m);
// The same data, with its name and bytes on `h`. Needs a heap_guard.
handed_data handed_data_copy(heap* h, handed_data data);

#endif
