// Changes the types of variables, and makes the variables that replace their parts.
#include <stdio.h>

#include "core/host/edit/debug_types.h"
#include "core/host/edit/memory.h"

spvp_type edit_implied_pointer_type(spvp_module* m, spvp_inst pointer) {
  spvp_type base = spvp_type_of(m, spvp_derived_from(m, pointer));
  if (spvp_opcode(m, pointer) == SpvOpCopyObject) return base;
  spvp_type own = spvp_type_of(m, pointer);
  spvp_type pointee = spvp_selected_type(m, pointer);
  SpvStorageClass storage = spvp_storage_class(m, base);
  bool fits = pointee == spvp_pointee(m, own) && storage == spvp_storage_class(m, own);
  if (fits || !pointee || spvp_has_trait(m, pointer, SPVP_TRAIT_UNTYPED)) return own;
  // The base's type may have an ArrayStride, which an interned one would lack.
  return pointee == spvp_pointee(m, base) ? base : spvp_pointer_type(m, storage, pointee);
}

void edit_retype_variable(spvp_module* m, spvp_inst variable, SpvStorageClass storage,
                          spvp_type type) {
  if (!edit_expect(m, variable, SpvOpVariable, "spvp_retype_variable")) return;
  edit_describe_retyping(m, variable, type);
  spvp_set_operand(m, variable, SPVP_RESULT_TYPE, spvp_pointer_type(m, storage, type));
  spvp_set_operand(m, variable, SPVP_VARIABLE_STORAGE, storage);
  spvp_list pointers = {0};
  edit_list_pointers(m, variable, &pointers);
  for (uint32_t i = 1; i < pointers.count; i++) {
    spvp_inst pointer = pointers.items[i];
    spvp_set_operand(m, pointer, SPVP_RESULT_TYPE, edit_implied_pointer_type(m, pointer));
  }
}

// The result is 0 if the element starts undefined.
static spvp_inst initial_element(spvp_module* m, spvp_inst variable, uint32_t index) {
  spvp_inst whole = spvp_initializer(m, variable);
  spvp_inst element = spvp_opcode(m, whole) == SpvOpSpecConstantComposite
                          ? spvp_operand(m, whole, SPVP_CONSTITUENTS + index)
                          : spvp_constant_element(m, whole, index);
  if (whole && !element) {
    ir_fail(ir_of(m), "spvp_emit_part cannot take this variable's initializer apart");
  }
  return spvp_opcode(m, element) == SpvOpUndef ? 0 : element;
}

static spvp_inst emit_local_part(spvp_module* m, spvp_inst variable, uint32_t index) {
  spvp_type whole = spvp_pointee_of(m, variable);
  spvp_type type = spvp_element_type(m, whole, index);
  spvp_type pointer = spvp_pointer_type(m, SpvStorageClassFunction, type);
  const uint32_t words[] = {SpvStorageClassFunction, initial_element(m, variable, index)};
  spvp_inst part = spvp_emit_span(m, spvp_before(m, variable), SpvOpVariable, pointer,
                                  spvp_span_of(words, words[1] ? 2 : 1));
  if (spvp_is(m, variable, SPVP_RELAXED_PRECISION) ||
      spvp_member_decoration(m, whole, index, SpvDecorationRelaxedPrecision)) {
    spvp_decorate(m, part, SpvDecorationRelaxedPrecision);
  }
  // A variable that holds addresses must say whether they alias, although a member need not.
  if (spvp_storage_class(m, spvp_without_arrays(m, type)) == SpvStorageClassPhysicalStorageBuffer) {
    bool restricted = spvp_decoration(m, variable, SpvDecorationRestrictPointer);
    spvp_decorate(m, part, restricted ? SpvDecorationRestrictPointer : SpvDecorationAliasedPointer);
  }
  spvp_describe_part(m, variable, index, part);
  return part;
}

// The member's OpMemberName, or 0.
static spvp_inst member_name(const spvp_module* m, spvp_type type, uint32_t member) {
  spvp_foreach_attachment (m, type, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpMemberName && spvp_named_member(m, user) == member)
      return user;
  }
  return 0;
}

static const char* name_suffix(spvp_module* m, spvp_type type, uint32_t index) {
  spvp_inst name = member_name(m, type, index);
  size_t size = strlen(spvp_member_text(m, name)) + sizeof "[4294967295]";
  char* suffix = spvp_alloc(m, char, size);
  if (!suffix) return "";
  if (name) {
    snprintf(suffix, size, ".%s", spvp_member_text(m, name));
  } else {
    snprintf(suffix, size, spvp_opcode(m, type) == SpvOpTypeStruct ? ".%u" : "[%u]", index);
  }
  return suffix;
}

static spvp_inst emit_global_part(spvp_module* m, spvp_inst variable, uint32_t index) {
  if (spvp_initializer(m, variable)) {
    ir_fail(ir_of(m), "spvp_emit_part was given a global variable with an initializer");
  }
  spvp_type whole = spvp_pointee_of(m, variable);
  spvp_type pointer =
      spvp_pointer_type(m, spvp_storage_of(m, variable), spvp_element_type(m, whole, index));
  spvp_inst part = spvp_duplicate(m, variable, spvp_before(m, variable));
  spvp_set_operand(m, part, SPVP_RESULT_TYPE, pointer);
  spvp_extend_name(m, part, name_suffix(m, whole, index));
  spvp_copy_member_decorations(m, part, whole, index);
  return part;
}

spvp_inst edit_emit_part(spvp_module* m, spvp_inst variable, uint32_t index) {
  if (!edit_expect(m, variable, SpvOpVariable, "spvp_emit_part")) return 0;
  return (spvp_is_global(m, variable) ? emit_global_part : emit_local_part)(m, variable, index);
}
