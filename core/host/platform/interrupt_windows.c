// Windows has no signals to block. An interrupt such as Ctrl-C arrives on a thread of its own,
// which waits here while other code holds it back. That thread takes no argument of ours, so the
// state is global.
#include <stdatomic.h>

#include "core/host/platform/windows_internal.h"

static atomic_int holds;
static _Atomic DWORD pending_status;

void end_process(DWORD status) {
  for (;;) TerminateProcess(GetCurrentProcess(), status);
}

void interrupt_process(DWORD status) {
  pending_status = status;
  while (holds) Sleep(10);
  end_process(status);
}

// If the other thread has seen no hold, then this one sees the interrupt, and starts nothing.
void hold_interrupts(void) {
  if (!holds++ && pending_status) end_process(pending_status);
}

void release_interrupts(void) {
  if (!--holds && pending_status) end_process(pending_status);
}

bool is_interrupt_pending(void) { return pending_status; }

int os_without_interrupts(int (*body)(const void* data), const void* data) {
  hold_interrupts();
  int result = body(data);
  release_interrupts();
  return result;
}
