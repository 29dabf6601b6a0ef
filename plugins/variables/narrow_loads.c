// Loads only the elements that are used of a struct or an array.
//
// The new loads stand where the old one stood. There the memory still holds the same, and an index
// that had to be uniform still is. No element is loaded twice, as a buffer may change in between.
#include "variables.h"

typedef struct narrower {
  spvp_module* m;
  double threshold;
  spvp_list work;      // loads to look at
  spvp_list values;    // the load at hand, and its logical copies
  spvp_list extracts;  // all that take a part of those
  spvp_map* readers;   // by element: how many of the extracts read it
  spvp_map* loads;     // by element: the new load that its readers share
  spvp_list literals, words;
} narrower;

static bool is_aggregate(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeStruct || spvp_opcode(m, type) == SpvOpTypeArray;
}

// How many different elements are taken from a load; 0 if it is used in any other way.
static uint32_t gather_extracts(narrower* n, spvp_inst load) {
  // The readers are kept in a map, whose memory goes with the largest index.
  enum { MOST_ELEMENTS = 1 << 20 };
  spvp_module* m = n->m;
  uint32_t count = 0;
  spvp_clear(n->readers);
  n->values.count = n->extracts.count = 0;
  spvp_push(m, &n->values, load);
  spvp_foreach (n->values, value) {
    spvp_foreach_use (m, value, use) {
      spvp_inst user = spvp_user(m, use);
      if (spvp_opcode(m, user) == SpvOpCopyLogical && !spvp_is(m, user, SPVP_NON_UNIFORM)) {
        spvp_push(m, &n->values, user);
        continue;
      }
      uint32_t element = spvp_operand(m, user, 1);
      if (spvp_opcode(m, user) != SpvOpCompositeExtract || element >= MOST_ELEMENTS) return 0;
      spvp_type type = spvp_type_of(m, user);
      if (spvp_is_pointer(m, type) && !spvp_is_physical_pointer(m, type)) return 0;
      count += !spvp_get(n->readers, element);
      spvp_put(m, n->readers, element, spvp_get(n->readers, element) + 1);
      spvp_push(m, &n->extracts, user);
    }
  }
  return count;
}

// SPIRV-Cross turns a storage buffer into HLSL's ByteAddressBuffer. It stops at a load from one
// that includes anything but 32-bit numbers, or an array whose length can be specialised, even if
// that part is never used.
static bool stops_spirv_cross(narrower* n, spvp_type type) {
  enum { MOST_TYPES = 1024 };
  spvp_module* m = n->m;
  n->words.count = 0;
  spvp_push(m, &n->words, type);
  spvp_foreach (n->words, part) {
    SpvOp kind = spvp_opcode(m, part);
    if (n->words.count > MOST_TYPES) return true;
    if (kind == SpvOpTypeStruct) {
      spvp_push_all(m, &n->words, spvp_operands(m, part, 0));
    } else if (spvp_element_count(m, part)) {
      spvp_push(m, &n->words, spvp_operand(m, part, 0));
    } else if (spvp_width(m, part) != 32) {
      return true;
    }
  }
  return false;
}

// Whether narrowing may leave out such a part: an unused element, or something inside a used one.
static bool may_help_spirv_cross(narrower* n, spvp_type type) {
  const spvp_module* m = n->m;
  if (spvp_opcode(m, type) == SpvOpTypeArray) return stops_spirv_cross(n, type);
  for (uint32_t i = 0; i < spvp_element_count(m, type); i++) {
    spvp_type member = spvp_element_type(m, type, i);
    if (spvp_get(n->readers, i) && !is_aggregate(m, member)) continue;
    if (stops_spirv_cross(n, member)) return true;
  }
  return false;
}

static bool is_in_buffer(const spvp_module* m, spvp_inst pointer) {
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, pointer));
  return storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform;
}

static bool should_narrow(narrower* n, spvp_inst load) {
  spvp_module* m = n->m;
  spvp_type type = spvp_type_of(m, load);
  spvp_inst pointer = spvp_operand(m, load, 0);
  if (!is_aggregate(m, type) || spvp_pointee_of(m, pointer) != type) return false;
  if (!spvp_is_plain_access(m, load) || spvp_points_to_volatile(m, pointer)) return false;
  bool is_read_only = spvp_stability_of(m, pointer) == SPVP_READ_ONLY;
  bool is_addressed =
      spvp_storage_class(m, spvp_type_of(m, pointer)) == SpvStorageClassPhysicalStorageBuffer;
  if (!is_read_only && !is_in_buffer(m, pointer) && !is_addressed) return false;
  uint32_t used = gather_extracts(n, load);
  if (!used) return false;
  return n->threshold >= 1 || used < n->threshold * spvp_element_count(m, type) ||
         (!is_read_only && !is_addressed && may_help_spirv_cross(n, type));
}

// Turns `part`, which stands before `whole`, into a load of what the literals select from that.
static void load_part(narrower* n, spvp_inst whole, spvp_inst part) {
  spvp_module* m = n->m;
  spvp_span literals = spvp_list_span(&n->literals);
  spvp_inst chain =
      emit_chain(m, spvp_before(m, part), spvp_operand(m, whole, 0), literals, &n->words);
  inherit(m, chain, whole, SPVP_NON_UNIFORM);
  inherit(m, part, chain, SPVP_NON_UNIFORM);
  n->words.count = 0;
  spvp_push(m, &n->words, chain);
  spvp_push_all(m, &n->words, spvp_operands(m, whole, 1));
  spvp_rewrite_span(m, part, SpvOpLoad, spvp_pointee_of(m, chain), spvp_list_span(&n->words));
  uint32_t alignment =
      alignment_of_part(m, spvp_type_of(m, whole), stated_alignment(m, whole), literals);
  if (alignment) state_alignment(m, part, alignment, &n->words);
  spvp_push(m, &n->work, part);
}

// Makes an extract read the load itself instead of a logical copy. If that gives it another type, a
// new extract is returned, and the old one becomes a logical copy of that.
static spvp_inst bypass_copies(narrower* n, spvp_inst load, spvp_inst extract) {
  spvp_module* m = n->m;
  spvp_type type = spvp_type_of(m, load);
  spvp_foreach (spvp_operands(m, extract, 1), index) type = spvp_element_type(m, type, index);
  spvp_set_operand(m, extract, 0, load);
  if (type == spvp_type_of(m, extract)) return extract;
  spvp_inst part = spvp_emit_span(m, spvp_before(m, extract), SpvOpCompositeExtract, type,
                                  spvp_operands(m, extract, 0));
  spvp_rewrite(m, extract, SpvOpCopyLogical, spvp_type_of(m, extract), part);
  return part;
}

// Makes an extract read the one load of its element.
static void share_load(narrower* n, spvp_inst load, spvp_inst extract) {
  spvp_module* m = n->m;
  uint32_t element = spvp_operand(m, extract, 1);
  spvp_inst shared = spvp_get(n->loads, element);
  if (!shared) {
    shared = spvp_emit(m, spvp_before(m, load), SpvOpUndef,
                       spvp_element_type(m, spvp_type_of(m, load), element));
    spvp_put(m, n->loads, element, shared);
    spvp_push(m, &n->literals, element);
    load_part(n, load, shared);
  }
  if (spvp_operand_count(m, extract) == 2) {
    inherit(m, shared, extract, SPVP_NON_UNIFORM);
    spvp_forward(m, extract, shared);
    return;
  }
  n->words.count = 0;
  spvp_push(m, &n->words, shared);
  spvp_push_all(m, &n->words, spvp_operands(m, extract, 2));
  spvp_rewrite_span(m, extract, SpvOpCompositeExtract, spvp_type_of(m, extract),
                    spvp_list_span(&n->words));
}

static void narrow(narrower* n, spvp_inst load) {
  spvp_module* m = n->m;
  spvp_clear(n->loads);
  spvp_foreach (n->extracts, user) {
    spvp_inst extract = bypass_copies(n, load, user);
    n->literals.count = 0;
    if (spvp_get(n->readers, spvp_operand(m, extract, 1)) > 1) {
      share_load(n, load, extract);
      continue;
    }
    spvp_move(m, extract, spvp_before(m, load));
    spvp_push_all(m, &n->literals, spvp_operands(m, extract, 1));
    load_part(n, load, extract);
  }
  for (spvp_inst value; (value = spvp_pop(m, &n->values));) spvp_remove(m, value);
}

static bool is_only_taken_apart(const spvp_module* m, spvp_inst phi) {
  spvp_foreach_use (m, phi, use) {
    spvp_inst user = spvp_user(m, use);
    spvp_type type = spvp_type_of(m, user);
    if (spvp_opcode(m, user) != SpvOpCompositeExtract || !spvp_may_merge(m, type) ||
        spvp_is_for_storage_only(m, type)) {
      return false;
    }
  }
  return !spvp_is(m, phi, SPVP_DECORATED);
}

// Turns extract(phi(a, b)) into phi(extract(a), extract(b)).
static void extract_before_phi(narrower* n, spvp_inst phi, spvp_inst extract) {
  spvp_module* m = n->m;
  spvp_type type = spvp_type_of(m, extract);
  n->values.count = 0;
  for (uint32_t at = 0; at < spvp_operand_count(m, phi); at += 2) {
    spvp_block from = spvp_operand(m, phi, at + 1);
    n->words.count = 0;
    spvp_push(m, &n->words, spvp_operand(m, phi, at));
    spvp_push_all(m, &n->words, spvp_operands(m, extract, 1));
    spvp_inst part = spvp_emit_span(m, spvp_at_exit(m, from), SpvOpCompositeExtract, type,
                                    spvp_list_span(&n->words));
    spvp_push_all(m, &n->values, SPVP_WORDS(part, from));
  }
  spvp_forward(m, extract,
               spvp_emit_span(m, spvp_before(m, phi), SpvOpPhi, type, spvp_list_span(&n->values)));
}

// A struct that passes through a phi, as the result of an inlined function does, is used whole.
// Splitting the phi adds code, so it is done only where SPIRV-Cross needs it.
static void split_phis(narrower* n, spvp_function function) {
  spvp_module* m = n->m;
  bool is_needed = false;
  spvp_foreach (n->work, load) {
    spvp_inst pointer = spvp_operand(m, load, 0);
    is_needed |= is_in_buffer(m, pointer) && spvp_stability_of(m, pointer) != SPVP_READ_ONLY &&
                 stops_spirv_cross(n, spvp_type_of(m, load));
  }
  spvp_list phis = {0};
  spvp_foreach_block (m, is_needed ? function : 0, block) {
    spvp_foreach_phi (m, block, phi) {
      if (is_aggregate(m, spvp_type_of(m, phi))) spvp_push(m, &phis, phi);
    }
  }
  // The last goes first, as that leaves only extracts of the phis that feed it.
  for (spvp_inst phi; (phi = spvp_pop(m, &phis));) {
    if (!is_only_taken_apart(m, phi) || !stops_spirv_cross(n, spvp_type_of(m, phi))) continue;
    spvp_foreach_use (m, phi, use) extract_before_phi(n, phi, spvp_user(m, use));
    spvp_remove(m, phi);
  }
}

spvp_status reduce_loads(spvp_module* m, spvp_function function) {
  narrower n = {m, spvp_get_option(m, "threshold")->real, .readers = spvp_new_map(m),
                .loads = spvp_new_map(m)};
  spvp_foreach_inst (m, function, inst) {
    if (spvp_opcode(m, inst) == SpvOpLoad && is_aggregate(m, spvp_type_of(m, inst))) {
      spvp_push(m, &n.work, inst);
    }
  }
  split_phis(&n, function);
  spvp_foreach (n.work, load) {
    if (!m->failed && should_narrow(&n, load)) narrow(&n, load);
  }
  return SPVP_OK;
}
