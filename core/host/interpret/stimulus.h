// A stimulus: all the choices of one run, which both modules get. Each input is drawn from a hash
// of its place, so it does not matter in which order, or whether, a module reads it.
#ifndef CORE_HOST_INTERPRET_STIMULUS_H
#define CORE_HOST_INTERPRET_STIMULUS_H

#include "core/host/interpret/interpret.h"
#include "core/host/interpret/scalar.h"
#include "core/host/interpret/survey.h"
#include "core/host/support/hash_map.h"

// This many styles of drawn inputs are tried as a rule. Later ones are for modules that need more.
enum { USUAL_STYLES = 48 };

// An input that steering has set. Each refers to those that were set before it.
typedef struct override {
  const struct override* earlier;
  uint64_t place_hash, bits;
} override;

// In one run. A function that may discard needs about one for each call, so a long shader needs
// many.
enum { MOST_NUDGES = 256 };

// A number that nudge.h replaces. Each refers to those that were chosen before it, and counts them.
typedef struct nudge {
  const struct nudge* earlier;
  uint64_t from, to;
  uint32_t index;
} nudge;

// Eight bytes of the memory outside the module.
typedef struct drawn_bytes {
  uint64_t bits, known;  // The second is a mask of the first.
} drawn_bytes;

typedef struct stimulus {
  const struct survey* survey;
  uint64_t seed;
  uint32_t style;  // Counts the drawn runs, and so rotates every choice.
  uint32_t subgroup_size;
  bool exact_floats, fast_floats;
  bool aliases;                // Whatever may be the same memory is.
  uint64_t aliased_arguments;  // A set of pointers, by position, that are equal in this run.
  const override* overrides;
  const nudge* nudges;
  plugin_watcher watcher;
  const interpret_job* job;  // NULL unless a caller gives the inputs.

  // Specialisation constants get these values, or else keep their defaults.
  hash_map spec_indices;  // By SpecId, counted from 1.
  word_vec spec_ids;
  VEC(scalar) spec_values;
  uint64_t spec_digest;

  // A byte keeps what its first reader drew, whichever module or type reads it next.
  hash_map drawn_indices;  // By place, counted from 1.
  VEC(drawn_bytes) drawn;
} stimulus;

// The stimulus of that number. A `subgroup_size` of 0 rotates through several. These need a
// heap_guard.
stimulus stimulus_make(heap* h, const survey* s, uint32_t seed, uint32_t style,
                       uint32_t subgroup_size);
// Chooses values for the original's specialisation constants. With `may_specialise`, those that the
// changed module has lost keep their defaults.
void stimulus_specialise(stimulus* inputs, const spvp_module* original, const spvp_module* changed,
                         bool may_specialise);
// By handle: whether it is a constant of the original that keeps its default for that reason. It
// needs a heap_guard.
bool* stimulus_fixed_constants(heap* h, const spvp_module* original, const spvp_module* changed,
                               bool may_specialise);

// A number that is the same whenever it is asked for with the same key in this run.
static inline uint64_t stimulus_hash(const stimulus* inputs, uint64_t key) {
  return digest_mix(inputs->seed, key);
}

scalar stimulus_draw(const stimulus* inputs, uint64_t key, uint8_t format);
// Replaces the bits of `s` if steering has set the input with this hash of its place.
bool stimulus_override(const stimulus* inputs, uint64_t hash, scalar* s);
// The bytes of memory at a place, which take those of `drawn` if nobody has read them yet.
scalar stimulus_settle_bytes(stimulus* inputs, place where, scalar drawn);
// NULL if the caller gave no such resource.
const interpret_resource* stimulus_resource(const stimulus* inputs, resource_kind kind,
                                            uint64_t number);

#endif
