// The rules that passes and analyses cannot do without, for input that is otherwise not validated:
// sound types and constants, operands of the right kind, dominance, structured control flow, and
// calls and returns that fit their functions in number.
#include "core/host/validate/declarations/declarations.h"
#include "core/host/validate/rules.h"

static bool is_void(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, spvp_type_of(m, inst)) == SpvOpTypeVoid;
}

static bool call_fits(const spvp_module* m, spvp_inst call) {
  spvp_function callee = spvp_operand(m, call, 0);
  return spvp_opcode(m, callee) == SpvOpFunction && is_void(m, call) == is_void(m, callee) &&
         spvp_operand_count(m, call) == spvp_operand_count(m, spvp_operand(m, callee, 1));
}

// Where something does not fit, the full rule words the finding.
static void check_essential_code(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  switch (spvp_opcode(m, inst)) {
    case SpvOpFunctionCall:
      if (!call_fits(m, inst)) check_call(v, inst);
      break;
    case SpvOpReturnValue:
      if (is_void(m, v->function)) check_return(v, inst);
      break;
    case SpvOpReturn:
    case SpvOpLoopMerge:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
      check_flow(v, inst);
      break;
    default:
      break;
  }
}

static void check_essentials(validator* v) {
  const spvp_module* m = v->m;
  check_forms(v);
  if (v->finding_count) return;
  check_global_order(v);
  spvp_foreach_function (m, function) check_blocks(v, function);
  if (v->finding_count) return;
  find_entry_points(v);
  spvp_foreach_in (m, SPVP_GLOBALS, inst) check_declaration(v, inst);
  if (v->finding_count) return;
  spvp_foreach_function (m, function) {
    enter_function(v, function);
    check_function(v, function);
    spvp_foreach_inst (m, function, inst) check_essential_code(v, inst);
    check_structure(v, function);
  }
}

bool validate_essentials(ir_module* ir, const validate_options* options,
                         const uint32_t* input_lines, text* mistyping, diag_sink* sink) {
  validate_options lenient = *options;
  lenient.env = NULL;
  lenient.before_hlsl_legalization = lenient.unlegalized = true;
  validator v;
  validator_open(&v, ir, &lenient);
  v.only_essentials = true;
  v.storage_only = 0;
  check_essentials(&v);
  if (v.finding_count) return validator_finish(&v, input_lines, sink);
  keep_unfit_decorations_in_groups(&v);
  check_mistyping(&v);
  if (v.finding_count) {
    describe_findings(&v);
    append_verdict(mistyping, v.findings->rule, v.findings->message);
    if (v.findings->inst) text_format(mistyping, "\n  %s", v.findings->quote);
  }
  validator_close(&v);
  return true;
}
