// Windows gives a process one line of text, which the process splits into words itself.
#ifndef CORE_HOST_PLATFORM_PROCESS_COMMAND_LINE_INTERNAL_H
#define CORE_HOST_PLATFORM_PROCESS_COMMAND_LINE_INTERNAL_H

#include <stdbool.h>
#include <stddef.h>

// The longest line has 32,767 units of UTF-16, and each takes at most three bytes of UTF-8.
enum { MAX_COMMAND_LINE = 3 << 15 };

// Zero it first.
typedef struct command_line {
  char text[MAX_COMMAND_LINE];
  size_t length;      // is MAX_COMMAND_LINE if the text did not fit
  bool is_for_shell;  // cmd.exe must be the program that gets it
} command_line;

// `words` are a program or a batch file and its arguments, followed by NULL.
void command_line_from_words(command_line* line, const char* const* words);
void command_line_for_shell(command_line* line, const char* commands);

#endif
