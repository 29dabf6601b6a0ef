// What the POSIX files of this folder share.
#ifndef CORE_HOST_PLATFORM_PROCESS_POSIX_INTERNAL_H
#define CORE_HOST_PLATFORM_PROCESS_POSIX_INTERNAL_H

#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

// Each use of something that macOS or Android lacks depends on this, and has a portable path beside
// it. Defining SPVPASS_PLAIN_POSIX chooses those paths on Linux too, so that they can be tested.
#if defined(__linux__) && !defined(__ANDROID__) && !defined(SPVPASS_PLAIN_POSIX)
#define USES_LINUX_EXTRAS 1
#else
#define USES_LINUX_EXTRAS 0
#endif

#ifdef __APPLE__
extern char** environ;
#endif

// Keeps a pair of descriptors from the programs that this one starts. No other thread starts any,
// so it need not happen in the call that opens them, which macOS cannot do.
static inline bool keep_private(const int ends[2]) {
  return !fcntl(ends[0], F_SETFD, FD_CLOEXEC) && !fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

static inline bool open_pipe(int ends[2]) { return !pipe(ends) && keep_private(ends); }

#endif
