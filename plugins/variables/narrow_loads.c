// Loads only the elements that are used of a struct or an array.
//
//   %all = OpLoad %S %buffer                 %p = OpAccessChain %_ptr_float %buffer %uint_2
//   %x = OpCompositeExtract %float %all 2    %x = OpLoad %float %p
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
  spvp_list types;
} narrower;

static bool is_aggregate(const spvp_module* m, spvp_type type) {
  return spvp_has_trait(m, type, SPVP_TRAIT_AGGREGATE_TYPE);
}

static uint32_t first_index(const spvp_module* m, spvp_inst extract) {
  return spvp_operand(m, extract, SPVP_EXTRACT_INDICES);
}

// How many different elements are taken from a load; 0 if it is used in any other way.
static uint32_t gather_extracts(narrower* n, spvp_inst load) {
  spvp_module* m = n->m;
  uint32_t count = 0;
  spvp_clear(n->readers);
  n->values.count = n->extracts.count = 0;
  spvp_push(m, &n->values, load);
  spvp_foreach (n->values, value) {
    spvp_foreach_user (m, value, user) {
      if (spvp_opcode(m, user) == SpvOpCopyLogical && !spvp_is(m, user, SPVP_NON_UNIFORM)) {
        spvp_push(m, &n->values, user);
        continue;
      }
      uint32_t element = first_index(m, user);
      if (spvp_opcode(m, user) != SpvOpCompositeExtract || element >= MOST_MAPPED_ELEMENTS)
        return 0;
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
  n->types.count = 0;
  spvp_push(m, &n->types, type);
  spvp_foreach (n->types, part) {
    if (n->types.count > MOST_TYPES) return true;
    if (spvp_opcode(m, part) == SpvOpTypeStruct) {
      spvp_push_all(m, &n->types, spvp_struct_members(m, part));
    } else if (spvp_element_count(m, part)) {
      spvp_push(m, &n->types, spvp_element_type(m, part, 0));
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

static bool is_in_writable_buffer(const spvp_module* m, spvp_inst pointer) {
  SpvStorageClass storage = spvp_storage_of(m, pointer);
  return (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform) &&
         spvp_stability_of(m, pointer) != SPVP_READ_ONLY;
}

static bool should_narrow(narrower* n, spvp_inst load) {
  spvp_module* m = n->m;
  spvp_type type = spvp_type_of(m, load);
  spvp_inst pointer = spvp_load_pointer(m, load);
  if (!is_aggregate(m, type) || spvp_pointee_of(m, pointer) != type) return false;
  if (!spvp_is_plain_access(m, load) || spvp_points_to_volatile(m, pointer)) return false;
  bool is_writable_buffer = is_in_writable_buffer(m, pointer);
  if (!is_writable_buffer && spvp_stability_of(m, pointer) != SPVP_READ_ONLY &&
      spvp_storage_of(m, pointer) != SpvStorageClassPhysicalStorageBuffer) {
    return false;
  }
  uint32_t used = gather_extracts(n, load);
  if (!used) return false;
  return n->threshold >= 1 || used < n->threshold * spvp_element_count(m, type) ||
         (is_writable_buffer && may_help_spirv_cross(n, type));
}

// Turns an extract of the load `whole` into a load of its own, just before that one.
static void load_part(narrower* n, spvp_inst whole, spvp_inst extract) {
  spvp_module* m = n->m;
  spvp_inst base = spvp_load_pointer(m, whole);
  spvp_move(m, extract, spvp_before(m, whole));
  spvp_inst chain =
      spvp_emit_constant_chain(m, spvp_before(m, extract), base, spvp_extract_indices(m, extract));
  spvp_inherit(m, chain, base, SPVP_NON_UNIFORM);
  spvp_inherit(m, chain, whole, SPVP_NON_UNIFORM);
  spvp_inherit(m, extract, chain, SPVP_NON_UNIFORM);
  spvp_rewrite_span(m, extract, SpvOpLoad, spvp_pointee_of(m, chain),
                    spvp_concat(m, SPVP_WORDS(chain), spvp_operands(m, whole, SPVP_LOAD_MASK)));
  uint32_t alignment = alignment_of_part(m, chain, spvp_alignment(m, whole));
  if (alignment) spvp_set_alignment(m, extract, alignment);
  spvp_push(m, &n->work, extract);
}

// Makes an extract read the load itself instead of a logical copy. If that gives it another type, a
// new extract is returned, and the old one becomes a logical copy of that.
static spvp_inst bypass_copies(spvp_module* m, spvp_inst load, spvp_inst extract) {
  spvp_set_operand(m, extract, SPVP_EXTRACT_COMPOSITE, load);
  spvp_type type = spvp_selected_type(m, extract);
  if (type == spvp_type_of(m, extract)) return extract;
  spvp_inst part = spvp_emit_span(m, spvp_before(m, extract), SpvOpCompositeExtract, type,
                                  spvp_operands(m, extract, 0));
  spvp_rewrite(m, extract, SpvOpCopyLogical, spvp_type_of(m, extract), part);
  return part;
}

// Makes an extract read the one load of its element.
static void share_load(narrower* n, spvp_inst load, spvp_inst extract) {
  spvp_module* m = n->m;
  uint32_t element = first_index(m, extract);
  spvp_inst shared = spvp_get(n->loads, element);
  if (!shared) {
    shared = spvp_emit_extract(m, spvp_before(m, load), load, element);
    spvp_put(m, n->loads, element, shared);
    load_part(n, load, shared);
  }
  if (spvp_extract_indices(m, extract).count > 1) {
    spvp_splice_operands(m, extract, SPVP_EXTRACT_COMPOSITE, 2, SPVP_WORDS(shared));
  } else {
    spvp_inherit(m, shared, extract, SPVP_NON_UNIFORM);
    spvp_forward(m, extract, shared);
  }
}

static void narrow(narrower* n, spvp_inst load) {
  spvp_module* m = n->m;
  spvp_clear(n->loads);
  spvp_foreach (n->extracts, user) {
    spvp_inst extract = bypass_copies(m, load, user);
    (spvp_get(n->readers, first_index(m, extract)) > 1 ? share_load : load_part)(n, load, extract);
  }
  for (spvp_inst value; (value = spvp_pop(m, &n->values));) spvp_remove(m, value);
}

static bool is_only_taken_apart(const spvp_module* m, spvp_inst phi) {
  spvp_foreach_user (m, phi, user) {
    if (spvp_opcode(m, user) != SpvOpCompositeExtract || !spvp_may_pass_phi(m, user)) return false;
  }
  return !spvp_is(m, phi, SPVP_DECORATED);
}

// Turns extract(phi(a, b)) into phi(extract(a), extract(b)).
static void extract_before_phi(spvp_module* m, spvp_inst phi, spvp_inst extract) {
  spvp_type type = spvp_type_of(m, extract);
  spvp_list edges = {0};
  spvp_foreach_incoming (m, phi, edge) {
    spvp_span words = spvp_concat(m, SPVP_WORDS(edge.value), spvp_extract_indices(m, extract));
    spvp_inst part =
        spvp_emit_span(m, spvp_at_exit(m, edge.from), SpvOpCompositeExtract, type, words);
    spvp_push_edge(m, &edges, part, edge.from);
  }
  spvp_forward(m, extract, spvp_add_phi(m, spvp_before(m, phi), extract, spvp_list_span(&edges)));
}

// A struct that passes through a phi, as the result of an inlined function does, is used whole.
// Splitting the phi adds code, so it is done only where SPIRV-Cross needs it.
static void split_phis(narrower* n, spvp_function function) {
  spvp_module* m = n->m;
  bool is_needed = false;
  spvp_foreach (n->work, load) {
    is_needed |= is_in_writable_buffer(m, spvp_load_pointer(m, load)) &&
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
    spvp_foreach_user (m, phi, extract) extract_before_phi(m, phi, extract);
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
    if (should_narrow(&n, load)) narrow(&n, load);
  }
  return SPVP_OK;
}
