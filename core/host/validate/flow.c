// The operands of phis, merge instructions, branches and other control-flow instructions.
#include "core/host/validate/rules.h"

static bool check_phi(validator* v, spvp_inst phi) {
  const spvp_module* m = v->m;
  spvp_type type = spvp_type_of(m, phi);
  SpvOp kind = spvp_opcode(m, type);
  CHECK(v, phi, kind != SpvOpTypeVoid, "result-type", "a phi cannot be void");
  bool is_handle = kind == SpvOpTypeImage || kind == SpvOpTypeSampler;
  CHECK(v, phi,
        !(kind == SpvOpTypeSampledImage || (is_handle && has_capability(v, SpvCapabilityShader))) ||
            v->options->before_hlsl_legalization ||
            has_capability(v, SpvCapabilityBindlessTextureNV),
        "result-type", "a phi cannot choose between images or samplers");
  CHECK(v, phi,
        !spvp_is_pointer(m, type) || v->addressing != SpvAddressingModelLogical ||
            v->options->unlegalized ||
            has_capability(v, SpvCapabilityVariablePointersStorageBuffer),
        "logical-pointer", "a phi of pointers needs a variable-pointers capability");
  for (uint32_t at = 0; at < spvp_operand_count(m, phi); at += 2) {
    spvp_inst value = spvp_operand(m, phi, at);
    CHECK(v, phi, spvp_type_of(m, value) == type, "operand-type", "%s is a %s, but the phi is a %s",
          name_of(v, value), type_name_of(v, value), name_of(v, type));
  }
  return true;
}

static bool check_loop_merge(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_block merge = spvp_operand(m, inst, 0);
  CHECK(v, inst, merge != spvp_parent(m, inst) && merge != spvp_operand(m, inst, 1), "loop",
        "the merge block must differ from the header and from the continue target");
  uint32_t control = spvp_operand(m, inst, 2);
  uint32_t unrolling =
      SpvLoopControlUnrollMask | SpvLoopControlPeelCountMask | SpvLoopControlPartialCountMask;
  // Passes can do without this rule, as they let DontUnroll win.
  bool agrees = !(control & SpvLoopControlDontUnrollMask) || !(control & unrolling);
  CHECK(v, inst, agrees || v->only_essentials, "loop",
        "DontUnroll excludes Unroll, PeelCount and PartialCount");
  uint32_t earlier = SpvLoopControlDependencyLengthMask | SpvLoopControlMinIterationsMask |
                     SpvLoopControlMaxIterationsMask;
  return REQUIRE(v, inst,
                 !(control & SpvLoopControlIterationMultipleMask) ||
                     spvp_operand(m, inst, 3 + __builtin_popcount(control & earlier)),
                 "loop", "IterationMultiple must be above 0");
}

static bool check_conditional(validator* v, spvp_inst branch) {
  const spvp_module* m = v->m;
  uint32_t count = spvp_operand_count(m, branch);
  CHECK(v, branch, count == 3 || count == 5, "operand", "a branch has two weights or none");
  CHECK(v, branch, spvp_opcode(m, operand_type(m, branch, 0)) == SpvOpTypeBool, "operand-type",
        "the condition must be a boolean scalar, not a %s", name_of(v, operand_type(m, branch, 0)));
  return REQUIRE(
      v, branch,
      v->version < SPIRV_VERSION(1, 6) || spvp_operand(m, branch, 1) != spvp_operand(m, branch, 2),
      "operand", "from SPIR-V 1.6 on, the two labels must differ");
}

static bool check_switch(validator* v, spvp_inst branch) {
  const spvp_module* m = v->m;
  spvp_type type = operand_type(m, branch, 0);
  CHECK(v, branch, is_int_scalar(m, type, 0), "operand-type",
        "the selector must be an integer scalar, not a %s", name_of(v, type));
  uint32_t words = (spvp_width(m, type) + 31) / 32;
  uint32_t count = spvp_operand_count(m, branch);
  CHECK(v, branch, count == 2 || next_reference(m, branch, 2) == 2 + words, "operand",
        "the cases' literals are not as wide as the selector");
  for (uint32_t at = 2; at < count; at += words + 1) {
    if (!check_literal(v, branch, type, spvp_operand(m, branch, at + words - 1))) return false;
  }
  return REQUIRE(v, branch, (count - 2) / (words + 1) <= v->options->max_switch_branches, "limit",
                 "a switch has at most %u cases", v->options->max_switch_branches);
}

static bool check_lifetime(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type type = operand_type(m, inst, 0);
  CHECK(v, inst, spvp_storage_class(m, type) == SpvStorageClassFunction, "operand-type",
        "the operand must be a pointer into the Function storage class");
  return REQUIRE(v, inst, !spvp_operand(m, inst, 1) || has_capability(v, SpvCapabilityAddresses),
                 "capability", "a size other than 0 needs the Addresses capability");
}

bool check_flow(validator* v, spvp_inst inst) {
  switch (spvp_opcode(v->m, inst)) {
    case SpvOpPhi:
      return check_phi(v, inst);
    case SpvOpLoopMerge:
      return check_loop_merge(v, inst);
    case SpvOpBranchConditional:
      return check_conditional(v, inst);
    case SpvOpSwitch:
      return check_switch(v, inst);
    case SpvOpReturn:
    case SpvOpReturnValue:
      return check_return(v, inst);
    case SpvOpKill:
    case SpvOpTerminateInvocation:
      return require_stages(v, inst, STAGE_FRAGMENT, "stage", opcode_name_of(v, inst));
    case SpvOpAbortKHR:
      return REQUIRE(
          v, inst,
          types_match_logically(v, spvp_operand(v->m, inst, 0), operand_type(v->m, inst, 1), false),
          "operand-type", "the message must logically match its stated type");
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
      return check_lifetime(v, inst);
    default:
      return true;
  }
}
