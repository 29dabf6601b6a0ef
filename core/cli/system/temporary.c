// Makes folders that only their owner can enter, and removes them.
#include "core/cli/system/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const char* temporary_folder(arena* a, const char* parent, const char* stem, diag_sink* sink) {
  const char* place = parent ? parent : getenv("TMPDIR");
  if (!place || !*place) place = "/tmp";
  char* folder = arena_format(a, "%s/%s-XXXXXX", place, stem);
  if (parent && !file_make_parents(folder, sink)) return NULL;
  if (mkdtemp(folder)) return folder;
  diag_error(sink, "Cannot make a folder in '%s': %s.%s", place, strerror(errno),
             parent ? "" : " Set TMPDIR.");
  return NULL;
}

static int remove_entry(const char* path, const struct stat* status, int type, struct FTW* place) {
  (void)status;
  (void)type;
  (void)place;
  return remove(path) && errno != ENOENT;
}

// A process that is just being killed may add a last file.
void temporary_remove(const char* folder) {
  enum { ATTEMPTS = 4, OPEN_FOLDERS = 16 };
  for (int i = 0;
       i < ATTEMPTS && nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) > 0;)
    i++;
}

// It leaves the process group, so that an interrupt from the terminal does not reach it.
janitor janitor_start(const char* folder) {
  janitor j = {.folder = folder, .pid = -1, .lifeline = -1};
  int ends[2];
  if (pipe2(ends, O_CLOEXEC)) return j;
  j.pid = fork();
  if (j.pid >= 0) setpgid(j.pid, j.pid);
  if (!j.pid) {
    close(ends[1]);
    while (read(ends[0], &(char){0}, 1) < 0 && errno == EINTR) {
    }
    temporary_remove(folder);
    _exit(0);
  }
  close(ends[0]);
  j.lifeline = ends[1];
  return j;
}

void janitor_finish(const janitor* j) {
  if (j->lifeline >= 0) close(j->lifeline);
  if (j->pid > 0) waitpid(j->pid, NULL, 0);
  if (j->pid < 0) temporary_remove(j->folder);
}
