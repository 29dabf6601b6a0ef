// Reads the counter that Linux keeps in /proc/vmstat.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/host/platform/process/memory_kills.h"

long os_memory_kill_count(void) {
  static const char key[] = "\noom_kill ";
  char counters[1 << 14] = "";
  int file = open("/proc/vmstat", O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  size_t size = 0;
  for (ssize_t got; (got = read(file, counters + size, sizeof counters - 1 - size)) > 0;)
    size += (size_t)got;
  close(file);
  const char* line = strstr(counters, key);
  return line ? strtol(line + strlen(key), NULL, 10) : 0;
}
