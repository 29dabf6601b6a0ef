// Writes files so that each is either whole or as it was.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/host/support/file_internal.h"
#include "core/host/support/file_source.h"

enum { MAX_TEMPORARY_NAMES = 100 };

int file_write_all(int descriptor, const char* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t put = write(descriptor, bytes + done, size - done);
    if (put < 0 && errno == EAGAIN) {
      // The stream is shared with a process that has made it non-blocking.
      (void)poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
    } else if (put < 0 && errno != EINTR) {
      return errno;
    }
    if (put > 0) done += (size_t)put;
  }
  return 0;
}

static int write_source(int descriptor, const file_source* source) {
  int error = file_write_all(descriptor, source->head, source->head_size);
  char buffer[1 << 15];
  for (size_t at = 0; !error && at < source->middle_size;) {
    ssize_t got = pread(source->middle, buffer, sizeof buffer, (off_t)at);
    if (got <= 0) return got ? errno : EIO;
    error = file_write_all(descriptor, buffer, (size_t)got);
    at += (size_t)got;
  }
  return error ? error : file_write_all(descriptor, source->tail, source->tail_size);
}

static int write_and_close(int descriptor, const file_source* source) {
  if (descriptor < 0) return errno;
  int error = write_source(descriptor, source);
  return close(descriptor) && !error ? errno : error;
}

// Unlike realpath, this accepts a link whose target does not exist yet.
static int follow_links(char path[PATH_MAX]) {
  for (int links = 0; links < FILE_MAX_LINKS; links++) {
    if (!file_follow_link(path)) return errno == ENAMETOOLONG ? errno : 0;
  }
  return ELOOP;
}

// `old` is the file to replace, whose permissions carry over, or NULL.
static int write_and_rename(const char* path, const struct stat* old, const file_source* source) {
  char temporary[PATH_MAX + 32];
  int descriptor = -1;
  for (int attempt = 0; descriptor < 0; attempt++) {
    (void)snprintf(temporary, sizeof temporary, "%.*s.spvpass-%d-%d", (int)folder_length(path),
                   path, (int)gettid(), attempt);
    descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 && (errno != EEXIST || attempt == MAX_TEMPORARY_NAMES)) return errno;
  }
  if (old) fchmod(descriptor, old->st_mode & 0777);
  int error = write_and_close(descriptor, source);
  if (!error && rename(temporary, path)) error = errno;
  if (error) unlink(temporary);
  return error;
}

// An interrupt waits, so that it cannot leave the temporary file behind.
static int replace(const char* path, const struct stat* old, const file_source* source) {
  sigset_t interrupts, before;
  sigemptyset(&interrupts);
  sigaddset(&interrupts, SIGINT);
  sigaddset(&interrupts, SIGTERM);
  sigaddset(&interrupts, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &interrupts, &before);
  int error = write_and_rename(path, old, source);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error;
}

static bool give_name(int descriptor, const char* path) {
  if (!linkat(descriptor, "", AT_FDCWD, path, AT_EMPTY_PATH)) return true;
  // Before Linux 6.10, that takes a privilege.
  char alias[32];
  (void)snprintf(alias, sizeof alias, "/proc/self/fd/%d", descriptor);
  return !linkat(AT_FDCWD, alias, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

// A program that watches a folder waits for a file to be closed or renamed, and giving a name to a
// file is neither. So the file is opened and closed once more, under its name.
static bool announce(const char* path) {
  int descriptor = open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
  return descriptor >= 0 && !close(descriptor);
}

// A new file has no name until it is whole, where the file system allows that. It costs less than
// a rename, and even a killed process leaves nothing behind.
static int create(const char* path, const file_source* source) {
  char folder[PATH_MAX + 1];
  (void)snprintf(folder, sizeof folder, "%.*s.", (int)folder_length(path), path);
  int descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  if (descriptor < 0) return replace(path, NULL, source);
  int error = write_source(descriptor, source);
  bool is_named = !error && give_name(descriptor, path);
  if (close(descriptor) && !error) error = errno;
  if (error && is_named) unlink(path);
  return error || (is_named && announce(path)) ? error : replace(path, NULL, source);
}

// `old` is what lstat says of the path.
static int write_existing(const char* path, struct stat old, const file_source* source) {
  bool is_link = S_ISLNK(old.st_mode);
  bool exists = !is_link || !stat(path, &old);
  if (exists && !S_ISREG(old.st_mode)) {
    return write_and_close(open(path, O_WRONLY | O_CLOEXEC), source);
  }
  // A rename would get around the file's write protection.
  if (exists && access(path, W_OK)) return errno;
  char target[PATH_MAX];
  (void)snprintf(target, sizeof target, "%s", path);
  int error = is_link ? follow_links(target) : 0;
  return error ? error : replace(target, exists ? &old : NULL, source);
}

static bool is_empty(int descriptor) {
  struct stat status;
  return !fstat(descriptor, &status) && !status.st_size;
}

static bool is_standard_output(const char* path) {
  return is_standard_stream(path) || !strcmp(path, "/dev/stdout");
}

static bool write_path(const char* path, const file_source* source, bool is_module,
                       diag_sink* sink) {
  const char* action = "write the file";
  if (is_standard_output(path))
    return file_conclude(sink, "write", "<stdout>", write_source(STDOUT_FILENO, source));
  struct stat entry;
  if (lstat(path, &entry))
    return file_conclude(sink, action, path, errno == ENOENT ? create(path, source) : errno);
  file_stream stream = file_find_stream(path, &entry);
  if (stream.descriptor < 0) {
    // A path can also name a stream of another process.
    int error = stream.is_named
                    ? write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), source)
                    : write_existing(path, entry, source);
    return file_conclude(sink, action, path, error);
  }
  if (!is_module || stream.is_named || is_empty(stream.descriptor))
    return file_conclude(sink, action, path, write_source(stream.descriptor, source));
  diag_report(sink, DIAG_ERROR, (diag_place){.file = path},
              "Cannot replace the file, because an open stream (descriptor %d) writes to it. "
              "Choose another file, or redirect the stream elsewhere.",
              stream.descriptor);
  return false;
}

bool file_write_source(const char* path, const file_source* source, diag_sink* sink) {
  return write_path(path, source, false, sink);
}

bool file_write(const char* path, const void* bytes, size_t size, diag_sink* sink) {
  return write_path(path, &(file_source){.head = bytes, .head_size = size}, false, sink);
}

bool file_write_module(const char* path, const void* bytes, size_t size, diag_sink* sink) {
  if (is_standard_output(path) && isatty(STDOUT_FILENO)) {
    diag_error(sink,
               "A binary module is not written to a terminal. Name a file with -o, or pipe "
               "the output to `spvpass dis`.");
    return false;
  }
  return write_path(path, &(file_source){.head = bytes, .head_size = size}, true, sink);
}
