// Writing commands for a POSIX shell.
#ifndef CORE_CLI_SYSTEM_SHELL_H
#define CORE_CLI_SYSTEM_SHELL_H

#include "core/host/support/text.h"

// Appends a word in quotes, so that no character of it means anything. Needs a heap_guard.
void add_shell_word(text* out, const char* word);

#endif
