// A helper process waits until a pipe from this process closes, and then removes the folder.
#include <sys/wait.h>
#include <unistd.h>

#include "core/host/platform/folder.h"
#include "core/host/platform/process/cleanup.h"
#include "core/host/platform/process/helper_internal.h"
#include "core/host/platform/process/posix_internal.h"

folder_cleanup cleanup_start(const char* folder) {
  int ends[2];
  if (!open_pipe(ends)) return (folder_cleanup){folder, -1, -1};
  pid_t child = helper_start(HELPER_REMOVE_FOLDER, folder, ends[0]);
  close(ends[0]);
  return (folder_cleanup){folder, child, ends[1]};
}

void cleanup_finish(const folder_cleanup* cleanup) {
  if (cleanup->pipe >= 0) close(cleanup->pipe);
  if (cleanup->process > 0) waitpid(cleanup->process, NULL, 0);
  if (cleanup->process < 0) os_remove_folder(cleanup->folder);
}
