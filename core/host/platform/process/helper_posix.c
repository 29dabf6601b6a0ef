// A helper is started as `spvpass FLAG ARGUMENT PARENT`. The flag names its job, and the last word
// is the id of the process that started it.
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/host/platform/clock.h"
#include "core/host/platform/folder.h"
#include "core/host/platform/process/helper.h"
#include "core/host/platform/process/helper_internal.h"
#include "core/host/platform/process/posix_internal.h"
#include "core/host/platform/process/program.h"
#include "core/host/platform/process/time_meter.h"

enum { WORD_COUNT = 4, POLL_MILLISECONDS = 50 };

// The program's own path is preferred, as under Valgrind or QEMU the link leads to that tool. Once
// the file has been replaced, Linux gives a path that does not exist.
const char* own_executable(char buffer[OS_PATH_MAX]) {
  return program_path(buffer) && !access(buffer, X_OK) ? buffer : "/proc/self/exe";
}

// False if there is no lifeline, which means that somebody has typed the helper's flag by hand.
static bool wait_for_lifeline(void) {
  struct stat input;
  if (fstat(STDIN_FILENO, &input) || !S_ISFIFO(input.st_mode) || getpgrp() != getpid())
    return false;
  while (read(STDIN_FILENO, &(char){0}, 1) < 0 && errno == EINTR) {
  }
  return true;
}

static void kill_group(const char* argument, pid_t parent) {
  (void)argument;
  (void)parent;
  if (wait_for_lifeline()) kill(0, SIGKILL);
}

static void remove_folder(const char* folder, pid_t parent) {
  (void)parent;
  if (wait_for_lifeline()) os_remove_folder(folder);
}

static void watch_parent(const char* earlier_milliseconds, pid_t parent) {
  time_meter meter = time_meter_for_child(parent, 0);
  meter.earlier_cpu = (double)strtoll(earlier_milliseconds, NULL, 10) / 1000;
  for (uint32_t sent = 0; getppid() == parent; poll(NULL, 0, POLL_MILLISECONDS)) {
    if (time_meter_read(&meter, os_clock()) < sent + 1) continue;
    kill(parent, SIGALRM);
    sent++;
  }
}

static const struct {
  const char* flag;
  void (*run)(const char* argument, pid_t parent);
} jobs[] = {
    [HELPER_KILL_GROUP] = {"--internal-kill-group", kill_group},
    [HELPER_REMOVE_FOLDER] = {"--internal-remove-folder", remove_folder},
    [HELPER_WATCHDOG] = {"--internal-watchdog", watch_parent},
};

pid_t helper_start(helper_job job, const char* argument, int lifeline) {
  char path[OS_PATH_MAX], parent[16];
  snprintf(parent, sizeof parent, "%d", (int)getpid());
  const char* words[WORD_COUNT + 1] = {"spvpass", jobs[job].flag, argument, parent};
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_t actions;
  posix_spawnattr_init(&attributes);
  posix_spawn_file_actions_init(&actions);
  int error = 0;
  if (lifeline >= 0) {
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    error = posix_spawn_file_actions_adddup2(&actions, lifeline, STDIN_FILENO);
  }
  pid_t helper = -1;
  if (!error) {
    error = posix_spawn(&helper, own_executable(path), &actions, &attributes, (char* const*)words,
                        environ);
  }
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  errno = error;
  return error ? -1 : helper;
}

void os_helper_serve(int count, char** words) {
  for (size_t i = 0; count == WORD_COUNT && i < sizeof jobs / sizeof *jobs; i++) {
    if (strcmp(words[1], jobs[i].flag) != 0) continue;
    jobs[i].run(words[2], (pid_t)strtol(words[3], NULL, 10));
    _exit(0);
  }
}
