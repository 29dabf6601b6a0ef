// Fills in a command's placeholders, runs it, and describes a failure.
#include "core/cli/system/user_command.h"

#include <string.h>

#include "core/cli/system/shell.h"

enum { SHOWN_LINES = 5, SHOWN_COLUMNS = 200 };

// Appends the path or the character that the start of `at` stands for, and returns what follows.
static const char* fill_in_next(text* out, const user_command* command, const char* at) {
  for (size_t i = 0; i < COUNT_OF(command->placeholders); i++) {
    const char* spelling = command->placeholders[i].spelling;
    if (!spelling || strncmp(at, spelling, strlen(spelling))) continue;
    add_shell_path_if_needed(out, command->placeholders[i].path);
    return at + strlen(spelling);
  }
  text_add_char(out, *at);
  return at + 1;
}

bool user_command_run(user_command* command, arena* a) {
  text line = {.heap = a->heap};
  for (const char* at = command->line; *at;) at = fill_in_next(&line, command, at);
  process_launch launch = {.shell_line = text_string(&line),
                           .output_path = command->output_path,
                           .variable = "SPVPASS_MODULE",
                           .value = command->module_path};
  process_run(&command->result, &launch, command->timeout);
  text_free(&line);
  return process_succeeded(&command->result);
}

const char* user_command_failure(const user_command* command, arena* a, const char* timeout_flag) {
  const process_result* result = &command->result;
  const char* advice = result->end == PROCESS_TIMED_OUT
                           ? arena_format(a, " If it needs longer, raise %s.", timeout_flag)
                           : "";
  return arena_format(a, "%s.%s%s", process_describe(a, result), advice,
                      output_excerpt(a, result->output));
}

const char* output_excerpt(arena* a, const char* lines) {
  const char* shown = "";
  for (int i = 0; *lines && i < SHOWN_LINES; i++) {
    size_t length = strcspn(lines, "\n");
    shown = arena_format(a, "%s\n  %.*s", shown,
                         length < SHOWN_COLUMNS ? (int)length : SHOWN_COLUMNS, lines);
    lines += length + (lines[length] != '\0');
  }
  return shown;
}
