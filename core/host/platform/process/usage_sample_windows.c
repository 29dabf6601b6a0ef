// Samples the CPU time and the state of a tree of processes, from the system's list of all of them.
#include <math.h>
#include <stdlib.h>

#include "core/host/platform/process/spawn_internal.h"
#include "core/host/platform/process/usage_sample_internal.h"

// This needs windows.h before it.
#include <winternl.h>

enum { MAX_MEMBERS = 1024 };
// The states and wait reasons of a thread. Wine leaves every state at the first.
enum { STATE_INITIALIZED = 0, STATE_TERMINATED = 4, STATE_WAITING = 5, REASON_SUSPENDED = 5 };

#define BUFFER_TOO_SMALL ((NTSTATUS)0xC0000004)

// Its threads follow each entry.
typedef SYSTEM_PROCESS_INFORMATION process_entry;

// Returns a block for `free`, or NULL.
static process_entry* list_processes(void) {
  for (ULONG size = 1 << 19, needed = 0;; size = needed + size / 2) {
    process_entry* list = malloc(size);
    if (!list) return NULL;
    NTSTATUS status = NtQuerySystemInformation(SystemProcessInformation, list, size, &needed);
    if (NT_SUCCESS(status)) return list;
    free(list);
    if (status != BUFFER_TOO_SMALL) return NULL;
  }
}

static const process_entry* next_entry(const process_entry* entry) {
  return entry->NextEntryOffset ? (const void*)((const char*)entry + entry->NextEntryOffset) : NULL;
}

// Ids are used again, so a process that is older than the one with its parent's id is an orphan.
static bool is_child(const process_entry* entry, const process_entry* parent) {
  return entry != parent && entry->InheritedFromUniqueProcessId == parent->UniqueProcessId &&
         entry->CreateTime.QuadPart >= parent->CreateTime.QuadPart;
}

static double seconds_of(LARGE_INTEGER kernel, LARGE_INTEGER user) {
  return (double)(kernel.QuadPart + user.QuadPart) * SECONDS_PER_TICK;
}

static bool is_asleep(const SYSTEM_THREADS* thread) {
  int state = thread->State;
  if (state == STATE_WAITING) return (int)thread->WaitReason != REASON_SUSPENDED;
  return state == STATE_INITIALIZED || state == STATE_TERMINATED;
}

static void add_process(usage_sample* sample, const process_entry* process) {
  sample->cpu += seconds_of(process->KernelTime, process->UserTime);
  const SYSTEM_THREADS* threads = (const void*)(process + 1);
  for (const SYSTEM_THREADS* t = threads; t < threads + process->NumberOfThreads; t++) {
    if (HandleToULong(t->ClientId.UniqueThread) == GetCurrentThreadId()) {
      sample->cpu -= seconds_of(t->KernelTime, t->UserTime);
    } else {
      sample->is_asleep &= is_asleep(t);
    }
  }
}

// Only a job remembers the time of processes that have ended.
usage_sample usage_sample_take(int process, int group) {
  usage_sample sample = {.is_asleep = true};
  process_entry* list = list_processes();
  const process_entry* members[MAX_MEMBERS];
  size_t count = 0;
  for (const process_entry* entry = list; entry && !count; entry = next_entry(entry)) {
    if (HandleToLong(entry->UniqueProcessId) == process) members[count++] = entry;
  }
  for (size_t i = 0; i < count; i++) {
    add_process(&sample, members[i]);
    for (const process_entry* entry = list; entry; entry = next_entry(entry)) {
      if (count < MAX_MEMBERS && is_child(entry, members[i])) members[count++] = entry;
    }
  }
  free(list);
  if (group) sample.cpu = fmax(sample.cpu, job_cpu_seconds(LongToHandle(group)));
  return sample;
}
