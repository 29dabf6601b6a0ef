// Handles of images, samplers and other opaque resources. A handle names its descriptor, so that it
// is the same in both modules and a report can say which it is.
#ifndef CORE_HOST_INTERPRET_HANDLE_H
#define CORE_HOST_INTERPRET_HANDLE_H

#include "core/host/interpret/place.h"

enum {
  HANDLE_SET_SHIFT = 27,
  HANDLE_BINDING_SHIFT = 16,
  HANDLE_BINDINGS = 1 << (HANDLE_SET_SHIFT - HANDLE_BINDING_SHIFT),
  HANDLE_ELEMENTS = 1 << HANDLE_BINDING_SHIFT,
  HANDLE_SETS = 16,
};

// Set in a handle that is only a digest, as its numbers are too large for their fields.
#define HANDLE_IS_DIGEST 0x80000000U

static inline uint32_t handle_of(place descriptor) {
  uint64_t set = descriptor.number >> 32;
  uint64_t binding = (uint32_t)descriptor.number;
  uint64_t element = descriptor.offset / sizeof(uint64_t);
  if (set >= HANDLE_SETS || binding >= HANDLE_BINDINGS || element >= HANDLE_ELEMENTS) {
    return (uint32_t)place_hash(descriptor) | HANDLE_IS_DIGEST;
  }
  return (uint32_t)(set << HANDLE_SET_SHIFT | binding << HANDLE_BINDING_SHIFT | element);
}

// The set and binding, as a place has them.
static inline uint64_t handle_binding(uint32_t handle) {
  return (uint64_t)(handle >> HANDLE_SET_SHIFT) << 32 |
         (handle >> HANDLE_BINDING_SHIFT) % HANDLE_BINDINGS;
}

// The address of a texel has these fields, from the lowest: the byte, x, y, and then a layer or z.
enum { TEXEL_BYTE_BITS = 5, TEXEL_AXIS_BITS = 14, TEXEL_COMPONENT_BYTES = 8 };

static inline uint32_t texel_coordinate(uint64_t address, uint32_t axis) {
  return (address >> (TEXEL_BYTE_BITS + axis * TEXEL_AXIS_BITS)) % (1 << TEXEL_AXIS_BITS);
}

static inline uint32_t texel_component(uint64_t address) {
  return address % (1 << TEXEL_BYTE_BITS) / TEXEL_COMPONENT_BYTES;
}

#endif
