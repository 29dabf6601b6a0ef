// Tells an analysis which instructions were edited since it last looked, so that it can update its
// results instead of rebuilding them.
#ifndef CORE_HOST_ANALYSIS_EDIT_LOG_H
#define CORE_HOST_ANALYSIS_EDIT_LOG_H

#include "core/host/ir/module.h"

// A place in the journal. A zeroed one has seen nothing.
typedef struct edit_log {
  bool is_set;
  uint32_t position;
  uint64_t clock, begin_epoch;
} edit_log;

// Whether edit_log_next can list all that has changed. It cannot once the pass has ended or rolled
// edits back, or has changed something at the module's level.
bool edit_log_is_complete(const edit_log* log, const ir_module* ir);

// The next instruction that was added, changed, decorated, moved or removed; 0 after the last. An
// instruction may come more than once.
spvp_inst edit_log_next(edit_log* log, const ir_module* ir);

// The place after all edits so far.
edit_log edit_log_now(const ir_module* ir);

#endif
