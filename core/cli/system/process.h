// Runs a function or an outside command in a process of its own, with a time limit. Whatever that
// process starts ends with it, and ends too if this process dies, however it does.
#ifndef CORE_CLI_SYSTEM_PROCESS_H
#define CORE_CLI_SYSTEM_PROCESS_H

#include "core/host/support/file.h"
#include "core/host/support/text.h"

typedef enum process_end {
  PROCESS_EXITED,     // `code` is its status
  PROCESS_SIGNALLED,  // `code` is the signal
  PROCESS_TIMED_OUT,
  PROCESS_OUT_OF_MEMORY,  // the system killed it, or the command that its shell ran, to free memory
  PROCESS_NOT_STARTED,    // `code` is an errno
} process_end;

// Memory that the function shares with its caller, so it is still there after a crash.
typedef union process_note {
  const void* pointer;
  int number;
} process_note;

typedef struct process_result {
  process_end end;
  int code;
  bool has_returned;  // the function came to its end, and did not exit or execute a program
  double seconds;     // what counted against the time limit
  process_note note;
  char output[1 << 14];  // the start of its standard output and error, with a terminator
} process_result;

// `body` returns the exit status. Its standard input is empty, and every signal has its default
// action. The limit is on what a time_meter counts, and 0 seconds is no limit.
typedef int process_body(const void* data, volatile process_note* note);
void process_call(process_result* result, process_body* body, const void* data, uint32_t seconds);

// No shell reads the words. `path` replaces each {} in them, or else follows them. Needs a
// heap_guard.
void process_command(process_result* result, heap* h, path_vec words, const char* path,
                     uint32_t seconds);

static inline bool process_succeeded(const process_result* result) {
  return result->end == PROCESS_EXITED && !result->code;
}

// "exited with 1", "timed out" and so on. Needs a heap_guard.
const char* process_describe(arena* a, const process_result* result);

// A reading of a clock that never goes back, in seconds.
double process_clock(void);

#endif
