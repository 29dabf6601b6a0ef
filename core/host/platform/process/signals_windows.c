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

// A filter takes no argument of ours, so this is global.
static void (*crash_action)(DWORD status) = end_process;

static LONG WINAPI handle_exception(EXCEPTION_POINTERS* exception) {
  crash_action(exception->ExceptionRecord->ExceptionCode);
  return EXCEPTION_CONTINUE_SEARCH;
}

// This is called before the search for a handler, for which there may be no stack left.
static LONG WINAPI handle_overflow(EXCEPTION_POINTERS* exception) {
  bool is_overflow = exception->ExceptionRecord->ExceptionCode == STATUS_STACK_OVERFLOW;
  return is_overflow ? handle_exception(exception) : EXCEPTION_CONTINUE_SEARCH;
}

// msvcrt.dll would exit with 3, as if on purpose.
static void handle_abort(int number) {
  signal(number, handle_abort);
  crash_action(ABORT_STATUS);
}

// A plugin that MSVC has built calls the abort of another C library, which has its own handlers.
void set_crash_action(void (*action)(DWORD status)) {
  crash_action = action;
  HMODULE library = GetModuleHandleW(L"ucrtbase.dll");
  void* its_signal = library ? (void*)GetProcAddress(library, "signal") : NULL;
  if (its_signal) ((void* (*)(int, void (*)(int)))its_signal)(SIGABRT, handle_abort);
}

// A process that crashes must end at once, and not wait in a dialog box or for a debugger.
void signals_prepare_program(void) {
  enum { HANDLER_STACK_SIZE = 1 << 16 };
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  SetThreadStackGuarantee(&(ULONG){HANDLER_STACK_SIZE});
  AddVectoredExceptionHandler(false, handle_overflow);
  SetUnhandledExceptionFilter(handle_exception);
  signal(SIGABRT, handle_abort);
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
