// Removes the struct members that nothing reads. The others keep their Offset decorations, and so
// their places in memory.
//
//   %S = OpTypeStruct %mat4 %vec4               %S = OpTypeStruct %vec4
//   OpMemberDecorate %S 0 Offset 0
//   OpMemberDecorate %S 1 Offset 64             OpMemberDecorate %S 0 Offset 64
//   %p = OpAccessChain %_ptr_vec4 %s %int_1     %p = OpAccessChain %_ptr_vec4 %s %int_0
//
// A member is live if an access chain or an extraction selects it. A type escapes, and stays whole
// with all the types inside it, if something outside the shader sees it or an instruction that is
// not known here touches it.
#include "plugins/strip/passes.h"

typedef struct trimmer {
  spvp_module* m;
  spvp_list structs;    // those with a member to spare
  spvp_small_map live;  // by member_key
  spvp_map* escaped;
  spvp_list work;
} trimmer;

static bool is_struct(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeStruct;
}

static uint64_t member_key(spvp_type type, uint32_t member) {
  return (uint64_t)type << 32 | member;
}

static void escape(trimmer* t, spvp_type root) {
  spvp_module* m = t->m;
  for (spvp_type type = root; type; type = spvp_pop(m, &t->work)) {
    if (!spvp_mark(m, t->escaped, type)) continue;
    spvp_foreach_input (m, type, part) {
      if (spvp_is(m, part, SPVP_TYPE)) spvp_push(m, &t->work, part);
    }
  }
}

static void escape_types_of(trimmer* t, spvp_inst inst) {
  const spvp_module* m = t->m;
  escape(t, spvp_type_of(m, inst));
  spvp_foreach_input (m, inst, operand) {
    escape(t, spvp_is(m, operand, SPVP_TYPE) ? operand : spvp_type_of(m, operand));
  }
}

static bool is_seen_outside(spvp_module* m, spvp_type pointer) {
  spvp_type type = spvp_pointee(m, pointer);
  while (!is_struct(m, type) && spvp_element_type(m, type, 0)) type = spvp_element_type(m, type, 0);
  switch (spvp_storage_class(m, pointer)) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
      return false;
    case SpvStorageClassWorkgroup:
      return spvp_decoration(m, type, SpvDecorationBlock);
    case SpvStorageClassUniform:
    case SpvStorageClassPushConstant:
      // OpenGL matches the blocks of a program's stages member by member.
      return !spvp_get_option(m, "blocks")->integer ||
             spvp_decoration(m, type, SpvDecorationBufferBlock) ||
             !spvp_member_decoration(m, type, 0, SpvDecorationOffset) ||
             spvp_has_setting(m, SPVP_TARGET_OPENGL);
    default:
      return true;
  }
}

static void mark_selected_members(trimmer* t, spvp_inst inst) {
  spvp_foreach_step (t->m, inst, step) {
    if (!is_struct(t->m, step.type) || spvp_get(t->escaped, step.type)) continue;
    *spvp_small_slot(t->m, &t->live, member_key(step.type, step.literal)) = true;
  }
}

// An untyped pointer, or a relaxed validator, lets memory be accessed as a type that it lacks.
static bool mixes_types(const spvp_module* m, spvp_inst access) {
  SpvOp opcode = spvp_opcode(m, access);
  spvp_type moved =
      opcode == SpvOpCopyMemory
          ? spvp_pointee_of(m, spvp_copy_source(m, access))
          : spvp_type_of(m, opcode == SpvOpLoad ? access : spvp_store_object(m, access));
  return moved != spvp_pointee_of(m, spvp_accessed_pointer(m, access));
}

// Before legalisation, an argument's type may be a lookalike of its parameter's.
static void analyse_call(trimmer* t, spvp_inst call) {
  const spvp_module* m = t->m;
  spvp_foreach_argument (m, call, parameter, argument) {
    if (spvp_type_of(m, argument) == spvp_type_of(m, parameter)) continue;
    escape(t, spvp_type_of(m, argument));
    escape(t, spvp_type_of(m, parameter));
  }
}

static void analyse(trimmer* t, spvp_inst inst) {
  spvp_module* m = t->m;
  switch (spvp_opcode(m, inst)) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCompositeExtract:
      mark_selected_members(t, inst);
      return;
    case SpvOpLoad:
    case SpvOpStore:
    case SpvOpCopyMemory:
      if (spvp_is(m, inst, SPVP_EFFECTS) || mixes_types(m, inst) ||
          spvp_points_to_volatile(m, spvp_accessed_pointer(m, inst))) {
        break;
      }
      return;
    case SpvOpFunctionCall:
      analyse_call(t, inst);
      return;
    case SpvOpVariable:
    case SpvOpFunction:
      if (spvp_decoration(m, inst, SpvDecorationLinkageAttributes)) break;
      return;
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
    case SpvOpConstantComposite:
    case SpvOpConstantNull:
    case SpvOpCopyObject:
    case SpvOpPhi:
    case SpvOpReturnValue:
    case SpvOpSelect:
    case SpvOpSpecConstantComposite:
    case SpvOpUndef:
      return;
    default:
      if (spvp_is(m, inst, SPVP_DEBUG_INFO)) return;
  }
  escape_types_of(t, inst);
}

static void analyse_global(trimmer* t, spvp_inst inst) {
  spvp_module* m = t->m;
  if (!spvp_is(m, inst, SPVP_TYPE)) {
    analyse(t, inst);
  } else if (spvp_opcode(m, inst) == SpvOpTypePointer) {
    if (is_seen_outside(m, inst)) escape(t, inst);
  } else if (is_struct(m, inst) && spvp_is_preserved(m, inst)) {
    escape(t, inst);
  }
  if (spvp_opcode(m, inst) == SpvOpTypeStructContinuedINTEL) {
    escape_types_of(t, inst);
    escape(t, spvp_prev(m, inst));
  }
}

// One member always stays, as some drivers refuse an empty struct.
static spvp_span live_members(trimmer* t, spvp_type type) {
  spvp_list members = {0};
  for (uint32_t i = 0; i < spvp_element_count(t->m, type); i++) {
    if (spvp_small_get(t->m, &t->live, member_key(type, i))) spvp_push(t->m, &members, i);
  }
  if (!members.count) spvp_push(t->m, &members, 0);
  return spvp_list_span(&members);
}

static void remove_dead_members(trimmer* t) {
  SPVP_VECTOR(spvp_member_order) orders = {0};
  spvp_foreach (t->structs, type) {
    if (spvp_get(t->escaped, type)) continue;
    spvp_member_order order = {type, live_members(t, type)};
    if (order.members.count < spvp_element_count(t->m, type)) spvp_append(t->m, &orders, order);
  }
  spvp_reorder_members(t->m, orders.items, orders.count);
}

static bool has_candidate(trimmer* t) {
  spvp_foreach (t->structs, type) {
    if (!spvp_get(t->escaped, type)) return true;
  }
  return false;
}

spvp_status eliminate_dead_members(spvp_module* m) {
  // With real addresses, every struct has a layout that code may rely on.
  uint32_t addressing = spvp_model_addressing(m, spvp_first(m, SPVP_MEMORY_MODEL));
  if (addressing == SpvAddressingModelPhysical32 || addressing == SpvAddressingModelPhysical64) {
    return SPVP_OK;
  }
  trimmer t = {m, .escaped = spvp_new_map(m)};
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (is_struct(m, inst) && spvp_element_count(m, inst) > 1) spvp_push(m, &t.structs, inst);
  }
  if (!t.structs.count) return SPVP_OK;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) analyse_global(&t, inst);
  if (!has_candidate(&t)) return SPVP_OK;
  spvp_foreach_in (m, SPVP_FUNCTIONS, function) {
    analyse(&t, function);
    spvp_foreach_inst (m, function, inst) analyse(&t, inst);
  }
  remove_dead_members(&t);
  return SPVP_OK;
}
