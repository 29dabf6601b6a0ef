// Finds out what extraction needs to know about a module, whatever its constants turn out to be.
#include "core/host/variant/source.h"

#include "core/host/analysis/analysis.h"

static bool refers_to_code(const spvp_module* m, spvp_inst inst, uint32_t first_operand) {
  spvp_foreach_reference (m, inst, i) {
    if (i >= first_operand && is_code(m, spvp_operand(m, inst, i))) return true;
  }
  return false;
}

static bool has_separable_declarations(const ir_module* ir) {
  const spvp_module* m = &ir->view;
  // Decoration groups and imported functions depend on the handles that the module has now.
  if (ir->lifted_bound || ir->imported) return false;
  for (spvp_inst section = SPVP_CAPABILITIES; section <= SPVP_LOCATIONS; section++) {
    spvp_foreach_in (m, section, inst) {
      if (refers_to_code(m, inst, annotates_code(m, inst))) return false;
      if (section == SPVP_LOCATIONS && spvp_is_used(m, inst)) return false;
    }
  }
  return true;
}

// A continue construct that is entered is copied as far as its edges lead, so they must lead to its
// back edge.
static bool has_whole_continue_constructs(ir_module* ir, spvp_function function) {
  const spvp_cfg* cfg = analysis_cfg(ir, function);
  const spvp_constructs* constructs = analysis_constructs(ir, function);
  spvp_foreach_block (&ir->view, function, block) {
    const spvp_construct* place = spvp_construct_of(constructs, block);
    if (place->continuing && !place->continue_of && !spvp_is_reachable(cfg, block)) return false;
  }
  return true;
}

static bool is_back_edge(const spvp_module* m, const spvp_constructs* constructs, spvp_block from,
                         spvp_block to) {
  return spvp_continue_target(m, to) && spvp_tree_contains(&constructs->dominators, to, from);
}

// Lists the rows in the function's own layout. False if an edge leads backwards in it.
static bool take_layout(ir_module* ir, spvp_function function, const spvp_constructs* constructs,
                        word_vec* rows) {
  const spvp_module* m = &ir->view;
  bool* is_listed = ARENA_NEW(&ir->scratch, bool, constructs->nesting.rows.count);
  spvp_foreach_block (m, function, block) {
    spvp_block merge = spvp_merge_block(m, block), target = spvp_continue_target(m, block);
    if (merge && is_listed[ir_row(ir, merge)]) return false;
    if (target && is_listed[ir_row(ir, target)]) return false;
    spvp_foreach_successor (m, block, to) {
      if (is_listed[ir_row(ir, to)] && !is_back_edge(m, constructs, block, to)) return false;
    }
    is_listed[ir_row(ir, block)] = true;
    vec_push(ir->heap, rows, ir_row(ir, block));
  }
  return true;
}

static function_order order_of(ir_module* ir, spvp_function function) {
  const spvp_constructs* constructs = analysis_constructs(ir, function);
  word_vec rows = {0};
  arena mark = ir->scratch;
  if (!take_layout(ir, function, constructs, &rows)) {
    rows.count = 0;
    spvp_foreach (constructs->nesting.preorder, block) vec_push(ir->heap, &rows, ir_row(ir, block));
  }
  arena_rewind(&ir->scratch, mark);
  return (function_order){constructs, spvp_span_of(rows.items, rows.count)};
}

bool variant_source_of(ir_module* ir, variant_source* source) {
  const spvp_module* m = &ir->view;
  if (!spvp_is_structured(m) || !has_separable_declarations(ir)) return false;
  function_order* functions = heap_zeroed(ir->heap, ir->functions.count, sizeof *functions);
  spvp_foreach_function (m, function) {
    if (!spvp_entry_block(m, function)) continue;
    if (!has_whole_continue_constructs(ir, function)) return false;
    functions[ir_row(ir, function)] = order_of(ir, function);
  }
  *source = (variant_source){.code = ir, .functions = functions, .declarations = ir};
  return true;
}
