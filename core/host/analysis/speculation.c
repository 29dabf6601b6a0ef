// Whether code may run where it did not before, and whether a value may be poison.
//
// The two questions go together. An instruction such as a shift is harmless for any operands, so
// it may be speculated, but for some of them its result is poison. A select may discard that
// result. A branch on it is undefined behaviour, and so is a branch on a logical operation of it:
//
//   if (s < 32 && (bits >> s) != 0)      s < 32 ? (bits >> s) != 0 : false      is right
//                                        (s < 32) & ((bits >> s) != 0)          is not
#include "core/host/analysis/semantics.h"
#include "core/host/ir/queries.h"

// How many instructions one question about poison looks at before it gives up.
enum { MOST_SOURCES = 32 };

// Whether every component is a constant from `least` to `most`.
static bool is_constant_within(const spvp_module* m, spvp_inst value, int64_t least, int64_t most) {
  bool is_vector = spvp_opcode(m, value) == SpvOpConstantComposite;
  spvp_span components = is_vector ? spvp_operands(m, value, 0) : spvp_span_of(&value, 1);
  spvp_foreach (components, component) {
    if (!spvp_is_scalar_constant(m, component)) return false;
    int64_t number = spvp_constant_signed(m, component);
    if (number < least || number > most) return false;
  }
  return true;
}

// The variable that a pointer selects a constant, existing part of; or 0.
static spvp_inst variable_in_bounds(const spvp_module* m, spvp_inst pointer) {
  for (int depth = 0; depth < IR_LONGEST_DERIVATION; depth++) {
    if (spvp_opcode(m, pointer) == SpvOpVariable) return pointer;
    if (!spvp_is_access_chain(m, pointer)) break;
    spvp_type type = spvp_pointee_of(m, spvp_operand(m, pointer, 0));
    spvp_foreach (spvp_operands(m, pointer, 1), index) {
      uint32_t element = 0;
      if (!spvp_constant_index(m, index, type, &element)) return 0;
      type = spvp_element_type(m, type, element);
    }
    pointer = spvp_operand(m, pointer, 0);
  }
  return 0;
}

// The list is of the harmless ones, so that a built-in which nobody has reviewed stays in its
// branch. Those left out include the vertex positions of a hit, which only a triangle has.
static bool is_always_valid(uint32_t built_in) {
  switch (built_in) {
    case SpvBuiltInPosition ... SpvBuiltInInstanceIndex:
    case SpvBuiltInSubgroupEqMask ... SpvBuiltInSubgroupLtMask:
    case SpvBuiltInBaseVertex ... SpvBuiltInDrawIndex:
    case SpvBuiltInDeviceIndex:
    case SpvBuiltInViewIndex:
    case SpvBuiltInShadingRateKHR:
    case SpvBuiltInBaryCoordKHR:
    case SpvBuiltInBaryCoordNoPerspKHR:
    case SpvBuiltInLaunchIdKHR ... SpvBuiltInHitKindKHR:
    case SpvBuiltInIncomingRayFlagsKHR:
    case SpvBuiltInRayGeometryIndexKHR:
      return true;
    default:
      return false;
  }
}

static bool is_sometimes_invalid(const spvp_module* m, spvp_inst target) {
  spvp_foreach_decoration (m, target, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    // A point or a line has fewer vertices than such an input has elements.
    if (kind == SpvDecorationPerVertexKHR) return true;
    if (kind == SpvDecorationBuiltIn && !is_always_valid(spvp_decoration_value(m, decoration))) {
      return true;
    }
  }
  return false;
}

// Memory behind a descriptor is left out: it need only be there when the shader really reads it.
static bool is_always_readable(const spvp_module* m, spvp_inst pointer) {
  spvp_inst variable = variable_in_bounds(m, pointer);
  switch (spvp_storage_class(m, spvp_type_of(m, variable))) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassPushConstant:
      return true;
    case SpvStorageClassInput:
      return !is_sometimes_invalid(m, variable) &&
             !is_sometimes_invalid(m, spvp_without_arrays(m, spvp_pointee_of(m, variable)));
    default:
      return false;
  }
}

bool analysis_may_speculate(const ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  if (!inst || inst >= m->handle_bound) return false;
  if (spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS | SPVP_CONVERGENT | SPVP_ASSERTS)) return false;
  switch (spvp_opcode(m, inst)) {
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
      return is_constant_within(m, spvp_operand(m, inst, 1), 1, INT64_MAX);
    case SpvOpConvertFToS:
    case SpvOpConvertFToU:
      return spvp_decoration(m, inst, SpvDecorationSaturatedConversion);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
      return variable_in_bounds(m, inst);
    case SpvOpLoad:
      // Memory operands assert an alignment, or tie the load to others.
      return !spvp_operand(m, inst, 1) && spvp_may_remove(m, inst) &&
             is_always_readable(m, spvp_operand(m, inst, 0));
    default:
      return spvp_may_move(m, inst);
  }
}

// Whether its result is poison only if an operand is. Float arithmetic is not among these, as a
// compiler may assume that it gives no NaN.
static bool only_passes_poison_on(const spvp_module* m, spvp_inst inst) {
  if (spvp_is(m, inst, SPVP_ASSERTS)) return false;
  switch (spvp_opcode(m, inst)) {
    case SpvOpShiftRightLogical ... SpvOpShiftLeftLogical:
      return is_constant_within(m, spvp_operand(m, inst, 1), 0,
                                (int64_t)spvp_width(m, spvp_type_of(m, inst)) - 1);
    case SpvOpFOrdEqual ... SpvOpFUnordGreaterThanEqual:
      return !spvp_decoration(m, inst, SpvDecorationFPFastMathMode);
    case SpvOpAny ... SpvOpSLessThanEqual:
    case SpvOpBitwiseOr ... SpvOpNot:
    case SpvOpCompositeConstruct ... SpvOpCopyObject:
    case SpvOpSNegate:
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod ... SpvOpSMod:
    case SpvOpUConvert:
    case SpvOpSConvert:
    case SpvOpBitcast:
    case SpvOpPhi:
      return true;
    default:
      return false;
  }
}

bool analysis_may_be_poison(const ir_module* ir, spvp_inst value) {
  const spvp_module* m = &ir->view;
  if (value >= m->handle_bound) return true;
  spvp_inst sources[MOST_SOURCES] = {value};
  for (uint32_t count = 1, next = 0; next < count; next++) {
    spvp_inst inst = sources[next];
    // What the shader cannot write, it cannot have stored poison in.
    if (spvp_opcode(m, inst) == SpvOpLoad &&
        analysis_stability(ir, spvp_operand(m, inst, 0)) == SPVP_READ_ONLY) {
      continue;
    }
    if (spvp_is(m, inst, SPVP_CONSTANT) || spvp_opcode(m, inst) == SpvOpLabel) continue;
    if (spvp_is(m, inst, SPVP_SPEC_CONSTANT) && spvp_opcode(m, inst) != SpvOpSpecConstantOp)
      continue;
    if (!only_passes_poison_on(m, inst)) return true;
    spvp_foreach_reference (m, inst, i) {
      uint32_t seen = 0;
      while (seen < count && sources[seen] != spvp_operand(m, inst, i)) seen++;
      if (seen == MOST_SOURCES) return true;
      if (seen == count) sources[count++] = spvp_operand(m, inst, i);
    }
  }
  return false;
}
