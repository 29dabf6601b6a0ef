// A message is its kind and its size, each in 64 bits, and then its bytes.
#include "message.h"

#include <stdlib.h>

bool message_send(const system_channel* channel, message_kind kind, const void* bytes,
                  size_t size) {
  uint64_t header[2] = {kind, size};
  return system_send(channel, header, sizeof header) && system_send(channel, bytes, size);
}

bool message_receive(const system_channel* channel, message* received) {
  uint64_t header[2];
  if (!system_receive(channel, header, sizeof header) || header[1] >= SIZE_MAX) return false;
  size_t size = (size_t)header[1];
  void* bytes = calloc(size + 1, 1);
  if (!bytes || !system_receive(channel, bytes, size)) {
    free(bytes);
    return false;
  }
  *received = (message){.kind = (message_kind)header[0], .size = size, .bytes = bytes};
  return true;
}
