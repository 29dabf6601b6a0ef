// The part of portable-loops that keeps derivatives and subgroup operations out of branches. Their
// results depend on which invocations run them. SPIRV-Cross writes a value as text at the place
// where it is used, and in these places only some invocations evaluate that text:
//
//   %t = OpImageSampleImplicitLod ...
//   OpSelect %c %t %u                        c ? texture(...) : u
//   OpLogicalAnd %c (%t > 0)                 c && texture(...) > 0
//   OpBranchConditional %c %merge %other     if (c) { phi = texture(...); } else { ... }
//
// It does give such a value a variable if a later block uses it, but not if the value comes from a
// call. A copy always becomes a variable of its own.
#include "plugins/loops/loop.h"
#include "plugins/loops/passes.h"

// What the text of a value contains.
enum { OPERATION = 1 << 0, CALL = 1 << 1 };

// SPIRV-Cross writes an instruction with effects as a statement, and likewise one on cooperative
// matrices.
static bool is_convergent_expression(const spvp_module* m, spvp_inst inst) {
  if (!spvp_is(m, inst, SPVP_CONVERGENT) || spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS))
    return false;
  SpvOp type = spvp_opcode(m, spvp_type_of(m, inst));
  return type == SpvOpTypeBool || type == SpvOpTypeInt || type == SpvOpTypeFloat ||
         type == SpvOpTypeVector;
}

// Marks the functions that hold such an instruction, and those that call them. False if none does.
static bool mark_convergent_functions(spvp_module* m, spvp_map* marked) {
  spvp_list functions = {0};
  spvp_foreach_inst_in_module (m, inst) {
    if (is_convergent_expression(m, inst) && spvp_mark(m, marked, spvp_function_of(m, inst)))
      spvp_push(m, &functions, spvp_function_of(m, inst));
  }
  spvp_foreach (functions, function) {
    spvp_foreach_user (m, function, user) {
      spvp_function caller = spvp_function_of(m, user);
      if (caller && spvp_mark(m, marked, caller)) spvp_push(m, &functions, caller);
    }
  }
  return functions.count != 0;
}

// SPIRV-Cross notices a use on any edge of a block but the first that it writes.
static bool may_be_first_of_edges(const spvp_module* m, spvp_block from, spvp_block to) {
  spvp_inst end = spvp_last(m, from);
  if (spvp_opcode(m, end) != SpvOpBranchConditional) return spvp_opcode(m, end) == SpvOpSwitch;
  spvp_block first = spvp_true_target(m, end);
  return first == to || first == spvp_merge_block(m, from);
}

static bool is_conditional_use(const spvp_module* m, spvp_use use) {
  spvp_inst user = spvp_user(m, use);
  switch (spvp_opcode(m, user)) {
    case SpvOpPhi:
      return may_be_first_of_edges(m, spvp_use_block(m, use), spvp_parent(m, user));
    case SpvOpSelect:
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr:
      // With a vector as its first operand, each of these evaluates everything.
      return spvp_use_index(m, use) != 0 &&
             spvp_lanes(m, spvp_type_of(m, spvp_operand(m, user, 0))) == 1;
    default:
      return false;
  }
}

static bool needs_variable(const spvp_module* m, spvp_inst value, uint32_t contents) {
  spvp_foreach_use (m, value, use) {
    spvp_block block = spvp_use_block(m, use);
    if (spvp_opcode(m, block) != SpvOpLabel) continue;
    if (block != spvp_parent(m, value) ? contents & CALL : is_conditional_use(m, use)) return true;
    // A pointer could take the call to a later block, and copying a pointer does not stop that.
    if (contents & CALL && spvp_is_access_chain(m, spvp_user(m, use))) return true;
  }
  return false;
}

static void keep_in_block(spvp_module* m, spvp_block block, const spvp_map* is_convergent,
                          spvp_map* contents_of) {
  spvp_foreach_code (m, block, inst) {
    if (!spvp_type_of(m, inst) || !is_forwarded(m, inst)) continue;
    uint32_t contents = is_convergent_expression(m, inst) ? OPERATION : 0;
    if (spvp_opcode(m, inst) == SpvOpFunctionCall && spvp_get(is_convergent, spvp_callee(m, inst)))
      contents |= CALL;
    spvp_foreach_input (m, inst, input) {
      if (spvp_parent(m, input) == block) contents |= spvp_get(contents_of, input);
    }
    if (!contents) continue;
    if (spvp_may_merge(m, spvp_type_of(m, inst)) && needs_variable(m, inst, contents)) {
      keep_in_copy(m, inst);
    } else {
      spvp_put(m, contents_of, inst, contents);
    }
  }
}

void keep_derivatives(spvp_module* m) {
  spvp_map* is_convergent = spvp_new_map(m);
  if (!spvp_is_structured(m) || !mark_convergent_functions(m, is_convergent)) return;
  spvp_map* contents_of = spvp_new_map(m);
  spvp_foreach_function (m, function) {
    if (!spvp_get(is_convergent, function)) continue;
    spvp_foreach_block (m, function, block) keep_in_block(m, block, is_convergent, contents_of);
  }
}
