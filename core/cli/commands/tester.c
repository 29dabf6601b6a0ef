// Hands each module to the command as a file in a folder of its own.
#include "core/cli/commands/tester.h"

#include <string.h>

int tester_open(tester* t, cli* c, uint32_t first) {
  *t = (tester){
      .c = c, .command = {c->operands.items + first, c->operands.count - first, 0}, .seconds = 60};
  if (!cli_timeout(c, &t->seconds)) return CLI_USAGE;
  const char* folder = temporary_folder(c->arena, NULL, "spvpass", c->sink);
  if (!folder) return CLI_FAILED;
  t->cleanup = cleanup_start(folder);
  t->path = arena_format(c->arena, "%s/module.spv", folder);
  return CLI_DONE;
}

void tester_close(tester* t) { cleanup_finish(&t->cleanup); }

bool tester_run(tester* t, const uint32_t* words, size_t count) {
  cli* c = t->c;
  if (!file_write(t->path, words, count * sizeof *words, c->sink)) return false;
  t->runs++;
  process_command(&t->last, c->heap, t->command, t->path, t->seconds);
  if (t->last.end != PROCESS_NOT_STARTED && t->last.end != PROCESS_OUT_OF_MEMORY) return true;
  diag_error(c->sink, "The command %s", tester_describe(t));
  return false;
}

const char* tester_describe(const tester* t) {
  enum { MAX_LINES = 10 };
  text out = {.heap = t->c->heap};
  text_format(&out, "'%s' %s.", t->command.items[0], process_describe(t->c->arena, &t->last));
  const char* line = t->last.output;
  for (int i = 0; *line && i < MAX_LINES; i++) {
    size_t length = strcspn(line, "\n");
    text_format(&out, "\n  %.*s", (int)length, line);
    line += length + (line[length] != '\0');
  }
  return text_string(&out);
}
