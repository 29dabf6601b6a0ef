// Which memory can change, and which pointers may overlap.
#include "core/analysis/semantics.h"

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
      return is_variable && spvp_decoration(m, spvp_without_arrays(m, spvp_pointee_of(m, base)),
                                            SpvDecorationBlock);
    default:
      return false;
  }
}

// A pointer of unknown origin may lead into any variable, so any such decoration counts for it.
static bool has_unstable_variable(const spvp_module* m, SpvStorageClass storage) {
  if (storage != SpvStorageClassStorageBuffer && storage != SpvStorageClassUniform &&
      storage != SpvStorageClassWorkgroup && storage != SpvStorageClassInput) {
    return false;
  }
  spvp_foreach_in (m, SPVP_GLOBALS, global) {
    if (storage_of(m, global) != storage) continue;
    if (spvp_is(m, global, SPVP_VOLATILE | SPVP_COHERENT) ||
        spvp_is(m, spvp_without_arrays(m, spvp_pointee_of(m, global)),
                SPVP_VOLATILE | SPVP_COHERENT)) {
      return true;
    }
  }
  return false;
}

// What the pointer is derived from in the end; 0 if anything on the way is volatile or coherent.
static spvp_inst stable_base(const spvp_module* m, spvp_inst pointer) {
  // On an image variable these decorations speak of the texels, not of the descriptor.
  bool is_descriptor = storage_of(m, pointer) == SpvStorageClassUniformConstant;
  uint32_t unstable = is_descriptor ? 0 : SPVP_VOLATILE | SPVP_COHERENT;
  for (int depth = 0; depth < SPVP_LONGEST_DERIVATION_; depth++) {
    spvp_type type = spvp_without_arrays(m, spvp_pointee_of(m, pointer));
    if (spvp_is(m, pointer, unstable) || spvp_is(m, type, unstable)) break;
    if (!spvp_derived_from(m, pointer)) return pointer;
    pointer = spvp_derived_from(m, pointer);
  }
  return 0;
}

enum { MOST_ORIGINS = 32, MOST_STEPS = 256 };

// The bases that a pointer may have come from, through phis, selects and calls.
typedef struct origins {
  spvp_inst bases[MOST_ORIGINS];
  uint32_t count, steps;
} origins;

// False if the pointer is unstable, or the search has grown too long to tell.
static bool add_origin(const spvp_module* m, origins* o, spvp_inst pointer) {
  spvp_inst base = stable_base(m, pointer);
  if (!base || ++o->steps > MOST_STEPS) return false;
  SpvOp opcode = spvp_opcode(m, base);
  if (opcode != SpvOpPhi && opcode != SpvOpSelect && opcode != SpvOpFunctionParameter) return true;
  for (uint32_t i = 0; i < o->count; i++) {
    if (o->bases[i] == base) return true;
  }
  if (o->count == MOST_ORIGINS) return false;
  o->bases[o->count++] = base;
  return true;
}

static bool add_arguments(const spvp_module* m, origins* o, spvp_inst parameter) {
  uint32_t index = 0;
  for (spvp_inst at = parameter; at; at = spvp_prev(m, at)) index++;
  spvp_foreach_use (m, spvp_parent(m, parameter), use) {
    spvp_inst call = spvp_user(m, use);
    if (spvp_opcode(m, call) != SpvOpFunctionCall || spvp_use_index(m, use)) continue;
    if (!add_origin(m, o, spvp_operand(m, call, index))) return false;
  }
  return true;
}

static bool has_stable_origins(const spvp_module* m, spvp_inst pointer) {
  origins o = {0};
  bool is_stable = add_origin(m, &o, pointer);
  for (uint32_t i = 0; is_stable && i < o.count; i++) {
    spvp_inst base = o.bases[i];
    if (spvp_opcode(m, base) == SpvOpFunctionParameter) is_stable = add_arguments(m, &o, base);
    spvp_foreach (spvp_operands(m, base, 0), operand) {
      if (!is_stable || !spvp_is_pointer(m, spvp_type_of(m, operand))) continue;
      is_stable = add_origin(m, &o, operand);
    }
  }
  return is_stable;
}

spvp_stability analysis_stability(const ir_module* ir, spvp_inst pointer) {
  const spvp_module* m = &ir->view;
  spvp_inst base = pointer < m->handle_bound ? stable_base(m, pointer) : 0;
  if (!base) return SPVP_UNSTABLE;
  if (is_read_only(m, base)) return SPVP_READ_ONLY;
  SpvStorageClass storage = storage_of(m, pointer);
  // Nothing else can reach a function's variables, whatever they are decorated with.
  if (spvp_is_global(m, base) || storage == SpvStorageClassFunction) return SPVP_ORDINARY;
  return has_stable_origins(m, base) && !has_unstable_variable(m, storage) ? SPVP_ORDINARY
                                                                           : SPVP_UNSTABLE;
}

enum { LONGEST_PATH = 16 };

// A pointer as a root and the indices from it, last first.
typedef struct path {
  spvp_inst root;
  uint32_t count;
  spvp_inst indices[LONGEST_PATH];
} path;

static void find_path(const spvp_module* m, spvp_inst pointer, path* p) {
  p->count = 0;
  for (int depth = 0; depth < LONGEST_PATH; depth++) {
    if (!spvp_is_access_chain(m, pointer) && spvp_opcode(m, pointer) != SpvOpCopyObject) break;
    spvp_span indices = spvp_operands(m, pointer, 1);
    if (p->count + indices.count > LONGEST_PATH) break;
    while (indices.count) p->indices[p->count++] = indices.items[--indices.count];
    pointer = spvp_operand(m, pointer, 0);
  }
  p->root = pointer;
}

// Memory that the application binds, and so may bind twice.
static bool is_external(SpvStorageClass storage) {
  return storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
         storage == SpvStorageClassPhysicalStorageBuffer || storage == SpvStorageClassImage ||
         storage == SpvStorageClassAtomicCounter || storage == SpvStorageClassCrossWorkgroup ||
         storage == SpvStorageClassDeviceOnlyINTEL || storage == SpvStorageClassHostOnlyINTEL;
}

static bool paths_part(const spvp_module* m, path* a, path* b) {
  // Two elements of an array of descriptors may be one buffer, at any two offsets.
  bool picks_descriptor = is_external(storage_of(m, a->root)) &&
                          !spvp_is_physical_pointer(m, spvp_type_of(m, a->root)) &&
                          spvp_opcode(m, spvp_pointee_of(m, a->root)) != SpvOpTypeStruct;
  for (; a->count && b->count; picks_descriptor = false) {
    spvp_inst x = a->indices[--a->count];
    spvp_inst y = b->indices[--b->count];
    if (x == y) continue;
    if (picks_descriptor) return false;
    if (!spvp_is_scalar_constant(m, x) || !spvp_is_scalar_constant(m, y)) {
      // With real addresses an index may run past its array into the next member.
      if (spvp_is_physical_pointer(m, spvp_type_of(m, a->root))) return false;
    } else if (spvp_constant_signed(m, x) != spvp_constant_signed(m, y)) {
      return !spvp_is_physical_pointer(m, spvp_type_of(m, a->root)) || (!a->count && !b->count);
    }
  }
  return false;
}

static bool are_separate_variables(const spvp_module* m, spvp_inst a, spvp_inst b) {
  if (spvp_opcode(m, a) != SpvOpVariable || spvp_opcode(m, b) != SpvOpVariable) return false;
  if (spvp_decoration(m, a, SpvDecorationAliased) && spvp_decoration(m, b, SpvDecorationAliased)) {
    return false;
  }
  switch (storage_of(m, a)) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassOutput:
      return true;
    case SpvStorageClassWorkgroup:
      return !spvp_decoration(m, spvp_pointee_of(m, a), SpvDecorationBlock);
    default:
      return spvp_decoration(m, a, SpvDecorationRestrict) ||
             spvp_decoration(m, b, SpvDecorationRestrict);
  }
}

bool analysis_may_alias(const ir_module* ir, spvp_inst a, spvp_inst b) {
  const spvp_module* m = &ir->view;
  if (a >= m->handle_bound || b >= m->handle_bound) return true;
  SpvStorageClass first = storage_of(m, a);
  SpvStorageClass second = storage_of(m, b);
  if (first == SpvStorageClassGeneric || second == SpvStorageClassGeneric) return true;
  if (first == SpvStorageClassMax || second == SpvStorageClassMax) return true;
  if (first != second && !(is_external(first) && is_external(second))) return false;
  path x;
  path y;
  find_path(m, a, &x);
  find_path(m, b, &y);
  if (x.root == y.root) return !paths_part(m, &x, &y);
  spvp_inst base = spvp_base_pointer(m, x.root);
  spvp_inst other = spvp_base_pointer(m, y.root);
  return base == other || !are_separate_variables(m, base, other);
}
