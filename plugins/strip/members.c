// Removes the struct members that nothing reads. A type is pinned, and stays whole, if something
// outside the shader sees it or an instruction that is not known here touches it. The members that
// remain keep their Offset decorations, and so their places.
#include "plugins/strip/passes.h"

typedef struct trimmer {
  spvp_module* m;
  spvp_map* first_slot;  // by struct
  spvp_list slots;       // by member: 0 if it is dead, and in the end its new index plus 1
  spvp_map* pinned;
  spvp_list structs, users, words;
} trimmer;

static bool is_struct(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeStruct;
}

// Slot 0 stands for the elements of anything else.
static uint32_t* slot_of(const trimmer* t, spvp_type type, uint32_t member) {
  uint32_t first = spvp_get(t->first_slot, type);
  return &t->slots.items[first && member < spvp_operand_count(t->m, type) ? first + member : 0];
}

static void pin(trimmer* t, spvp_type type) {
  spvp_module* m = t->m;
  if (spvp_get(t->pinned, type)) return;
  t->words.count = 0;
  for (; type; type = spvp_pop(m, &t->words)) {
    if (!spvp_mark(m, t->pinned, type)) continue;
    spvp_foreach_reference (m, type, i) {
      spvp_inst part = spvp_operand(m, type, i);
      if (spvp_is(m, part, SPVP_TYPE)) spvp_push(m, &t->words, part);
    }
  }
}

static void pin_all_around(trimmer* t, spvp_inst inst) {
  const spvp_module* m = t->m;
  pin(t, spvp_type_of(m, inst));
  spvp_foreach_reference (m, inst, i) {
    spvp_inst operand = spvp_operand(m, inst, i);
    pin(t, spvp_is(m, operand, SPVP_TYPE) ? operand : spvp_type_of(m, operand));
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

// The first of the operands that select a part, and the type that they select from.
static uint32_t path_of(const spvp_module* m, spvp_inst inst, spvp_type* type) {
  SpvOp opcode = spvp_opcode(m, inst);
  uint32_t base = opcode == SpvOpCompositeInsert;
  *type = spvp_type_of(m, spvp_operand(m, inst, base));
  if (spvp_is_access_chain(m, inst)) *type = spvp_pointee(m, *type);
  return base + 1;
}

static uint32_t index_at(const spvp_module* m, spvp_inst inst, uint32_t at) {
  uint32_t word = spvp_operand(m, inst, at);
  return spvp_is_reference(m, inst, at) ? (uint32_t)spvp_constant_bits(m, word) : word;
}

static void follow_path(trimmer* t, spvp_inst inst) {
  spvp_module* m = t->m;
  spvp_type type = 0;
  bool meets_struct = false;
  for (uint32_t at = path_of(m, inst, &type); at < spvp_operand_count(m, inst); at++) {
    uint32_t index = index_at(m, inst, at);
    meets_struct |= is_struct(m, type);
    if (spvp_opcode(m, inst) != SpvOpCompositeInsert) *slot_of(t, type, index) = 1;
    type = spvp_element_type(m, type, index);
  }
  if (meets_struct) spvp_push(m, &t->users, inst);
}

// An untyped pointer, or a relaxed validator, lets memory be accessed as a type that it lacks.
static bool mixes_types(const spvp_module* m, spvp_inst access) {
  spvp_inst second = spvp_operand(m, access, 1);
  SpvOp opcode = spvp_opcode(m, access);
  spvp_type moved = opcode == SpvOpCopyMemory
                        ? spvp_pointee_of(m, second)
                        : spvp_type_of(m, opcode == SpvOpLoad ? access : second);
  return moved != spvp_pointee_of(m, spvp_operand(m, access, 0));
}

// Before legalisation, an argument may be a twin of its parameter's type.
static void survey_call(trimmer* t, spvp_inst call) {
  const spvp_module* m = t->m;
  spvp_type signature = spvp_operand(m, spvp_operand(m, call, 0), 1);
  for (uint32_t i = 1; i < spvp_operand_count(m, call); i++) {
    spvp_type given = spvp_type_of(m, spvp_operand(m, call, i));
    if (given == spvp_operand(m, signature, i)) continue;
    pin(t, given);
    pin(t, spvp_operand(m, signature, i));
  }
}

static void survey(trimmer* t, spvp_inst inst) {
  spvp_module* m = t->m;
  switch (spvp_opcode(m, inst)) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
      follow_path(t, inst);
      return;
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
      if (is_struct(m, spvp_type_of(m, inst))) spvp_push(m, &t->users, inst);
      return;
    case SpvOpLoad:
    case SpvOpStore:
    case SpvOpCopyMemory:
      if (spvp_is(m, inst, SPVP_EFFECTS) || mixes_types(m, inst) ||
          spvp_points_to_volatile(m, spvp_operand(m, inst, 0))) {
        break;
      }
      return;
    case SpvOpFunctionCall:
      survey_call(t, inst);
      return;
    case SpvOpVariable:
    case SpvOpFunction:
      if (spvp_decoration(m, inst, SpvDecorationLinkageAttributes)) break;
      return;
    case SpvOpConstantNull:
    case SpvOpCopyObject:
    case SpvOpPhi:
    case SpvOpReturnValue:
    case SpvOpSelect:
    case SpvOpUndef:
      return;
    default:
      if (spvp_is(m, inst, SPVP_DEBUG_INFO)) return;
  }
  pin_all_around(t, inst);
}

static void survey_global(trimmer* t, spvp_inst inst) {
  spvp_module* m = t->m;
  if (!spvp_is(m, inst, SPVP_TYPE)) {
    survey(t, inst);
  } else if (spvp_opcode(m, inst) == SpvOpTypePointer) {
    if (is_seen_outside(m, inst)) pin(t, inst);
  } else if (is_struct(m, inst) && spvp_is_preserved(m, inst)) {
    pin(t, inst);
  }
  if (spvp_opcode(m, inst) == SpvOpTypeStructContinuedINTEL) {
    pin_all_around(t, inst);
    pin(t, spvp_prev(m, inst));
  }
}

// Gives the members their new indices, and forgets a struct that keeps them all. One member always
// stays, as some drivers refuse an empty struct.
static bool renumber(trimmer* t, spvp_type type) {
  uint32_t members = spvp_operand_count(t->m, type);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < members; i++) {
    if (*slot_of(t, type, i) || spvp_get(t->pinned, type)) *slot_of(t, type, i) = ++kept;
  }
  if (!kept) *slot_of(t, type, 0) = ++kept;
  if (kept == members) spvp_put(t->m, t->first_slot, type, 0);
  return kept != members;
}

static void drop_operands(trimmer* t, spvp_inst inst, spvp_type type) {
  spvp_module* m = t->m;
  if (!spvp_get(t->first_slot, type)) return;
  t->words.count = 0;
  for (uint32_t i = 0; i < spvp_operand_count(m, inst); i++) {
    if (*slot_of(t, type, i)) spvp_push(m, &t->words, spvp_operand(m, inst, i));
  }
  spvp_rewrite_span(m, inst, spvp_opcode(m, inst), spvp_type_of(m, inst),
                    spvp_list_span(&t->words));
}

static void rewrite_path(trimmer* t, spvp_inst inst) {
  spvp_module* m = t->m;
  spvp_type type = 0;
  for (uint32_t at = path_of(m, inst, &type); at < spvp_operand_count(m, inst); at++) {
    uint32_t index = index_at(m, inst, at);
    uint32_t slot = spvp_get(t->first_slot, type) ? *slot_of(t, type, index) : index + 1;
    if (spvp_get(t->first_slot, type) && !slot) {
      spvp_forward(m, inst, spvp_operand(m, inst, 1));
      return;
    }
    if (slot != index + 1) {
      spvp_type index_type =
          spvp_is_reference(m, inst, at) ? spvp_type_of(m, spvp_operand(m, inst, at)) : 0;
      spvp_set_operand(m, inst, at, index_type ? spvp_constant(m, index_type, slot - 1) : slot - 1);
    }
    type = spvp_element_type(m, type, index);
  }
}

static void rewrite_struct(trimmer* t, spvp_type type) {
  spvp_module* m = t->m;
  t->users.count = 0;
  spvp_foreach_attachment (m, type, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpMemberName ||
        spvp_decoration_member(m, user) != SPVP_NO_MEMBER) {
      spvp_push(m, &t->users, user);
    }
  }
  spvp_foreach (t->users, user) {
    uint32_t slot = *slot_of(t, type, spvp_operand(m, user, 1));
    if (slot) {
      spvp_set_operand(m, user, 1, slot - 1);
    } else {
      spvp_remove(m, user);
    }
  }
  drop_operands(t, type, type);
}

static void rewrite_all(trimmer* t) {
  spvp_module* m = t->m;
  spvp_foreach (t->users, user) {
    SpvOp opcode = spvp_opcode(m, user);
    if (spvp_is_global(m, user) || opcode == SpvOpCompositeConstruct) {
      drop_operands(t, user, spvp_type_of(m, user));
    } else {
      rewrite_path(t, user);
    }
  }
  spvp_foreach (t->structs, type) {
    if (spvp_get(t->first_slot, type)) rewrite_struct(t, type);
  }
}

static bool has_candidate(trimmer* t) {
  spvp_foreach (t->structs, type) {
    if (!spvp_get(t->pinned, type)) return true;
  }
  return false;
}

spvp_status eliminate_dead_members(spvp_module* m) {
  // With real addresses, every struct has a layout that code may rely on.
  uint32_t addressing = spvp_operand(m, spvp_first(m, SPVP_MEMORY_MODEL), 0);
  if (addressing == SpvAddressingModelPhysical32 || addressing == SpvAddressingModelPhysical64) {
    return SPVP_OK;
  }
  trimmer t = {m, .first_slot = spvp_new_map(m), .pinned = spvp_new_map(m)};
  spvp_push(m, &t.slots, 0);
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (!is_struct(m, inst) || spvp_operand_count(m, inst) < 2) continue;
    spvp_push(m, &t.structs, inst);
    spvp_put(m, t.first_slot, inst, t.slots.count);
    for (uint32_t i = 0; i < spvp_operand_count(m, inst); i++) spvp_push(m, &t.slots, 0);
  }
  if (m->failed || !t.structs.count) return SPVP_OK;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) survey_global(&t, inst);
  if (!has_candidate(&t)) return SPVP_OK;
  spvp_foreach_in (m, SPVP_FUNCTIONS, function) {
    survey(&t, function);
    spvp_foreach_inst (m, function, inst) survey(&t, inst);
  }
  bool shrinks = false;
  spvp_foreach (t.structs, type) shrinks |= renumber(&t, type);
  if (shrinks) rewrite_all(&t);
  return SPVP_OK;
}
