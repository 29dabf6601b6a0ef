// Workers: new processes of this program, each with a two-way channel to the process that started
// it. A worker gets its parent's working folder, environment and open streams, and none of its
// memory. It ends when its parent does.
#ifndef CORE_HOST_PLATFORM_PROCESS_WORKER_H
#define CORE_HOST_PLATFORM_PROCESS_WORKER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OS_MAX_WORKERS = 1024 };

// The processors that this process may use.
uint32_t os_processor_count(void);

// The channel

// One end of a stream of bytes.
typedef struct os_channel {
  intptr_t handle;
} os_channel;

typedef struct os_bytes {
  const void* start;
  size_t size;
} os_bytes;

enum { OS_MAX_PIECES = 4 };

// Sends the pieces in turn, in one system call if there is room. False if the other end has gone.
bool os_channel_send(os_channel channel, const os_bytes* pieces, size_t count);
// Waits for some bytes, and returns how many it has read. That is 0 once no more can come.
size_t os_channel_receive(os_channel channel, void* buffer, size_t size);

// The parent's side

// Holds back the interrupts that would end this process, such as Ctrl-C, so that it can end its
// workers first. A zeroed one holds none back.
typedef struct os_interrupts {
  uint32_t deferred;
} os_interrupts;

// This does nothing if they are held back already.
void os_interrupts_defer(os_interrupts* interrupts);
// If an interrupt has come meanwhile, it ends the process now.
void os_interrupts_resume(os_interrupts* interrupts);

// A zeroed one is not running.
typedef struct os_worker {
  int process;  // its id, or 0
  os_channel channel;
  bool has_message;  // os_workers_wait found that receiving from it would not wait
  bool is_isolated;
  intptr_t output;
  long memory_kills;
} os_worker;

typedef struct os_worker_end {
  int signal;          // that ended it, or 0
  int status;          // that it exited with, if there was no signal
  bool lacked_memory;  // the system killed an isolated worker to free memory
} os_worker_end;

// Returns 0 or an errno value. An isolated worker runs code that is expected to fail: it has no
// terminal and no input, what it prints is kept for os_worker_read_output, it leaves no core dump,
// and whatever it starts ends with it.
int os_worker_start(os_worker* worker, bool is_isolated, const os_interrupts* interrupts);

// Waits until a running worker has sent or printed something or has ended, or the time is up.
// False if an interrupt has come, which need not cut the wait short.
bool os_workers_wait(os_worker* workers, uint32_t count, const os_interrupts* interrupts,
                     int milliseconds);

// Appends what an isolated worker has printed to the string in `buffer`, and drops what does not
// fit. It does not wait.
void os_worker_read_output(os_worker* worker, char* buffer, size_t size);

// Lets a worker that is waiting for a message know that none will come.
void os_worker_dismiss(const os_worker* worker);
// Ends a worker, though not in the middle of writing a file.
void os_worker_terminate(const os_worker* worker);
// Waits that long for the worker to end, kills it if it has not, and frees what it held.
os_worker_end os_worker_finish(os_worker* worker, int milliseconds);

// The worker's side

// True if the arguments of `main` are those that os_worker_start gives. It then sets `channel`.
bool os_worker_connect(int count, char** words, os_channel* channel);
// Sleeps for about a millisecond.
void os_worker_yield(void);
// Ends this process without running exit handlers or the destructors of plugins.
_Noreturn void os_worker_exit(int status);

#endif
