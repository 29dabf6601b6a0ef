// The order within sections, and that each global comes after those that it needs.
#include "core/host/validate/rules.h"

static bool check_single(validator* v, SpvOp opcode, bool is_needed) {
  const spvp_module* m = v->m;
  const char* name = grammar_opcode_name(v->grammar, opcode);
  spvp_inst first = spvp_find(m, spvp_first(m, SPVP_MEMORY_MODEL), opcode);
  CHECK_FORM(v, 0, first || !is_needed, "layout", "the module has no %s", name);
  spvp_inst second = spvp_find(m, spvp_next(m, first), opcode);
  return REQUIRE(v, second, !second, "layout", "a module has only one %s", name);
}

void check_sections(validator* v) {
  const spvp_module* m = v->m;
  check_single(v, SpvOpMemoryModel, true);
  check_single(v, SpvOpSamplerImageAddressingModeNV,
               has_capability(v, SpvCapabilityBindlessTextureNV));
  spvp_inst first = spvp_first(m, SPVP_MEMORY_MODEL);
  if (first && spvp_opcode(m, first) != SpvOpMemoryModel)
    invalid(v, first, "layout", "OpMemoryModel must come first");
  SpvOp before = SpvOpNop;
  spvp_foreach_in (m, SPVP_SOURCES, inst) {
    if (spvp_opcode(m, inst) != SpvOpSourceContinued) {
      before = spvp_opcode(m, inst);
    } else if (before != SpvOpSource) {
      invalid(v, inst, "layout", "OpSourceContinued must follow the OpSource that it continues");
    }
  }
  bool has_definition = false;
  spvp_foreach_function (m, function) {
    if (spvp_entry_block(m, function)) {
      has_definition = true;
    } else if (has_definition) {
      invalid(v, function, "layout", "functions without a body must come before those with one");
    }
  }
}

static bool is_passed(const validator* v, spvp_inst inst, spvp_inst section) {
  return v->homes[inst] || spvp_parent(v->m, inst) < section;
}

static bool check_forward_reference(validator* v, spvp_inst inst, uint32_t index) {
  const spvp_module* m = v->m;
  spvp_inst operand = spvp_operand(m, inst, index);
  if (spvp_is(m, inst, SPVP_TYPE) && spvp_is_pointer(m, operand)) {
    CHECK_FORM(v, inst, v->facts[operand], "id",
               "%s is used before it is defined, with no OpTypeForwardPointer",
               name_of(v, operand));
    return true;
  }
  if (v->options->unlegalized && opcode_is_ext_inst(spvp_opcode(m, inst)) &&
      ext_set_is_non_semantic(ir_ext_set(v->ir, inst))) {
    return true;
  }
  CHECK_FORM(v, inst,
             may_refer_forward(spvp_opcode(m, inst), index, ir_ext_set(v->ir, inst),
                               spvp_operand(m, inst, 1)),
             "id", "%s is used before it is defined", name_of(v, operand));
  return true;
}

static void check_references(validator* v, spvp_inst inst, spvp_inst section) {
  const spvp_module* m = v->m;
  spvp_type type = spvp_type_of(m, inst);
  if (!is_passed(v, type, section)) {
    MALFORMED(v, inst, "id", "%s is used before it is defined", name_of(v, type));
  }
  bool refers_forward = false;
  spvp_foreach_reference (m, inst, i) {
    if (is_passed(v, spvp_operand(m, inst, i), section)) continue;
    refers_forward = true;
    check_forward_reference(v, inst, i);
  }
  if (spvp_opcode(m, inst) == SpvOpExtInstWithForwardRefsKHR && !refers_forward &&
      !v->options->unlegalized) {
    invalid(v, inst, "id", "this instruction has no forward reference, so it must be OpExtInst");
  }
}

static void check_section_order(validator* v, spvp_inst section) {
  const spvp_module* m = v->m;
  for (spvp_inst inst = spvp_first(m, section); inst; inst = spvp_next(m, inst)) {
    SpvOp opcode = spvp_opcode(m, inst);
    // A pointer's facts do not depend on its pointee, so they can mark it as declared.
    if (opcode == SpvOpTypeForwardPointer && spvp_is_pointer(m, spvp_operand(m, inst, 0))) {
      compute_type_facts(v, spvp_operand(m, inst, 0));
    }
    if (!v->passed[inst].uses_only_near || opcode == SpvOpExtInstWithForwardRefsKHR) {
      check_references(v, inst, section);
    }
    v->homes[inst] = section;
  }
}

void check_global_order(validator* v) {
  check_section_order(v, SPVP_SOURCES);
  check_section_order(v, SPVP_GLOBALS);
  check_section_order(v, SPVP_FUNCTIONS);
}
