// The bounds of the built-in inputs that number the invocations of a workgroup or a subgroup.
#include "core/host/analysis/ranges/finder.h"

// A ballot has this many bits.
enum { LARGEST_SUBGROUP = 128 };

static uint32_t constant_or_zero(const spvp_module* m, spvp_inst value) {
  return spvp_is_scalar_constant(m, value) ? (uint32_t)spvp_constant_bits(m, value) : 0;
}

static uint32_t built_in_of(const spvp_module* m, spvp_inst target) {
  spvp_inst decoration = spvp_decoration(m, target, SpvDecorationBuiltIn);
  return decoration ? spvp_decoration_value(m, decoration) : SpvBuiltInMax;
}

static uint32_t declared_size(const spvp_module* m, spvp_function function, uint32_t axis) {
  uint32_t most = 0;
  spvp_foreach_attachment (m, function, use) {
    spvp_inst inst = spvp_user(m, use);
    if (spvp_parent(m, inst) != SPVP_EXECUTION_MODES) continue;
    uint32_t mode = spvp_operand(m, inst, 1);
    if (mode != SpvExecutionModeLocalSize && mode != SpvExecutionModeLocalSizeId) continue;
    uint32_t size = spvp_operand(m, inst, 2 + axis);
    if (mode == SpvExecutionModeLocalSizeId) size = constant_or_zero(m, size);
    if (!size) return 0;
    if (size > most) most = size;
  }
  return most;
}

// Any function may serve any entry point, and a constant WorkgroupSize overrides all their modes.
static uint32_t largest_size(const spvp_module* m, uint32_t axis) {
  if (spvp_has_capability(m, SpvCapabilityLinkage)) return 0;
  spvp_foreach_in (m, SPVP_GLOBALS, global) {
    if (!spvp_is(m, global, SPVP_CONSTANT | SPVP_SPEC_CONSTANT) ||
        built_in_of(m, global) != SpvBuiltInWorkgroupSize) {
      continue;
    }
    SpvOp opcode = spvp_opcode(m, global);
    bool is_list = opcode == SpvOpConstantComposite || opcode == SpvOpSpecConstantComposite;
    return is_list ? constant_or_zero(m, spvp_operand(m, global, axis)) : 0;
  }
  uint32_t most = 0;
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry) {
    if (spvp_opcode(m, entry) != SpvOpEntryPoint) return 0;
    uint32_t size = declared_size(m, spvp_operand(m, entry, 1), axis);
    if (!size) return 0;
    if (size > most) most = size;
  }
  return most;
}

static uint64_t workgroup_size(range_finder* f, uint32_t axis) {
  workgroup_bounds* bounds = f->workgroup;
  for (uint32_t i = 0; i < 3 && !bounds->were_sought; i++) bounds->size[i] = largest_size(f->m, i);
  bounds->were_sought = true;
  return axis < 3 ? bounds->size[axis] : 0;
}

static uint64_t workgroup_invocations(range_finder* f) {
  uint64_t area = workgroup_size(f, 0) * workgroup_size(f, 1);
  return area > UINT32_MAX ? 0 : area * workgroup_size(f, 2);
}

// 0 if the pipeline does not say.
static uint32_t subgroup_size(const range_finder* f) {
  return f->ir->target ? f->ir->target->subgroup_size : 0;
}

static uint64_t largest_subgroup(const range_finder* f) {
  if (subgroup_size(f)) return subgroup_size(f);
  return f->ir->settings & SPVP_TARGET_VULKAN ? LARGEST_SUBGROUP : 0;
}

// A count of 0 stands for any.
static range index_below(uint32_t width, uint64_t count) {
  return count ? int_unsigned(width, 0, count - 1) : int_any(width);
}

static range count_up_to(uint32_t width, uint64_t most) {
  return int_unsigned(width, 1, most ? most : low_bits(width));
}

static range range_of_built_in(range_finder* f, uint32_t built_in, uint32_t axis, uint32_t width) {
  switch (built_in) {
    case SpvBuiltInLocalInvocationId:
      return index_below(width, workgroup_size(f, axis));
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInSubgroupId:
      return index_below(width, workgroup_invocations(f));
    case SpvBuiltInNumSubgroups:
      return count_up_to(width, workgroup_invocations(f));
    case SpvBuiltInNumWorkgroups:
      return count_up_to(width, 0);
    case SpvBuiltInSubgroupLocalInvocationId:
      return index_below(width, largest_subgroup(f));
    case SpvBuiltInSubgroupSize:
      if (subgroup_size(f)) return int_exactly(width, subgroup_size(f));
      return count_up_to(width, largest_subgroup(f));
    default:
      return int_any(width);
  }
}

range range_of_load(range_finder* f, component load) {
  const spvp_module* m = f->m;
  number_kind kind = kind_of(m, load.value);
  spvp_inst pointer = spvp_operand(m, load.value, 0);
  if (kind.is_float || spvp_storage_class(m, spvp_type_of(m, pointer)) != SpvStorageClassInput) {
    return range_any(kind);
  }
  uint32_t axis = load.lane;
  if (spvp_is_access_chain(m, pointer) && spvp_operand_count(m, pointer) == 2) {
    finder_note(f, pointer);
    spvp_inst index = spvp_operand(m, pointer, 1);
    axis = spvp_is_scalar_constant(m, index) ? constant_or_zero(m, index) : UINT32_MAX;
    pointer = spvp_operand(m, pointer, 0);
  }
  if (spvp_opcode(m, pointer) != SpvOpVariable) return range_any(kind);
  return range_relaxed(m, pointer, range_of_built_in(f, built_in_of(m, pointer), axis, kind.width));
}
