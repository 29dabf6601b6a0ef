// The fuzz transformations that change control flow and functions: their names and records.
#include "plugins/fuzz-flow/kinds.h"

#define FIELD(key, shape, member, kind) SPVP_FIELD(key, shape, member, .type = SPVP_FIELD_##kind)
#define OPTIONAL(key, shape, member, kind) \
  SPVP_FIELD(key, shape, member, .type = SPVP_FIELD_##kind, .optional = true)
// The transformation finds a value itself where this names none.
#define FALLBACK(key, shape, member, kind) \
  SPVP_FIELD(key, shape, member, .type = SPVP_FIELD_##kind, .optional = true, .lenient = true)

static const spvp_field site_fields[] = {FIELD("before", single, subject, INST)};
static const spvp_field guarded_site_fields[] = {FIELD("before", single, subject, INST),
                                                 FIELD("condition", single, choice, NUMBER)};
static const spvp_field instruction_fields[] = {FIELD("instruction", single, subject, INST)};
static const spvp_field block_fields[] = {FIELD("block", single, subject, ID)};
static const spvp_field value_fields[] = {FIELD("value", single, subject, ID)};
static const spvp_field parameter_fields[] = {FIELD("parameter", single, subject, ID)};
static const spvp_field packing_fields[] = {FIELD("parameter", single, subject, ID),
                                            FIELD("count", single, choice, NUMBER)};
static const spvp_field dead_case_fields[] = {FIELD("block", single, subject, ID),
                                              FIELD("literal", single, choice, NUMBER)};
static const spvp_field dead_end_fields[] = {FIELD("block", single, subject, ID),
                                             FIELD("opcode", single, choice, OPCODE)};
static const spvp_field block_control_fields[] = {FIELD("block", single, subject, ID),
                                                  FIELD("control", single, choice, NUMBER)};
static const spvp_field function_control_fields[] = {FIELD("function", single, subject, ID),
                                                     FIELD("control", single, choice, NUMBER)};
static const spvp_field edge_fields[] = {FIELD("from", pair, first, ID),
                                         FIELD("to", pair, second, ID),
                                         FIELD("condition", pair, choice, NUMBER)};
static const spvp_field region_fields[] = {FIELD("start", pair, first, INST),
                                           FIELD("end", pair, second, INST)};
static const spvp_field guarded_region_fields[] = {FIELD("start", pair, first, INST),
                                                   FIELD("end", pair, second, INST),
                                                   FIELD("condition", pair, choice, NUMBER)};
static const spvp_field switch_fields[] = {FIELD("start", pair, first, INST),
                                           FIELD("end", pair, second, INST),
                                           FIELD("selector", pair, choice, NUMBER)};
static const spvp_field call_fields[] = {FIELD("before", pair, first, INST),
                                         FIELD("callee", pair, second, ID)};
static const spvp_field new_parameter_fields[] = {FIELD("function", pair, first, ID),
                                                  FIELD("type", pair, second, ID)};
static const spvp_field swap_fields[] = {FIELD("first", pair, first, ID),
                                         FIELD("second", pair, second, ID)};
static const spvp_field phi_order_fields[] = {FIELD("phi", listing, subject, ID),
                                              FIELD("permutation", listing, numbers, NUMBERS)};
static const spvp_field parameter_order_fields[] = {
    FIELD("function", listing, subject, ID), FIELD("permutation", listing, numbers, NUMBERS)};
static const spvp_field weight_fields[] = {FIELD("block", listing, subject, ID),
                                           FIELD("weights", listing, numbers, NUMBERS)};
static const spvp_field donation_fields[] = {FIELD("before", listing, subject, INST),
                                             FIELD("code", listing, numbers, NUMBERS)};

static const spvp_field stop_fields[] = {
    FIELD("block", return_stop, block, ID),
    FIELD("is-returning", return_stop, is_returning, FRESH_ID),
    OPTIONAL("maybe-return-value", return_stop, maybe_return_value, FRESH_ID),
    FALLBACK("phi-values", return_stop, phi_values, ID_MAP),
};

static const spvp_field merging_fields[] = {
    FIELD("function", return_merging, function, ID),
    FIELD("outer-header", return_merging, outer_header, FRESH_ID),
    FIELD("unreachable-continue", return_merging, unreachable_continue, FRESH_ID),
    FIELD("outer-return", return_merging, outer_return, FRESH_ID),
    OPTIONAL("return-value", return_merging, return_value, FRESH_ID),
    FALLBACK("any-returnable-value", return_merging, any_returnable_value, ID),
    SPVP_FIELD("merge-blocks", return_merging, stops, .type = SPVP_FIELD_GROUPS, .optional = true,
               .group_size = sizeof(return_stop), .group = SPVP_ARRAY(stop_fields)),
};

#define KIND(key, sentence, shape, table, proposer, checker, applier)                         \
  {                                                                                           \
    .name = (key), .summary = (sentence), .size = sizeof(shape), .fields = SPVP_ARRAY(table), \
    .propose = (proposer), .check = (checker), .apply = (applier)                             \
  }

static const spvp_transformation transformations[] = {
    KIND("merge-function-returns",
         "Wraps a body in a loop of one trip, and turns its returns into breaks.", return_merging,
         merging_fields, propose_merge_returns, check_merge_returns, apply_merge_returns),
    KIND("add-dead-block", "Adds a selection whose one arm never runs.", single,
         guarded_site_fields, propose_site, check_split, apply_dead_block),
    KIND("add-dead-break", "Adds an edge, never taken, out of a loop or switch.", pair, edge_fields,
         propose_dead_break, check_dead_break, apply_dead_edge),
    KIND("add-dead-continue", "Adds an edge, never taken, to a loop's continue target.", pair,
         edge_fields, propose_dead_continue, check_dead_continue, apply_dead_edge),
    KIND("add-dead-switch-case", "Adds a case that never runs to a switch on a constant.", single,
         dead_case_fields, propose_dead_case, check_dead_case, apply_dead_case),
    KIND("replace-branch-from-dead-block-with-exit",
         "Ends a dead block with a kill, a return or OpUnreachable.", single, dead_end_fields,
         propose_dead_end, check_dead_end, apply_dead_end),
    KIND("split-block", "Splits a block in two.", single, site_fields, propose_site, check_split,
         apply_split),
    KIND("merge-blocks", "Joins a block and the successor that only it leads to.", single,
         block_fields, propose_block, check_merge_blocks, apply_merge_blocks),
    KIND("move-block-down", "Swaps a block with the next in the layout.", single, block_fields,
         propose_block, check_move_block, apply_move_down),
    KIND("add-loop-preheader", "Makes every way into a loop pass through a new block.", single,
         block_fields, propose_preheader, check_preheader, apply_preheader),
    KIND("wrap-region-in-selection", "Puts code in a selection that always runs it.", pair,
         guarded_region_fields, propose_region, check_guarded_region, apply_wrap_in_selection),
    KIND("wrap-region-in-loop", "Puts code in a loop of one trip.", pair, guarded_region_fields,
         propose_region, check_region, apply_wrap_in_loop),
    KIND("wrap-region-in-switch", "Puts code in the default case of a switch on a constant.", pair,
         switch_fields, propose_region, check_region, apply_wrap_in_switch),
    KIND("duplicate-region-with-selection",
         "Puts code in one arm of a selection, and a dead copy in the other.", pair,
         guarded_region_fields, propose_region, check_guarded_region, apply_duplicate),
    KIND("outline-function", "Moves code into a new function.", pair, region_fields, propose_region,
         check_outline, apply_outline),
    KIND("swap-conditional-branch-operands", "Negates a branch's condition and swaps its targets.",
         single, block_fields, propose_conditional, check_conditional, apply_swap_arms),
    KIND("permute-phi-operands", "Reorders the edges of a phi.", listing, phi_order_fields,
         propose_phi_order, check_phi_order, apply_phi_order),
    KIND("flatten-conditional-branch",
         "Runs both arms of a selection, and turns its phis into selects.", single, block_fields,
         propose_flatten, check_flatten, apply_flatten),
    KIND("replace-opselect-with-conditional-branch", "Turns a select into a selection and a phi.",
         single, value_fields, propose_select, check_expand_select, apply_expand_select),
    KIND("inline-function", "Replaces a call by a copy of a callee that has one return.", single,
         value_fields, propose_inline, check_inline, apply_inline),
    KIND("function-call", "Adds a call in a dead block.", pair, call_fields, propose_dead_call,
         check_dead_call, apply_dead_call),
    KIND("wrap-early-terminator-in-function", "Moves a kill or OpUnreachable into a new function.",
         single, block_fields, propose_early_end, check_early_end, apply_early_end),
    KIND("add-parameter", "Gives a function a parameter whose value does not matter.", pair,
         new_parameter_fields, propose_new_parameter, check_new_parameter, apply_new_parameter),
    KIND("permute-function-parameters", "Reorders a function's parameters.", listing,
         parameter_order_fields, propose_parameter_order, check_parameter_order,
         apply_parameter_order),
    KIND("replace-parameter-with-global", "Passes an argument in a private variable.", single,
         parameter_fields, propose_parameter, check_parameter_to_global, apply_parameter_to_global),
    KIND("replace-params-with-struct", "Passes neighbouring arguments in a struct.", single,
         packing_fields, propose_parameter, check_parameters_to_struct, apply_parameters_to_struct),
    KIND("swap-two-functions", "Swaps two functions in the module.", pair, swap_fields,
         propose_two_functions, check_swap_functions, apply_swap),
    KIND("swap-function-variables", "Swaps two variables of a function.", pair, swap_fields,
         propose_two_variables, check_swap_variables, apply_swap),
    KIND("move-instruction-down", "Swaps an instruction with the next.", single, instruction_fields,
         propose_site, check_move_instruction, apply_move_down),
    KIND("propagate-instruction-up",
         "Computes a value in each predecessor, and joins the results in a phi.", single,
         value_fields, propose_movable, check_propagate_up, apply_propagate_up),
    KIND("propagate-instruction-down", "Computes a value in the successors of its block.", single,
         value_fields, propose_movable, check_propagate_down, apply_propagate_down),
    KIND("set-selection-control", "Asks for or against flattening a selection, or for neither.",
         single, block_control_fields, propose_selection_control, check_selection_control,
         apply_merge_control),
    KIND("set-loop-control", "Asks for or against unrolling a loop, or for neither.", single,
         block_control_fields, propose_loop_control, check_loop_control, apply_merge_control),
    KIND("set-function-control", "Asks for or against inlining a function, or for neither.", single,
         function_control_fields, propose_function_control, check_function_control,
         apply_function_control),
    KIND("adjust-branch-weights", "Sets the weights of a conditional branch.", listing,
         weight_fields, propose_weights, check_weights, apply_weights),
    KIND("donate-code", "Copies arithmetic from a donor module into a dead block.", listing,
         donation_fields, propose_donation, check_donation, apply_donation),
};

SPVP_PLUGIN(.name = "fuzz-flow", .version = "1.0", .transformations = SPVP_ARRAY(transformations));
