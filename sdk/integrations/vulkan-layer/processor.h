// What the layer does with a shader's code, whichever Vulkan call brought it: it captures the code
// and runs the pipeline on it, as the environment asks.
#ifndef VULKAN_LAYER_PROCESSOR_H
#define VULKAN_LAYER_PROCESSOR_H

#include <stdint.h>
#include <stdio.h>

#include "workers.h"

// There is one for each VkInstance.
typedef struct processor {
  FILE* log;
  workers* workers;                // NULL if no pipeline runs
  char capture[SYSTEM_PATH_SIZE];  // empty if nothing is captured
  uint64_t changed, unchanged, failed;
} processor;

// A hash of the original code, as in "0123456789abcdef.spv". The log and the capture both use it.
typedef struct shader_name {
  char text[24];
} shader_name;

typedef struct new_code {
  uint32_t* words;  // from malloc; NULL if the original is to be used
  size_t size;      // in bytes
  shader_name name;
} new_code;

void processor_start(processor* p);
void processor_stop(processor* p);

// Whether a pipeline runs or shaders are captured.
bool processor_is_active(const processor* p);

// Any thread may call it.
new_code processor_run(processor* p, const void* code, size_t size);

#endif
