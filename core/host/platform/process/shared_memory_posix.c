// Shares memory through a System V segment on Linux, and through a file without a name elsewhere.
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "core/host/platform/file.h"
#include "core/host/platform/process/posix_internal.h"
#include "core/host/platform/process/shared_memory.h"

#if USES_LINUX_EXTRAS

// Any other shared memory counts as a file, so `ulimit -f` or a container's small /dev/shm would
// keep workers from starting.
#include <sys/shm.h>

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

#else

// The id is the file's descriptor, which workers inherit.

// Nothing can be mapped with a size of 0.
static size_t mapped_size(const os_shared_memory* memory) { return memory->size + 1; }

int os_shared_memory_create(os_shared_memory* memory, size_t size) {
  os_stream file = OS_NO_STREAM;
  int error = os_open_anonymous(&file);
  *memory = (os_shared_memory){.size = size, .id = file};
  if (error) return error;
  bool is_ready = !fcntl(file, F_SETFD, 0) && !ftruncate(file, (off_t)mapped_size(memory));
  error = is_ready ? os_shared_memory_open(memory, true) : errno;
  if (error) close(file);
  return error;
}

int os_shared_memory_open(os_shared_memory* memory, bool is_writable) {
  void* bytes = mmap(NULL, mapped_size(memory), PROT_READ | (is_writable ? PROT_WRITE : 0),
                     MAP_SHARED, (int)memory->id, 0);
  memory->bytes = bytes == MAP_FAILED ? NULL : bytes;
  return memory->bytes ? 0 : errno;
}

void os_shared_memory_clear(const os_shared_memory* memory) {
  memset(memory->bytes, 0, memory->size);
}

void os_shared_memory_close(os_shared_memory* memory) {
  if (memory->bytes) {
    munmap(memory->bytes, mapped_size(memory));
    close((int)memory->id);
  }
  *memory = (os_shared_memory){0};
}

#endif
