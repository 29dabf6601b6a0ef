// Emits selects between values of any type, resources included.
#include "plugins/legalize/choices.h"

// NOLINTBEGIN(misc-no-recursion): one follows a type, whose depth is limited, and one halves a
// list.
static spvp_inst select_within(spvp_module* m, spvp_cursor at, spvp_inst condition, spvp_inst a,
                               spvp_inst b, int depth) {
  spvp_type type = spvp_type_of(m, a);
  uint32_t count = spvp_element_count(m, type);
  if (spvp_may_select(m, type) || !count || !depth) {
    spvp_inst fitting = spvp_condition_for(m, at, type, condition);
    return spvp_emit(m, at, SpvOpSelect, type, fitting, a, b);
  }
  spvp_list elements = {0};
  spvp_foreach_index (m, count, i) {
    spvp_inst of_a = spvp_emit_extract(m, at, a, i);
    spvp_inst of_b = spvp_emit_extract(m, at, b, i);
    spvp_push(m, &elements, select_within(m, at, condition, of_a, of_b, depth - 1));
  }
  return spvp_emit_span(m, at, SpvOpCompositeConstruct, type, spvp_list_span(&elements));
}

spvp_inst emit_select(spvp_module* m, spvp_cursor at, spvp_inst condition, spvp_inst if_true,
                      spvp_inst if_false) {
  enum { DEEPEST_TYPE = 32 };
  return select_within(m, at, condition, if_true, if_false, DEEPEST_TYPE);
}

// The values have the numbers from `first` on.
static spvp_inst search(spvp_module* m, spvp_cursor at, spvp_inst index, spvp_span values,
                        uint32_t first) {
  if (values.count < 2) return values.count ? values.items[0] : 0;
  uint32_t half = values.count / 2;
  spvp_inst lower = search(m, at, index, spvp_slice(values, 0, half), first);
  spvp_inst upper = search(m, at, index, spvp_slice(values, half, UINT32_MAX), first + half);
  spvp_type type = spvp_type_of(m, index);
  spvp_inst bound = spvp_constant(m, type, first + half);
  SpvOp less = spvp_is_signed(m, type) ? SpvOpSLessThan : SpvOpULessThan;
  return emit_select(m, at, spvp_emit(m, at, less, spvp_bool_type(m), index, bound), lower, upper);
}
// NOLINTEND(misc-no-recursion)

spvp_inst emit_indexed_select(spvp_module* m, spvp_cursor at, spvp_inst index, spvp_span values) {
  return search(m, at, index, values, 0);
}
