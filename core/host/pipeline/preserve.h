// Enforces `preserve`: records facts about the input, and refuses a change that loses one.
#ifndef CORE_HOST_PIPELINE_PRESERVE_H
#define CORE_HOST_PIPELINE_PRESERVE_H

#include "core/host/ir/module.h"
#include "core/host/support/diag.h"

typedef struct preserved preserved;

// `kinds` are SPVP_PRESERVE_* bits. The record is on the module's heap. Needs a heap_guard.
preserved* preserve_record(ir_module* ir, uint32_t kinds);

// Whether the open, settled transaction keeps every fact; if so it must be committed. If not, it
// aborts the transaction and reports `culprit`. Needs a heap_guard.
bool preserve_check(preserved* record, const char* culprit, diag_sink* sink);

// A digest of all that any kind of `preserve` would protect. Needs a heap_guard.
uint64_t preserve_digest(ir_module* ir);

// For invocation.is_preserved.
bool preserve_protects(void* record, spvp_inst inst);

#endif
