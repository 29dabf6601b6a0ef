// Runs an outside command in a process of its own, with a time limit. Whatever that
// process starts ends with it, and ends too if this process dies, however it does.
//
// The child's standard input is empty, and every signal has its default action. The limit is on
// what a time_meter counts, and 0 seconds is no limit.
#ifndef CORE_HOST_PLATFORM_PROCESS_CHILD_H
#define CORE_HOST_PLATFORM_PROCESS_CHILD_H

#include <stdbool.h>
#include <stdint.h>

typedef enum process_end {
  PROCESS_EXITED,     // `code` is its status
  PROCESS_SIGNALLED,  // `code` is the signal, or on Windows the exception
  PROCESS_TIMED_OUT,
  PROCESS_OUT_OF_MEMORY,  // the system killed it, or the command that its shell ran, to free memory
  PROCESS_NOT_STARTED,    // `code` is an errno
} process_end;

typedef struct process_result {
  process_end end;
  int code;
  double seconds;        // what counted against the time limit
  char output[1 << 14];  // the start of its standard output and error, with a terminator
} process_result;

typedef struct process_launch {
  // Give one of these: the program and its arguments followed by NULL, or a line for the shell.
  const char* const* words;
  const char* shell_line;
  const char* output_path;       // a file that takes its standard output, or NULL
  const char *variable, *value;  // an addition to its environment, or NULL
  // Given `value`, says how many of the seconds so far do not count. May be NULL.
  double (*excused_seconds)(const char* value);
} process_launch;

static inline bool process_is_over_limit(const process_launch* launch, double used,
                                         uint32_t seconds) {
  if (used < seconds) return false;
  return !launch->excused_seconds || used - launch->excused_seconds(launch->value) >= seconds;
}

void process_run(process_result* result, const process_launch* launch, uint32_t seconds);

#endif
