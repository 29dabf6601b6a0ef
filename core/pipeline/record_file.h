// Fuzz records as YAML. docs/fuzzing.md has the format.
#ifndef CORE_PIPELINE_RECORD_FILE_H
#define CORE_PIPELINE_RECORD_FILE_H

#include "core/fuzz/record.h"
#include "core/pipeline/document.h"
#include "core/plugin/loader.h"
#include "core/support/text.h"

// Appends the entries, and loads the plugins of their kinds. It stops at the first error, as
// document.h says. `path` must outlive the record.
void record_read(const reader* r, plugin_set* plugins, const char* yaml, const char* path,
                 fuzz_record* record);

// These need a heap_guard.
void record_format(const fuzz_record* record, text* out);
bool record_write(const fuzz_record* record, heap* h, const char* path, diag_sink* sink);

#endif
