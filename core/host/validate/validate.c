// Runs the rules on a module, phase by phase, and hands each instruction to its family.

#include "core/host/validate/rules.h"

void validator_open(validator* v, ir_module* ir, const validate_options* options) {
  const environment* env = options->env ? options->env : environment_universal(ir->view.version);
  *v = (validator){.m = &ir->view,
                   .ir = ir,
                   .grammar = ir->grammar,
                   .options = options,
                   .env = env,
                   .vulkan = env->family == FAMILY_VULKAN,
                   .opencl = env->family == FAMILY_OPENCL,
                   .opengl = env->family == FAMILY_OPENGL,
                   .version = ir->view.version,
                   .memory.heap = ir->heap,
                   .scratch.heap = ir->heap,
                   .unique_types.heap = ir->heap};
  size_t bound = ir->view.handle_bound;
  v->facts = heap_zeroed(ir->heap, bound, 3 * sizeof(uint32_t) + sizeof(passed_inst));
  v->homes = v->facts + bound;
  v->traits = v->homes + bound;
  v->passed = (passed_inst*)(v->traits + bound);
  collect_features(v);
}

void validator_close(validator* v) {
  heap_free(v->ir->heap, v->facts);
  hash_map_free(&v->unique_types);
  release_computation_state(v);
  arena_release(&v->memory);
  arena_release(&v->scratch);
}

void enter_function(validator* v, spvp_function function) {
  v->function = function;
  v->stages = stages_reaching(v, function);
}

static inline bool check_memory_inst(validator* v, spvp_inst inst,
                                     bool (*check)(validator*, spvp_inst)) {
  if (!check(v, inst)) return false;
  if (has_memory_interface_rules(v)) check_memory_interface(v, inst);
  return true;
}

static inline bool check_operation(validator* v, spvp_inst inst) {
  switch (spvp_opcode(v->m, inst)) {
    case SpvOpLoad:
      return check_memory_inst(v, inst, check_load);
    case SpvOpStore:
      return check_memory_inst(v, inst, check_store);
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
      return check_memory_inst(v, inst, check_variable);
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
      return check_memory_inst(v, inst, check_copy_memory);
    case SpvOpAccessChain ... SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
    case SpvOpUntypedAccessChainKHR ... SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR ... SpvOpUntypedInBoundsPtrAccessChainKHR:
      return check_memory_inst(v, inst, check_access_chain);
    case SpvOpRawAccessChainNV:
      return check_memory_inst(v, inst, check_raw_access_chain);
    case SpvOpArrayLength:
    case SpvOpUntypedArrayLengthKHR:
      return check_memory_inst(v, inst, check_array_length);
    case SpvOpPtrEqual ... SpvOpPtrDiff:
      return check_memory_inst(v, inst, check_pointer_comparison);
    case SpvOpBufferPointerEXT:
      return check_buffer_pointer(v, inst);
    case SpvOpFunctionCall:
      return check_call(v, inst);
    case SpvOpPhi ... SpvOpLifetimeStop:
    case SpvOpTerminateInvocation:
    case SpvOpAbortKHR:
      return check_flow(v, inst);
    case SpvOpUndef:
    case SpvOpPoisonKHR:
      return check_undef(v, inst);
    default:
      check_computation(v, inst);
      return true;
  }
}

void check_code(validator* v, spvp_inst inst) {
  if (check_operation(v, inst) && v->storage_only) check_small_operands(v, inst);
}

typedef struct specialization {
  validator* v;
  spvp_inst inst;
} specialization;

static void check_specialization(void* data) {
  const specialization* s = data;
  check_operation(s->v, s->inst);
}

// An OpSpecConstantOp obeys the rules of the operation in it, so for a moment it is shown as that
// operation: the slot of the inner opcode becomes that of the result type.
static void check_spec_operation(validator* v, spvp_inst inst) {
  spvp_node* node = &v->ir->nodes[inst];
  const spvp_node original = *node;
  uint32_t* slot = &v->ir->words[node->operands];
  node->opcode = (uint16_t)*slot;
  node->operands++;
  node->operand_count--;
  *slot = slot[-1];
  bool finished = heap_guard(v->ir->heap, check_specialization, &(specialization){v, inst});
  *slot = node->opcode;
  *node = original;
  if (!finished) heap_resume_jump(v->ir->heap);
}

static inline void check_debug_instruction(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  SpvOp opcode = spvp_opcode(m, inst);
  spvp_inst target = spvp_operand(m, inst, 0);
  if (opcode == SpvOpMemberName) {
    (void)REQUIRE(v, inst,
                  spvp_opcode(m, target) == SpvOpTypeStruct &&
                      spvp_operand(m, inst, 1) < spvp_operand_count(m, target),
                  "debug", "%s is no struct with such a member", name_of(v, target));
  } else if (opcode == SpvOpLine) {
    (void)REQUIRE(v, inst, spvp_opcode(m, target) == SpvOpString, "debug",
                  "the file %s must be an OpString", name_of(v, target));
  } else if (opcode_is_ext_inst(opcode)) {
    check_computation(v, inst);
  }
}

static bool is_declaration(const spvp_module* m, spvp_inst inst) {
  return spvp_is(m, inst, SPVP_TYPE) || is_constant(m, inst) ||
         spvp_opcode(m, inst) == SpvOpTypeForwardPointer;
}

void check_declaration(validator* v, spvp_inst inst) {
  if (!is_declaration(v->m, inst)) return;
  bool is_sound = is_constant(v->m, inst) ? check_constant(v, inst) : check_type(v, inst);
  if (!is_sound) v->is_malformed = true;
}

static inline void check_member(validator* v, spvp_inst section, spvp_inst inst) {
  const spvp_module* m = v->m;
  switch (section) {
    case SPVP_MEMORY_MODEL ... SPVP_EXECUTION_MODES:
      check_mode_setting(v, inst);
      break;
    case SPVP_DECORATIONS:
      check_annotation(v, inst);
      break;
    case SPVP_GLOBALS:
    case SPVP_FUNCTIONS:
      if (spvp_opcode(m, inst) == SpvOpSpecConstantOp &&
          chain_base_index(spvp_operand(m, inst, 0)) == UINT32_MAX) {
        check_spec_operation(v, inst);
      }
      if (!is_declaration(m, inst)) check_code(v, inst);
      break;
    default:
      check_debug_instruction(v, inst);
  }
}

void check_global(validator* v, spvp_inst inst) { check_member(v, spvp_parent(v->m, inst), inst); }

void check_function_code(validator* v, spvp_function function) {
  const spvp_module* m = v->m;
  for (spvp_block block = spvp_entry_block(m, function); block; block = spvp_next(m, block)) {
    for (spvp_inst inst = spvp_first(m, block); inst; inst = spvp_next(m, inst)) {
      for (spvp_inst record = spvp_first(m, inst); record; record = spvp_next(m, record)) {
        check_code(v, record);
      }
      check_code(v, inst);
    }
  }
}

void check_global_count(validator* v) {
  if (v->m->handle_bound <= v->options->max_global_variables) return;
  uint32_t count = 0;
  spvp_foreach_in (v->m, SPVP_GLOBALS, inst) {
    if (is_variable(v->m, inst) && count++ == v->options->max_global_variables) {
      invalid(v, inst, "limit", "a module has at most %u global variables", count - 1);
    }
  }
}

static void check_all_forms(validator* v) {
  check_forms(v);
  if (v->is_malformed) return;
  check_features(v);
  check_sections(v);
  check_global_order(v);
  spvp_foreach_function (v->m, function) check_blocks(v, function);
}

// False if the declarations are unfit for the rules about the whole module.
static bool check_all_instructions(validator* v) {
  const spvp_module* m = v->m;
  uint32_t earlier = v->finding_count;
  for (spvp_inst section = SPVP_MEMORY_MODEL; section <= SPVP_LOCATIONS; section++) {
    for (spvp_inst inst = spvp_first(m, section); inst; inst = spvp_next(m, inst)) {
      if (spvp_opcode(m, inst) != SpvOpFunction) check_member(v, section, inst);
    }
  }
  bool are_declarations_valid = v->finding_count == earlier;
  spvp_foreach_function (m, function) {
    enter_function(v, function);
    check_function(v, function);
    check_function_code(v, function);
    check_structure(v, function);
  }
  enter_function(v, 0);
  return are_declarations_valid;
}

void check_module(validator* v) {
  check_all_forms(v);
  if (v->is_malformed) return;
  find_entry_points(v);
  spvp_foreach_in (v->m, SPVP_GLOBALS, inst) check_declaration(v, inst);
  if (v->is_malformed) return;
  check_global_count(v);
  if (check_all_instructions(v)) check_interfaces(v);
  check_variable_pointers(v);
  if (!v->finding_count) remember_reach(v);
}

bool validator_finish(validator* v, const uint32_t* input_lines, diag_sink* sink) {
  describe_findings(v);
  emit_findings(v, NULL, input_lines, sink);
  validator_close(v);
  return !v->finding_count;
}

bool validate_module(ir_module* ir, const validate_options* options, const uint32_t* input_lines,
                     diag_sink* sink) {
  validator v;
  validator_open(&v, ir, options);
  check_module(&v);
  return validator_finish(&v, input_lines, sink);
}

ir_module* validate_and_lift(const binary* b, const validate_options* options, diag_sink* sink) {
  ir_module* ir = validate_binary(b, options, sink);
  if (!ir || validate_module(ir, options, b->lines, sink)) return ir;
  for (const binary_inst* inst = NULL; (inst = binary_next_unknown_extension(b, inst));) {
    diag_report(sink, DIAG_NOTE, binary_place(b, inst),
                "The unknown extension %s may allow this. " GRAMMAR_TOO_OLD,
                binary_string(b, inst, 1));
  }
  return NULL;
}
