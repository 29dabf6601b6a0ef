// Sorts instructions into classes, and weighs them. Both arms of a branch count in full, as they do
// where invocations diverge, and a call costs what its callee does, so inlining gains only the
// call.
#include <math.h>

#include "core/cli/metrics/estimates.h"

#define NO_CLASS BUILT_IN_METRIC_COUNT

enum { EFFECT_COST = 4, MEMORY_COST = 4, TEXTURE_COST = 16, DECISION_COST = 2 };
// One deep nest must not outweigh the rest of a corpus.
enum { MAX_RUNS = 4096, MAX_COPIES = 4096 };

static built_in_metric class_of(const ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  SpvOp opcode = spvp_opcode(m, inst);
  if (spvp_is(m, inst, SPVP_TERMINATOR) || opcode == SpvOpFunctionCall) return METRIC_CONTROL_FLOW;
  spvp_set set = spvp_set_of(m, inst);
  if (set)
    return set == SPVP_SET_DEBUG_INFO || set == SPVP_SET_NON_SEMANTIC ? NO_CLASS : METRIC_ALU;
  switch (grammar_opcode(ir->grammar, opcode)->op_class) {
    case CLASS_Memory:
    case CLASS_Atomic:
      return opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR ? NO_CLASS
                                                                          : METRIC_MEMORY;
    case CLASS_Image:
      return opcode == SpvOpSampledImage || opcode == SpvOpImage ? NO_CLASS : METRIC_TEXTURE;
    case CLASS_Control_Flow:
      return NO_CLASS;
    default:
      return opcode == SpvOpUndef || spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS)
                 ? NO_CLASS
                 : METRIC_ALU;
  }
}

void count_classes(const ir_module* ir, uint32_t counts[BUILT_IN_METRIC_COUNT]) {
  const spvp_module* m = &ir->view;
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) {
      built_in_metric which = class_of(ir, inst);
      if (which != NO_CLASS) counts[which]++;
    }
  }
}

static uint32_t scalars_in(const spvp_module* m, spvp_type type) {
  bool is_matrix = spvp_opcode(m, type) == SpvOpTypeMatrix;
  return is_matrix ? spvp_operand(m, type, 1) * spvp_lanes(m, spvp_operand(m, type, 0))
                   : spvp_lanes(m, type);
}

static uint32_t alu_weight(const ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  SpvOp opcode = spvp_opcode(m, inst);
  if (grammar_opcode(ir->grammar, opcode)->op_class == CLASS_Composite) return 1;
  // A dot product works on more scalars than it gives.
  uint32_t most = scalars_in(m, spvp_type_of(m, inst));
  spvp_foreach_reference (m, inst, i) {
    uint32_t scalars = scalars_in(m, spvp_type_of(m, spvp_operand(m, inst, i)));
    if (scalars > most) most = scalars;
  }
  return most;
}

static uint32_t memory_weight(const spvp_module* m, spvp_inst inst) {
  if (!spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS)) return 1;
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, spvp_operand(m, inst, 0)));
  return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ? 1 : MEMORY_COST;
}

static uint32_t weight_of(const ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  SpvOp opcode = spvp_opcode(m, inst);
  switch (class_of(ir, inst)) {
    case METRIC_ALU:
      return alu_weight(ir, inst);
    case METRIC_MEMORY:
      return memory_weight(m, inst);
    case METRIC_TEXTURE:
      return TEXTURE_COST;
    case METRIC_CONTROL_FLOW:
      return opcode == SpvOpBranchConditional || opcode == SpvOpSwitch ? DECISION_COST : 1;
    default: {
      opcode_class kind = grammar_opcode(ir->grammar, opcode)->op_class;
      bool is_free = kind == CLASS_Control_Flow || kind == CLASS_Memory || kind == CLASS_Image ||
                     opcode == SpvOpUndef || spvp_set_of(m, inst);
      return is_free ? 0 : EFFECT_COST;
    }
  }
}

static double estimate_trips(spvp_module* m, spvp_simulator* simulator, spvp_block header) {
  enum { GUESSED_TRIPS = 8, MAX_TRIPS = 1024 };
  uint32_t trips = spvp_count_trips(m, simulator, header, MAX_TRIPS);
  return trips == SPVP_UNKNOWN_TRIPS ? GUESSED_TRIPS : fmax(trips, 1);
}

// How often a function runs, and along how many chains of calls: its copies, if all were inlined.
typedef struct frequency {
  double runs, copies;
} frequency;

// Also passes the frequency on to the callees, by their rows.
static double function_cost(ir_module* ir, spvp_simulator* simulator, spvp_function function,
                            frequency* frequencies) {
  spvp_module* m = &ir->view;
  frequency own = frequencies[ir_row(ir, function)];
  const spvp_loops* loops = spvp_get_loops(m, function);
  const spvp_rows* rows = &loops->nesting.rows;
  double* runs = spvp_alloc(m, double, rows->count);
  if (!runs) return 0;
  runs[0] = own.runs;
  double total = 0;
  spvp_foreach (loops->nesting.preorder, block) {
    double times = runs[spvp_row(rows, spvp_tree_parent(&loops->nesting, block))];
    if (spvp_loop_of(loops, block) == block) times *= estimate_trips(m, simulator, block);
    times = runs[spvp_row(rows, block)] = fmin(times, MAX_RUNS * fmin(own.copies, MAX_COPIES));
    spvp_foreach_in (m, block, inst) {
      total += times * weight_of(ir, inst);
      if (spvp_opcode(m, inst) != SpvOpFunctionCall) continue;
      frequency* callee = &frequencies[ir_row(ir, spvp_operand(m, inst, 0))];
      *callee = (frequency){callee->runs + times, callee->copies + fmin(own.copies, MAX_COPIES)};
    }
  }
  return total;
}

static bool is_root(const spvp_module* m, spvp_function function) {
  spvp_foreach_use (m, function, use) {
    if (spvp_opcode(m, spvp_user(m, use)) == SpvOpEntryPoint) return true;
  }
  return spvp_is(m, function, SPVP_EXPORTED);
}

double estimate_cost(spvp_module* m) {
  ir_module* ir = ir_of(m);
  const spvp_call_graph* calls = spvp_get_call_graph(m);
  spvp_simulator* simulator = spvp_new_simulator(m);
  frequency* frequencies = spvp_alloc(m, frequency, ir->functions.count);
  if (!frequencies) return 0;
  double total = 0;
  // Callers come first, so a recursive call adds nothing.
  for (uint32_t i = calls->order.count; i--;) {
    spvp_function function = calls->order.items[i];
    frequency* own = &frequencies[ir_row(ir, function)];
    if (is_root(&ir->view, function)) *own = (frequency){own->runs + 1, own->copies + 1};
    if (own->runs > 0 && spvp_entry_block(&ir->view, function))
      total += function_cost(ir, simulator, function, frequencies);
  }

  return total;
}
