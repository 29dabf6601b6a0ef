// The ways in which `spvpass reduce` makes a module smaller. Each is a pair of functions: one
// counts the places in an instruction where it applies, and the other edits one of those places.
#include <spvpass/spvpass.h>

// Returns 0 if the type has no zero. An undefined value would let a driver do anything.
static spvp_inst zero_of(spvp_module* m, spvp_type type) {
  bool is_data = spvp_is_bool(m, type) || spvp_width(m, type) || spvp_element_count(m, type);
  return is_data ? spvp_zero(m, type) : 0;
}

static void remove_if_unused(spvp_module* m, spvp_inst inst, uint32_t place) {
  (void)place;
  if (!spvp_is_used(m, inst)) spvp_remove(m, inst);
}

static void replace_by_zero(spvp_module* m, spvp_inst inst, uint32_t place) {
  spvp_inst zero = spvp_is_used(m, inst) ? zero_of(m, spvp_type_of(m, inst)) : 0;
  if (zero) spvp_redirect_uses(m, inst, zero);
  remove_if_unused(m, inst, place);
}

// Module-level instructions

static uint32_t is_debug_info(const spvp_module* m, spvp_inst inst) {
  spvp_inst section = spvp_parent(m, inst);
  return section == SPVP_SOURCES || section == SPVP_NAMES || section == SPVP_PROCESSES ||
         section == SPVP_LOCATIONS || spvp_is(m, inst, SPVP_DEBUG_INFO);
}

static uint32_t is_entry_point(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpEntryPoint;
}

static void remove_entry_point(spvp_module* m, spvp_inst entry, uint32_t place) {
  spvp_function function = spvp_entry_function(m, entry);
  spvp_remove(m, entry);
  remove_if_unused(m, function, place);
}

static uint32_t is_definition(const spvp_module* m, spvp_inst inst) {
  return spvp_is_global(m, inst) && spvp_is(m, inst, SPVP_RESULT);
}

static uint32_t is_declaration(const spvp_module* m, spvp_inst inst) {
  spvp_inst section = spvp_parent(m, inst);
  return section == SPVP_CAPABILITIES || section == SPVP_EXTENSIONS ||
         section == SPVP_EXECUTION_MODES || section == SPVP_DECORATIONS;
}

static uint32_t is_compound_constant(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpConstantComposite || spvp_is(m, inst, SPVP_SPEC_CONSTANT);
}

static uint32_t is_memory_model(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpMemoryModel;
}

static void renumber_ids(spvp_module* m, spvp_inst inst, uint32_t place) {
  (void)inst;
  (void)place;
  spvp_renumber(m, NULL);
}

static uint32_t count_members(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpTypeStruct ? spvp_operand_count(m, inst) : 0;
}

// Lowers the indices past a member that is to go. False if one selects that member.
static bool close_up_indices(spvp_module* m, spvp_inst inst, spvp_type parent, uint32_t member) {
  bool is_chain = spvp_is_access_chain(m, inst);
  if (!is_chain && spvp_opcode(m, inst) != SpvOpCompositeExtract) return true;
  spvp_type type = is_chain ? spvp_pointee(m, spvp_type_of(m, spvp_chain_base(m, inst)))
                            : spvp_type_of(m, spvp_extract_composite(m, inst));
  for (uint32_t at = 1; at < spvp_operand_count(m, inst); at++) {
    uint32_t word = spvp_operand(m, inst, at);
    uint32_t index = is_chain ? (uint32_t)spvp_constant_bits(m, word) : word;
    if (type == parent && index == member) return false;
    if (type == parent && index > member) {
      spvp_set_operand(m, inst, at,
                       is_chain ? spvp_constant(m, spvp_type_of(m, word), index - 1) : index - 1);
    }
    type = spvp_element_type(m, type, index);
  }
  return true;
}

static void remove_member(spvp_module* m, spvp_inst type, uint32_t member) {
  if (spvp_operand_count(m, type) == 1) return;
  uint32_t savepoint = spvp_savepoint(m);
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) {
      if (close_up_indices(m, inst, type, member)) continue;
      spvp_roll_back(m, savepoint);
      return;
    }
  }
  spvp_foreach_attachment (m, type, use) {
    spvp_inst user = spvp_user(m, use);
    uint32_t index = spvp_named_member(m, user);
    bool is_of_member = spvp_opcode(m, user) == SpvOpMemberName ||
                        spvp_decoration_member(m, user) != SPVP_NO_MEMBER;
    if (is_of_member && index == member) spvp_remove(m, user);
    if (is_of_member && index > member) spvp_set_operand(m, user, SPVP_NAMED_MEMBER, index - 1);
  }
  spvp_splice_operands(m, type, member, 1, (spvp_span){0});
}

// Functions

static uint32_t has_body(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpFunction && spvp_entry_block(m, inst);
}

static void empty_body(spvp_module* m, spvp_function function, uint32_t place) {
  (void)place;
  spvp_type type = spvp_type_of(m, function);
  spvp_inst result = zero_of(m, type);
  if (!result && spvp_opcode(m, type) != SpvOpTypeVoid) return;
  spvp_block entry = spvp_entry_block(m, function);
  spvp_while (m, spvp_next(m, entry)) spvp_remove(m, spvp_next(m, entry));
  spvp_foreach_in (m, entry, inst) spvp_remove(m, inst);
  spvp_emit_span(m, spvp_at_end(m, entry), result ? SpvOpReturnValue : SpvOpReturn, 0,
                 spvp_span_of(&result, result != 0));
}

static uint32_t count_parameters(const spvp_module* m, spvp_inst inst) {
  return has_body(m, inst) ? spvp_signature_parameters(m, spvp_function_signature(m, inst)).count
                           : 0;
}

static void remove_parameter(spvp_module* m, spvp_function function, uint32_t index) {
  spvp_inst parameter = spvp_first(m, function);
  for (uint32_t i = 0; i < index; i++) parameter = spvp_next(m, parameter);
  replace_by_zero(m, parameter, 0);
  if (!spvp_is_removed(m, parameter)) return;
  spvp_update_function_type(m, function);
  // spvp_remove_parameter would refuse a kernel or an exported function, which may change here.
  spvp_list users = {0};
  spvp_foreach_user (m, function, user) spvp_push(m, &users, user);
  spvp_foreach (users, user) {
    if (spvp_opcode(m, user) == SpvOpFunctionCall)
      spvp_splice_operands(m, user, SPVP_CALL_ARGUMENTS + index, 1, (spvp_span){0});
  }
}

// Code

static uint32_t is_plain_code(const spvp_module* m, spvp_inst inst) {
  spvp_block block = spvp_parent(m, inst);
  return spvp_opcode(m, block) == SpvOpLabel && inst != spvp_last(m, block) &&
         inst != spvp_merge_inst(m, block);
}

static uint32_t has_effects(const spvp_module* m, spvp_inst inst) {
  return is_plain_code(m, inst) && spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS);
}

static uint32_t is_value(const spvp_module* m, spvp_inst inst) {
  return is_plain_code(m, inst) && !has_effects(m, inst);
}

static uint32_t is_load(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpLoad;
}

// Takes the last value stored through the same pointer in the load's block.
static void replace_by_stored(spvp_module* m, spvp_inst load, uint32_t place) {
  (void)place;
  spvp_inst latest = 0;
  spvp_foreach_use (m, spvp_load_pointer(m, load), use) {
    spvp_inst store = spvp_user(m, use);
    bool is_earlier = spvp_opcode(m, store) == SpvOpStore &&
                      spvp_use_index(m, use) == SPVP_STORE_POINTER &&
                      spvp_parent(m, store) == spvp_parent(m, load) && store < load;
    if (is_earlier && store > latest) latest = store;  // handles are in the order of the input
  }
  if (!latest) return;
  spvp_redirect_uses(m, load, spvp_store_object(m, latest));
  spvp_remove(m, load);
}

static uint32_t count_inputs(const spvp_module* m, spvp_inst inst) {
  return is_plain_code(m, inst) && spvp_is_used(m, inst) ? spvp_operand_count(m, inst) : 0;
}

static void replace_by_input(spvp_module* m, spvp_inst inst, uint32_t index) {
  if (!spvp_is_reference(m, inst, index)) return;
  spvp_inst input = spvp_operand(m, inst, index);
  if (input == inst || spvp_opcode(m, input) == SpvOpFunction ||
      spvp_type_of(m, input) != spvp_type_of(m, inst))
    return;
  spvp_redirect_uses(m, inst, input);
  spvp_remove(m, inst);
}

// Control flow

static uint32_t is_header(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpLabel && spvp_merge_inst(m, inst);
}

// Leads `from` to the merge block of a header, which stops being one.
static void leave_construct(spvp_module* m, spvp_block header, spvp_block from) {
  spvp_block merge = spvp_merge_block(m, header);
  spvp_foreach_phi (m, merge, phi) {
    if (!spvp_phi_value(m, phi, from)) replace_by_zero(m, phi, 0);
  }
  spvp_remove(m, spvp_merge_inst(m, header));
  spvp_rewrite(m, spvp_last(m, from), SpvOpBranch, 0, merge);
}

static void skip_construct(spvp_module* m, spvp_block header, uint32_t place) {
  (void)place;
  leave_construct(m, header, header);
}

static uint32_t is_simple_loop(const spvp_module* m, spvp_inst inst) {
  spvp_block target = is_header(m, inst) ? spvp_continue_target(m, inst) : 0;
  return target && spvp_branch_target(m, spvp_last(m, target), 1) == inst;
}

static void run_loop_once(spvp_module* m, spvp_block header, uint32_t place) {
  (void)place;
  leave_construct(m, header, spvp_continue_target(m, header));
}

static uint32_t count_choices(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return opcode == SpvOpBranchConditional || opcode == SpvOpSwitch ? spvp_operand_count(m, inst)
                                                                   : 0;
}

static void take_branch(spvp_module* m, spvp_inst branch, uint32_t index) {
  if (!index || !spvp_is_reference(m, branch, index)) return;
  spvp_set_branch(m, spvp_parent(m, branch), spvp_operand(m, branch, index));
}

static uint32_t is_jump(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpBranch && !spvp_merge_inst(m, spvp_parent(m, inst));
}

static void join_blocks(spvp_module* m, spvp_inst branch, uint32_t place) {
  (void)place;
  spvp_block from = spvp_parent(m, branch), to = spvp_jump_target(m, branch);
  spvp_foreach_use (m, to, use) {
    spvp_inst user = spvp_user(m, use);
    if (user != branch && spvp_opcode(m, user) != SpvOpPhi) return;
  }
  if (from != to && spvp_opcode(m, spvp_first(m, to)) != SpvOpPhi) spvp_join_blocks(m, from);
}

// Removes the blocks that can no longer run, and gives a zero to whatever still uses their values.
static void mend_flow(spvp_module* m, spvp_function function) {
  spvp_map* scratch = spvp_new_map(m);
  if (!spvp_remove_unreachable(m, function, scratch)) spvp_mend_phis(m, function, scratch);
  spvp_foreach_inst (m, function, inst) {
    spvp_foreach_reference (m, inst, i) {
      spvp_inst value = spvp_operand(m, inst, i);
      spvp_inst zero = spvp_is_removed(m, value) ? zero_of(m, spvp_type_of(m, value)) : 0;
      if (zero) spvp_set_operand(m, inst, i, zero);
    }
  }
}

// Those that remove the most come first.
static const spvp_reduction reductions[] = {
    {"drop-debug-info", "Removes names and debug information.", is_debug_info, remove_if_unused,
     NULL},
    {"drop-entry-points", "Removes entry points.", is_entry_point, remove_entry_point, NULL},
    {"empty-functions", "Makes a function return at once.", has_body, empty_body, NULL},
    {"skip-constructs", "Jumps from a header straight to its merge block.", is_header,
     skip_construct, mend_flow},
    {"take-branches", "Makes a conditional branch or a switch always go one way.", count_choices,
     take_branch, mend_flow},
    {"run-loops-once", "Makes a loop run once.", is_simple_loop, run_loop_once, mend_flow},
    {"join-blocks", "Joins a block to its only predecessor.", is_jump, join_blocks, NULL},
    {"replace-loads", "Replaces a load by the value that its block last stored.", is_load,
     replace_by_stored, NULL},
    {"drop-effects", "Removes calls, stores and other effects.", has_effects, replace_by_zero,
     NULL},
    {"drop-unused-values", "Removes values that nothing uses.", is_value, remove_if_unused, NULL},
    {"drop-unused-definitions", "Removes unused types, constants, variables and functions.",
     is_definition, remove_if_unused, NULL},
    {"bypass-values", "Replaces a value by one of its operands.", count_inputs, replace_by_input,
     NULL},
    {"zero-values", "Replaces a value by zero.", is_value, replace_by_zero, NULL},
    {"drop-parameters", "Removes a parameter, and its argument from every call.", count_parameters,
     remove_parameter, NULL},
    {"zero-constants", "Replaces a composite or specialisation constant by zero.",
     is_compound_constant, replace_by_zero, NULL},
    {"drop-members", "Removes a member that no index selects.", count_members, remove_member, NULL},
    {"drop-declarations", "Removes decorations, execution modes, capabilities and extensions.",
     is_declaration, remove_if_unused, NULL},
    {"close-id-gaps", "Numbers the ids without gaps.", is_memory_model, renumber_ids, NULL},
};

SPVP_PLUGIN(.name = "reduce", .version = "1.0", .reductions = SPVP_ARRAY(reductions));
