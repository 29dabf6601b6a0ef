// Finds the open stream that writes to a file. If that file were replaced, what the stream wrote
// before would be lost, and so would all that it writes later.
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/host/support/file_internal.h"

// Shells number their streams below this. A higher one is found when a path names it.
enum { SEARCHED_DESCRIPTORS = 64 };

static bool is_open_on(int descriptor, const struct stat* file) {
  struct stat status;
  return !fstat(descriptor, &status) && status.st_dev == file->st_dev &&
         status.st_ino == file->st_ino;
}

// A descriptor that also reads, as one from mkstemp does, is a caller's hold on a file of its own
// and not a stream, unless it is a standard stream or appends.
static bool is_output_stream(int descriptor) {
  int flags = fcntl(descriptor, F_GETFL), mode = flags & O_ACCMODE;
  if (mode != O_RDWR) return mode == O_WRONLY;
  return descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO || flags & O_APPEND;
}

static int search_descriptors(const struct stat* file) {
  if (!S_ISREG(file->st_mode)) return -1;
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
  const char* name = path + folder_length(path);
  struct stat link, processes;
  bool is_descriptor = *name && !name[strspn(name, "0123456789")] && !lstat(path, &link) &&
                       S_ISLNK(link.st_mode) && link.st_mode & S_IWUSR &&
                       !lstat("/proc/self", &processes) && link.st_dev == processes.st_dev;
  return is_descriptor ? (int)strtol(name, NULL, 10) : -1;
}

file_stream file_find_stream(const char* path, const struct stat* entry) {
  if (!S_ISLNK(entry->st_mode)) return (file_stream){search_descriptors(entry), false};
  struct stat file;
  if (stat(path, &file)) return (file_stream){-1, false};
  char link[PATH_MAX];
  (void)snprintf(link, sizeof link, "%s", path);
  int named = descriptor_of_link(link);
  for (int i = 0; named < 0 && i < FILE_MAX_LINKS && file_follow_link(link); i++)
    named = descriptor_of_link(link);
  if (named >= 0 && is_open_on(named, &file)) return (file_stream){named, true};
  return (file_stream){search_descriptors(&file), named >= 0};
}

int file_stream_of(const char* path) {
  if (is_standard_stream(path) || !strcmp(path, "/dev/stdout")) return STDOUT_FILENO;
  struct stat entry;
  return lstat(path, &entry) ? -1 : file_find_stream(path, &entry).descriptor;
}

bool file_is_standard_output(const char* path) { return file_stream_of(path) == STDOUT_FILENO; }
