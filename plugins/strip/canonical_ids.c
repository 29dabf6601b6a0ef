// Gives each value an id that depends on what it is and not on where it stands, so that like code
// in different modules has like words and compresses well together.
#include "plugins/strip/passes.h"

// Modules share ids only if they share the range, so it grows only for a large one. The ids below
// it are left to the host.
enum { SMALLEST_RANGE = 1 << 15, FIRST_ID = 256, LARGEST_RANGE = 1 << 21 };

typedef struct numberer {
  spvp_module* m;
  spvp_map *hashes, *ids;
  uint32_t range, free_count;
  uint32_t* claims;  // by slot, how many values have hashed to it
  bool* taken;
} numberer;

// The ids depend on this hash, so it cannot be the host's, which may change between releases.
static uint32_t mix(uint32_t hash, uint32_t word) {
  hash = (hash ^ word) * 0x9E3779B1U;
  return (hash ^ hash >> 15) + 0x7F4A7C15U;
}

// The Nth claim to a slot starts its search at a place of its own, so repeats cost no more.
static void assign(numberer* n, spvp_inst inst, uint32_t hash) {
  if (!spvp_is(n->m, inst, SPVP_RESULT) || n->free_count < n->range / 4) return;
  uint32_t slot = hash % n->range;
  uint32_t earlier = n->claims[slot]++;
  if (earlier) slot = mix(hash, earlier) % n->range;
  while (n->taken[slot]) slot = (slot + 1) % n->range;
  n->taken[slot] = true;
  n->free_count--;
  spvp_put(n->m, n->ids, inst, FIRST_ID + slot);
}

// Its opcode and literals, with what is known of its type and of the globals that it names.
static uint32_t hash_shape(const numberer* n, spvp_inst inst) {
  const spvp_module* m = n->m;
  uint32_t hash = mix(spvp_opcode(m, inst), spvp_get(n->hashes, spvp_type_of(m, inst)));
  for (uint32_t i = 0; i < spvp_operand_count(m, inst); i++) {
    uint32_t word = spvp_operand(m, inst, i);
    hash = mix(hash, spvp_is_reference(m, inst, i) ? spvp_get(n->hashes, word) : word);
  }
  return hash;
}

// Without a name, decorations tell alike variables and structs apart.
static uint32_t hash_global(const numberer* n, spvp_inst inst) {
  const spvp_module* m = n->m;
  const char* name = spvp_name(m, inst);
  uint32_t hash = spvp_opcode(m, inst);
  if (name && *name) {
    for (; *name; name++) hash = mix(hash, (unsigned char)*name);
    return hash;
  }
  hash = hash_shape(n, inst);
  spvp_foreach_decoration (m, inst, decoration) hash += hash_shape(n, decoration);
  return hash;
}

// A value is known by the code that leads up to it and by the instruction after it.
static void number_block(numberer* n, spvp_block block) {
  const spvp_module* m = n->m;
  uint32_t before = 0;
  uint32_t own = SpvOpLabel;
  for (spvp_inst inst = block; inst;) {
    spvp_inst next = inst == block ? spvp_first(m, block) : spvp_next(m, inst);
    uint32_t after = hash_shape(n, next);
    assign(n, inst, mix(mix(before, own), after));
    before = own;
    own = after;
    inst = next;
  }
}

spvp_status canonicalize_ids(spvp_module* m) {
  uint32_t count = 0;
  for (spvp_inst inst = 0; inst < m->handle_bound; inst++) {
    count += !spvp_is_removed(m, inst) && spvp_is(m, inst, SPVP_RESULT);
  }
  uint32_t range = SMALLEST_RANGE;
  while (range / 2 < count && range < LARGEST_RANGE) range *= 2;
  numberer n = {m, spvp_new_map(m), spvp_new_map(m), .range = range, .free_count = range};
  n.claims = spvp_alloc(m, uint32_t, range);
  n.taken = spvp_alloc(m, bool, range);
  if (!n.claims || !n.taken) return SPVP_FAILED;
  static const spvp_inst sections[] = {SPVP_IMPORTS, SPVP_SOURCES, SPVP_GLOBALS, SPVP_FUNCTIONS};
  for (size_t i = 0; i < SPVP_COUNT(sections); i++) {
    spvp_foreach_in (m, sections[i], inst) {
      spvp_put(m, n.hashes, inst, hash_global(&n, inst));
      assign(&n, inst, spvp_get(n.hashes, inst));
    }
  }
  spvp_foreach_function (m, function) {
    spvp_foreach_parameter (m, function, parameter) {
      assign(&n, parameter, hash_global(&n, parameter));
    }
    spvp_foreach_block (m, function, block) number_block(&n, block);
  }
  spvp_renumber(m, n.ids);
  return SPVP_OK;
}
