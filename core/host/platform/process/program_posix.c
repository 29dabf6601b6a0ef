// The program finds its own file through /proc, or on macOS through the loader.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "core/host/platform/process/program.h"

// NOLINTNEXTLINE(readability-non-const-parameter)
void program_decode_arguments(int* count, char*** words) {
  (void)count;
  (void)words;
}

bool program_path(char path[OS_PATH_MAX]) {
#ifdef __APPLE__
  char started[OS_PATH_MAX];
  return !_NSGetExecutablePath(started, &(uint32_t){sizeof started}) && os_real_path(started, path);
#else
  ssize_t length = readlink("/proc/self/exe", path, OS_PATH_MAX - 1);
  if (length >= 0) path[length] = '\0';
  return length >= 0;
#endif
}

const char* program_variable(const char* name) { return getenv(name); }

void program_unset_variable(const char* name) { unsetenv(name); }

const char program_temporary_variable[] = "TMPDIR";

const char* program_temporary_folder(void) {
  const char* folder = getenv(program_temporary_variable);
  return folder && *folder ? folder : "/tmp";
}

int program_enter_folder(const char* path) { return chdir(path) ? errno : 0; }

// A file that took the number of a closed stream would get what is printed. Each stand-in is opened
// the wrong way round, so that using it still fails.
void program_prepare_streams(void) {
  enum { STREAMS = 3 };
  struct pollfd all[STREAMS] = {{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
  if (poll(all, STREAMS, 0) <= 0) return;
  for (int i = 0; i < STREAMS; i++) {
    if (all[i].revents & POLLNVAL) open("/dev/null", i ? O_RDONLY : O_WRONLY);
  }
}
