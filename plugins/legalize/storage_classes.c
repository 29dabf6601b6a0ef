// HLSL front ends pass a pointer of any storage class and layout for a Function one, and an image
// of any format. Once calls are inlined, each result gets the type that its operands imply, and a
// struct or array that is loaded or stored with another layout is converted.
#include "plugins/legalize/passes.h"

// Bounds on the recursion, and on the code that one conversion may take.
enum { DEEPEST_TYPE = 32, MOST_PARTS = 1 << 16 };

// NOLINTBEGIN(misc-no-recursion): no deeper than DEEPEST_TYPE.
static bool match_logically(const spvp_module* m, spvp_type a, spvp_type b, int depth,
                            uint32_t* parts) {
  if (++*parts > MOST_PARTS) return false;
  if (a == b) return true;
  uint32_t count = spvp_element_count(m, a);
  if (!depth || !spvp_has_trait(m, a, SPVP_TRAIT_AGGREGATE_TYPE) ||
      spvp_opcode(m, a) != spvp_opcode(m, b) || count != spvp_element_count(m, b) ||
      (!count && spvp_opcode(m, a) != SpvOpTypeStruct)) {
    return false;
  }
  for (uint32_t i = 0; i < count; i++) {
    if (!match_logically(m, spvp_element_type(m, a, i), spvp_element_type(m, b, i), depth - 1,
                         parts)) {
      return false;
    }
  }
  return true;
}

static spvp_inst convert(spvp_module* m, spvp_cursor at, spvp_inst value, spvp_type to) {
  if (spvp_type_of(m, value) == to) return value;
  if (m->version >= SPVP_VERSION_OF(1, 4) && !spvp_target_lacks(m, SpvOpCopyLogical))
    return spvp_emit(m, at, SpvOpCopyLogical, to, value);
  spvp_list parts = {0};
  spvp_foreach_index (m, spvp_element_count(m, to), i) {
    spvp_inst part = spvp_emit_extract(m, at, value, i);
    spvp_push(m, &parts, convert(m, at, part, spvp_element_type(m, to, i)));
  }
  return spvp_emit_span(m, at, SpvOpCompositeConstruct, to, spvp_list_span(&parts));
}
// NOLINTEND(misc-no-recursion)

static bool needs_conversion(const spvp_module* m, spvp_type from, spvp_type to) {
  uint32_t parts = 0;
  return from != to && match_logically(m, from, to, DEEPEST_TYPE, &parts);
}

// The type of a phi or select follows the first value that is defined before it.
static spvp_type merged_type(const spvp_module* m, spvp_inst inst, const spvp_map* seen) {
  bool is_phi = spvp_opcode(m, inst) == SpvOpPhi;
  for (uint32_t at = !is_phi; at < spvp_operand_count(m, inst); at += 1 + is_phi) {
    spvp_inst value = spvp_operand(m, inst, at);
    SpvOp opcode = spvp_opcode(m, value);
    if (opcode == SpvOpUndef || opcode == SpvOpConstantNull) continue;
    bool is_code = spvp_opcode(m, spvp_parent(m, value)) == SpvOpLabel;
    if (!is_code || spvp_get(seen, value)) return spvp_type_of(m, value);
  }
  return 0;
}

static void retype_undefs_and_nulls(spvp_module* m, spvp_inst merge) {
  spvp_type type = spvp_type_of(m, merge);
  for (uint32_t i = spvp_opcode(m, merge) == SpvOpSelect; i < spvp_operand_count(m, merge); i++) {
    SpvOp opcode = spvp_opcode(m, spvp_operand(m, merge, i));
    if ((opcode == SpvOpUndef || opcode == SpvOpConstantNull) &&
        spvp_type_of(m, spvp_operand(m, merge, i)) != type) {
      spvp_set_operand(m, merge, i, spvp_intern(m, opcode, type));
    }
  }
}

static spvp_type sampled_image_type(spvp_module* m, spvp_inst inst) {
  spvp_type image = spvp_type_of(m, spvp_image_operand(m, inst));
  spvp_type own = spvp_sampled_image_type(m, spvp_type_of(m, inst));
  // Only the formats are compared, because the two types may differ in Depth.
  bool fits = spvp_image_format(m, image) == spvp_image_format(m, own);
  if (fits || spvp_opcode(m, image) != SpvOpTypeImage) return 0;
  return spvp_intern(m, SpvOpTypeSampledImage, 0, image);
}

// The result is 0 if the operands do not say.
static spvp_type implied_type(spvp_module* m, spvp_inst inst, const spvp_map* seen) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (spvp_derived_from(m, inst)) return spvp_implied_pointer_type(m, inst);
  if (opcode == SpvOpLoad) return spvp_pointee_of(m, spvp_load_pointer(m, inst));
  if (opcode == SpvOpPhi || opcode == SpvOpSelect) return merged_type(m, inst, seen);
  return opcode == SpvOpSampledImage ? sampled_image_type(m, inst) : 0;
}

static void convert_load(spvp_module* m, spvp_inst load, spvp_type stored) {
  spvp_cursor at = spvp_before(m, load);
  spvp_inst real = spvp_emit_span(m, at, SpvOpLoad, stored, spvp_operands(m, load, 0));
  spvp_inherit(m, real, load, SPVP_NON_UNIFORM);
  spvp_substitute(m, load, convert(m, at, real, spvp_type_of(m, load)));
}

static void fix_store(spvp_module* m, spvp_inst store) {
  spvp_inst value = spvp_store_object(m, store);
  spvp_type stored = spvp_pointee_of(m, spvp_store_pointer(m, store));
  if (!needs_conversion(m, spvp_type_of(m, value), stored)) return;
  spvp_set_operand(m, store, SPVP_STORE_OBJECT, convert(m, spvp_before(m, store), value, stored));
}

static void fix(spvp_module* m, spvp_inst inst, const spvp_map* seen) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpStore) fix_store(m, inst);
  spvp_type own = spvp_type_of(m, inst);
  spvp_type type = implied_type(m, inst, seen);
  if (!type || type == own) return;
  if (opcode == SpvOpLoad && needs_conversion(m, type, own)) {
    convert_load(m, inst, type);
  } else if (spvp_is_pointer(m, own) || !spvp_may_merge(m, own)) {
    spvp_set_operand(m, inst, SPVP_RESULT_TYPE, type);
    if (opcode == SpvOpPhi || opcode == SpvOpSelect) retype_undefs_and_nulls(m, inst);
  }
}

spvp_status fix_storage_classes(spvp_module* m, spvp_function function) {
  spvp_map* seen = spvp_new_map(m);
  spvp_foreach_inst (m, function, inst) {
    fix(m, inst, seen);
    spvp_mark(m, seen, inst);
  }
  return SPVP_OK;
}
