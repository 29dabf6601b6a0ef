// What every public function does around its work.
#ifndef CORE_HOST_API_CALL_H
#define CORE_HOST_API_CALL_H

#include <fenv.h>
#include <spvpass/embed.h>

#include "core/host/pipeline/pipeline.h"
#include "core/host/platform/path.h"
#include "core/host/support/arena.h"
#include "core/host/support/diag.h"

// It must not move between call_begin and call_end.
typedef struct api_call {
  diag_sink sink;
  spvp_diagnostic_callback* report;
  void* user;
  bool was_cancelled;  // which silences the failures that follow
  fenv_t callers_floats;
} api_call;

// A struct of options: its size in the first release, and in this one.
typedef struct options_layout {
  const char* type;
  size_t first_size, size;
} options_layout;

#define OPTIONS_LAYOUT(type, first_release_last)                                        \
  {                                                                                     \
#type, offsetof(type, first_release_last) + sizeof(((type*)0)->first_release_last), \
        sizeof(type)                                                                    \
  }

// Copies the caller's options, which may be NULL or of another version, into this version's zeroed
// struct. False if that would lose something that the caller set.
bool call_read_options(void* ours, const options_layout* layout, const void* theirs);
// Says why call_read_options was false.
void call_refuse_options(api_call* call, const options_layout* layout, const void* theirs);

void call_begin(api_call* call, spvp_diagnostic_callback* report, void* user);
spvp_outcome call_end(api_call* call, bool succeeded, bool lacked_memory);

// False after reporting an allocator that has only one of its functions.
bool call_accepts_allocator(api_call* call, spvp_allocator allocator);
// Sets the overrides of `config` from the two lists of embed.h, which may be NULL. Needs
// heap_guard_reporting.
void call_read_overrides(api_call* call, arena* a, const char* const* defines,
                         const char* const* options, pipeline_config* config);

// The size without the zero that ends a C string. A binary has earlier zeros, and stays whole.
size_t call_trim_terminator(const void* bytes, size_t size);

// Reports a NULL argument, and is then false.
static inline bool call_needs(api_call* call, const void* argument, const char* name) {
  if (!argument) diag_error(&call->sink, "The argument `%s` is NULL.", name);
  return argument != NULL;
}

// The installation that the library is in, written to `path` of OS_PATH_MAX bytes; or NULL.
const char* library_installation(char* path);

#endif
