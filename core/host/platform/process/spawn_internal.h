// How the Windows files of this folder start processes, and learn how they have ended.
#ifndef CORE_HOST_PLATFORM_PROCESS_SPAWN_INTERNAL_H
#define CORE_HOST_PLATFORM_PROCESS_SPAWN_INTERNAL_H

#include "core/host/platform/windows_internal.h"

enum { SPAWN_MAX_HANDLES = 2 };

typedef struct spawn_request {
  // Give one of these: the program and its arguments followed by NULL, or a line for cmd.exe.
  const char* const* words;
  const char* shell_line;
  bool is_this_program;  // whatever the first word says
  // The process reads nothing, ignores Ctrl-C, and writes to `output` and `errors`, where NULL
  // drops what it writes. Otherwise it shares this one's streams.
  bool is_isolated;
  HANDLE output, errors;
  bool has_job;  // it ends with all that it has started, when this process does or closes the job
  HANDLE passed[SPAWN_MAX_HANDLES];  // what else it inherits, under the same numbers; may be NULL
} spawn_request;

// A zeroed one has not been started.
typedef struct spawned {
  HANDLE process, job;
  DWORD id;
} spawned;

// Returns 0 or an errno value.
int spawn(spawned* child, const spawn_request* request);
// Kills the process, unless it has ended, and its job. Returns its exit status.
DWORD spawned_finish(spawned* child);

// What all processes of a job have used, even those that have ended.
double job_cpu_seconds(HANDLE job);

// A handle as a word of a command line, and back. The process then keeps the handle to itself. The
// result is NULL if it has inherited no such handle, as when somebody has typed the word by hand.
typedef struct handle_word {
  char digits[16];
} handle_word;
handle_word handle_to_word(HANDLE handle);
HANDLE handle_from_word(const char* word);

// A process that crashes gets the code of the exception as its exit status. That is a signal here.
bool is_crash_status(DWORD status);
// The status that Microsoft's C library gives to a process that aborts.
#define ABORT_STATUS 0xC0000409

// Has a crash of this process call `action`, which must not return, in place of end_process.
void set_crash_action(void (*action)(DWORD status));

static inline void close_if_open(HANDLE handle) {
  if (handle) CloseHandle(handle);
}

#endif
