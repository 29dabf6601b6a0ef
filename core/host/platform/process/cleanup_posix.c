// A child waits until a pipe from this process closes, and then removes the folder. It leaves the
// process group, so that an interrupt from the terminal does not reach it.
#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/host/platform/folder.h"
#include "core/host/platform/process/cleanup.h"

folder_cleanup cleanup_start(const char* folder) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC)) return (folder_cleanup){folder, -1, -1};
  pid_t child = fork();
  if (child >= 0) setpgid(child, child);
  if (!child) {
    close(ends[1]);
    while (read(ends[0], &(char){0}, 1) < 0 && errno == EINTR) {
    }
    os_remove_folder(folder);
    _exit(0);
  }
  close(ends[0]);
  return (folder_cleanup){folder, child, ends[1]};
}

void cleanup_finish(const folder_cleanup* cleanup) {
  if (cleanup->pipe >= 0) close(cleanup->pipe);
  if (cleanup->process > 0) waitpid(cleanup->process, NULL, 0);
  if (cleanup->process < 0) os_remove_folder(cleanup->folder);
}
