// Quotes words for the C library of a program, or for cmd.exe, which runs batch files.
#include <string.h>

#include "core/host/platform/path.h"
#include "core/host/platform/process/command_line_internal.h"
#include "core/host/platform/strings.h"

// This skips the user's AutoRun commands, and has cmd.exe take off only the outermost quotes.
#define SHELL_START "cmd.exe /d /v:off /s /c \""

static void add_char(command_line* line, char c) {
  if (line->length < MAX_COMMAND_LINE - 1) line->text[line->length] = c;
  if (line->length < MAX_COMMAND_LINE) line->length++;
}

static void add_text(command_line* line, const char* text) {
  while (*text) add_char(line, *text++);
}

// Backslashes count in pairs in front of a quote, and singly elsewhere. Both cmd.exe and the C
// library stay inside quotes after two quotes in a row. cmd.exe expands %NAME% even there.
static void add_quoted(command_line* line, const char* word) {
  add_char(line, '"');
  for (size_t backslashes = 0;; word++) {
    bool is_percent = *word == '%' && line->is_for_shell;
    for (size_t i = 0; (!*word || *word == '"' || is_percent) && i < backslashes; i++)
      add_char(line, '\\');
    if (!*word) break;
    backslashes = *word == '\\' ? backslashes + 1 : 0;
    if (*word == '"') add_char(line, line->is_for_shell ? '"' : '\\');
    if (is_percent) add_text(line, "\"^");
    add_char(line, *word);
    if (is_percent) add_char(line, '"');
  }
  add_char(line, '"');
}

static void add_word(command_line* line, const char* word) {
  bool needs_quotes = !*word || strpbrk(word, line->is_for_shell ? " \t\"%&|<>^(),;=" : " \t\n\"");
  (needs_quotes ? add_quoted : add_text)(line, word);
}

static bool is_batch_file(const char* path) {
  const char* suffix = strrchr(path, '.');
  return suffix &&
         (os_equal_ignoring_case(suffix, ".cmd") || os_equal_ignoring_case(suffix, ".bat"));
}

void command_line_from_words(command_line* line, const char* const* words) {
  line->is_for_shell = is_batch_file(words[0]);
  if (line->is_for_shell) add_text(line, SHELL_START);
  size_t program = line->length;
  add_word(line, words[0]);
  os_use_native_separators(line->text + program);
  while (*++words) {
    add_char(line, ' ');
    add_word(line, *words);
  }
  if (line->is_for_shell) add_char(line, '"');
}

void command_line_for_shell(command_line* line, const char* commands) {
  line->is_for_shell = true;
  add_text(line, SHELL_START);
  add_text(line, commands);
  add_char(line, '"');
}
