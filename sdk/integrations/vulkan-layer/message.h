// What the layer and a worker say to each other.
//
// A worker starts by loading the pipeline, and then gets one MESSAGE_MODULE at a time. It answers
// the start and each module with any number of MESSAGE_TEXT, and then with MESSAGE_FAILURE or
// MESSAGE_MODULE. The module is empty in the answer to the start.
#ifndef VULKAN_LAYER_MESSAGE_H
#define VULKAN_LAYER_MESSAGE_H

#include <stdint.h>

#include "system.h"

typedef enum message_kind { MESSAGE_MODULE, MESSAGE_TEXT, MESSAGE_FAILURE } message_kind;

typedef struct message {
  message_kind kind;
  size_t size;
  void* bytes;  // from malloc, followed by a zero byte
} message;

// These return false if the other side has gone or memory is short.
bool message_send(const system_channel* channel, message_kind kind, const void* bytes, size_t size);
bool message_receive(const system_channel* channel, message* received);

#endif
