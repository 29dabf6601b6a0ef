// What can change the memory behind a pointer, and whether a store is sure to.
#include "core/host/analysis/semantics.h"
#include "core/host/ir/block_flag.h"
#include "core/host/ir/queries.h"

static SpvStorageClass storage_of(const spvp_module* m, spvp_inst pointer) {
  return spvp_storage_class(m, spvp_type_of(m, pointer));
}

// These change at a demote, at an accepted hit, or when a ray-tracing call regroups invocations.
static bool is_changing_input(const spvp_module* m, spvp_inst variable) {
  spvp_inst decoration = spvp_decoration(m, variable, SpvDecorationBuiltIn);
  switch (decoration ? spvp_decoration_value(m, decoration) : SpvBuiltInMax) {
    case SpvBuiltInHelperInvocation:
    case SpvBuiltInRayTmaxKHR:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
    case SpvBuiltInWarpIDNV:
    case SpvBuiltInSMIDNV:
    case SpvBuiltInCoreIDARM:
    case SpvBuiltInWarpIDARM:
      return true;
    default:
      return false;
  }
}

static bool is_read_only(const spvp_module* m, spvp_inst base) {
  bool is_variable = spvp_opcode(m, base) == SpvOpVariable;
  switch (storage_of(m, base)) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
      return true;
    case SpvStorageClassInput:
      return is_variable && !is_changing_input(m, base);
    case SpvStorageClassUniform:
      return is_variable && spvp_is(m, spvp_without_arrays(m, spvp_pointee_of(m, base)), IR_BLOCK);
    default:
      return false;
  }
}

enum { UNSTABLE = SPVP_VOLATILE | SPVP_COHERENT };

// Whether a member of the type, at any depth, has one of the flags. A type that is too large to
// search is taken to have one. An address that the type holds is not followed.
static bool holds_member(const spvp_module* m, spvp_type type, uint32_t flags) {
  enum { MOST_STRUCTS = 256 };
  spvp_type structs[MOST_STRUCTS];
  uint32_t count = 0;
  type = spvp_without_arrays(m, type);
  if (spvp_opcode(m, type) == SpvOpTypeStruct) structs[count++] = type;
  for (uint32_t i = 0; i < count; i++) {
    if (spvp_is(m, structs[i], flags)) return true;
    spvp_type previous = 0;
    spvp_foreach (spvp_operands(m, structs[i], 0), member) {
      // A large struct is mostly runs of one type.
      if (member == previous) continue;
      previous = member;
      spvp_type inner = spvp_without_arrays(m, member);
      if (spvp_opcode(m, inner) != SpvOpTypeStruct) continue;
      if (count == MOST_STRUCTS) return true;
      if (inner != structs[count - 1]) structs[count++] = inner;
    }
  }
  return false;
}

// Whether the pointer itself has one of the flags, or a member of what it is known to point into.
// An untyped access chain names the type that it indexes, as its base does not.
static bool is_flagged(const ir_module* ir, spvp_inst pointer, uint32_t flags) {
  const spvp_module* m = &ir->view;
  if (spvp_is(m, pointer, flags)) return true;
  if (!ir->had_unstable_members) return false;
  if (holds_member(m, spvp_data_type(m, pointer), flags)) return true;
  return spvp_derived_from(m, pointer) && holds_member(m, spvp_operand(m, pointer, 0), flags);
}

// A load or a store through an untyped pointer may bring a struct type of its own.
static bool is_accessed_as_flagged(const spvp_module* m, spvp_inst pointer, uint32_t flags) {
  if (spvp_opcode(m, spvp_type_of(m, pointer)) != SpvOpTypeUntypedPointerKHR) return false;
  spvp_foreach_use (m, pointer, use) {
    spvp_inst user = spvp_user(m, use);
    spvp_inst value = spvp_opcode(m, user) == SpvOpStore ? spvp_operand(m, user, 1) : user;
    if (holds_member(m, spvp_type_of(m, value), flags)) return true;
  }
  return false;
}

// What the pointer is derived from in the end; 0 if anything on the way has one of the flags.
static spvp_inst base_without(const ir_module* ir, spvp_inst pointer, uint32_t flags) {
  const spvp_module* m = &ir->view;
  if (ir->had_unstable_members && is_accessed_as_flagged(m, pointer, flags)) return 0;
  for (int depth = 0; depth < IR_LONGEST_DERIVATION; depth++) {
    if (is_flagged(ir, pointer, flags)) break;
    if (!spvp_derived_from(m, pointer)) return pointer;
    pointer = spvp_derived_from(m, pointer);
  }
  return 0;
}

static spvp_inst stable_base(const ir_module* ir, spvp_inst pointer) {
  // On an image variable these decorations speak of the texels, not of the descriptor.
  bool is_descriptor = storage_of(&ir->view, pointer) == SpvStorageClassUniformConstant;
  return base_without(ir, pointer, is_descriptor ? 0 : UNSTABLE);
}

// A pointer of unknown origin may lead into any variable, so any such decoration counts for it.
static bool has_unstable_variable(const ir_module* ir, SpvStorageClass storage) {
  const spvp_module* m = &ir->view;
  if (storage != SpvStorageClassStorageBuffer && storage != SpvStorageClassUniform &&
      storage != SpvStorageClassWorkgroup && storage != SpvStorageClassInput) {
    return false;
  }
  spvp_foreach_in (m, SPVP_GLOBALS, global) {
    if (storage_of(m, global) == storage && is_flagged(ir, global, UNSTABLE)) return true;
  }
  return false;
}

enum { MOST_ORIGINS = 32, MOST_STEPS = 256 };

// The bases that a pointer may have come from, through phis, selects, casts and calls.
typedef struct origins {
  spvp_inst bases[MOST_ORIGINS];
  uint32_t count, steps;
} origins;

// False if the pointer is unstable, or the search has grown too long to tell.
static bool add_origin(const ir_module* ir, origins* o, spvp_inst pointer) {
  const spvp_module* m = &ir->view;
  spvp_inst base = stable_base(ir, pointer);
  if (!base || ++o->steps > MOST_STEPS) return false;
  SpvOp opcode = spvp_opcode(m, base);
  if (opcode != SpvOpPhi && opcode != SpvOpSelect && opcode != SpvOpBitcast &&
      opcode != SpvOpFunctionParameter) {
    return true;
  }
  for (uint32_t i = 0; i < o->count; i++) {
    if (o->bases[i] == base) return true;
  }
  if (o->count == MOST_ORIGINS) return false;
  o->bases[o->count++] = base;
  return true;
}

static bool add_arguments(const ir_module* ir, origins* o, spvp_inst parameter) {
  const spvp_module* m = &ir->view;
  uint32_t index = 0;
  for (spvp_inst at = parameter; at; at = spvp_prev(m, at)) index++;
  spvp_foreach_use (m, spvp_parent(m, parameter), use) {
    spvp_inst call = spvp_user(m, use);
    if (spvp_opcode(m, call) != SpvOpFunctionCall || spvp_use_index(m, use)) continue;
    if (!add_origin(ir, o, spvp_operand(m, call, index))) return false;
  }
  return true;
}

static bool has_stable_origins(const ir_module* ir, spvp_inst pointer) {
  const spvp_module* m = &ir->view;
  origins o = {0};
  bool is_stable = add_origin(ir, &o, pointer);
  for (uint32_t i = 0; is_stable && i < o.count; i++) {
    spvp_inst base = o.bases[i];
    if (spvp_opcode(m, base) == SpvOpFunctionParameter) is_stable = add_arguments(ir, &o, base);
    spvp_foreach (spvp_operands(m, base, 0), operand) {
      if (!is_stable || !spvp_is_pointer(m, spvp_type_of(m, operand))) continue;
      is_stable = add_origin(ir, &o, operand);
    }
  }
  return is_stable;
}

spvp_stability analysis_stability(const ir_module* ir, spvp_inst pointer) {
  const spvp_module* m = &ir->view;
  spvp_inst base = pointer < m->handle_bound ? stable_base(ir, pointer) : 0;
  if (!base) return SPVP_UNSTABLE;
  if (is_read_only(m, base)) return SPVP_READ_ONLY;
  SpvStorageClass storage = storage_of(m, pointer);
  // Nothing else can reach a function's variables, whatever they are decorated with.
  if (spvp_is_global(m, base) || storage == SpvStorageClassFunction) return SPVP_ORDINARY;
  return has_stable_origins(ir, base) && !has_unstable_variable(ir, storage) ? SPVP_ORDINARY
                                                                             : SPVP_UNSTABLE;
}

bool analysis_points_to_volatile(const ir_module* ir, spvp_inst pointer) {
  const spvp_module* m = &ir->view;
  spvp_inst base = pointer < m->handle_bound ? base_without(ir, pointer, SPVP_VOLATILE) : 0;
  if (!base) return pointer != 0;
  // Where the variable cannot be seen, volatile memory cannot be told from coherent.
  return !spvp_is_global(m, base) && spvp_opcode(m, base) != SpvOpVariable &&
         analysis_stability(ir, base) == SPVP_UNSTABLE;
}

// Whether a fragment shader may run the function, in this module or in one that it is linked into.
static bool may_run_in_fragment_shader(const spvp_module* m, spvp_function function) {
  bool has_fragment_shader = false;
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry) {
    if (spvp_opcode(m, entry) != SpvOpEntryPoint) continue;
    if (spvp_operand(m, entry, 0) != SpvExecutionModelFragment) continue;
    if (spvp_operand(m, entry, 1) == function) return true;
    has_fragment_shader = true;
  }
  // No shader may call an entry point.
  if (spvp_parent(m, spvp_user(m, spvp_first_use(m, function))) == SPVP_ENTRY_POINTS) return false;
  return has_fragment_shader ||
         (spvp_has_capability(m, SpvCapabilityLinkage) && spvp_is_structured(m));
}

// Vulkan, "Helper Invocations". Any fragment shader has them, whether or not it demotes.
bool analysis_may_be_discarded(const spvp_module* m, spvp_inst store) {
  if (store >= m->handle_bound || spvp_opcode(m, store) != SpvOpStore) return true;
  switch (storage_of(m, spvp_operand(m, store, 0))) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassOutput:
    case SpvStorageClassWorkgroup:  // which no fragment shader has
      return false;
    default:
      return may_run_in_fragment_shader(m, spvp_function_of(m, store));
  }
}
