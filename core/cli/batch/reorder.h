// Keeps what a round's tasks say until all earlier tasks have finished, so that it comes out in the
// same order however many workers there are. All of this needs a heap_guard.
#ifndef CORE_CLI_BATCH_REORDER_H
#define CORE_CLI_BATCH_REORDER_H

#include "core/cli/batch/protocol.h"

typedef struct reorder_buffer {
  const batch* b;
  struct heap* heap;
  round_progress* progress;
  text** held;  // by task: its frames, or NULL
  size_t held_size;
  uint32_t count, delivered, failures;  // of tasks
} reorder_buffer;

// The payload of the frame at `*at`, which it moves past; NULL unless the frame is whole.
const char* frame_next(const text* frames, size_t* at, frame* f);

// Takes a frame that belongs to a task.
void reorder_add(reorder_buffer* buffer, frame f, const char* payload);
// Ends a task that no worker will end, with an error unless `message` is NULL.
void reorder_fail(reorder_buffer* buffer, uint32_t index, batch_status status, const char* message);
// Hands on all that no unfinished task precedes.
void reorder_deliver(reorder_buffer* buffer);

#endif
