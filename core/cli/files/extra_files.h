// The files that hold the extra outputs of passes, beside a module's own file. All of these need a
// heap_guard.
#ifndef CORE_CLI_FILES_EXTRA_FILES_H
#define CORE_CLI_FILES_EXTRA_FILES_H

#include "core/host/pipeline/run.h"
#include "core/host/plugin/loader.h"
#include "core/host/support/file.h"

// The names of the extra outputs that the pipeline's passes declare.
path_vec extra_output_names(const pipeline* p, heap* h);
// Appends those of one pass, unless `names` has them.
void add_output_names(path_vec* names, const plugin_export* pass, heap* h);

const char* extra_file_path(arena* a, const char* module_path, const char* name);

// Appends those of the named outputs that stand beside a module. False after reporting why.
bool read_extra_files(handed_data_vec* found, const char* module_path, path_vec names, heap* h,
                      diag_sink* sink);

typedef struct module_files {
  const char* path;
  const void* bytes;
  size_t size;
  path_vec declared;      // as extra_output_names gives them
  handed_data_vec given;  // those of them that this run has made
} module_files;

// Writes the module and its extra outputs, and removes the file of each that was not given. After a
// failure, which it reports, no new file stands beside an old one.
bool write_with_extra_files(const module_files* files, heap* h, diag_sink* sink);

#endif
