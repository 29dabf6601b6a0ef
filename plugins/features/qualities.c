// Follows Coherent and Volatile from decorations to the pointers and images that may have them.
// One that passes through memory or a composite lends them to its type, and so to whatever of that
// type comes out again. A struct or array type holds the qualities of its members.
#include "plugins/features/features.h"

typedef struct flow {
  spvp_module* m;
  spvp_map* known;
  spvp_list work;
} flow;

static uint32_t quality_of_decoration(const spvp_module* m, spvp_inst decoration) {
  SpvDecoration kind = spvp_decoration_kind(m, decoration);
  return kind == SpvDecorationCoherent ? COHERENT : kind == SpvDecorationVolatile ? VOLATILE : 0;
}

static bool is_aggregate(const spvp_module* m, spvp_type type) {
  SpvOp kind = spvp_opcode(m, type);
  return kind == SpvOpTypeStruct || kind == SpvOpTypeArray || kind == SpvOpTypeRuntimeArray;
}

static bool is_image(const spvp_module* m, spvp_type type) {
  type = spvp_without_arrays(m, type);
  return spvp_opcode(m, type) == SpvOpTypeImage || spvp_opcode(m, type) == SpvOpTypeSampledImage;
}

static void raise_to(flow* f, spvp_inst inst, uint32_t qualities) {
  uint32_t before = spvp_get(f->known, inst);
  if (!inst || !(qualities & ~before)) return;
  spvp_put(f->m, f->known, inst, before | qualities);
  spvp_push(f->m, &f->work, inst);
}

spvp_inst parameter_for(const spvp_module* m, spvp_use argument) {
  uint32_t index = spvp_use_index(m, argument);
  spvp_foreach_parameter (m, spvp_operand(m, spvp_user(m, argument), 0), parameter) {
    if (--index == 0) return parameter;
  }
  return 0;
}

static void flow_from_type(flow* f, spvp_type type, spvp_inst user, uint32_t qualities) {
  const spvp_module* m = f->m;
  SpvOp opcode = spvp_opcode(m, user);
  if (is_aggregate(m, type)) {
    if (is_aggregate(m, user)) raise_to(f, user, qualities);
    return;
  }
  spvp_type source = opcode == SpvOpLoad ? spvp_type_of(m, spvp_operand(m, user, 0)) : 0;
  if (opcode == SpvOpCompositeExtract ||
      (source && spvp_storage_class(m, source) != SpvStorageClassUniformConstant)) {
    raise_to(f, user, qualities);
  }
}

static void flow_from_value(flow* f, spvp_inst value, spvp_use use, uint32_t qualities) {
  const spvp_module* m = f->m;
  spvp_inst user = spvp_user(m, use);
  spvp_type type = spvp_type_of(m, user);
  SpvOp opcode = spvp_opcode(m, user);
  bool is_kept = opcode == SpvOpCompositeConstruct || opcode == SpvOpCompositeInsert ||
                 ((opcode == SpvOpStore || opcode == SpvOpVariable) && spvp_use_index(m, use) == 1);
  if (is_kept) {
    spvp_type kept = spvp_without_arrays(m, spvp_type_of(m, value));
    raise_to(f, kept, qualities);
  } else if (opcode == SpvOpFunctionCall) {
    raise_to(f, spvp_use_index(m, use) ? parameter_for(m, use) : user, qualities);
  } else if (opcode == SpvOpReturnValue) {
    raise_to(f, spvp_function_of(m, user), qualities);
  } else if (is_image(m, type) || (spvp_is_pointer(m, type) && opcode != SpvOpLoad)) {
    raise_to(f, user, qualities);
  }
}

static uint32_t member_qualities(const spvp_module* m, spvp_type type, uint32_t member) {
  if (!spvp_is(m, type, SPVP_COHERENT | SPVP_VOLATILE)) return 0;
  return (spvp_member_decoration(m, type, member, SpvDecorationCoherent) ? COHERENT : 0) |
         (spvp_member_decoration(m, type, member, SpvDecorationVolatile) ? VOLATILE : 0);
}

// Those of the members that an access chain steps into. An untyped result cannot say what it points
// to, so it also gets the qualities of that.
static uint32_t chain_qualities(const flow* f, spvp_inst chain) {
  const spvp_module* m = f->m;
  SpvOp opcode = spvp_opcode(m, chain);
  spvp_inst base = spvp_derived_from(m, chain);
  if (!base || opcode == SpvOpCopyObject) return 0;
  bool is_untyped = base != spvp_operand(m, chain, 0);
  spvp_type type = is_untyped ? spvp_operand(m, chain, 0) : spvp_pointee_of(m, base);
  if (opcode == SpvOpRawAccessChainNV) return member_qualities(m, type, 0);
  bool has_element = opcode == SpvOpPtrAccessChain || opcode == SpvOpInBoundsPtrAccessChain ||
                     opcode == SpvOpUntypedPtrAccessChainKHR ||
                     opcode == SpvOpUntypedInBoundsPtrAccessChainKHR;
  uint32_t qualities = 0;
  spvp_foreach (spvp_operands(m, chain, 1 + is_untyped + has_element), index) {
    uint32_t member = (uint32_t)spvp_constant_bits(m, index);
    qualities |= member_qualities(m, type, member);
    type = spvp_element_type(m, type, member);
  }
  return is_untyped && is_aggregate(m, type) ? qualities | spvp_get(f->known, type) : qualities;
}

static void propagate(flow* f) {
  const spvp_module* m = f->m;
  for (spvp_inst inst; (inst = spvp_pop(m, &f->work));) {
    uint32_t qualities = spvp_get(f->known, inst);
    spvp_foreach_use (m, inst, use) {
      if (spvp_is(m, inst, SPVP_TYPE)) {
        flow_from_type(f, inst, spvp_user(m, use), qualities);
      } else {
        flow_from_value(f, inst, use, qualities);
      }
    }
  }
}

spvp_map* find_qualities(spvp_module* m) {
  flow f = {m, spvp_new_map(m), {0}};
  spvp_foreach_in (m, SPVP_DECORATIONS, decoration) {
    raise_to(&f, spvp_operand(m, decoration, 0), quality_of_decoration(m, decoration));
  }
  if (!f.work.count) return f.known;
  // The types get their qualities first, as untyped chains ask for them.
  propagate(&f);
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) raise_to(&f, inst, chain_qualities(&f, inst));
  }
  propagate(&f);
  return f.known;
}

uint32_t qualities_of(spvp_module* m, const spvp_map* known, spvp_inst operand) {
  spvp_type type = spvp_type_of(m, operand);
  uint32_t qualities = spvp_get(known, operand);
  if (!spvp_is_pointer(m, type)) return qualities;
  spvp_type contents = spvp_data_type(m, operand);
  if (is_aggregate(m, contents)) qualities |= spvp_get(known, contents);
  switch (spvp_storage_class(m, type)) {
    case SpvStorageClassWorkgroup:
      return qualities | COHERENT | IN_WORKGROUP;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassImage:
      return qualities;
    case SpvStorageClassUniformConstant:
      return 0;  // they belong to the texels, not to the descriptor
    default:
      return qualities & VOLATILE;
  }
}
