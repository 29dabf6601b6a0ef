// Places: how inputs and outputs are named, so that two modules agree on them whatever variables
// they declare.
#ifndef CORE_HOST_INTERPRET_PLACE_H
#define CORE_HOST_INTERPRET_PLACE_H

#include <stdbool.h>

#include "core/host/support/digest.h"

// Each comment says what `number`, `element` and `offset` hold. An offset is in bytes by default.
// A place in memory that has an element is a volatile access to it: twice its ordinal, from 1, and
// one more for a write.
typedef enum place_kind {
  PLACE_NONE,  // Memory that the module keeps to itself.
  PLACE_DEVICE,
  PLACE_STORAGE,     // The set, in the high half, and the binding.
  PLACE_UNIFORM,     // The same.
  PLACE_DESCRIPTOR,  // The same.
  PLACE_IMAGE,       // The image's handle, and the address of a texel's component.
  PLACE_SAMPLED,     // The image's handle, and a component.
  PLACE_ALIASED,
  PLACE_PUSH_CONSTANTS,
  PLACE_LINKED,  // A digest of the linkage name.
  // The kinds from here on are no memory that all invocations share.
  PLACE_PAYLOAD,        // The storage class through which stages pass it.
  PLACE_SPEC_CONSTANT,  // The SpecId.
  PLACE_ARGUMENT,       // The parameter's position, and a scalar of it.
  PLACE_RESULT,         // A scalar of the value that an exported function returns.
  // These two have the vertex or primitive, counted from 1, as their element, and a component as
  // their offset. A location has its blend index or vertex stream in the high half.
  PLACE_LOCATION,
  PLACE_BUILT_IN,
  PLACE_DISCARD,
  PLACE_STREAM,  // Whether a vertex starts a strip: the stream, and the vertex from 1.
  // These two have an opcode, the effect's position among those of its invocation, and a scalar of
  // its operands.
  PLACE_EFFECT,
  PLACE_UNINTERPRETED,
} place_kind;

typedef struct place {
  place_kind kind;
  uint32_t invocation;  // Counted from 1; 0 for what all invocations share.
  uint32_t element;
  uint64_t number, offset;
} place;

static inline bool place_is_volatile_access(place p) { return p.kind < PLACE_PAYLOAD && p.element; }

static inline uint64_t place_hash(place p) {
  uint64_t owner = (uint64_t)p.element << 32 ^ (uint64_t)p.invocation << 5 ^ p.kind;
  return digest_mix(digest_mix(digest_mix(0, owner), p.number), p.offset);
}

static inline bool place_is_equal(place a, place b) {
  return a.offset == b.offset && a.number == b.number && a.kind == b.kind &&
         a.invocation == b.invocation && a.element == b.element;
}

#endif
