// What the functions of <spvpass/tools.h> do around their work.
#ifndef CORE_HOST_API_TOOL_H
#define CORE_HOST_API_TOOL_H

#include <spvpass/tools.h>

#include "core/host/api/call.h"
#include "core/host/codec/input.h"

// One call. The function sets its arguments, and tool_run sets the rest.
typedef struct tool_call {
  const void* input;
  size_t size;  // of the input, or the number of inputs to link
  void* result;

  api_call call;
  spvp_tool_options options;
  struct heap heap;
  const struct grammar* grammar;
  const environment* env;  // or NULL
} tool_call;

typedef struct tool {
  const char* name;
  uint32_t flags;  // those that it takes
  bool takes_validator_flags, takes_variant_tables;
  bool (*work)(tool_call* t);  // runs under a heap_guard; false after reporting why
} tool;

spvp_outcome tool_run(const tool* which, tool_call* t, const spvp_tool_options* options);

// Reads the call's input without validating it.
bool tool_load(tool_call* t, input* in);

// Copies a result for the caller, or jumps to the guard.
void* tool_give(tool_call* t, const void* bytes, size_t size);

#endif
