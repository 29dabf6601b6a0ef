// Gives a loaded pipeline to another process of the same program. That process loads it again, from
// copies of the files that the first load read, so it does not matter if one of them has changed
// since or was a pipe. Only the plugins are opened again. All of this needs a heap_guard.
#ifndef CORE_HOST_PIPELINE_PACK_H
#define CORE_HOST_PIPELINE_PACK_H

#include "core/host/pipeline/pipeline.h"
#include "core/host/support/archive.h"

typedef struct packed_pipeline {
  const char* bytes;
  size_t size;
} packed_pipeline;

// The pipeline must have been loaded with `is_packable`. The bytes are a block of the heap.
packed_pipeline pipeline_pack(const pipeline* p, heap* h);
// The bytes and the arena must outlive the result. Returns NULL after reporting why, as when a
// plugin's file has changed since the pipeline was packed.
pipeline* pipeline_unpack(packed_pipeline packed, arena* a, diag_sink* sink);

// Both steps, as part of an archive. A reader gets a pipeline of its own, or else fails.
void pipeline_transfer(archive* ar, const pipeline** p);
// Leaves out the members that point into this process: `linked`, `now_loading` and `lacked_memory`.
void pipeline_config_transfer(archive* ar, pipeline_config* config);

#endif
