// The function table that plugins call.
#include <string.h>

#include "core/host/analysis/analysis.h"
#include "core/host/analysis/induction.h"
#include "core/host/analysis/layout.h"
#include "core/host/analysis/locations.h"
#include "core/host/analysis/ranges/ranges.h"
#include "core/host/analysis/semantics.h"
#include "core/host/analysis/signedness.h"
#include "core/host/analysis/trips.h"
#include "core/host/analysis/uniformity/uniformity.h"
#include "core/host/codec/literal.h"
#include "core/host/edit/edit.h"
#include "core/host/edit/memory.h"
#include "core/host/ir/edit.h"
#include "core/host/ir/queries.h"
#include "core/host/ir/storage.h"
#include "core/host/ir/transaction.h"
#include "core/host/link/import.h"
#include "core/host/plugin/builders.h"
#include "core/host/plugin/counters.h"
#include "core/host/plugin/enablers.h"
#include "core/host/plugin/offered_analyses.h"
#include "core/host/plugin/rule_files.h"
#include "core/host/plugin/state.h"
#include "core/host/plugin/target.h"

// Checked mode moves the arrays after a write: after each in a small module, and in a large one
// seldom enough that the copying stays in proportion to the edits.
static spvp_inst wrote(spvp_module* m, spvp_inst result) {
  ir_module* ir = ir_of(m);
  plugin_count_call(ir);
  if (!ir->checked || m->failed) return result;
  if (ir->plugin_state->writes++ % (m->handle_bound / 256 + 1) == 0) ir_relocate(ir);
  return result;
}

static const spvp_value* option(spvp_module* m, const char* name) {
  static const spvp_value blank = {.string = "", .key = ""};
  const plugin_state* state = ir_of(m)->plugin_state;
  const char* item = state->options.items;
  for (uint32_t i = 0; i < state->options.count; i++, item += state->options.item_size) {
    if (!strcmp(((const spvp_option*)item)->name, name)) return &state->call->values[i];
  }
  ir_fail(ir_of(m), "it asked for the option '%s', which it does not declare", name);
  return &blank;
}

static const void* prepared(spvp_module* m) { return ir_of(m)->plugin_state->call->prepared; }

typedef struct addition {
  ir_module* ir;
  counter added;
} addition;

static void add_guarded(void* data) {
  const addition* a = data;
  counters_add(a->ir->plugin_state->call->counters, a->ir->heap, a->added.name, a->added.value);
}

static void add_to_counter(spvp_module* m, const char* name, uint32_t amount) {
  ir_module* ir = ir_of(m);
  if (!name || !*name) ir_fail(ir, "it added to a counter that has no name");
  if (ir->plugin_state->call->counters && !m->failed)
    ir_guard(ir, add_guarded, &(addition){ir, {name, amount}});
}

static uint32_t settings(spvp_module* m) {
  plugin_count_call(ir_of(m));
  return ir_of(m)->settings;
}

static spvp_inst emit(spvp_module* m, spvp_cursor at, SpvOp op, spvp_type type, spvp_span words) {
  return wrote(m, ir_emit(ir_of(m), at, op, type, words));
}

static spvp_inst intern(spvp_module* m, SpvOp opcode, spvp_type type, spvp_span words) {
  return wrote(m, ir_intern(ir_of(m), opcode, type, words));
}

static void rewrite(spvp_module* m, spvp_inst inst, SpvOp opcode, spvp_type type, spvp_span words) {
  ir_rewrite(ir_of(m), inst, opcode, type, words);
  wrote(m, 0);
}

static void set_operand(spvp_module* m, spvp_inst inst, uint32_t index, uint32_t word) {
  ir_set_operand(ir_of(m), inst, index, word);
  wrote(m, 0);
}

static void redirect_uses(spvp_module* m, spvp_inst from, spvp_inst to) {
  ir_redirect_uses(ir_of(m), from, to);
  wrote(m, 0);
}

static bool replace(spvp_module* m, spvp_inst inst, spvp_inst value) {
  return wrote(m, ir_replace(ir_of(m), inst, value));
}

static void remove_inst(spvp_module* m, spvp_inst inst) {
  ir_remove(ir_of(m), inst);
  wrote(m, 0);
}

static void move(spvp_module* m, spvp_inst inst, spvp_cursor to) {
  ir_move(ir_of(m), inst, to);
  wrote(m, 0);
}

static void move_tail(spvp_module* m, spvp_inst first, spvp_cursor to) {
  ir_move_tail(ir_of(m), first, to);
  wrote(m, 0);
}

static void clone_insts(spvp_module* m, spvp_span insts, spvp_cursor at, spvp_map* copies,
                        spvp_inst inlined_call) {
  ir_clone(ir_of(m), insts, at, copies, inlined_call);
  wrote(m, 0);
}

static uint32_t savepoint(spvp_module* m) { return ir_savepoint(ir_of(m)); }

static void roll_back(spvp_module* m, uint32_t to) {
  ir_roll_back(ir_of(m), to);
  wrote(m, 0);
}

static void renumber(spvp_module* m, const spvp_map* wishes) {
  ir_request_renumbering(ir_of(m), wishes);
}

static void describe_value(spvp_module* m, spvp_inst variable, spvp_inst value, spvp_cursor at) {
  ir_describe_value(ir_of(m), variable, value, at);
  wrote(m, 0);
}

static void describe_inlining(spvp_module* m, spvp_inst call, spvp_map* scratch) {
  ir_describe_inlining(ir_of(m), call, scratch);
  wrote(m, 0);
}

static void describe_part(spvp_module* m, spvp_inst variable, uint32_t index, spvp_inst part) {
  ir_describe_part(ir_of(m), variable, index, part);
  wrote(m, 0);
}

static const void* analysis(spvp_module* m, spvp_analysis which, spvp_function function) {
  plugin_count_call(ir_of(m));
  ir_of(m)->plugin_state->has_read_module |= analysis_is_of_module(which);
  const void* snapshot = analysis_for_plugin(ir_of(m), which, function);
  return snapshot ? snapshot : scratch_blank_analysis(m, which);
}

static bool precedes(spvp_module* m, spvp_inst a, spvp_inst b) {
  return ir_precedes(ir_of(m), a, b);
}

static bool is_preserved(spvp_module* m, spvp_inst inst) {
  const invocation* call = ir_of(m)->plugin_state->call;
  return call->is_preserved && call->is_preserved(call->preserve_data, inst);
}

static bool same_value(spvp_module* m, spvp_inst a, spvp_inst b) {
  plugin_count_call(ir_of(m));
  return analysis_same_value(ir_of(m), a, b);
}

static uint32_t float_limits(spvp_module* m, spvp_inst inst) {
  return analysis_float_limits(ir_of(m), inst);
}

static uint32_t fast_math(spvp_module* m, spvp_inst inst) {
  return analysis_fast_math(ir_of(m), inst);
}

static spvp_inst evaluate(spvp_module* m, spvp_inst context, SpvOp opcode, spvp_type type,
                          spvp_span words) {
  spvp_inst constant = analysis_evaluate(ir_of(m), context, opcode, type, words);
  if (constant) return wrote(m, constant);
  plugin_count_call(ir_of(m));
  return 0;
}

static bool parse_number(spvp_module* m, spvp_type type, const char* text, size_t length,
                         uint64_t* bits) {
  if (type >= m->handle_bound || !spvp_width(m, type) || spvp_lanes(m, type) != 1) return false;
  uint32_t declaration[] = {(spvp_operand_count(m, type) + 2) << 16 | spvp_opcode(m, type), 0,
                            spvp_operand(m, type, 0), spvp_operand(m, type, 1)};
  return literal_parse(literal_type_of(declaration), text, length, bits) == LITERAL_OK;
}

static spvp_stability stability(const spvp_module* m, spvp_inst pointer) {
  return analysis_stability((const ir_module*)m, pointer);
}

static bool may_alias(spvp_module* m, spvp_inst a, spvp_inst b) {
  plugin_count_call(ir_of(m));
  return analysis_may_alias(ir_of(m), a, b);
}

static bool points_to_volatile(const spvp_module* m, spvp_inst pointer) {
  return analysis_points_to_volatile((const ir_module*)m, pointer);
}

static bool is_uniform(spvp_module* m, spvp_inst value, spvp_inst at, SpvScope scope) {
  plugin_count_call(ir_of(m));
  ir_of(m)->plugin_state->has_read_module = true;
  return uniformity_of_value(m, value, at, scope);
}

static bool is_uniform_flow(spvp_module* m, spvp_inst at, SpvScope scope) {
  plugin_count_call(ir_of(m));
  ir_of(m)->plugin_state->has_read_module = true;
  return uniformity_of_flow(m, at, scope);
}

static uint64_t max_trips(spvp_module* m, spvp_block header) {
  plugin_state* state = ir_of(m)->plugin_state;
  if (!state->simulator) state->simulator = trips_new_simulator(m);
  return trips_bound(m, state->simulator, header);
}

static bool may_speculate(const spvp_module* m, spvp_inst inst) {
  return analysis_may_speculate((const ir_module*)m, inst);
}

static bool may_be_poison(const spvp_module* m, spvp_inst value) {
  return analysis_may_be_poison((const ir_module*)m, value);
}

static uint32_t edit_count(const spvp_module* m) { return ir_savepoint((const ir_module*)m); }

// The fuzzer has a table of its own, in which these do their jobs.
static uint32_t refuse_fuzzing(spvp_module* m) {
  ir_fail(ir_of(m), "only a transformation may call what <spvpass/fuzz.h> declares");
  return 0;
}

static uint32_t refuse_query(spvp_module* m, uint32_t word) {
  (void)word;
  return refuse_fuzzing(m);
}

static const spvp_module* refuse_donor(spvp_module* m, uint32_t index) {
  refuse_query(m, index);
  return NULL;
}

static void refuse_one(spvp_module* m, spvp_inst inst) { refuse_query(m, inst); }

static void refuse_two(spvp_module* m, spvp_inst inst, uint32_t word) {
  (void)word;
  refuse_query(m, inst);
}

const spvp_host host_table = {
    IR_READING_ENTRIES,
    BUILDER_ENTRIES,
    .random = refuse_query,
    .fresh_id = refuse_fuzzing,
    .donor = refuse_donor,
    .bind_id = refuse_two,
    .add_fact = refuse_two,
    .facts = refuse_query,
    .add_synonym = refuse_two,
    .next_synonym = refuse_query,
    .forget_facts = refuse_one,
    .report = plugin_report,
    .check_handle = plugin_check_handle,
    .note_literal = plugin_note_literal,
    .note_section = plugin_note_section,
    .option = option,
    .prepared = prepared,
    .add_to_counter = add_to_counter,
    .chosen_entry_point = caller_chosen_entry_point,
    .pass_user = caller_pass_user,
    .hand_back = caller_hand_back,
    .hand_back_module = caller_hand_back_module,
    .previous_stage = caller_previous_stage,
    .next_stage = caller_next_stage,
    .report_at = plugin_report_at,
    .target = target_view,
    .target_value = target_value,
    .target_lacks = target_lacks,
    .implies_capability = target_implies_capability,
    .require_version = target_require_version,
    .import_function = link_import_function,
    .call_library = link_call_library,
    .mark_non_uniform = edit_mark_non_uniform,
    .settings = settings,
    .alloc = scratch_alloc,
    .grow_list = scratch_grow_list,
    .new_map = scratch_new_map,
    .grow_map = scratch_grow_map,
    .grow_vector = scratch_grow_vector,
    .small_get = scratch_small_get,
    .small_slot = scratch_small_slot,
    .emit = emit,
    .intern = intern,
    .rewrite = rewrite,
    .set_operand = set_operand,
    .redirect_uses = redirect_uses,
    .replace = replace,
    .remove = remove_inst,
    .move = move,
    .move_tail = move_tail,
    .clone = clone_insts,
    .savepoint = savepoint,
    .roll_back = roll_back,
    .renumber = renumber,
    .describe_value = describe_value,
    .describe_part = describe_part,
    .describe_inlining = describe_inlining,
    .analysis = analysis,
    .precedes = precedes,
    .is_preserved = is_preserved,
    .same_value = same_value,
    .fast_math = fast_math,
    .float_limits = float_limits,
    .read_rules = plugin_read_rules,
    .find_rules = plugin_find_rules,
    .evaluate = evaluate,
    .list_enablers = plugin_list_enablers,
    .grammar_shows_capability = plugin_grammar_shows_capability,
    .grammar_shows_extension = plugin_grammar_shows_extension,
    .parse_number = parse_number,
    .stability = stability,
    .may_alias = may_alias,
    .points_to_volatile = points_to_volatile,
    .matters_unused = analysis_matters_unused,
    .is_uniform = is_uniform,
    .is_uniform_flow = is_uniform_flow,
    .get_analysis = offered_get,
    .int_range = ranges_of_int,
    .float_range = ranges_of_float,
    .induction = induction_for_plugin,
    .max_trips = max_trips,
    .may_be_discarded = analysis_may_be_discarded,
    .may_speculate = may_speculate,
    .may_be_poison = may_be_poison,
    .signs_agree = analysis_signs_agree,
    .layout_of = layout_of_type,
    .count_locations = locations_of_all_types,
    .location_components = locations_components,
    .is_arrayed = locations_variable_is_arrayed,
    .variable_has = analysis_variable_has,
    .new_simulator = trips_new_simulator,
    .count_trips = trips_count,
    .simulate_loop = trips_simulate_loop,
    .seek_trip = trips_seek,
    .run_trip = trips_run,
    .carried_constant = trips_carried_constant,
    .list_predecessors = edit_list_predecessors,
    .set_branch = edit_set_branch,
    .swap_targets = edit_swap_targets,
    .rename_predecessor = edit_rename_predecessor,
    .split_block = edit_split_block,
    .empty_loop_header = edit_empty_loop_header,
    .rejoin_sampled_image = edit_rejoin_sampled_image,
    .join_blocks = edit_join_blocks,
    .run_once = edit_run_once,
    .add_phi = edit_add_phi,
    .add_edges = edit_add_edges,
    .remove_edge = edit_remove_edge,
    .redirect_edge = edit_redirect_edge,
    .split_edge = edit_split_edge,
    .add_preheader = edit_add_preheader,
    .keeps_dominance = analysis_keeps_dominance,
    .repair_ssa = edit_repair_ssa,
    .condition_for = edit_condition_for,
    .mend_phis = edit_mend_phis,
    .remove_unreachable = edit_remove_unreachable,
    .pop_construct = edit_pop_construct,
    .merge_phi = edit_merge_phi,
    .push_construct = edit_push_construct,
    .push_arm = edit_push_arm,
    .loop_phi = edit_loop_phi,
    .break_loop = edit_break_loop,
    .edit_count = edit_count,
    .mark_call_tree = edit_mark_call_tree,
    .update_function_type = edit_update_function_type,
    .remove_parameter = edit_remove_parameter,
    .hoist_variable = edit_hoist_variable,
    .note_writes = edit_note_writes,
    .may_change = edit_may_change,
    .random_block = edit_random_block,
    .random_inst = edit_random_inst,
    .random_in = edit_random_in,
    .is_available_before = edit_is_available_before,
    .list_values_before = edit_list_values_before,
    .never_runs = edit_never_runs,
    .path_start = edit_path_start,
    .list_pointers = edit_list_pointers,
    .selects_descriptor = edit_selects_descriptor,
    .derives_resource = edit_derives_resource,
    .implied_pointer_type = edit_implied_pointer_type,
    .retype_variable = edit_retype_variable,
    .emit_part = edit_emit_part,
    .reorder_members = edit_reorder_members,
    .mask_index = edit_mask_index,
    .set_mask_bit = edit_set_mask_bit,
    .alignment = edit_alignment,
    .split_copy = edit_split_copy,
    .capability_named = plugin_capability_named,
};
