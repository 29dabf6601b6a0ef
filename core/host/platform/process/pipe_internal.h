// Pipes on Windows, of which one thread can wait for any number at once. A read goes on in the
// background, and its end wakes the thread from pipes_wait.
#ifndef CORE_HOST_PLATFORM_PROCESS_PIPE_INTERNAL_H
#define CORE_HOST_PLATFORM_PROCESS_PIPE_INTERNAL_H

#include "core/host/platform/windows_internal.h"

enum { PIPE_CAPACITY = 1 << 16 };

// A zeroed one is closed. An open one must not be moved.
typedef struct pipe_end {
  OVERLAPPED request;
  HANDLE handle;
  bool is_reading, has_ended;
  DWORD start, end;  // of what has been read and not yet taken
  char buffer[PIPE_CAPACITY];
} pipe_end;

// Makes a pipe that goes both ways. The other end is for a pipe_end of another process if
// `is_channel`, and otherwise for its standard output. Returns 0 or an errno value.
int pipe_open(pipe_end* pipe, bool is_channel, HANDLE* other_end);
void pipe_close(pipe_end* pipe);

// Tells whether pipe_read would return at once. If not, a read is under way afterwards.
bool pipe_is_ready(pipe_end* pipe);
// Sleeps until a read on any pipe has ended, or for that long.
static inline void pipes_wait(DWORD milliseconds) { SleepEx(milliseconds, TRUE); }

// Waits for some bytes, and returns how many it has read. That is 0 once no more can come.
size_t pipe_read(pipe_end* pipe, void* bytes, size_t size);
// Appends what is in the pipe to the string in `buffer`, and drops what does not fit.
void pipe_collect(pipe_end* pipe, char* buffer, size_t size);
// False if the other end has gone.
bool pipe_write(pipe_end* pipe, const void* bytes, size_t size);

#endif
