// Starts the big files among a batch's last tasks early, so that no worker is left alone with one
// at the end. The rest keep their order, so little has to wait for its turn to be reported.
#include "core/cli/batch/schedule.h"

#include <stdlib.h>

// A file is big if it is more than this part of what one worker gets of the tail.
enum { TAIL_TASKS = 4096, BIG_SHARE = 64 };

typedef struct sized_task {
  uint64_t size;
  uint32_t index;
} sized_task;

static int compare_tasks(const void* left, const void* right) {
  const sized_task *a = left, *b = right;
  if (a->size != b->size) return a->size > b->size ? -1 : 1;
  return a->index < b->index ? -1 : 1;
}

task_order batch_schedule(const batch* b, uint32_t task_count, heap* h) {
  if (!b->starts_big_files_early || b->workers < 2)
    return (task_order){.count = task_count, .first = task_count};
  uint32_t count = task_count < TAIL_TASKS ? task_count : TAIL_TASKS, first = task_count - count;
  sized_task* tasks = heap_zeroed(h, count, sizeof *tasks);
  uint64_t total = 0;
  for (uint32_t i = 0; i < count; i++) {
    os_status status;
    tasks[i].index = first + i;
    if (!os_read_status(b->job->task_name(b->state, first + i), &status))
      total += tasks[i].size = status.size;
  }
  for (uint32_t i = 0; i < count; i++) {
    if (tasks[i].size <= total / b->workers / BIG_SHARE) tasks[i].size = 0;
  }
  qsort(tasks, count, sizeof *tasks, compare_tasks);
  uint32_t* tail = heap_zeroed(h, count, sizeof *tail);
  for (uint32_t i = 0; i < count; i++) tail[i] = tasks[i].index;
  heap_free(h, tasks);
  return (task_order){task_count, first, {tail, count, count}};
}
