// The ways in which the reducer makes a module smaller. They need not keep its meaning, nor even
// its validity: each result is validated.
#ifndef CORE_CLI_REDUCE_EDITS_H
#define CORE_CLI_REDUCE_EDITS_H

#include "core/host/ir/module.h"

typedef struct reduce_edit {
  const char* name;
  // At how many places of an instruction it applies.
  uint32_t (*count)(const spvp_module* m, spvp_inst inst);
  // Called for later places first, so that users go before what they use.
  void (*apply)(spvp_module* m, spvp_inst inst, uint32_t place);
  bool cuts_edges;  // its function needs reduce_mend_flow afterwards
} reduce_edit;

// Those that remove the most come first. NULL past the end.
const reduce_edit* reduce_edit_at(uint32_t index);

void reduce_mend_flow(spvp_module* m, spvp_function function, spvp_map* scratch);

#endif
