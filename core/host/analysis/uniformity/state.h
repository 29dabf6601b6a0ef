// What the files of the uniformity analysis share. They turn the code into constraints for the
// solver, and call each other in this order: uniformity.c, control.c and values.c, sources.c. All
// of it needs a heap_guard.
#ifndef CORE_HOST_ANALYSIS_UNIFORMITY_STATE_H
#define CORE_HOST_ANALYSIS_UNIFORMITY_STATE_H

#include "core/host/analysis/edit_log.h"
#include "core/host/analysis/uniformity/solver.h"

// The node of a pointer to a function's variable stands for the contents, and that of a branch for
// its condition.
typedef struct value_record {
  node_id node;
  spvp_block varies_in;  // the header of the innermost loop whose trips may change it
  bool is_described;
  bool is_written;    // a parameter that points to a variable, which the function may change
  bool is_read_only;  // a buffer
} value_record;

// The nodes of a block. Each tells where invocations agree on something.
typedef enum block_node {
  BLOCK_EDGE,   // given that they ran its immediate dominator: the edge by which they enter, if any
  BLOCK_REACH,  // given that they ran the block above it (see control.c): whether they get here
  BLOCK_ENTRY,  // given that they called the function: whether they get here, back edges aside
  BLOCK_FLOW,   // the same for every run of the block
  BLOCK_EXIT,   // for a loop's header: the trip on which they leave
  BLOCK_NODE_COUNT,
} block_node;

typedef struct function_record {
  node_id summary;      // its result, and what it writes through its parameters
  node_id calls;        // the flow at its calls
  node_id block_nodes;  // the first of BLOCK_NODE_COUNT for each row
  uint64_t epoch;       // one more than the clock when it was described; 0 if it was not
  bool may_terminate, has_several_returns, is_irreducible;
  bool is_relied_on;  // a call was described with what is known of it now
} function_record;

typedef struct uniformity {
  ir_module* ir;
  const spvp_module* m;
  edit_log log;
  struct solver solver;
  VEC(value_record) values;        // by handle
  VEC(function_record) functions;  // by row
  bool is_structured, is_fragment_only;
  scope_set lasting;  // the scopes whose members stay the same while a shader runs
  bool is_outdated;   // an edit has undone what calls relied on, so all must be described again

  // The function at hand.
  function_record* function;
  const spvp_cfg* cfg;
  const spvp_tree* dominators;
  const spvp_loops* loops;
  const spvp_constructs* constructs;  // NULL unless `is_structured`
} uniformity;

static inline function_record* record_of_function(const uniformity* u, spvp_function function) {
  return &u->functions.items[ir_row(u->ir, function)];
}

static inline node_id node_of_block(const uniformity* u, spvp_block block, block_node which) {
  return u->function->block_nodes + spvp_row(&u->cfg->rows, block) * BLOCK_NODE_COUNT + which;
}

static inline bool is_in_cycle_of(const uniformity* u, spvp_block header, spvp_block block) {
  return spvp_tree_contains(&u->loops->nesting, header, block);
}

// A structured loop also holds the blocks that end in a break. Each trip may run those by itself.
static inline spvp_block loop_outside(const uniformity* u, spvp_block block) {
  return u->constructs ? spvp_construct_of(u->constructs, block)->loop
                       : spvp_tree_parent(&u->loops->nesting, block);
}

static inline spvp_block loop_around(const uniformity* u, spvp_block block) {
  bool is_header = spvp_loop_of(u->loops, block) == block || spvp_continue_target(u->m, block);
  return is_header ? block : loop_outside(u, block);
}

// sources.c

void sources_read_module(uniformity* u);
node_id node_of_value(uniformity* u, spvp_inst value);
// The scopes that a decoration promises.
scope_set sources_promised(const uniformity* u, spvp_inst value);
// The most that the result of an instruction can have, if all that it depends on is uniform. That
// is its operands from `*first_operand` on.
scope_set sources_limit(uniformity* u, spvp_inst inst, uint32_t* first_operand);

// control.c

// Whether the instruction, which is no terminator, may end the invocation.
bool control_may_terminate(uniformity* u, spvp_inst inst);
void control_describe(uniformity* u, spvp_function function);
// The conditional branch that alone decides by which edge a block is entered; or 0.
spvp_inst control_deciding_branch(const uniformity* u, spvp_block block);
// The node for the edge by which invocations that are together entered a block.
node_id control_choice(uniformity* u, spvp_block block);

// values.c

spvp_block values_find_loop(const uniformity* u, spvp_inst inst);
void values_describe_parameters(uniformity* u, spvp_function function);
void values_describe(uniformity* u, spvp_inst inst);

#endif
