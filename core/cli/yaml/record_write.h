// Writes fuzz records as YAML. docs/fuzzing.md has the format. These need a heap_guard.
#ifndef CORE_CLI_YAML_RECORD_WRITE_H
#define CORE_CLI_YAML_RECORD_WRITE_H

#include "core/host/fuzz/record.h"
#include "core/host/support/text.h"

void record_format(const fuzz_record* record, text* out);
// False after reporting that the file could not be written.
bool record_write(const fuzz_record* record, heap* h, const char* path, diag_sink* sink);

#endif
