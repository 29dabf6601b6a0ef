// Writing commands for the system's shell, which is sh, or cmd.exe on Windows. Whatever appends
// needs a heap_guard.
#ifndef CORE_CLI_SYSTEM_SHELL_H
#define CORE_CLI_SYSTEM_SHELL_H

#include "core/host/support/file.h"
#include "core/host/support/text.h"

// Appends a path in quotes, so that no character of it means anything.
void add_shell_path(text* out, const char* path);
// The same without quotes where the path needs none, so that it works inside the user's own too.
void add_shell_path_if_needed(text* out, const char* path);

// Appends a script that enters its own folder, and there runs a program with `arguments` and its
// own. The arguments are not quoted.
void add_shell_script(text* out, const char* program, const char* arguments);

typedef struct shell_customs {
  const char* script_suffix;
  const char* before_script;   // what a user types before a script's path to run it
  path_vec script_runner;      // the words that do the same without a shell
  const char* compile_plugin;  // the start of a command that builds a plugin
} shell_customs;

extern const shell_customs shell;

#endif
