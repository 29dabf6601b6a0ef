// A section of the paging file, without a name. Its id holds the creator's process id and handle,
// from which a worker makes a handle of its own.
#include <string.h>

#include "core/host/platform/process/shared_memory.h"
#include "core/host/platform/windows_internal.h"

static DWORD creator_of(const os_shared_memory* memory) { return (DWORD)(memory->id >> 32); }

static HANDLE section_of(const os_shared_memory* memory) { return LongToHandle((LONG)memory->id); }

int os_shared_memory_create(os_shared_memory* memory, size_t size) {
  *memory = (os_shared_memory){.size = size};
  uint64_t bytes = size ? size : 1;
  HANDLE section = CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE,
                                      (DWORD)(bytes >> 32), (DWORD)bytes, NULL);
  if (!section) return last_errno();
  memory->id = (int64_t)((uint64_t)GetCurrentProcessId() << 32 | HandleToULong(section));
  int error = os_shared_memory_open(memory, true);
  if (error) CloseHandle(section);
  return error;
}

int os_shared_memory_open(os_shared_memory* memory, bool is_writable) {
  memory->bytes = NULL;
  HANDLE creator = OpenProcess(PROCESS_DUP_HANDLE, FALSE, creator_of(memory)), section = NULL;
  if (creator && DuplicateHandle(creator, section_of(memory), GetCurrentProcess(), &section, 0,
                                 FALSE, DUPLICATE_SAME_ACCESS))
    memory->bytes = MapViewOfFile(section, is_writable ? FILE_MAP_WRITE : FILE_MAP_READ, 0, 0, 0);
  int error = errno_unless(memory->bytes != NULL);
  if (section) CloseHandle(section);
  if (creator) CloseHandle(creator);
  return error;
}

void os_shared_memory_clear(const os_shared_memory* memory) {
  memset(memory->bytes, 0, memory->size);
}

void os_shared_memory_close(os_shared_memory* memory) {
  if (memory->bytes) {
    UnmapViewOfFile(memory->bytes);
    if (creator_of(memory) == GetCurrentProcessId()) CloseHandle(section_of(memory));
  }
  *memory = (os_shared_memory){0};
}
