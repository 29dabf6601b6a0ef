// Looks among the descriptors of this process, and among the links to descriptors in /proc.
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/host/platform/stream.h"

// Shells number their streams below this. A higher one is found when a path names it.
enum { SEARCHED_DESCRIPTORS = 64 };

static bool is_open_on(int descriptor, const os_status* file) {
  os_status status;
  return !os_read_stream_status(descriptor, &status) && status.device == file->device &&
         status.inode == file->inode;
}

// A descriptor that also reads, as one from mkstemp does, is a caller's hold on a file of its own
// and not a stream, unless it is a standard stream or appends.
static bool is_output_stream(int descriptor) {
  int flags = fcntl(descriptor, F_GETFL), mode = flags & O_ACCMODE;
  if (mode != O_RDWR) return mode == O_WRONLY;
  return descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO || flags & O_APPEND;
}

static int search_descriptors(const os_status* file) {
  if (file->kind != OS_FILE_REGULAR) return -1;
  struct pollfd all[SEARCHED_DESCRIPTORS];
  for (int i = 0; i < SEARCHED_DESCRIPTORS; i++) all[i] = (struct pollfd){.fd = i};
  // One call rules out those that are closed.
  (void)poll(all, SEARCHED_DESCRIPTORS, 0);
  for (int i = STDOUT_FILENO; i < SEARCHED_DESCRIPTORS; i++) {
    if (!(all[i].revents & POLLNVAL) && is_open_on(i, file) && is_output_stream(i)) return i;
  }
  return -1;
}

// The number in a link such as /proc/self/fd/3, if that descriptor can write; otherwise -1.
static int descriptor_of_link(const char* path) {
  const char* name = os_file_name(path);
  struct stat link, processes;
  bool is_descriptor = *name && !name[strspn(name, "0123456789")] && !lstat(path, &link) &&
                       S_ISLNK(link.st_mode) && link.st_mode & S_IWUSR &&
                       !lstat("/proc/self", &processes) && link.st_dev == processes.st_dev;
  return is_descriptor ? (int)strtol(name, NULL, 10) : -1;
}

os_writer os_find_writer(const char* path, const os_status* entry) {
  if (entry->kind != OS_FILE_LINK) return (os_writer){search_descriptors(entry), false};
  os_status file;
  if (os_read_status(path, &file)) return (os_writer){OS_NO_STREAM, false};
  char link[OS_PATH_MAX];
  (void)snprintf(link, sizeof link, "%s", path);
  int named = descriptor_of_link(link);
  for (int i = 0; named < 0 && i < OS_MAX_LINKS && !os_follow_link(link); i++)
    named = descriptor_of_link(link);
  if (named >= 0 && is_open_on(named, &file)) return (os_writer){named, true};
  return (os_writer){search_descriptors(&file), named >= 0};
}

bool os_names_standard_output(const char* path) { return !strcmp(path, "/dev/stdout"); }
