// How the POSIX files of this folder start this program again.
#ifndef CORE_HOST_PLATFORM_PROCESS_HELPER_INTERNAL_H
#define CORE_HOST_PLATFORM_PROCESS_HELPER_INTERNAL_H

#include <sys/types.h>

#include "core/host/platform/path.h"

// Returns a path at which this program can be executed, even if its file has been replaced since.
const char* own_executable(char buffer[OS_PATH_MAX]);

typedef enum helper_job {
  HELPER_KILL_GROUP,     // kills its own process group when the lifeline closes
  HELPER_REMOVE_FOLDER,  // removes the folder that its argument names when the lifeline closes
  HELPER_WATCHDOG,       // sends SIGALRM for each second that its parent uses; see watchdog.h
} helper_job;

// Returns the helper's process id, or -1 with errno set.
//
// The first two jobs need a `lifeline`: the reading end of a pipe that closes when the parent ends.
// Such a helper leads a process group of its own, so an interrupt from the terminal spares it. The
// watchdog takes -1, and as its argument the milliseconds of CPU time that are not to count.
// Starting it allocates nothing, so a signal handler may do that.
pid_t helper_start(helper_job job, const char* argument, int lifeline);

#endif
