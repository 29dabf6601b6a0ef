// Runs a user's command on a file, with a time limit, and describes how a process ended.
#ifndef CORE_CLI_SYSTEM_PROCESS_H
#define CORE_CLI_SYSTEM_PROCESS_H

#include "core/host/platform/clock.h"
#include "core/host/platform/process/child.h"
#include "core/host/support/file.h"
#include "core/host/support/text.h"

// No shell reads the words. `path` replaces each {} in them, or else follows them. Its folder
// must be the caller's own, as a log for verifier_time.h goes there. Needs a heap_guard.
void process_command(process_result* result, heap* h, path_vec words, const char* path,
                     uint32_t seconds);

static inline bool process_succeeded(const process_result* result) {
  return result->end == PROCESS_EXITED && !result->code;
}

// "exited with 1", "timed out" and so on. Needs a heap_guard.
const char* process_describe(arena* a, const process_result* result);

#endif
