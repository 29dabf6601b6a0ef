// Gives each used element of an array or struct of descriptors a variable of its own. The elements
// take consecutive bindings from that of the whole, which is how HLSL assigns registers.
//
//   OpDecorate %textures Binding 4                       OpDecorate %textures_2 Binding 6
//   %textures = OpVariable %_ptr_array ...               %textures_2 = OpVariable %_ptr_image ...
//   %p = OpAccessChain %_ptr_image %textures %int_2
//   %t = OpLoad %image %p                                %t = OpLoad %image %textures_2
//
// Every index has to be constant. The new variables are split in turn.
#include "plugins/descriptors/descriptors.h"

enum { ARRAYS = 1 << 0, STRUCTS = 1 << 1 };

// More bindings than can be numbered, or an unknown number.
#define TOO_MANY_BINDINGS UINT32_MAX

typedef struct splitter {
  spvp_module* m;
  spvp_map* bindings;  // by array or struct of descriptors: how many it takes
  spvp_map* parts;     // of `whole`, by the constant for the index
  spvp_list work;
  spvp_inst whole;
} splitter;

static uint32_t saturated(uint64_t count) {
  return count < TOO_MANY_BINDINGS ? (uint32_t)count : TOO_MANY_BINDINGS;
}

// Whether it is a struct of descriptors, as HLSL allows, and not the layout of some memory.
static bool is_descriptor_struct(const spvp_module* m, spvp_type type) {
  spvp_foreach_decoration (m, type, decoration) {
    if (spvp_decoration_kind(m, decoration) == SpvDecorationOffset) return false;
  }
  return spvp_opcode(m, type) == SpvOpTypeStruct && !spvp_is_block(m, type);
}

// How many bindings the elements before `index` take.
static uint32_t bindings_before(const splitter* s, spvp_type type, uint32_t index) {
  const spvp_module* m = s->m;
  bool is_array = spvp_opcode(m, type) == SpvOpTypeArray;
  uint64_t total = 0;
  for (uint32_t i = 0; i < (is_array ? 1 : index); i++) {
    spvp_type element = spvp_element_type(m, type, i);
    bool is_counted = spvp_opcode(m, element) == SpvOpTypeArray || is_descriptor_struct(m, element);
    total += is_counted ? spvp_get(s->bindings, element) : 1;
  }
  return saturated(is_array ? total * index : total);
}

static void count_bindings(splitter* s, spvp_type type) {
  uint32_t count = spvp_element_count(s->m, type);
  bool is_known = count || spvp_opcode(s->m, type) == SpvOpTypeStruct;
  spvp_put(s->m, s->bindings, type, is_known ? bindings_before(s, type, count) : TOO_MANY_BINDINGS);
}

static spvp_inst part_at(splitter* s, uint32_t index) {
  spvp_module* m = s->m;
  spvp_inst key = spvp_uint(m, index);
  if (spvp_get(s->parts, key)) return spvp_get(s->parts, key);
  uint64_t first = spvp_decorated_value(m, s->whole, SpvDecorationBinding, 0);
  uint32_t offset = bindings_before(s, spvp_data_type(m, s->whole), index);
  if (first + offset >= TOO_MANY_BINDINGS) {
    spvp_report(m, SPVP_ERROR, s->whole,
                "The binding of element %u is too large, or depends on a specialisation constant. "
                "Run freeze-spec-const first.",
                index);
  }
  spvp_inst part = spvp_emit_part(m, s->whole, index);
  spvp_decorate_with(m, part, SpvDecorationBinding, (uint32_t)first + offset);
  // Each element of an array of input attachments reads the next one.
  const SpvDecoration kind = SpvDecorationInputAttachmentIndex;
  spvp_inst attachment = spvp_decoration(m, s->whole, kind);
  if (attachment) spvp_decorate_with(m, part, kind, spvp_decoration_value(m, attachment) + offset);
  spvp_put(m, s->parts, key, part);
  spvp_push(m, &s->work, part);
  return part;
}

// Makes an access chain or an extraction start from the element that its first index selects.
static void drop_first_index(spvp_module* m, spvp_inst inst, spvp_inst element) {
  if (spvp_operand_count(m, inst) == 2 && spvp_type_of(m, inst) == spvp_type_of(m, element)) {
    spvp_substitute(m, inst, element);
  } else {
    spvp_splice_operands(m, inst, SPVP_CHAIN_BASE, 2, SPVP_WORDS(element));
  }
}

static spvp_inst load_part(splitter* s, spvp_inst load, uint32_t index) {
  spvp_inst part = part_at(s, index);
  spvp_inst value = retyped_copy(s->m, load, spvp_data_type(s->m, part));
  spvp_set_operand(s->m, value, SPVP_LOAD_POINTER, part);
  return value;
}

static void split_load(splitter* s, spvp_inst load) {
  spvp_module* m = s->m;
  spvp_foreach_user (m, load, user) {
    if (spvp_opcode(m, user) != SpvOpCompositeExtract) continue;
    drop_first_index(m, user, load_part(s, load, spvp_first_step(m, user).literal));
  }
  if (!spvp_is_used(m, load)) {
    spvp_remove(m, load);
    return;
  }
  spvp_type type = spvp_type_of(m, load);
  spvp_list values = {0};
  // The rewrite fails the pass if there are more elements than an instruction can hold.
  uint32_t count =
      spvp_element_count(m, type) <= UINT16_MAX ? spvp_element_count(m, type) : UINT16_MAX;
  spvp_foreach_index (m, count, i) spvp_push(m, &values, load_part(s, load, i));
  spvp_rewrite_span(m, load, SpvOpCompositeConstruct, type, spvp_list_span(&values));
}

static void split_user(splitter* s, spvp_inst user) {
  spvp_module* m = s->m;
  spvp_path_step first = spvp_first_step(m, user);
  if (spvp_is_chain_or_copy(m, user) && !first.index) {
    spvp_substitute(m, user, s->whole);
  } else if (spvp_is_access_chain(m, user) && spvp_is_constant_step(m, first)) {
    drop_first_index(m, user, part_at(s, first.literal));
  } else if (spvp_is_access_chain(m, user)) {
    spvp_report(m, SPVP_ERROR, user,
                "An array of descriptors cannot be split, as this index is no constant within it. "
                "Run replace-desc-array-access-using-var-index first.");
  } else if (spvp_opcode(m, user) == SpvOpLoad) {
    split_load(s, user);
  } else if (spvp_parent(m, user) == SPVP_DECORATIONS) {
    spvp_remove(m, user);  // CounterBuffer, which can name only one variable
  } else {
    spvp_report(m, SPVP_ERROR, user,
                "An array or struct of descriptors cannot be split, as this uses it whole. Inline "
                "and legalise first.");
  }
}

static bool is_wanted(const spvp_module* m, spvp_inst variable, uint32_t kinds) {
  spvp_type type = spvp_data_type(m, variable);
  SpvOp opcode = spvp_opcode(m, type);
  if (opcode != SpvOpTypeArray && opcode != SpvOpTypeStruct) return false;
  return (kinds & ARRAYS && opcode == SpvOpTypeArray) ||
         (kinds & STRUCTS && is_descriptor_struct(m, spvp_without_arrays(m, type)));
}

static void split_variable(splitter* s) {
  spvp_module* m = s->m;
  spvp_type type = spvp_data_type(m, s->whole);
  if (spvp_opcode(m, s->whole) != SpvOpVariable || spvp_initializer(m, s->whole) ||
      (spvp_opcode(m, type) == SpvOpTypeArray && !spvp_element_count(m, type))) {
    spvp_report(m, SPVP_WARNING, s->whole,
                "This is not split: it is untyped or initialised, or its length is not fixed.");
    return;
  }
  if (!may_change(m, s->whole)) return;
  spvp_clear(s->parts);
  spvp_while (m, spvp_is_used(m, s->whole))
    split_user(s, spvp_user(m, spvp_first_use(m, s->whole)));
  spvp_remove(m, s->whole);
}

// Vulkan forbids a struct that holds a resource, even if nothing uses it.
static void remove_unused_struct_types(spvp_module* m) {
  spvp_map* involved = spvp_new_map(m);
  spvp_list types = {0};
  spvp_foreach_in (m, SPVP_GLOBALS, type) {
    if (!spvp_is(m, type, SPVP_TYPE)) continue;
    bool is_involved = false;
    spvp_foreach_input (m, type, part) {
      spvp_type element = spvp_without_arrays(m, part);
      is_involved |= spvp_get(involved, part) ||
                     (is_descriptor_struct(m, type) &&
                      (spvp_is_block(m, element) ||
                       spvp_phi_support_of(m, element) == SPVP_PHI_UNTIL_LEGALIZED));
    }
    if (is_involved && spvp_mark(m, involved, type)) spvp_push(m, &types, type);
  }
  spvp_remove_unused(m, &types);
}

static spvp_status split(spvp_module* m, uint32_t kinds) {
  splitter s = {m, .bindings = spvp_new_map(m), .parts = spvp_new_map(m)};
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_opcode(m, inst) == SpvOpTypeArray || is_descriptor_struct(m, inst))
      count_bindings(&s, inst);
    if (is_descriptor(m, inst)) spvp_push(m, &s.work, inst);
  }
  while ((s.whole = spvp_pop(m, &s.work))) {
    if (is_wanted(m, s.whole, kinds)) split_variable(&s);
  }
  if (kinds & STRUCTS) remove_unused_struct_types(m);
  return SPVP_OK;
}

spvp_status split_arrays_and_structs(spvp_module* m) { return split(m, ARRAYS | STRUCTS); }
spvp_status split_arrays(spvp_module* m) { return split(m, ARRAYS); }
spvp_status split_structs(spvp_module* m) { return split(m, STRUCTS); }
