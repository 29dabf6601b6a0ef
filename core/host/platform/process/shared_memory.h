// Memory that several processes see. Each sees it at an address of its own, so it must hold no
// pointer. The system frees it once no process has it open, however they end.
#ifndef CORE_HOST_PLATFORM_PROCESS_SHARED_MEMORY_H
#define CORE_HOST_PLATFORM_PROCESS_SHARED_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A zeroed one is closed.
typedef struct os_shared_memory {
  void* bytes;
  size_t size;
  int64_t id;  // names it to workers that start later, while this process has it open
} os_shared_memory;

// The memory starts as zeros. These return 0 or an errno value.
int os_shared_memory_create(os_shared_memory* memory, size_t size);
// Sets `bytes`, given the `size` and `id` that the creator has sent.
int os_shared_memory_open(os_shared_memory* memory, bool is_writable);

// Sets all of it to zero, for every process.
void os_shared_memory_clear(const os_shared_memory* memory);
void os_shared_memory_close(os_shared_memory* memory);

#endif
