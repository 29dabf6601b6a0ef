// Lays out help text from the flag tables.
#include "core/cli/commands/help.h"

#include <string.h>

#include "core/host/support/printable.h"
#include "core/host/support/version.h"
#include "core/host/validate/validate.h"

enum { DESCRIPTION_COLUMN = 32, PAGE_WIDTH = 100 };

void help_row(text* out, const char* term, const char* description) {
  text_format(out, "  %s", term);
  size_t column = 2 + strlen(term);
  bool is_full = column + 2 > DESCRIPTION_COLUMN;
  for (const char* word = description; *word; word += strspn(word, " ")) {
    size_t length = strcspn(word, " ");
    if (is_full || (column > DESCRIPTION_COLUMN && column + 1 + length > PAGE_WIDTH)) {
      text_add_char(out, '\n');
      column = 0;
      is_full = false;
    }
    size_t gap = column < DESCRIPTION_COLUMN ? DESCRIPTION_COLUMN - column : 1;
    text_format(out, "%*s%.*s", (int)gap, "", (int)length, word);
    column += gap + length;
    word += length;
  }
  text_add_char(out, '\n');
}

int cli_print_verbatim(cli* c, const text* out) {
  return file_write("-", out->bytes, out->length, c->sink) ? CLI_DONE : CLI_FAILED;
}

int cli_print(cli* c, const text* out) {
  text shown = {.heap = c->heap};
  printable_append(&shown, arena_string(c->arena, out->length ? out->bytes : "", out->length),
                   out->length);
  return cli_print_verbatim(c, &shown);
}

static void add_flag(text* out, const cli_flag* flag) {
  text term = {.heap = out->heap};
  if (flag->letter) text_format(&term, "-%c, ", flag->letter);
  text_format(&term, "%s%s", flag->name[1] ? "--" : "-", flag->name);
  if (flag->argument) text_format(&term, " %s", flag->argument);
  help_row(out, text_string(&term), flag->summary);
}

// Flags that many commands share come last, so that a command's own flags fit on the first screen.
static void add_shared_flags(text* out, const cli_command* command) {
  cli_flag flag;
  for (uint32_t i = 0; command->more_flags(i, &flag); i++) {
    if (!strcmp(flag.name, validate_flag_at(0)->name)) {
      text_add(out, "\nThe validator's limits and relaxations:\n");
    } else if (!i) {
      text_add(out, "\nThe pipeline's settings and plugins:\n");
    }
    add_flag(out, &flag);
  }
}

int help_print_command(cli* c) {
  const cli_command* command = c->command;
  text out = {.heap = c->heap};
  text_format(&out, "%s\n\nUsage: spvpass %s %s\n\n", command->summary, command->name,
              command->usage);
  cli_flag flag;
  for (uint32_t i = 0; cli_flag_at(&(cli_command){.flags = command->flags}, i, &flag); i++)
    add_flag(&out, &flag);
  if (command->details) text_format(&out, "\n%s\n", command->details);
  if (command->more_flags) add_shared_flags(&out, command);
  if (command->more_help) command->more_help(c, &out);
  return cli_print(c, &out);
}

int help_print_version(cli* c) {
  text out = {.heap = c->heap};
  uint32_t newest = environment_newest()->spirv_version;
  text_format(&out, "spvpass " SPVPASS_VERSION " (SPIR-V 1.0 to %u.%u)\n", SPIRV_MAJOR(newest),
              SPIRV_MINOR(newest));
  return cli_print(c, &out);
}
