// Revalidates a module after a pass, at a cost in proportion to what the pass did.
//
// An edit in a function puts the instruction, its users and its decorations up for checking, and
// has that function's order and dominance walked again. New and removed globals are checked singly.
// An edit to a global that other things may depend on is rare, and has everything checked.
#include "core/host/ir/transaction.h"
#include "core/host/validate/rules.h"

typedef struct review {
  validator* v;
  spvp_inst first_new;
  uint8_t* marks;     // by handle
  word_vec suspects;  // the live instructions to check
  bool needs_everything, needs_interfaces, needs_global_order, has_new_types;
} review;

enum { SUSPECTED = 1, TOUCHED = 2 };

static void suspect(review* r, spvp_inst inst) {
  if (r->marks[inst] & SUSPECTED || spvp_is_removed(r->v->m, inst)) return;
  r->marks[inst] |= SUSPECTED;
  vec_push(r->v->ir->heap, &r->suspects, inst);
}

static void suspect_attachments(review* r, spvp_inst inst) {
  spvp_foreach_attachment (r->v->m, inst, use) suspect(r, spvp_user(r->v->m, use));
}

static void suspect_users(review* r, spvp_inst inst) {
  spvp_foreach_use (r->v->m, inst, use) suspect(r, spvp_user(r->v->m, use));
  suspect_attachments(r, inst);
}

static void note_annotation(review* r, spvp_inst annotation) {
  const spvp_module* m = r->v->m;
  spvp_inst target = spvp_operand(m, annotation, 0);
  // An entry point may have had its size from a WorkgroupSize constant.
  if (is_constant(m, target) && spvp_decoration_kind(m, annotation) == SpvDecorationBuiltIn)
    r->needs_everything = true;
  if (spvp_is_removed(m, target)) return;
  if (spvp_is_global(m, target) && target < r->first_new) r->needs_everything = true;
  if (spvp_is_global(m, target)) r->needs_interfaces = true;
  suspect(r, target);
  suspect_attachments(r, target);
}

static void note_global(review* r, spvp_inst inst, ir_touch how, spvp_inst section) {
  const spvp_module* m = r->v->m;
  bool is_new = inst >= r->first_new;
  switch (section) {
    case SPVP_SOURCES:
      r->needs_global_order = true;
      break;
    case SPVP_NAMES:
    case SPVP_PROCESSES:
    case SPVP_LOCATIONS:
      break;
    case SPVP_DECORATIONS:
      if (!is_new && how != IR_TOUCH_REMOVED) r->needs_everything = true;
      note_annotation(r, inst);
      break;
    case SPVP_GLOBALS:
    case SPVP_FUNCTIONS:
      if (has_capability(r->v, SpvCapabilityGraphARM)) r->needs_everything = true;
      if (spvp_opcode(m, inst) == SpvOpTypeForwardPointer || is_commentary(m, inst))
        r->needs_global_order = true;
      if (spvp_is_removed(m, inst)) break;
      r->needs_global_order = true;
      if (!is_new && !is_commentary(m, inst)) r->needs_everything = true;
      if (spvp_is(m, inst, SPVP_TYPE)) r->has_new_types = true;
      if (is_variable(m, inst) || spvp_opcode(m, inst) == SpvOpFunction) r->needs_interfaces = true;
      if (spvp_storage_class(m, inst) == SpvStorageClassPhysicalStorageBuffer) {
        r->needs_interfaces = true;
      }
      break;
    default:
      r->needs_everything = true;
  }
}

// Some rules about a value look at its users, and some about entry points at what they use.
static void note_operands(review* r, spvp_inst inst) {
  const spvp_module* m = r->v->m;
  spvp_foreach_reference (m, inst, i) {
    spvp_inst operand = spvp_operand(m, inst, i);
    SpvOp opcode = spvp_opcode(m, operand);
    if (spvp_is_global(m, operand)) {
      if (opcode == SpvOpFunction || is_variable(m, operand) ||
          spvp_is(m, operand, SPVP_EXPORTED)) {
        r->needs_interfaces = true;
      }
    } else if (opcode == SpvOpSampledImage) {
      suspect(r, operand);
    } else if (opcode == SpvOpFConvert) {
      suspect_attachments(r, operand);
    }
  }
}

static void note_touch(void* data, spvp_inst inst, ir_touch how, spvp_inst left) {
  review* r = data;
  const spvp_module* m = r->v->m;
  spvp_inst parent = spvp_parent(m, inst);
  if (left && left <= SPVP_LOCATIONS) note_global(r, inst, how, left);
  if (spvp_is_global(m, inst)) note_global(r, inst, how, parent);
  if (r->needs_everything || r->marks[inst] & TOUCHED) return;
  r->marks[inst] |= TOUCHED;
  suspect_users(r, inst);
  if (!parent) return;
  suspect(r, inst);
  if (parent < SPVP_GLOBALS) return;
  note_operands(r, inst);
  if (spvp_opcode(m, inst) == SpvOpFunctionParameter) suspect_users(r, parent);
  if (spvp_opcode(m, inst) != SpvOpLabel || how != IR_TOUCH_MOVED) return;
  spvp_foreach_in (m, inst, member) suspect(r, member);
}

// Rules follow a pointer back to its variable, and an image back to its load.
static void follow_derived_values(review* r) {
  const spvp_module* m = r->v->m;
  for (uint32_t i = 0; i < r->suspects.count; i++) {
    spvp_inst inst = r->suspects.items[i];
    SpvOp kind = spvp_opcode(m, spvp_type_of(m, inst));
    if (spvp_is_pointer(m, spvp_type_of(m, inst)) ||
        (kind >= SpvOpTypeImage && kind <= SpvOpTypeSampledImage)) {
      suspect_users(r, inst);
    }
  }
}

static const ir_function* record_of(const review* r, spvp_function function) {
  return ir_function_of(r->v->ir, function);
}

static bool is_edited(const review* r, spvp_function function) {
  return function >= r->first_new || record_of(r, function)->body_epoch > ir_begin_epoch(r->v->ir);
}

static void review_forms(review* r) {
  validator* v = r->v;
  check_forms_of(v, spvp_span_of(r->suspects.items, r->suspects.count));
  if (v->is_malformed) return;
  check_sections(v);
  if (r->needs_global_order) check_global_order(v);
  spvp_foreach_function (v->m, function) {
    if (is_edited(r, function)) check_blocks(v, function);
  }
}

static void review_declarations(review* r) {
  validator* v = r->v;
  // Whether a type is unique, and how deeply it nests, depends on the others.
  if (r->has_new_types) {
    spvp_foreach_in (v->m, SPVP_GLOBALS, inst) {
      if (spvp_is(v->m, inst, SPVP_TYPE)) check_declaration(v, inst);
    }
  }
  spvp_foreach (r->suspects, inst) {
    if (!spvp_is(v->m, inst, SPVP_TYPE)) check_declaration(v, inst);
  }
}

static void review_function(review* r, spvp_function function) {
  validator* v = r->v;
  const ir_function* record = record_of(r, function);
  bool is_reached_anew = record->validated_reach != reach_signature(v, function);
  enter_function(v, function);
  if (is_reached_anew || is_edited(r, function)) {
    check_function(v, function);
    // Whether it may have a body depends on its linkage.
    if (!spvp_entry_block(v->m, function) || spvp_is(v->m, function, SPVP_DECORATED))
      r->needs_interfaces = true;
  }
  if (is_reached_anew) check_function_code(v, function);
  if (is_reached_anew || record->cfg_epoch > ir_begin_epoch(v->ir)) check_structure(v, function);
}

static void review_instructions(review* r) {
  validator* v = r->v;
  const spvp_module* m = v->m;
  spvp_foreach_function (m, function) review_function(r, function);
  spvp_foreach (r->suspects, inst) {
    spvp_function function = spvp_function_of(m, inst);
    if (function != v->function) enter_function(v, function);
    if (!function) {
      check_global(v, inst);
    } else if (inst == function) {
      check_function(v, function);
    } else if (spvp_parent(m, inst) != function) {
      check_code(v, inst);
    }
  }
  enter_function(v, 0);
}

static void review_suspects(review* r) {
  validator* v = r->v;
  follow_derived_values(r);
  review_forms(r);
  if (v->is_malformed) return;
  find_entry_points(v);
  review_declarations(r);
  if (v->is_malformed) return;
  review_instructions(r);
  if (r->needs_interfaces && !v->finding_count) {
    if (r->needs_global_order) check_global_count(v);
    check_interfaces(v);
  }
  check_variable_pointers(v);
  if (!v->finding_count) remember_reach(v);
}

static void check_changes(validator* v) {
  heap* h = v->ir->heap;
  review r = {.v = v, .first_new = ir_first_new_handle(v->ir)};
  r.marks = heap_zeroed(h, v->m->handle_bound, 1);
  r.needs_everything = ir_version_was_raised(v->ir);
  ir_visit_touched(v->ir, note_touch, &r);
  if (r.needs_everything) {
    check_module(v);
  } else {
    review_suspects(&r);
  }
  vec_free(h, &r.suspects);
  heap_free(h, r.marks);
}

// In checked mode the full validation has the last word.
static void cross_check(validator* v, const char* culprit, diag_sink* sink) {
  validator full;
  validator_open(&full, v->ir, v->options);
  check_module(&full);
  if (!full.finding_count != !v->finding_count) {
    diag_error(sink, "Internal error: after %s, only the %s validation finds a fault.", culprit,
               full.finding_count ? "full" : "incremental");
  }
  if (v->finding_count) {
    validator_close(&full);
    return;
  }
  validator_close(v);
  *v = full;
}

bool validate_changes(ir_module* ir, const validate_options* options, const char* culprit,
                      const uint32_t* input_lines, diag_sink* sink) {
  validator v;
  validator_open(&v, ir, options);
  check_changes(&v);
  if (ir->checked) cross_check(&v, culprit, sink);
  if (v.finding_count) {
    describe_findings(&v);
    ir_abort(ir);
    emit_findings(&v, culprit, input_lines, sink);
  }
  validator_close(&v);
  return !v.finding_count;
}
