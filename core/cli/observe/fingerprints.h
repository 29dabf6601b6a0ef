// Digests of a module's instructions that do not depend on how its ids are numbered.
#ifndef CORE_CLI_OBSERVE_FINGERPRINTS_H
#define CORE_CLI_OBSERVE_FINGERPRINTS_H

#include "core/host/codec/binary.h"
#include "core/host/support/arena.h"

typedef struct fingerprint {
  uint64_t outline;  // its opcode and its literals
  // Its outline and attributes, and the contents of the earlier instructions that it uses. For an
  // OpFunction, those of its whole body too.
  uint64_t content;
  uint64_t attributes;  // its decorations, and the entry points that it is; or 0
  uint64_t name;        // or 0
  bool is_local;        // it is in a function, and is not the OpFunction
  uint32_t end;         // of an OpFunction: the index of the instruction after the function
} fingerprint;

// Gives one for each instruction. The module need not be valid. Needs a heap_guard.
fingerprint* fingerprints_of(const binary* b, arena* memory);

// The index of the instruction that defines the id in this word, plus one. It is 0 if the word does
// not refer to an id, or if the id has no definition.
static inline uint32_t referenced_number(const binary* b, const binary_inst* inst, uint32_t word) {
  if (!operand_is_id(binary_kinds(b, inst)[word])) return 0;
  const binary_inst* definition = binary_definition(b, binary_words(b, inst)[word]);
  return definition ? (uint32_t)(definition - b->insts) + 1 : 0;
}

#endif
