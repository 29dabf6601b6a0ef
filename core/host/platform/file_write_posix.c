// Changes files. This is apart from reading them, so that libspvpass links none of it.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/host/platform/file.h"

int os_write_all(os_stream stream, const void* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t put = write(stream, (const char*)bytes + done, size - done);
    if (put < 0 && errno == EAGAIN) {
      // The stream is shared with a process that has made it non-blocking.
      (void)poll(&(struct pollfd){.fd = stream, .events = POLLOUT}, 1, -1);
    } else if (put < 0 && errno != EINTR) {
      return errno;
    }
    if (put > 0) done += (size_t)put;
  }
  return 0;
}

int os_set_permissions(os_stream stream, uint32_t permissions) {
  return fchmod(stream, permissions) ? errno : 0;
}

int os_open_anonymous(os_stream* stream) {
  FILE* file = tmpfile();
  *stream = file ? fcntl(fileno(file), F_DUPFD_CLOEXEC, 0) : OS_NO_STREAM;
  int error = *stream < 0 ? errno : 0;
  if (file) (void)fclose(file);
  return error;
}

int os_rename(const char* from, const char* to) { return rename(from, to) ? errno : 0; }

int os_remove_file(const char* path) { return unlink(path) ? errno : 0; }

int os_without_interrupts(int (*body)(const void* data), const void* data) {
  sigset_t interrupts, before;
  sigemptyset(&interrupts);
  sigaddset(&interrupts, SIGINT);
  sigaddset(&interrupts, SIGTERM);
  sigaddset(&interrupts, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &interrupts, &before);
  int result = body(data);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return result;
}

uint32_t os_process_id(void) { return (uint32_t)getpid(); }
