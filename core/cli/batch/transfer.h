// Gives a worker the things that are more than plain data. All of these need a heap_guard.
#ifndef CORE_CLI_BATCH_TRANSFER_H
#define CORE_CLI_BATCH_TRANSFER_H

#include "core/host/pipeline/pipeline.h"
#include "core/host/platform/process/shared_memory.h"
#include "core/host/support/archive.h"

// The pipeline must have been loaded with `is_saved`. A reader gets one of its own to free.
void transfer_pipeline(archive* ar, const pipeline** p);
// The same in two steps, for a reader that may not need it: this transfers what pipeline_saved gave.
void transfer_saved_pipeline(archive* ar, saved_pipeline* saved);
// NULL after making the archive fail.
pipeline* transfer_restore(archive* ar, saved_pipeline saved);

// A reader gets the same memory, to read and write.
void transfer_shared_memory(archive* ar, os_shared_memory* memory);

#endif
