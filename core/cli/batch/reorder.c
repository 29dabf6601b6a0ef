// A task's frames are kept as they came, and are read again when it is that task's turn.
#include "core/cli/batch/reorder.h"

#include <string.h>

const char* frame_next(const text* frames, size_t* at, frame* f) {
  if (frames->length - *at < sizeof *f) return NULL;
  memcpy(f, frames->bytes + *at, sizeof *f);
  if (frames->length - *at - sizeof *f < f->size) return NULL;
  *at += sizeof *f + f->size;
  return frames->bytes + *at - f->size;
}

void reorder_add(reorder_buffer* buffer, frame f, const char* payload) {
  if (f.index >= buffer->count) return;
  if (f.kind == FRAME_END) {
    buffer->progress->statuses[f.index] = (uint8_t)f.detail;
    return;
  }
  text** held = &buffer->held[f.index];
  if (!*held) *held = heap_zeroed(buffer->heap, 1, sizeof **held);
  (*held)->heap = buffer->heap;
  text_append(*held, (const char*)&f, sizeof f);
  text_append(*held, payload, f.size);
  buffer->held_size += sizeof f + f.size;
}

void reorder_fail(reorder_buffer* buffer, uint32_t index, batch_status status,
                  const char* message) {
  if (message) {
    text payload = {.heap = buffer->heap};
    text_add_char(&payload, '\0');
    text_append(&payload, message, strlen(message) + 1);
    frame f = {
        .size = payload.length, .index = index, .kind = FRAME_DIAGNOSTIC, .detail = DIAG_ERROR};
    reorder_add(buffer, f, payload.bytes);
    text_free(&payload);
  }
  buffer->progress->statuses[index] = (uint8_t)status;
  buffer->progress->finished++;
}

static void deliver_held(reorder_buffer* buffer, uint32_t index) {
  const batch* b = buffer->b;
  text* frames = buffer->held[index];
  if (!frames) return;
  frame f;
  size_t at = 0;
  for (const char* payload; (payload = frame_next(frames, &at, &f));) {
    if (b->bar && (f.kind == FRAME_DIAGNOSTIC || f.detail == BATCH_LISTING)) progress_erase(b->bar);
    if (f.kind == FRAME_DIAGNOSTIC) {
      const char* file = *payload ? payload : b->job->task_name(b->state, index);
      diag_report(b->sink, (diag_severity)f.detail, (diag_place){file, f.line, f.column}, "%s",
                  payload + strlen(payload) + 1);
    } else if (b->receive) {
      b->receive(b->state, (batch_channel)f.detail, payload, f.size);
    }
  }
  buffer->held_size -= frames->length;
  text_free(frames);
  heap_free(buffer->heap, frames);
  buffer->held[index] = NULL;
}

void reorder_deliver(reorder_buffer* buffer) {
  const batch* b = buffer->b;
  for (; buffer->delivered < buffer->count; buffer->delivered++) {
    batch_status status = buffer->progress->statuses[buffer->delivered];
    deliver_held(buffer, buffer->delivered);
    if (status == BATCH_PENDING) return;
    buffer->failures += status != BATCH_DONE;
    if (b->finish) b->finish(b->state, buffer->delivered, status);
  }
}
