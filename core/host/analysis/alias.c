// Which pointers may overlap.
#include "core/host/analysis/semantics.h"

static SpvStorageClass storage_of(const spvp_module* m, spvp_inst pointer) {
  return spvp_storage_class(m, spvp_type_of(m, pointer));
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
