// Takes control when code in this process crashes or tries to exit.
#ifndef CORE_HOST_PLATFORM_PROCESS_FAULT_H
#define CORE_HOST_PLATFORM_PROCESS_FAULT_H

// Calls `handler` with the signal when the process crashes, even by overflowing its stack. The
// handler must not return. If it crashes too, it is called again.
void fault_catch_crashes(void (*handler)(int signal));
// Calls `handler` when anything in this process calls exit or one of its relatives. The handler
// must not return, and NULL allows exits again.
void fault_catch_exits(void (*handler)(void));

// The rest is safe in those handlers.

// Ends the process at once, and runs no handler.
_Noreturn void fault_end_process(int status);
// Writes strings to standard error in one piece, so that no other process writes between them.
enum { FAULT_MAX_PARTS = 8 };
void fault_print(const char* const* parts, int count);

#endif
