// System V segments. Memory from memfd_create or shm_open counts as a file, so `ulimit -f` or a
// container's small /dev/shm would keep workers from starting.
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>

#include "core/host/platform/process/shared_memory.h"

int os_shared_memory_create(os_shared_memory* memory, size_t size) {
  *memory = (os_shared_memory){.size = size, .id = shmget(IPC_PRIVATE, size ? size : 1, 0600)};
  if (memory->id < 0) return errno;
  int error = os_shared_memory_open(memory, true);
  // This only marks the segment. Linux lets workers attach it until its last user has gone.
  shmctl((int)memory->id, IPC_RMID, NULL);
  return error;
}

int os_shared_memory_open(os_shared_memory* memory, bool is_writable) {
  void* bytes = shmat((int)memory->id, NULL, is_writable ? 0 : SHM_RDONLY);
  memory->bytes = (intptr_t)bytes == -1 ? NULL : bytes;
  return memory->bytes ? 0 : errno;
}

// Giving the pages back zeroes them, without touching those that were never used.
void os_shared_memory_clear(const os_shared_memory* memory) {
  if (madvise(memory->bytes, memory->size, MADV_REMOVE)) memset(memory->bytes, 0, memory->size);
}

void os_shared_memory_close(os_shared_memory* memory) {
  if (memory->bytes) shmdt(memory->bytes);
  *memory = (os_shared_memory){0};
}
