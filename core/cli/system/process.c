// Fills in a command's words, and says in words how a process ended.
#include "core/cli/system/process.h"

#include <string.h>

#include "core/cli/system/verifier_time.h"
#include "core/host/platform/file.h"
#include "core/host/platform/process/signals.h"

// Makes an empty log beside the file. Its path is absolute, as a command may change its folder.
static bool create_verifier_log(arena* a, const char* beside, char path[OS_PATH_MAX]) {
  const char* relative = arena_format(a, "%s.verifier-log", beside);
  os_stream log;
  if (os_open(relative, OS_OPEN_CREATE, &log)) return false;
  os_close(log);
  return os_real_path(relative, path);
}

void process_command(process_result* result, heap* h, path_vec words, const char* path,
                     uint32_t seconds) {
  arena a = {.heap = h};
  const char** filled = ARENA_NEW(&a, const char*, words.count + 2);
  char* native = arena_string(&a, path, strlen(path));
  os_use_native_separators(native);
  filled[words.count] = native;
  for (uint32_t i = 0; i < words.count; i++) {
    const char *done = "", *rest = words.items[i];
    for (const char* hole; (hole = strstr(rest, "{}")); rest = hole + 2) {
      done = arena_format(&a, "%s%.*s%s", done, (int)(hole - rest), rest, native);
      filled[words.count] = NULL;
    }
    filled[i] = arena_format(&a, "%s%s", done, rest);
  }
  process_launch launch = {.words = filled};
  char log[OS_PATH_MAX];
  if (seconds && create_verifier_log(&a, path, log)) {
    launch.variable = VERIFIER_TIME_VARIABLE;
    launch.value = log;
    launch.excused_seconds = verifier_time_read;
  }
  process_run(result, &launch, seconds);
  if (launch.value) os_remove_file(log);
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
