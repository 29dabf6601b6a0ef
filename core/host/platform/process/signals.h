// A process inherits which signals are ignored and blocked. These keep that from changing results.
#ifndef CORE_HOST_PLATFORM_PROCESS_SIGNALS_H
#define CORE_HOST_PLATFORM_PROCESS_SIGNALS_H

#include <stdbool.h>

// For the start of the program. The signals of a terminal stay as they are, because `nohup` and a
// shell's background jobs ignore them on purpose. A write that fails gives an error, not a signal.
void signals_prepare_program(void);

// For a child that has left the terminal's process group: every signal gets its default action.
void signals_restore_defaults(void);

// Returns words such as "Segmentation fault". It is safe in a signal handler.
const char* signals_describe(int number);
// Whether a process brings that signal on itself, as by a bad access or an abort.
bool signals_is_fault(int number);

#endif
