// Entries, from which runs start: OpEntryPoint instructions and exported functions.
#ifndef CORE_HOST_INTERPRET_ENTRY_H
#define CORE_HOST_INTERPRET_ENTRY_H

#include <spvpass/spvpass.h>

// Steps through a module's entries, from 0 to 0.
spvp_inst entry_after(const spvp_module* m, spvp_inst entry);
const char* name_of_entry(const spvp_module* m, spvp_inst entry);
spvp_function entry_function(const spvp_module* m, spvp_inst entry);
// SpvExecutionModelMax for an exported function.
SpvExecutionModel entry_model(const spvp_module* m, spvp_inst entry);
// The instruction that sets the mode, or 0.
spvp_inst entry_execution_mode(const spvp_module* m, spvp_inst entry, SpvExecutionMode mode);
// Those of its first 64 arguments that OpenCL lets point to the same global memory, as a set.
uint64_t entry_aliasable_arguments(const spvp_module* m, spvp_inst entry);

static inline bool is_execution_mode(const spvp_module* m, spvp_inst inst, SpvExecutionMode mode) {
  return spvp_parent(m, inst) == SPVP_EXECUTION_MODES && spvp_operand(m, inst, 1) == mode;
}

#endif
