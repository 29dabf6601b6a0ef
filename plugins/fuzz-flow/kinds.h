// The instances and functions of the transformations. plugin.c names and describes them.
#ifndef PLUGINS_FUZZ_FLOW_KINDS_H
#define PLUGINS_FUZZ_FLOW_KINDS_H

#include <spvpass/spvpass.h>

// Most kinds have one of these three shapes, with field names of their own in the record.

typedef struct single {
  spvp_inst subject;
  uint32_t choice;
} single;

typedef struct pair {
  spvp_inst first, second;
  uint32_t choice;
} pair;

typedef struct listing {
  spvp_inst subject;
  spvp_span numbers;
} listing;

// A loop's merge block that returns have to pass through.
typedef struct return_stop {
  spvp_block block;
  uint32_t is_returning, maybe_return_value;
  spvp_span phi_values;
} return_stop;

typedef struct return_merging {
  spvp_function function;
  uint32_t outer_header, unreachable_continue, outer_return, return_value;
  spvp_inst any_returnable_value;
  spvp_groups stops;
} return_merging;

typedef bool proposal(spvp_module* m, void* instance);
typedef const char* precondition(spvp_module* m, const void* instance);
typedef void effect(spvp_module* m, const void* instance);

// returns.c
proposal propose_merge_returns;
precondition check_merge_returns;
effect apply_merge_returns;

// dead_blocks.c
proposal propose_site, propose_dead_break, propose_dead_continue, propose_dead_case,
    propose_dead_end;
precondition check_split, check_dead_break, check_dead_continue, check_dead_case, check_dead_end;
effect apply_dead_block, apply_dead_edge, apply_dead_case, apply_dead_end;

// blocks.c
proposal propose_block, propose_preheader;
precondition check_merge_blocks, check_move_block, check_preheader;
effect apply_split, apply_merge_blocks, apply_move_down, apply_preheader;

// region.c and wrapping.c
proposal propose_region;
precondition check_region, check_guarded_region, check_outline;
effect apply_wrap_in_selection, apply_wrap_in_loop, apply_wrap_in_switch, apply_duplicate,
    apply_outline;

// branches.c
proposal propose_conditional, propose_flatten, propose_phi_order, propose_select;
precondition check_conditional, check_phi_order, check_flatten, check_expand_select;
effect apply_swap_arms, apply_phi_order, apply_flatten, apply_expand_select;

// calls.c
proposal propose_inline, propose_dead_call, propose_early_end;
precondition check_inline, check_dead_call, check_early_end;
effect apply_inline, apply_dead_call, apply_early_end;

// parameters.c
proposal propose_new_parameter, propose_parameter_order, propose_parameter;
precondition check_new_parameter, check_parameter_order, check_parameter_to_global,
    check_parameters_to_struct;
effect apply_new_parameter, apply_parameter_order, apply_parameter_to_global,
    apply_parameters_to_struct;

// motion.c
proposal propose_two_functions, propose_two_variables, propose_movable;
precondition check_swap_functions, check_swap_variables, check_move_instruction, check_propagate_up,
    check_propagate_down;
effect apply_swap, apply_propagate_up, apply_propagate_down;

// hints.c
proposal propose_selection_control, propose_loop_control, propose_function_control, propose_weights;
precondition check_selection_control, check_loop_control, check_function_control, check_weights;
effect apply_merge_control, apply_function_control, apply_weights;

// donation.c
proposal propose_donation;
precondition check_donation;
effect apply_donation;

#endif
