// A pool of worker processes that have loaded the pipeline. It grows to the number of threads that
// create shaders at once.
#ifndef VULKAN_LAYER_WORKERS_H
#define VULKAN_LAYER_WORKERS_H

#include <stdio.h>

#include "message.h"

typedef struct workers workers;

// Starts the first worker. Returns NULL, and logs why, if the pipeline cannot be loaded.
workers* workers_start(const char* pipeline, FILE* log);
// No call may be using the pool. Takes NULL.
void workers_stop(workers* pool);

// Runs the pipeline on a shader, whose messages go to the log under `name`. Any thread may call it.
bool workers_run(workers* pool, const char* name, const void* code, size_t size, message* output);

#endif
