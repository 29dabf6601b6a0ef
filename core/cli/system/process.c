// Fills in a command's words, and says in words how a process ended.
#include "core/cli/system/process.h"

#include <string.h>

#include "core/host/platform/process/signals.h"

void process_command(process_result* result, heap* h, path_vec words, const char* path,
                     uint32_t seconds) {
  arena a = {.heap = h};
  const char** filled = ARENA_NEW(&a, const char*, words.count + 2);
  filled[words.count] = path;
  for (uint32_t i = 0; i < words.count; i++) {
    const char *done = "", *rest = words.items[i];
    for (const char* hole; (hole = strstr(rest, "{}")); rest = hole + 2) {
      done = arena_format(&a, "%s%.*s%s", done, (int)(hole - rest), rest, path);
      filled[words.count] = NULL;
    }
    filled[i] = arena_format(&a, "%s%s", done, rest);
  }
  process_run(result, &(process_launch){.words = filled}, seconds);
  arena_release(&a);
}

const char* process_describe(arena* a, const process_result* result) {
  switch (result->end) {
    case PROCESS_EXITED:
      return arena_format(a, "exited with %d", result->code);
    case PROCESS_SIGNALLED:
      return arena_format(a, "crashed (%s)", signals_describe(result->code));
    case PROCESS_TIMED_OUT:
      return "timed out";
    case PROCESS_OUT_OF_MEMORY:
      return "ran out of memory";
    default:
      return arena_format(a, "could not be started (%s)", strerror(result->code));
  }
}
