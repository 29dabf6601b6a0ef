// Passes that make the mistakes that SPVP_DEBUG and checked mode are there to catch, beside passes
// that look alike and are right. It is built with SPVP_DEBUG.
#include <spvpass/spvpass.h>

static spvp_inst first_of(const spvp_module* m, SpvOp opcode) {
  for (spvp_inst inst = 1; inst < m->handle_bound; inst++) {
    if (!spvp_is_removed(m, inst) && spvp_opcode(m, inst) == opcode) return inst;
  }
  return 0;
}

static spvp_status say_opcode(spvp_module* m, spvp_inst inst) {
  spvp_report(m, SPVP_NOTE, 0, "opcode %u", spvp_opcode(m, inst));
  return SPVP_OK;
}

// The index of an access chain is an instruction, but that of an extract is a number.
static spvp_status read_index(spvp_module* m) {
  return say_opcode(m, spvp_operand(m, first_of(m, SpvOpCompositeExtract), 1));
}

static spvp_status read_value(spvp_module* m) {
  return say_opcode(m, (spvp_inst)spvp_constant_bits(m, first_of(m, SpvOpConstant)));
}

static spvp_status read_made_up(spvp_module* m) { return say_opcode(m, 20); }

static spvp_status emit_literal(spvp_module* m) {
  spvp_inst extract = first_of(m, SpvOpCompositeExtract);
  spvp_emit(m, spvp_after(m, extract), SpvOpIAdd, spvp_type_of(m, extract), extract, 20);
  return SPVP_OK;
}

static spvp_status set_literal(spvp_module* m) {
  spvp_set_operand(m, first_of(m, SpvOpCompositeExtract), 0, 20);
  return SPVP_OK;
}

// This meets a section's handle and 0, which are both small numbers.
static spvp_status climb(spvp_module* m) {
  spvp_inst inst = first_of(m, SpvOpCompositeExtract);
  while (spvp_opcode(m, inst) != SpvOpNop) inst = spvp_parent(m, inst);
  return say_opcode(m, spvp_parent(m, inst));
}

static const spvp_option edit_options[] = {
    {"how", "insert, remove, operand or decorate.", SPVP_OPTION_STRING, NULL, 0, 0},
    {"own", "Edit only when called for the function that is edited.", SPVP_OPTION_BOOL, "false", 0,
     0},
};

static spvp_status edit_extract(spvp_module* m, spvp_function function) {
  spvp_inst extract = first_of(m, SpvOpCompositeExtract);
  bool is_own = spvp_function_of(m, extract) == function;
  if (is_own != spvp_get_option(m, "own")->integer) return SPVP_OK;
  char how = *spvp_get_option(m, "how")->string;
  spvp_type type = spvp_type_of(m, extract);
  if (how == 'i') spvp_emit(m, spvp_after(m, extract), SpvOpCopyObject, type, extract);
  if (how == 'r') spvp_remove(m, extract);
  if (how == 'o') spvp_set_operand(m, extract, 1, 0);
  if (how == 'd') spvp_decorate(m, extract, SpvDecorationRelaxedPrecision);
  return SPVP_OK;
}

static const spvp_pass passes[] = {
    {.name = "read-index", .run = read_index},
    {.name = "read-value", .run = read_value},
    {.name = "read-made-up", .run = read_made_up},
    {.name = "emit-literal", .run = emit_literal},
    {.name = "set-literal", .run = set_literal},
    {.name = "climb", .run = climb},
    {.name = "edit-extract", .run_function = edit_extract, .options = SPVP_ARRAY(edit_options)},
};

SPVP_PLUGIN(.name = "mistakes", .version = "1.0", .passes = SPVP_ARRAY(passes));
