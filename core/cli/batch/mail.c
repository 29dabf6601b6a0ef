// Puts what a batch's tasks say in their order.
#include <string.h>

#include "core/cli/batch/link.h"

static void hold(mailroom* room, frame f, const char* payload) {
  if (f.index >= room->b->count) return;
  if (f.kind == FRAME_END) {
    room->board->statuses[f.index] = (uint8_t)f.detail;
    return;
  }
  text** held = &room->held[f.index];
  if (!*held) *held = heap_zeroed(room->heap, 1, sizeof **held);
  (*held)->heap = room->heap;
  text_append(*held, (const char*)&f, sizeof f);
  text_append(*held, payload, f.size);
  room->held_size += sizeof f + f.size;
}

// The payload of the frame at `*at`, which it moves past; NULL unless the frame is whole.
static const char* next_frame(const text* frames, size_t* at, frame* f) {
  if (frames->length - *at < sizeof *f) return NULL;
  memcpy(f, frames->bytes + *at, sizeof *f);
  if (frames->length - *at - sizeof *f < f->size) return NULL;
  *at += sizeof *f + f->size;
  return frames->bytes + *at - f->size;
}

void mailroom_take(mailroom* room, text* received) {
  frame f;
  size_t at = 0;
  for (const char* payload; (payload = next_frame(received, &at, &f));) hold(room, f, payload);
  received->length -= at;
  if (at) memmove(received->bytes, received->bytes + at, received->length);
}

static void forget(mailroom* room, uint32_t index) {
  text* frames = room->held[index];
  if (!frames) return;
  room->held_size -= frames->length;
  text_free(frames);
  heap_free(room->heap, frames);
  room->held[index] = NULL;
}

void mailroom_fail(mailroom* room, uint32_t index, batch_status status, const char* message) {
  text payload = {.heap = room->heap};
  text_add_char(&payload, '\0');
  text_append(&payload, message, strlen(message) + 1);
  hold(room,
       (frame){
           .size = payload.length, .index = index, .kind = FRAME_DIAGNOSTIC, .detail = DIAG_ERROR},
       payload.bytes);
  text_free(&payload);
  room->board->statuses[index] = (uint8_t)status;
  room->board->finished++;
}

static void deliver_held(mailroom* room, uint32_t index) {
  const batch* b = room->b;
  const text* frames = room->held[index];
  frame f;
  size_t at = 0;
  for (const char* payload; frames && (payload = next_frame(frames, &at, &f));) {
    if (b->bar && (f.kind == FRAME_DIAGNOSTIC || f.detail == BATCH_LISTING)) progress_erase(b->bar);
    if (f.kind == FRAME_DIAGNOSTIC) {
      diag_place place = {*payload ? payload : b->name(b->user, index), f.line, f.column};
      diag_report(b->sink, (diag_severity)f.detail, place, "%s", payload + strlen(payload) + 1);
    } else if (b->receive) {
      b->receive(b->user, (batch_channel)f.detail, payload, f.size);
    }
  }
  forget(room, index);
}

void mailroom_deliver(mailroom* room) {
  const batch* b = room->b;
  for (; room->delivered < b->count; room->delivered++) {
    batch_status status = room->board->statuses[room->delivered];
    deliver_held(room, room->delivered);
    if (status == BATCH_PENDING) return;
    room->failures += status != BATCH_DONE;
    if (b->finish) b->finish(b->user, room->delivered, status);
  }
}
