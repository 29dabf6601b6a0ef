// Runs a pipeline from files to files, on the stages of one graphics pipeline together.
#ifndef CORE_CLI_FILES_STAGE_FILES_H
#define CORE_CLI_FILES_STAGE_FILES_H

#include "core/cli/files/run_files.h"

// The run's files are the stages, of which there are at most MOST_STAGES. It works in this process.
// False after reporting why, and then no stage has a new output. Needs a heap_guard.
bool run_stage_files(const file_run* run, heap* h, diag_sink* sink);

#endif
