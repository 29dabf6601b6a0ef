// What is a signal elsewhere is here the code of an exception, or Ctrl-C.
#include <signal.h>

#include "core/host/platform/process/signals.h"
#include "core/host/platform/process/spawn_internal.h"

#define HEAP_CORRUPTION_STATUS 0xC0000374
#define CPP_EXCEPTION_STATUS 0xE06D7363

static BOOL WINAPI handle_interrupt(DWORD event) {
  (void)event;
  interrupt_process(STATUS_CONTROL_C_EXIT);
}

static LONG WINAPI end_on_exception(EXCEPTION_POINTERS* exception) {
  end_process(exception->ExceptionRecord->ExceptionCode);
}

// msvcrt.dll would exit with 3, as if on purpose.
static void end_on_abort(int signal) {
  (void)signal;
  end_process(ABORT_STATUS);
}

// A process that crashes must end at once, and not wait in a dialog box or for a debugger.
void signals_prepare_program(void) {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  SetUnhandledExceptionFilter(end_on_exception);
  signal(SIGABRT, end_on_abort);
  SetConsoleCtrlHandler(handle_interrupt, TRUE);
}

// The top four bits of an exception's code are 8, C or E. Those of a small negative status are F.
bool is_crash_status(DWORD status) { return status >> 28 >= 0x8 && status >> 28 < 0xF; }

const char* signals_describe(int number) {
  // clang-format off
  switch ((DWORD)number) {
    case STATUS_ACCESS_VIOLATION: case STATUS_IN_PAGE_ERROR: return "Access violation";
    case STATUS_STACK_OVERFLOW: return "Stack overflow";
    case STATUS_ILLEGAL_INSTRUCTION: case STATUS_PRIVILEGED_INSTRUCTION: return "Illegal instruction";
    case STATUS_INTEGER_DIVIDE_BY_ZERO: return "Division by zero";
    case STATUS_INTEGER_OVERFLOW: return "Integer overflow";
    case STATUS_BREAKPOINT: return "Breakpoint";
    case STATUS_CONTROL_C_EXIT: return "Terminated";
    case STATUS_DLL_NOT_FOUND: return "Missing DLL";
    case ABORT_STATUS: return "Aborted";
    case HEAP_CORRUPTION_STATUS: return "Heap corruption";
    case CPP_EXCEPTION_STATUS: return "Uncaught C++ exception";
    default: return "an unknown exception";
  }
  // clang-format on
}

bool signals_is_fault(int number) { return number && (DWORD)number != STATUS_CONTROL_C_EXIT; }
