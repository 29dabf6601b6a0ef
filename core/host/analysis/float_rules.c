// Works out the float environment of an instruction. Any function may serve any entry point, so a
// module gets the strictest rules among them. docs/passes/floats.md has the tables.
#include "core/host/analysis/float_rules.h"

#include "core/host/analysis/arithmetic.h"
#include "core/host/analysis/semantics.h"

enum {
  ALL_WIDTHS = 7,
  CONTRACT = SpvFPFastMathModeAllowContractMask,
  IGNORE_SPECIALS =
      SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask | SpvFPFastMathModeNSZMask,
  REARRANGE = SpvFPFastMathModeAllowRecipMask | SpvFPFastMathModeAllowReassocMask |
              SpvFPFastMathModeAllowTransformMask,
  ALL_FAST_MATH = IGNORE_SPECIALS | REARRANGE | CONTRACT,
};

// The execution modes that take a width, in the order of their numbers.
enum { KEEPS_DENORMALS, FLUSHES, KEEPS_SPECIALS, ROUNDS_TO_EVEN, ROUNDS_TO_ZERO, MODE_COUNT };

typedef struct float_rules {
  uint64_t commit;  // ir_module.changed_epoch when has_invariant was found
  bool has_invariant, is_kernel, has_int8, has_int16, has_float16, has_modes;
  uint8_t in_some[MODE_COUNT], in_all[MODE_COUNT];  // sets of widths, by the entry points' modes
  uint32_t fast_math[ALL_WIDTHS + 1];               // the flags that hold, by set of widths
} float_rules;

static uint32_t expand_fast(uint32_t mask) {
  return mask & SpvFPFastMathModeFastMask ? ALL_FAST_MATH : mask & ALL_FAST_MATH;
}

static void restrict_widths(float_rules* r, uint32_t widths, uint32_t allowed) {
  r->has_modes = true;
  for (uint32_t set = 1; set <= ALL_WIDTHS; set++) {
    if (set & widths) r->fast_math[set] &= allowed;
  }
}

static void read_capabilities(const spvp_module* m, float_rules* r) {
  bool is_shader = false;
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) {
    uint32_t capability = spvp_capability_value(m, inst);
    is_shader |= capability == SpvCapabilityShader;
    r->is_kernel |= capability == SpvCapabilityKernel;
    r->has_int8 |= capability == SpvCapabilityInt8;
    r->has_int16 |= capability == SpvCapabilityInt16;
    r->has_float16 |= capability == SpvCapabilityFloat16;
  }
  // Other capabilities imply Kernel, but then the memory model is OpenCL's.
  uint32_t model = spvp_model_memory(m, spvp_first(m, SPVP_MEMORY_MODEL));
  r->is_kernel |= !is_shader && model == SpvMemoryModelOpenCL;
}

static void read_entry_point(const spvp_module* m, spvp_function function, float_rules* r) {
  uint8_t widths[MODE_COUNT] = {0};
  uint32_t with_default = 0;
  spvp_foreach_attachment (m, function, use) {
    spvp_inst inst = spvp_user(m, use);
    if (spvp_parent(m, inst) != SPVP_EXECUTION_MODES) continue;
    uint32_t mode = spvp_mode_kind(m, inst);
    uint32_t argument = spvp_operand(m, inst, 2);
    if (mode - SpvExecutionModeDenormPreserve < MODE_COUNT) {
      widths[mode - SpvExecutionModeDenormPreserve] |= float_width_bit(argument);
    } else if (mode == SpvExecutionModeRoundingModeRTPINTEL ||
               mode == SpvExecutionModeRoundingModeRTNINTEL) {
      widths[ROUNDS_TO_ZERO] |= float_width_bit(argument);
    } else if (mode == SpvExecutionModeFloatingPointModeALTINTEL) {
      widths[FLUSHES] = widths[ROUNDS_TO_ZERO] = ALL_WIDTHS;
    } else if (mode == SpvExecutionModeContractionOff) {
      restrict_widths(r, ALL_WIDTHS, ~(uint32_t)CONTRACT);
    } else if (mode == SpvExecutionModeFPFastMathDefault && spvp_is_reference(m, inst, 3)) {
      // The bits of a specialisation constant read as 0.
      uint32_t width = float_width_bit(spvp_width(m, argument));
      restrict_widths(r, width, expand_fast(spvp_constant_bits(m, spvp_operand(m, inst, 3))));
      with_default |= width;
    }
  }
  if (with_default) restrict_widths(r, ALL_WIDTHS & ~with_default, 0);
  for (uint32_t mode = 0; mode < MODE_COUNT; mode++) {
    r->in_some[mode] |= widths[mode];
    r->in_all[mode] &= widths[mode];
    uint32_t lost = mode == KEEPS_SPECIALS ? IGNORE_SPECIALS : REARRANGE;
    if (widths[mode]) restrict_widths(r, widths[mode], ~lost);
  }
}

static bool has_invariant_output(const spvp_module* m) {
  spvp_foreach_in (m, SPVP_DECORATIONS, inst) {
    if (spvp_decoration_kind(m, inst) != SpvDecorationInvariant) continue;
    spvp_type pointer = spvp_type_of(m, spvp_decoration_target(m, inst));
    if (spvp_storage_class(m, pointer) != SpvStorageClassInput) return true;
  }
  return false;
}

static void read_rules(const spvp_module* m, float_rules* r) {
  read_capabilities(m, r);
  for (uint32_t set = 0; set <= ALL_WIDTHS; set++) {
    r->fast_math[set] = r->is_kernel ? CONTRACT : ALL_FAST_MATH;
  }
  for (uint32_t mode = 0; mode < MODE_COUNT; mode++) {
    r->in_all[mode] = spvp_first(m, SPVP_ENTRY_POINTS) ? ALL_WIDTHS : 0;
  }
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry)
    read_entry_point(m, spvp_entry_function(m, entry), r);
}

static const float_rules* rules_of(ir_module* ir) {
  static const float_rules STRICTEST = {.has_invariant = true};
  float_rules* r = ir->float_rules.snapshot;
  if (r && ir->float_rules.epoch == ir->globals_epoch) return r;
  // The decorations are searched once a pass, however often the pass edits them.
  bool knows_invariant = r && r->commit == ir->changed_epoch;
  bool has_invariant = knows_invariant ? r->has_invariant : has_invariant_output(&ir->view);
  if (!r) r = heap_try_resize(ir->heap, NULL, sizeof *r);
  if (!r) {
    ir_fail_memory(ir);
    return &STRICTEST;
  }
  *r = (float_rules){.commit = ir->changed_epoch, .has_invariant = has_invariant};
  read_rules(&ir->view, r);
  ir->float_rules = (ir_cache){r, ir->globals_epoch};
  return r;
}

static uint32_t widths_in(const spvp_module* m, spvp_type type) {
  if (spvp_opcode(m, type) == SpvOpTypeStruct) return ALL_WIDTHS;
  if (!spvp_is_float(m, type)) type = spvp_element_type(m, type, 0);
  return spvp_is_float(m, type) ? float_width_bit(spvp_width(m, type)) : 0;
}

// Of the result and the first argument, which between them have every width an operation uses.
static uint32_t widths_of(const spvp_module* m, spvp_inst inst) {
  uint32_t first = spvp_opcode(m, inst) == SpvOpExtInst ? 2 : 0;
  spvp_inst argument = spvp_is_reference(m, inst, first) ? spvp_operand(m, inst, first) : 0;
  uint32_t widths = widths_in(m, spvp_type_of(m, inst)) | widths_in(m, spvp_type_of(m, argument));
  return widths ? widths : ALL_WIDTHS;
}

static bool must_keep_bits(const ir_module* ir, const float_rules* r, spvp_inst inst) {
  return r->has_invariant || ir->settings & SPVP_FLOAT_EXACT ||
         spvp_is(&ir->view, inst, SPVP_NO_CONTRACTION);
}

static uint32_t declared_fast_math(const spvp_module* m, const float_rules* r, spvp_inst inst,
                                   uint32_t widths) {
  spvp_inst own = spvp_decoration(m, inst, SpvDecorationFPFastMathMode);
  return own ? expand_fast(spvp_decoration_value(m, own)) : r->fast_math[widths];
}

static bool has_constant_operand(const spvp_module* m, spvp_inst inst) {
  spvp_foreach_reference (m, inst, i) {
    if (spvp_is(m, spvp_operand(m, inst, i), SPVP_CONSTANT)) return true;
  }
  return false;
}

// The most that `float: relaxed` allows. A rule needs its flags from every instruction that it
// merges, so one that follows SPIR-V's meaning of them can regroup only operations that each have a
// constant, and can do nothing to an instruction that tells a NaN from a number. This holds for the
// rules of any plugin, whenever it was built.
static uint32_t relaxed_limit(const spvp_module* m, spvp_inst inst) {
  enum {
    // On arithmetic that passes a NaN on, this alone frees only the NaN's sign and payload.
    ANY_NAN = SpvFPFastMathModeNotNaNMask,
    REGROUP = IGNORE_SPECIALS | SpvFPFastMathModeAllowReassocMask | SpvFPFastMathModeAllowRecipMask,
  };
  // clang-format off
  switch (spvp_opcode(m, inst)) {
    case SpvOpFNegate:  // It is a multiplication by the constant -1.
      return REGROUP;
    case SpvOpFAdd: case SpvOpFSub: case SpvOpFMul: case SpvOpFDiv:
      return has_constant_operand(m, inst) ? REGROUP : ANY_NAN;
    case SpvOpVectorTimesScalar: case SpvOpMatrixTimesScalar: case SpvOpDot:
      return has_constant_operand(m, inst) ? IGNORE_SPECIALS : ANY_NAN;
    case SpvOpFConvert:
      return ANY_NAN;
    default:
      break;
  }
  switch (spvp_glsl_opcode(m, inst)) {
    case GLSLstd450FMix:
      return has_constant_operand(m, inst) ? IGNORE_SPECIALS : ANY_NAN;
    case GLSLstd450FAbs: case GLSLstd450Floor: case GLSLstd450Ceil: case GLSLstd450Trunc:
    case GLSLstd450Length: case GLSLstd450Fma:
      return ANY_NAN;
    default:
      return 0;
  }
  // clang-format on
}

uint32_t analysis_fast_math(ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  if (inst >= m->handle_bound) return 0;
  const float_rules* r = rules_of(ir);
  if (must_keep_bits(ir, r, inst) || spvp_decoration(m, inst, SpvDecorationFPRoundingMode))
    return 0;
  uint32_t widths = r->has_modes ? widths_of(m, inst) : ALL_WIDTHS;
  // Even x * 1 does something where results must be flushed.
  if (r->in_some[FLUSHES] & widths) return 0;
  uint32_t declared = declared_fast_math(m, r, inst, widths);
  return ir->settings & SPVP_FLOAT_FAST ? declared : declared & relaxed_limit(m, inst);
}

uint32_t analysis_float_limits(ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  if (inst >= m->handle_bound) return 0;
  const float_rules* r = rules_of(ir);
  bool rounds_otherwise = (r->in_some[FLUSHES] | r->in_some[ROUNDS_TO_ZERO]) & widths_of(m, inst) ||
                          spvp_decoration(m, inst, SpvDecorationFPRoundingMode);
  return (must_keep_bits(ir, r, inst) ? SPVP_FLOATS_KEEP_BITS : 0) |
         (rounds_otherwise ? SPVP_FLOATS_ROUND_OTHERWISE : 0);
}

// The caveats on which all devices agree.
static uint32_t settled_caveats(const float_rules* r, uint32_t widths) {
  uint32_t settled = r->is_kernel ? ARITHMETIC_ROUNDED | ARITHMETIC_SPECIAL : 0;
  if (!(widths & ~r->in_all[ROUNDS_TO_EVEN])) settled |= ARITHMETIC_ROUNDED;
  if (!(widths & ~r->in_all[KEEPS_SPECIALS])) settled |= ARITHMETIC_SPECIAL;
  if (!(widths & ~r->in_all[KEEPS_DENORMALS])) settled |= ARITHMETIC_DENORMAL;
  return settled;
}

bool float_rules_accept(ir_module* ir, spvp_inst context, uint32_t widths, uint32_t caveats) {
  if (caveats & (ARITHMETIC_UNSUPPORTED | ARITHMETIC_UNDEFINED | ARITHMETIC_NAN)) return false;
  if (!widths) return true;
  const spvp_module* m = &ir->view;
  const float_rules* r = rules_of(ir);
  bool is_inexact = caveats & (ARITHMETIC_ROUNDED | ARITHMETIC_APPROXIMATE);
  if (is_inexact && r->in_some[ROUNDS_TO_ZERO] & widths) return false;
  if (caveats & ARITHMETIC_DENORMAL && r->in_some[FLUSHES] & widths) return false;
  // With SPV_KHR_float_controls2, a shader says "precise" by leaving out AllowContract.
  bool is_precise = !r->is_kernel && !(declared_fast_math(m, r, context, widths) & CONTRACT);
  if (!is_precise && !must_keep_bits(ir, r, context)) return true;
  return !spvp_is(m, context, SPVP_RELAXED_PRECISION) && !(caveats & ~settled_caveats(r, widths));
}

bool float_rules_keep_zero_sign(ir_module* ir, spvp_inst inst, uint32_t width) {
  const float_rules* r = rules_of(ir);
  uint32_t widths = float_width_bit(width);
  return settled_caveats(r, widths) & ARITHMETIC_SPECIAL &&
         !(declared_fast_math(&ir->view, r, inst, widths) & SpvFPFastMathModeNSZMask);
}

bool float_rules_allow_constant(ir_module* ir, bool is_float, uint32_t width) {
  if (width >= 32 || width == 1) return true;
  const float_rules* r = rules_of(ir);
  if (is_float) return r->has_float16;
  return width == 16 ? r->has_int16 : r->has_int8;
}
