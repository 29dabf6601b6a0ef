// What a pass may assume and do. These know the decorations, execution modes and pipeline settings
// that carry meaning, so that a pass need not.
#ifndef SPVPASS_SEMANTICS_H
#define SPVPASS_SEMANTICS_H

#include <spvpass/decorations.h>
#include <spvpass/types.h>
#include <string.h>

// Whether the module declares it outright, rather than through another that implies it.
SPVP_INLINE bool spvp_has_capability(const spvp_module* m, SpvCapability capability) {
  return m->host->has_capability(m, capability);
}

// Appends what the grammar lists as enabling the opcode and enumerants of `inst`: SpvCapability
// values, and the module's OpExtension instructions for what its version lacks. An OpCapability
// gives the capabilities that it declares, itself included. Rules in prose are not covered.
SPVP_INLINE void spvp_list_enablers(spvp_module* m, spvp_inst inst, spvp_list* capabilities,
                                    spvp_list* extensions) {
  m->host->list_enablers(m, inst, capabilities, extensions);
}

// Whether spvp_list_enablers finds all the uses that the grammar gives a capability. That is false
// if it has none, or if it enables a value that an id may hold, such as a ray flag.
SPVP_INLINE bool spvp_grammar_shows_capability(spvp_module* m, SpvCapability capability) {
  return m->host->grammar_shows_capability(m, capability);
}

// Whether the grammar lists an extension for some opcode, enumerant or capability.
SPVP_INLINE bool spvp_grammar_shows_extension(spvp_module* m, const char* name) {
  return m->host->grammar_shows_extension(m, name);
}

// Whether an OpExtInstImport is of a NonSemantic.* set, the one for debug information included.
SPVP_INLINE bool spvp_is_non_semantic_set(const spvp_module* m, spvp_inst set) {
  return m->host->is_non_semantic_set(m, set);
}

// Whether the rules of structured control flow apply. Elsewhere merge instructions are only hints.
SPVP_INLINE bool spvp_is_structured(const spvp_module* m) { return m->host->is_structured(m); }

// Whether `preserve` protects this variable, specialisation constant or struct type.
SPVP_INLINE bool spvp_is_preserved(spvp_module* m, spvp_inst inst) {
  return m->host->is_preserved(m, inst);
}

// The pointer that an access chain or a copy starts from, or 0 for any other instruction.
SPVP_INLINE spvp_inst spvp_derived_from(const spvp_module* m, spvp_inst pointer) {
  if (!spvp_has_trait_(m, pointer, SPVP_TRAIT_DERIVES_)) return 0;
  return spvp_operand(m, pointer, spvp_has_trait_(m, pointer, SPVP_TRAIT_UNTYPED));
}

// What a pointer is derived from in the end: a variable, a parameter, a loaded pointer...
SPVP_INLINE spvp_inst spvp_base_pointer(const spvp_module* m, spvp_inst pointer) {
  return m->host->base_pointer(m, pointer);
}

// Whether an access through this pointer may be volatile because of what it points into.
SPVP_INLINE bool spvp_points_to_volatile(const spvp_module* m, spvp_inst pointer) {
  return m->host->points_to_volatile(m, pointer);
}

// Whether a pointer of this type is an address, which code may treat like any other value.
SPVP_INLINE bool spvp_is_physical_pointer(const spvp_module* m, spvp_type type) {
  return m->host->is_physical_pointer(m, type);
}

// Whether any module may have an OpPhi or an OpUndef of this type.
SPVP_INLINE bool spvp_may_merge(const spvp_module* m, spvp_type type) {
  return m->host->may_merge(m, type);
}

// Without its capability, a narrow type may only be loaded, stored and converted.
SPVP_INLINE bool spvp_is_for_storage_only(const spvp_module* m, spvp_type type) {
  return m->host->is_for_storage_only(m, type);
}

// Whether an input variable has that effect just by being in a fragment shader's interface.
SPVP_INLINE bool spvp_turns_on_sample_shading(const spvp_module* m, spvp_inst input) {
  return m->host->turns_on_sample_shading(m, input);
}

// The calls of SPV_NV_ray_tracing name their data by its Location, and so are not among its uses.
SPVP_INLINE bool spvp_is_named_by_location(const spvp_module* m, spvp_inst variable) {
  return m->host->is_named_by_location(m, variable);
}

// Whether a variable has an effect just by being in an entry point's interface, even if no code
// uses it. For example, an input may turn on sample shading or be passed through to the next stage.
SPVP_INLINE bool spvp_matters_unused(const spvp_module* m, spvp_inst variable) {
  return m->host->matters_unused(m, variable);
}

// Whether code in a block could be left out if nothing used its result.
SPVP_INLINE bool spvp_may_remove(const spvp_module* m, spvp_inst inst) {
  bool is_pure = !spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS | SPVP_EXPORTED);
  return is_pure || m->host->may_remove(m, inst);
}

// Whether it may run in any block where its operands are available, whatever their values.
SPVP_INLINE bool spvp_may_move(const spvp_module* m, spvp_inst inst) {
  return !spvp_is(m, inst,
                  SPVP_READS | SPVP_WRITES | SPVP_EFFECTS | SPVP_CONVERGENT | SPVP_ANCHORED);
}

// Whether it may run where it did not before, as when it is hoisted out of a branch. This also
// accepts what its operands make harmless, such as a division by 4 or a load of a local variable.
// The caller still has to see that no store comes between a load's old place and its new one.
SPVP_INLINE bool spvp_may_speculate(const spvp_module* m, spvp_inst inst) {
  return m->host->may_speculate(m, inst);
}

// False only if the value is certainly not poison, as a shift by too many bits is. Such a value may
// be computed anywhere, but it may not decide a branch that it did not decide before.
SPVP_INLINE bool spvp_may_be_poison(const spvp_module* m, spvp_inst value) {
  return m->host->may_be_poison(m, value);
}

// Whether an OpPhi may take this value, or any value of this type, in any module. That depends on
// the type, and in a shader a conversion with FPRoundingMode may only be stored.
SPVP_INLINE bool spvp_may_pass_phi(const spvp_module* m, spvp_inst value) {
  return m->host->may_pass_phi(m, value);
}

// Whether `a`, where it is available, can stand for `b`: equal constants, or one operation that
// depends only on equal operands, with decorations that agree.
SPVP_INLINE bool spvp_same_value(spvp_module* m, spvp_inst a, spvp_inst b) {
  return a == b || m->host->same_value(m, a, b);
}

// Whether two instructions have the same opcode, type and operands, whatever else differs.
SPVP_INLINE bool spvp_is_identical(const spvp_module* m, spvp_inst a, spvp_inst b) {
  spvp_span first = spvp_operands(m, a, 0);
  spvp_span second = spvp_operands(m, b, 0);
  return spvp_opcode(m, a) == spvp_opcode(m, b) && spvp_type_of(m, a) == spvp_type_of(m, b) &&
         first.count == second.count &&
         !memcmp(first.items, second.items, first.count * sizeof *first.items);
}

// A hash of the opcode, type and operands, as a key of a spvp_small_map. The two operands of a
// commutative operation may come in either order. Operands are hashed as handles.
SPVP_INLINE uint64_t spvp_hash_inst(const spvp_module* m, spvp_inst inst) {
  return m->host->hash_inst(m, inst);
}

// The fast-math flags that hold for a float instruction, as an SpvFPFastMathModeMask: what the
// target allows, less what NoContraction, FPFastMathMode, float controls, an Invariant output or
// `float: exact` forbid. Unless the pipeline has `float: fast`, only arithmetic with a constant
// operand may be regrouped, and a minimum, maximum, clamp, select or comparison has no flags. A
// rule that merges instructions needs its flags from each.
SPVP_INLINE uint32_t spvp_fast_math(spvp_module* m, spvp_inst inst) {
  return m->host->fast_math(m, inst);
}

enum {
  SPVP_FLOATS_KEEP_BITS =
      1 << 0,  // because of NoContraction, an Invariant output or `float: exact`
  SPVP_FLOATS_ROUND_OTHERWISE = 1 << 1,  // it must flush denormals, or not round to nearest even
};

// What can forbid even a rewrite of a float instruction that needs no fast-math flag.
SPVP_INLINE uint32_t spvp_float_limits(spvp_module* m, spvp_inst inst) {
  return m->host->float_limits(m, inst);
}

// Whether the integer types of an instruction with this opcode, result type and operands have the
// signedness that the opcode implies. SPIR-V does not require that, but naga goes by the types, so
// ask before you drop a cast or choose a signed or unsigned operation.
SPVP_INLINE bool spvp_signs_agree(const spvp_module* m, SpvOp opcode, spvp_type type,
                                  spvp_span words) {
  return m->host->signs_agree(m, opcode, type, words);
}

// The constant that an operation gives for these operands, under the float rules of the instruction
// `context`. 0 if an operand that matters is not constant, or the result is undefined or might
// differ from the device's by more than those rules allow.
SPVP_INLINE spvp_inst spvp_evaluate(spvp_module* m, spvp_inst context, SpvOp opcode, spvp_type type,
                                    spvp_span operands) {
  return m->host->evaluate(m, context, opcode, type, operands);
}

// Whether spvp_evaluate may succeed although some operands are not constant, as for x * 0. It has
// no module to ask, so it knows only these opcodes. SPVP_TRAIT_MAY_IGNORE_OPERANDS asks the host.
SPVP_INLINE bool spvp_may_ignore_operands(SpvOp opcode) {
  return opcode == SpvOpSelect || opcode == SpvOpVectorShuffle || opcode == SpvOpIMul ||
         opcode == SpvOpBitwiseAnd || opcode == SpvOpBitwiseOr || opcode == SpvOpLogicalAnd ||
         opcode == SpvOpLogicalOr;
}

// The constant value of an instruction as it stands, or 0.
SPVP_INLINE spvp_inst spvp_fold(spvp_module* m, spvp_inst inst) {
  return spvp_evaluate(m, inst, spvp_opcode(m, inst), spvp_type_of(m, inst),
                       spvp_operands(m, inst, 0));
}

#endif
