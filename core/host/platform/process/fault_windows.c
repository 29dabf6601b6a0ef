// An exception filter takes no argument of ours, so this file's state is global.
#include <stdlib.h>
#include <string.h>

#include "core/host/platform/process/fault.h"
#include "core/host/platform/process/spawn_internal.h"

// The handler needs a stack of its own after an overflow, which a fiber has. It is large because
// the handler writes reports.
enum { HANDLER_STACK_SIZE = 1 << 23 };

static void (*crash_handler)(int signal);
static void (*exit_handler)(void);
static void* handler_fiber;
static DWORD crash_status;

static void CALLBACK call_crash_handler(void* unused) {
  (void)unused;
  crash_handler((int)crash_status);
}

static void handle_crash(DWORD status) {
  bool is_first = !crash_status;
  crash_status = status;
  if (is_first && handler_fiber && ConvertThreadToFiber(NULL)) SwitchToFiber(handler_fiber);
  call_crash_handler(NULL);
}

void fault_catch_crashes(void (*handler)(int signal)) {
  crash_handler = handler;
  if (!handler_fiber)
    handler_fiber = CreateFiberEx(0, HANDLER_STACK_SIZE, 0, call_crash_handler, NULL);
  set_crash_action(handle_crash);
}

static void notice_exit(void) {
  if (exit_handler) exit_handler();
}

static void WINAPI notice_end_of_thread(void* unused) {
  (void)unused;
  notice_exit();
}

// atexit misses _exit, ExitProcess and the exit of another C library. All of those free the
// fiber-local storage of the thread that calls them.
void fault_catch_exits(void (*handler)(void)) {
  exit_handler = handler;
  if (!handler) return;
  atexit(notice_exit);
  FlsSetValue(FlsAlloc(notice_end_of_thread), &exit_handler);
}

void fault_end_process(int status) { end_process((DWORD)status); }

// Strings that are too long for the buffer are written in several pieces.
void fault_print(const char* const* parts, int count) {
  char buffer[1 << 14];
  size_t size = 0;
  for (int i = 0; i < count; i++) {
    size_t length = strlen(parts[i]);
    if (length <= sizeof buffer - size) {
      memcpy(buffer + size, parts[i], length);
      size += length;
    } else {
      os_write_all(OS_STDERR, buffer, size);
      os_write_all(OS_STDERR, parts[i], length);
      size = 0;
    }
  }
  os_write_all(OS_STDERR, buffer, size);
}
