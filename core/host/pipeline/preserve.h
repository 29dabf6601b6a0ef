// Enforces `preserve`: records facts about the input, and refuses a change that loses one.
#ifndef CORE_HOST_PIPELINE_PRESERVE_H
#define CORE_HOST_PIPELINE_PRESERVE_H

#include "core/host/ir/module.h"
#include "core/host/support/diag.h"
#include "core/host/support/vec.h"

typedef struct preserved preserved;

// `kinds` are SPVP_PRESERVE_* bits. The record is on the module's heap. Needs a heap_guard.
preserved* preserve_record(ir_module* ir, uint32_t kinds);

// Whether the open, settled transaction keeps every fact; if so it must be committed. If not, it
// aborts the transaction and reports `culprit`. Needs a heap_guard.
bool preserve_check(preserved* record, const char* culprit, diag_sink* sink);

// A digest of all that any kind of `preserve` would protect. Needs a heap_guard.
uint64_t preserve_digest(ir_module* ir);

// Something that an application can reflect, in which two modules differ.
typedef struct reflected_change {
  uint32_t kind;  // one SPVP_PRESERVE_* bit
  enum { REFLECTED_REMOVED, REFLECTED_CHANGED, REFLECTED_ADDED } how;
  const char* subject;  // such as "%albedo (set 0, binding 1)"
} reflected_change;

typedef VEC(reflected_change) reflected_change_vec;

// Lists how `after` differs from `before`. Both modules and the list are on one heap. Needs a
// heap_guard.
reflected_change_vec preserve_compare(ir_module* before, ir_module* after);

// For invocation.is_preserved.
bool preserve_protects(void* record, spvp_inst inst);

#endif
