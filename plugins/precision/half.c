// Does relaxed arithmetic in 16-bit floats. The chosen instructions change type in place, and a
// value that crosses between the widths is converted once, right after its definition.

#include "plugins/precision/precision.h"

typedef struct converter {
  spvp_module* m;
  spvp_function function;
  spvp_list chosen;
  spvp_map* is_chosen;
  spvp_map* waiting;    // one more than the operands of a move that are not yet chosen
  spvp_map* converted;  // from a value to its conversion to the other width
} converter;

// Structs, arrays and floats of other widths keep their types, so an instruction that has such an
// operand has to keep its own type too.
static bool may_change_width(const spvp_module* m, spvp_inst inst, role r) {
  if (r == ROLE_FETCHES || !works_on_singles(m, inst, r)) return false;
  spvp_foreach_input (m, inst, input) {
    spvp_type type = spvp_type_of(m, input);
    if (type && !is_single(m, type) && !spvp_is_int(m, type) && !spvp_is_bool(m, type))
      return false;
  }
  return true;
}

static void choose(converter* c, spvp_inst inst) {
  if (spvp_mark(c->m, c->is_chosen, inst)) spvp_push(c->m, &c->chosen, inst);
}

// Is called for each use of a chosen value. A move or a comparison is chosen once all its float
// operands are. If it is RelaxedPrecision itself, one operand is enough.
static void consider_user(converter* c, spvp_inst user) {
  spvp_module* m = c->m;
  uint32_t waiting = spvp_get(c->waiting, user);
  if (!waiting) {
    role r = role_of(m, user);
    waiting = UINT32_MAX;
    if (r != ROLE_COMPUTES && may_change_width(m, user, r)) {
      waiting = 1;
      spvp_foreach_input (m, user, input) waiting += is_single(m, spvp_type_of(m, input));
      if (spvp_is(m, user, SPVP_RELAXED_PRECISION)) waiting = 2;
    }
  }
  if (waiting > 1) spvp_put(m, c->waiting, user, --waiting);
  if (waiting == 1) choose(c, user);
}

static void choose_all(converter* c) {
  spvp_module* m = c->m;
  c->chosen.count = 0;
  spvp_foreach_inst (m, c->function, inst) {
    if (!spvp_is(m, inst, SPVP_RELAXED_PRECISION) || role_of(m, inst) != ROLE_COMPUTES) continue;
    if (may_change_width(m, inst, ROLE_COMPUTES)) choose(c, inst);
  }
  spvp_foreach (c->chosen, inst) {
    if (!is_single(m, spvp_type_of(m, inst))) continue;
    spvp_foreach_user (m, inst, user) consider_user(c, user);
  }
}

static spvp_type with_width(spvp_module* m, spvp_type type, uint32_t width) {
  uint32_t lanes = spvp_lanes(m, spvp_column_type(m, type));
  spvp_type vector = spvp_vector_type(m, spvp_float_type(m, width), lanes);
  if (spvp_opcode(m, type) != SpvOpTypeMatrix) return vector;
  return spvp_intern(m, SpvOpTypeMatrix, 0, vector, spvp_element_count(m, type));
}

static spvp_cursor after_definition(const converter* c, spvp_inst value) {
  const spvp_module* m = c->m;
  spvp_inst home = spvp_parent(m, value);
  if (spvp_opcode(m, home) != SpvOpLabel) return spvp_at_body(m, spvp_entry_block(m, c->function));
  return spvp_opcode(m, value) == SpvOpPhi ? spvp_at_body(m, home) : spvp_after(m, value);
}

static spvp_inst convert_vector(spvp_module* m, spvp_cursor at, spvp_inst value, spvp_type type) {
  if (spvp_opcode(m, value) == SpvOpUndef) return spvp_undef(m, type);
  spvp_inst source = spvp_opcode(m, value) == SpvOpFConvert ? spvp_source(m, value) : 0;
  if (spvp_type_of(m, source) == type) return source;
  spvp_inst converted = spvp_emit(m, at, SpvOpFConvert, type, value);
  spvp_inst constant = spvp_is(m, value, SPVP_CONSTANT) ? spvp_fold(m, converted) : 0;
  if (constant) spvp_remove(m, converted);
  return constant ? constant : converted;
}

// No instruction converts a whole matrix.
static spvp_inst convert_matrix(spvp_module* m, spvp_cursor at, spvp_inst value, spvp_type type) {
  spvp_list columns = {0};
  spvp_foreach_index (m, spvp_element_count(m, type), i) {
    spvp_inst column = spvp_constant_element(m, value, i);
    if (!column) column = spvp_emit_extract(m, at, value, i);
    spvp_push(m, &columns, convert_vector(m, at, column, spvp_matrix_column(m, type)));
  }
  return spvp_emit_span(m, at, SpvOpCompositeConstruct, type, spvp_list_span(&columns));
}

static spvp_inst convert(converter* c, spvp_inst value, spvp_type type) {
  spvp_inst result = spvp_get(c->converted, value);
  if (result) return result;
  spvp_cursor at = after_definition(c, value);
  result = spvp_opcode(c->m, type) == SpvOpTypeMatrix ? convert_matrix(c->m, at, value, type)
                                                      : convert_vector(c->m, at, value, type);
  spvp_put(c->m, c->converted, value, result);
  return result;
}

static void narrow_operands(converter* c, spvp_inst inst) {
  spvp_module* m = c->m;
  spvp_foreach_reference (m, inst, i) {
    spvp_inst value = spvp_operand(m, inst, i);
    if (!is_single(m, spvp_type_of(m, value)) || spvp_get(c->is_chosen, value)) continue;
    spvp_set_operand(m, inst, i, convert(c, value, with_width(m, spvp_type_of(m, value), 16)));
  }
}

static void narrow_result(converter* c, spvp_inst inst) {
  spvp_module* m = c->m;
  spvp_type wide = spvp_type_of(m, inst);
  if (!is_single(m, wide)) return;
  spvp_set_operand(m, inst, SPVP_RESULT_TYPE, with_width(m, wide, 16));
  // The uses are listed first, because the conversion adds one.
  spvp_list outside = {0};
  spvp_foreach_use (m, inst, use) {
    if (!spvp_get(c->is_chosen, spvp_user(m, use))) spvp_push(m, &outside, use);
  }
  spvp_foreach (outside, use) spvp_set_use(m, use, convert(c, inst, wide));
}

spvp_status convert_to_half(spvp_module* m) {
  converter c = {m, .is_chosen = spvp_new_map(m), .waiting = spvp_new_map(m),
                 .converted = spvp_new_map(m)};
  spvp_foreach_function (m, function) {
    c.function = function;
    spvp_clear(c.converted);
    choose_all(&c);
    if (c.chosen.count) spvp_add_capability(m, SpvCapabilityFloat16);
    spvp_foreach (c.chosen, inst) narrow_operands(&c, inst);
    spvp_foreach (c.chosen, inst) narrow_result(&c, inst);
  }
  spvp_foreach_in (m, SPVP_DECORATIONS, inst) {
    if (spvp_opcode(m, inst) == SpvOpDecorate &&
        spvp_decoration_kind(m, inst) == SpvDecorationRelaxedPrecision) {
      spvp_remove(m, inst);
    }
  }
  return SPVP_OK;
}
