// Propagates Coherent and Volatile from decorations to the pointers and images that may have them.
// When such a value is put into memory or a composite, its type takes on its qualifiers, and so
// does every value of that type that comes out again. A struct or array type has those of its
// members.
#include "plugins/features/features.h"

typedef struct flow {
  spvp_module* m;
  spvp_map* known;
  spvp_list work;
} flow;

static uint32_t qualifier_of_decoration(const spvp_module* m, spvp_inst decoration) {
  SpvDecoration kind = spvp_decoration_kind(m, decoration);
  return kind == SpvDecorationCoherent ? COHERENT : kind == SpvDecorationVolatile ? VOLATILE : 0;
}

static bool is_aggregate(const spvp_module* m, spvp_type type) {
  return spvp_has_trait(m, type, SPVP_TRAIT_AGGREGATE_TYPE);
}

static bool is_image(const spvp_module* m, spvp_type type) {
  type = spvp_without_arrays(m, type);
  return spvp_opcode(m, type) == SpvOpTypeImage || spvp_opcode(m, type) == SpvOpTypeSampledImage;
}

static void add_qualifiers(flow* f, spvp_inst inst, uint32_t qualifiers) {
  uint32_t before = spvp_get(f->known, inst);
  if (!inst || !(qualifiers & ~before)) return;
  spvp_put(f->m, f->known, inst, before | qualifiers);
  spvp_push(f->m, &f->work, inst);
}

spvp_inst parameter_for(const spvp_module* m, spvp_use argument) {
  uint32_t index = spvp_use_index(m, argument);
  spvp_foreach_parameter (m, spvp_callee(m, spvp_user(m, argument)), parameter) {
    if (--index == 0) return parameter;
  }
  return 0;
}

static void flow_from_type(flow* f, spvp_type type, spvp_inst user, uint32_t qualifiers) {
  const spvp_module* m = f->m;
  SpvOp opcode = spvp_opcode(m, user);
  if (is_aggregate(m, type)) {
    if (is_aggregate(m, user)) add_qualifiers(f, user, qualifiers);
    return;
  }
  spvp_inst source = opcode == SpvOpLoad ? spvp_load_pointer(m, user) : 0;
  if (opcode == SpvOpCompositeExtract ||
      (source && spvp_storage_of(m, source) != SpvStorageClassUniformConstant)) {
    add_qualifiers(f, user, qualifiers);
  }
}

static void flow_from_value(flow* f, spvp_inst value, spvp_use use, uint32_t qualifiers) {
  const spvp_module* m = f->m;
  spvp_inst user = spvp_user(m, use);
  spvp_type type = spvp_type_of(m, user);
  SpvOp opcode = spvp_opcode(m, user);
  bool is_stored =
      opcode == SpvOpCompositeConstruct || opcode == SpvOpCompositeInsert ||
      ((opcode == SpvOpStore || opcode == SpvOpVariable) && spvp_use_index(m, use) == 1);
  if (is_stored) {
    add_qualifiers(f, spvp_without_arrays(m, spvp_type_of(m, value)), qualifiers);
  } else if (opcode == SpvOpFunctionCall) {
    add_qualifiers(f, spvp_use_index(m, use) ? parameter_for(m, use) : user, qualifiers);
  } else if (opcode == SpvOpReturnValue) {
    add_qualifiers(f, spvp_function_of(m, user), qualifiers);
  } else if (is_image(m, type) || (spvp_is_pointer(m, type) && opcode != SpvOpLoad)) {
    add_qualifiers(f, user, qualifiers);
  }
}

static uint32_t member_qualifiers(const spvp_module* m, spvp_type type, uint32_t member) {
  if (!spvp_is(m, type, SPVP_COHERENT | SPVP_VOLATILE)) return 0;
  return (spvp_member_decoration(m, type, member, SpvDecorationCoherent) ? COHERENT : 0) |
         (spvp_member_decoration(m, type, member, SpvDecorationVolatile) ? VOLATILE : 0);
}

// Those of the members that an access chain selects. An untyped result cannot say what it points
// to, so it also gets the qualifiers of that.
static uint32_t chain_qualifiers(const flow* f, spvp_inst chain) {
  const spvp_module* m = f->m;
  if (!spvp_has_trait(m, chain, SPVP_TRAIT_ACCESS_CHAIN)) return 0;
  if (spvp_opcode(m, chain) == SpvOpRawAccessChainNV)
    return member_qualifiers(m, spvp_pointee_of(m, spvp_chain_base(m, chain)), 0);
  spvp_type type = spvp_has_trait(m, chain, SPVP_TRAIT_UNTYPED) ? spvp_selected_type(m, chain) : 0;
  uint32_t qualifiers = is_aggregate(m, type) ? spvp_get(f->known, type) : 0;
  spvp_foreach_step (m, chain, step) qualifiers |= member_qualifiers(m, step.type, step.literal);
  return qualifiers;
}

static void propagate(flow* f) {
  const spvp_module* m = f->m;
  for (spvp_inst inst; (inst = spvp_pop(m, &f->work));) {
    uint32_t qualifiers = spvp_get(f->known, inst);
    spvp_foreach_use (m, inst, use) {
      if (spvp_is(m, inst, SPVP_TYPE)) {
        flow_from_type(f, inst, spvp_user(m, use), qualifiers);
      } else {
        flow_from_value(f, inst, use, qualifiers);
      }
    }
  }
}

spvp_map* find_qualifiers(spvp_module* m) {
  flow f = {m, spvp_new_map(m), {0}};
  spvp_foreach_in (m, SPVP_DECORATIONS, decoration) {
    add_qualifiers(&f, spvp_decoration_target(m, decoration),
                   qualifier_of_decoration(m, decoration));
  }
  if (!f.work.count) return f.known;
  // The types get their qualifiers first, as untyped chains ask for them.
  propagate(&f);
  spvp_foreach_inst_in_module (m, inst) add_qualifiers(&f, inst, chain_qualifiers(&f, inst));
  propagate(&f);
  return f.known;
}

uint32_t qualifiers_of(spvp_module* m, const spvp_map* known, spvp_inst operand) {
  spvp_type type = spvp_type_of(m, operand);
  uint32_t qualifiers = spvp_get(known, operand);
  if (!spvp_is_pointer(m, type)) return qualifiers;
  spvp_type contents = spvp_data_type(m, operand);
  if (is_aggregate(m, contents)) qualifiers |= spvp_get(known, contents);
  switch (spvp_storage_class(m, type)) {
    case SpvStorageClassWorkgroup:
      return qualifiers | COHERENT | IN_WORKGROUP;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassImage:
      return qualifiers;
    case SpvStorageClassUniformConstant:
      return 0;  // they belong to the texels, not to the descriptor
    default:
      return qualifiers & VOLATILE;
  }
}
