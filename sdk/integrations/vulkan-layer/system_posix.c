// The system calls of the layer and its worker, for POSIX.
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system.h"

// Standard output stays free for whatever a pass prints.
enum { WORKER_SOCKET = 3 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void system_lock(void) { pthread_mutex_lock(&lock); }

void system_unlock(void) { pthread_mutex_unlock(&lock); }

static bool join(char path[SYSTEM_PATH_SIZE], const char* start, const char* end) {
  if (snprintf(path, SYSTEM_PATH_SIZE, "%s%s", start, end) < SYSTEM_PATH_SIZE) return true;
  errno = ENAMETOOLONG;
  return false;
}

bool system_working_folder(char path[SYSTEM_PATH_SIZE]) { return getcwd(path, SYSTEM_PATH_SIZE); }

bool system_enter_folder(const char* path) { return !chdir(path); }

bool system_make_folder(const char* path, char absolute[SYSTEM_PATH_SIZE]) {
  char folder[SYSTEM_PATH_SIZE];
  if (!join(folder, path, "/")) return false;
  for (char* slash = folder; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    if (mkdir(folder, 0777) && errno != EEXIST) return false;
    *slash = '/';
  }
  return realpath(folder, absolute);
}

bool system_write_file(const char* path, const void* bytes, size_t size) {
  // No two threads that are in this function have their variables at one address.
  char suffix[64], partial[SYSTEM_PATH_SIZE];
  snprintf(suffix, sizeof suffix, ".%d-%p.tmp", (int)getpid(), (void*)suffix);
  FILE* file = join(partial, path, suffix) ? fopen(partial, "wbe") : NULL;
  if (!file) return false;
  bool is_whole = fwrite(bytes, 1, size, file) == size;
  if (!fclose(file) && is_whole && !rename(partial, path)) return true;
  int cause = errno;
  remove(partial);
  errno = cause;
  return false;
}

bool system_worker_path(char path[SYSTEM_PATH_SIZE]) {
  Dl_info library;
  char folder[SYSTEM_PATH_SIZE];
  if (!dladdr(&lock, &library) || !realpath(library.dli_fname, folder)) return false;
  *strrchr(folder, '/') = '\0';
  return join(path, folder, "/../libexec/spvpass-layer-worker");
}

// The worker gets the default handling of signals, whatever the program's is, and a process group
// of its own, so that a Ctrl-C which the program survives does not end it.
static int spawn(const char* const* arguments, int socket, pid_t* process) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
  posix_spawn_file_actions_init(&actions);
  int error = posix_spawn_file_actions_adddup2(&actions, socket, WORKER_SOCKET);
  if (!error) {
    error =
        posix_spawn(process, arguments[0], &actions, &attributes, (char* const*)arguments, environ);
  }
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error;
}

bool system_start(const char* const* arguments, system_channel* channel) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) return false;
  pid_t process = 0;
  int error = spawn(arguments, ends[1], &process);
  close(ends[1]);
  if (error) close(ends[0]);
  *channel = (system_channel){.socket = ends[0], .process = process, .parent = getpid()};
  errno = error;
  return !error;
}

bool system_is_inherited(const system_channel* channel) { return channel->parent != getpid(); }

// A pipe, a socket or a lock that the program closes has to be closed here too, or whoever is at
// its other end would wait for ever.
static void close_inherited_files(void) {
  DIR* files = opendir("/dev/fd");
  if (!files) return;
  for (const struct dirent* entry; (entry = readdir(files));) {
    long file = strtol(entry->d_name, NULL, 10);
    if (file > WORKER_SOCKET && file != dirfd(files)) close((int)file);
  }
  closedir(files);
}

system_channel system_channel_to_parent(void) {
  close_inherited_files();
  // A program that a pass starts must not keep the channel open after this process has died.
  fcntl(WORKER_SOCKET, F_SETFD, FD_CLOEXEC);
  return (system_channel){.socket = WORKER_SOCKET};
}

bool system_send(const system_channel* channel, const void* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t count = send(channel->socket, (const char*)bytes + done, size - done, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) done += (size_t)count;
  }
  return true;
}

bool system_receive(const system_channel* channel, void* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t count = recv(channel->socket, (char*)bytes + done, size - done, 0);
    if (!count || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += (size_t)count;
  }
  return true;
}

system_ending system_finish(const system_channel* channel) {
  if (system_is_inherited(channel)) {
    close(channel->socket);
    return SYSTEM_EXITED;
  }
  // Closing alone would not reach the worker while a fork of the program holds the socket too.
  shutdown(channel->socket, SHUT_RDWR);
  close(channel->socket);
  int status = 0;
  while (waitpid(channel->process, &status, 0) < 0 && errno == EINTR) {
  }
  if (!WIFSIGNALED(status)) return SYSTEM_EXITED;
  return WTERMSIG(status) == SIGALRM ? SYSTEM_TIMED_OUT : SYSTEM_CRASHED;
}

void system_limit_time(unsigned seconds) { alarm(seconds); }
