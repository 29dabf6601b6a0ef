// Reads fuzz records from YAML. docs/fuzzing.md has the format.
#ifndef CORE_HOST_PIPELINE_RECORD_FILE_H
#define CORE_HOST_PIPELINE_RECORD_FILE_H

#include "core/host/fuzz/record.h"
#include "core/host/pipeline/document.h"
#include "core/host/plugin/loader.h"

// A record holds donated code, so it may be this many times as large as a pipeline.
enum { RECORD_SCALE = 128, RECORD_MAX_BYTES = RECORD_SCALE * DOCUMENT_MAX_BYTES };

// Appends the entries, and loads the plugins of their kinds. It stops at the first error, as
// document.h says. `path` must outlive the record.
void record_read(const reader* r, plugin_set* plugins, const char* yaml, const char* path,
                 fuzz_record* record);

// The keys of a field that is an instruction, a use or a list of groups.
spvp_array record_field_parts(const spvp_field* field);

#endif
