// Logical pointers (SPIR-V 2.16.1): which instructions may take and give one, and what a variable
// pointer may point to.
#include "core/host/validate/rules.h"

static const char RULE[] = "logical-pointer";

static bool check_variable_pointer_allowed(validator* v, spvp_inst inst, spvp_type type) {
  SpvStorageClass storage = spvp_storage_class(v->m, type);
  return REQUIRE(
      v, inst, allows_variable_pointer(v, storage), RULE,
      "this makes a variable pointer into %s; VariablePointersStorageBuffer allows those "
      "into StorageBuffer, and VariablePointers also those into Workgroup",
      enumerant_name(v, OPERAND_StorageClass, storage));
}

static bool computes_values(const validator* v, SpvOp opcode) {
  opcode_class kind = grammar_opcode(v->grammar, opcode)->op_class;
  return opcode == SpvOpInBoundsPtrAccessChain ||
         (opcode != SpvOpCopyObject &&
          (kind == CLASS_Composite || kind == CLASS_Conversion || kind == CLASS_Constant_Creation));
}

bool check_pointer_operand(validator* v, spvp_inst inst, spvp_inst pointer) {
  SpvOp opcode = spvp_opcode(v->m, inst);
  if (opcode == SpvOpReturnValue || opcode == SpvOpPtrAccessChain) {
    return check_variable_pointer_allowed(v, inst, spvp_type_of(v->m, pointer));
  }
  return REQUIRE(v, inst, !computes_values(v, opcode), RULE,
                 "%s cannot take the logical pointer %s", opcode_name_of(v, inst),
                 name_of(v, pointer));
}

static bool makes_variable_pointer(SpvOp opcode) {
  return opcode == SpvOpSelect || opcode == SpvOpPhi || opcode == SpvOpFunctionCall ||
         opcode == SpvOpLoad || opcode == SpvOpConstantNull || opcode == SpvOpPtrAccessChain ||
         opcode == SpvOpUntypedPtrAccessChainKHR;
}

bool check_pointer_result(validator* v, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(v->m, inst);

  if (makes_variable_pointer(opcode) || opcode == SpvOpFunction) {
    return check_variable_pointer_allowed(v, inst, spvp_type_of(v->m, inst));
  }
  return REQUIRE(v, inst, !computes_values(v, opcode), RULE, "%s cannot give a logical pointer",
                 opcode_name_of(v, inst));
}

// What is known of a pointer flows forwards along its uses until nothing changes.

enum { MANY_ROOTS = UINT32_MAX };

typedef struct origin {
  spvp_inst root;  // the variable that it points into: 0 for none yet, or MANY_ROOTS
  bool is_variable, is_in_matrix;
} origin;

typedef struct provenance {
  origin own;
  origin held;  // of the pointers stored where it points
} provenance;

typedef struct tracer {
  validator* v;
  provenance* of;  // by handle; a function's is that of what it returns
  word_vec pending;
} tracer;

static bool merge_origin(origin* into, origin from) {
  origin merged = {!into->root || into->root == from.root ? from.root
                   : from.root                            ? MANY_ROOTS
                                                          : into->root,
                   into->is_variable || from.is_variable, into->is_in_matrix || from.is_in_matrix};
  bool changed = merged.root != into->root || merged.is_variable != into->is_variable ||
                 merged.is_in_matrix != into->is_in_matrix;
  *into = merged;
  return changed;
}

static void flow_to(tracer* t, spvp_inst inst, provenance from) {
  bool changed = merge_origin(&t->of[inst].own, from.own);
  if (merge_origin(&t->of[inst].held, from.held) || changed) {
    vec_push(t->v->ir->heap, &t->pending, inst);
  }
}

static spvp_inst parameter_at(const spvp_module* m, spvp_function function, uint32_t index) {
  spvp_inst parameter = spvp_first(m, function);
  while (index--) parameter = spvp_next(m, parameter);
  return parameter;
}

static void flow_along(tracer* t, spvp_inst from, spvp_use use) {
  const spvp_module* m = t->v->m;
  spvp_inst user = spvp_user(m, use);
  uint32_t index = spvp_use_index(m, use);
  provenance known = t->of[from];
  switch (spvp_opcode(m, user)) {
    case SpvOpFunctionCall:
      flow_to(t, index ? parameter_at(m, spvp_operand(m, user, 0), index - 1) : user, known);
      return;
    case SpvOpReturnValue:
      flow_to(t, spvp_function_of(m, user), known);
      return;
    case SpvOpLoad:
      flow_to(t, user, (provenance){.own = known.held});
      return;
    case SpvOpStore:
      if (index)
        flow_to(t, pointer_root(m, spvp_operand(m, user, 0)), (provenance){.held = known.own});
      return;
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
      flow_to(t, user, (provenance){.held = known.own});
      return;
    default:
      if (spvp_is_pointer(m, spvp_type_of(m, user))) flow_to(t, user, known);
  }
}

static bool enters_matrix(const spvp_module* m, spvp_inst chain) {
  SpvOp opcode = spvp_opcode(m, chain);
  uint32_t base = chain_base_index(opcode);
  if (base == UINT32_MAX) return false;
  spvp_type type = base ? spvp_operand(m, chain, 0) : spvp_pointee(m, operand_type(m, chain, 0));
  spvp_span indexes = spvp_operands(m, chain, base + 1 + chain_has_element(opcode));
  spvp_foreach (indexes, index) {
    if (spvp_opcode(m, type) == SpvOpTypeMatrix) return true;
    type = spvp_element_type(m, type, (uint32_t)spvp_constant_bits(m, index));
  }
  return false;
}

// The type that an instruction sees through one of its pointer operands.
static spvp_type accessed_type(const spvp_module* m, spvp_inst user, uint32_t index) {
  SpvOp opcode = spvp_opcode(m, user);
  if (opcode == SpvOpLoad) return spvp_type_of(m, user);
  if (opcode == SpvOpStore) return index ? 0 : operand_type(m, user, 1);
  return chain_base_index(opcode) == 1 ? spvp_operand(m, user, 0) : 0;
}

static bool check_pointee(validator* v, spvp_inst inst, spvp_type pointee) {
  CHECK(v, inst, !is_block_array(v->m, pointee), RULE,
        "a variable pointer cannot point to an array of blocks");
  return REQUIRE(v, inst, !type_holds(v, pointee, HOLDS_MATRIX), RULE,
                 "a variable pointer cannot point to something that is or holds a matrix");
}

static bool check_variable_pointer(validator* v, spvp_inst pointer, origin known) {
  const spvp_module* m = v->m;
  SpvOp opcode = spvp_opcode(m, pointer);
  if (!check_pointee(v, pointer, spvp_pointee_of(m, pointer))) return false;
  if (opcode == SpvOpSelect || opcode == SpvOpPhi) {
    spvp_foreach_reference (m, pointer, i) {
      spvp_inst choice = spvp_operand(m, pointer, i);
      if (is_variable(m, choice) && !check_pointee(v, pointer, variable_data_type(m, choice)))
        return false;
    }
  }
  CHECK(v, pointer, !known.is_in_matrix, RULE, "a variable pointer cannot point into a matrix");
  CHECK(v, pointer,
        known.root != MANY_ROOTS || (opcode != SpvOpSelect && opcode != SpvOpPhi) ||
            has_capability(v, SpvCapabilityVariablePointers),
        RULE, "choosing between pointers into different variables needs VariablePointers");
  spvp_foreach_use (m, pointer, use) {
    spvp_inst user = spvp_user(m, use);
    SpvOp use_kind = spvp_opcode(m, user);
    CHECK(v, user, use_kind != SpvOpArrayLength && use_kind != SpvOpUntypedArrayLengthKHR, RULE,
          "an array's length cannot be taken through the variable pointer %s", name_of(v, pointer));
    if (!check_pointee(v, user, accessed_type(m, user, spvp_use_index(m, use)))) return false;
  }
  return true;
}

static bool is_traced(const validator* v, spvp_inst inst) {
  return is_restricted_pointer(v, spvp_type_of(v->m, inst)) &&
         spvp_function_of(v->m, inst) != inst && !spvp_is_removed(v->m, inst);
}

void check_variable_pointers(validator* v) {
  const spvp_module* m = v->m;
  if (!v->has_logical_pointers || !allows_variable_pointer(v, SpvStorageClassStorageBuffer)) return;
  heap* h = v->ir->heap;
  tracer t = {v, heap_zeroed(h, m->handle_bound, sizeof(provenance)), {0}};
  for (spvp_inst inst = IR_FIRST_HANDLE; inst < m->handle_bound; inst++) {
    if (!is_traced(v, inst)) continue;
    origin own = {is_variable(m, inst) ? inst : 0, makes_variable_pointer(spvp_opcode(m, inst)),
                  enters_matrix(m, inst)};
    flow_to(&t, inst, (provenance){.own = own});
  }
  while (t.pending.count) {
    spvp_inst from = vec_pop(&t.pending);
    spvp_foreach_use (m, from, use) flow_along(&t, from, use);
  }
  for (spvp_inst inst = IR_FIRST_HANDLE; inst < m->handle_bound; inst++) {
    if (t.of[inst].own.is_variable && is_traced(v, inst)) {
      check_variable_pointer(v, inst, t.of[inst].own);
    }
  }
  vec_free(h, &t.pending);
  heap_free(h, t.of);
}
