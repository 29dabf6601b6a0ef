// Vulkan's arrays of descriptors have one dimension, so t[i][j] becomes t[i * columns + j].
#include "plugins/legalize/passes.h"

typedef struct flattener {
  spvp_module* m;
  spvp_list lengths;  // of the dimensions, outermost first; 0 if not fixed
  spvp_type element;

} flattener;

static bool is_array_of_arrays(flattener* f, spvp_inst variable) {
  spvp_module* m = f->m;
  if (spvp_opcode(m, variable) != SpvOpVariable) return false;
  f->lengths.count = 0;
  f->element = spvp_pointee_of(m, variable);
  spvp_while (m, spvp_has_trait(m, f->element, SPVP_TRAIT_ARRAY_TYPE)) {
    spvp_push(m, &f->lengths, spvp_element_count(m, f->element));
    f->element = spvp_array_element(m, f->element);
  }
  if (f->lengths.count < 2) return false;
  SpvStorageClass storage = spvp_storage_of(m, variable);
  if (storage == SpvStorageClassUniformConstant) return !spvp_may_merge(m, f->element);
  return (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer) &&
         spvp_opcode(m, f->element) == SpvOpTypeStruct;
}

// Why it cannot be flattened, or NULL if it can. `total` gets its length, or 0 for a runtime array.
static const char* obstacle(flattener* f, spvp_inst variable, uint64_t* total) {
  spvp_module* m = f->m;
  if (spvp_is_preserved(m, variable)) return "`preserve` protects its type";
  bool is_runtime = spvp_opcode(m, spvp_pointee_of(m, variable)) != SpvOpTypeArray;
  *total = 1;
  for (uint32_t i = is_runtime; i < f->lengths.count; i++) {
    *total *= f->lengths.items[i];
    if (!*total || *total > INT32_MAX) return "its lengths are not constant, or are too large";
  }
  if (is_runtime) *total = 0;
  spvp_foreach_user (m, variable, user) {
    if (!spvp_is_access_chain(m, user) || spvp_chain_indices(m, user).count < f->lengths.count) {
      return "some code uses more than one element at once";
    }
  }
  return NULL;
}

static spvp_inst calculate(spvp_module* m, spvp_inst chain, SpvOp opcode, spvp_span operands) {
  spvp_inst result = spvp_emit_folded(m, chain, opcode, spvp_int_type(m, 32, false), operands);
  if (spvp_is_global(m, result)) return result;
  spvp_foreach (operands, operand) spvp_inherit(m, result, operand, SPVP_NON_UNIFORM);
  return result;
}

static void flatten_chain(flattener* f, spvp_inst chain) {
  spvp_module* m = f->m;
  spvp_inst flat = 0;
  for (uint32_t i = 0; i < f->lengths.count; i++) {
    spvp_inst index = spvp_operand(m, chain, SPVP_CHAIN_INDICES + i);
    if (spvp_width(m, spvp_type_of(m, index)) != 32) {
      index = calculate(m, chain, SpvOpUConvert, SPVP_WORDS(index));
    }
    if (i)
      flat = calculate(m, chain, SpvOpIMul, SPVP_WORDS(flat, spvp_uint(m, f->lengths.items[i])));
    flat = i ? calculate(m, chain, SpvOpIAdd, SPVP_WORDS(flat, index)) : index;
  }
  spvp_splice_operands(m, chain, SPVP_CHAIN_INDICES, f->lengths.count, SPVP_WORDS(flat));
}

static void flatten(flattener* f, spvp_inst variable, uint32_t total) {
  spvp_module* m = f->m;
  spvp_list chains = spvp_list_users(m, variable);
  spvp_foreach (chains, chain) flatten_chain(f, chain);
  spvp_type array = total ? spvp_intern(m, SpvOpTypeArray, 0, f->element, spvp_uint(m, total))
                          : spvp_intern(m, SpvOpTypeRuntimeArray, 0, f->element);
  spvp_retype_variable(m, variable, spvp_storage_of(m, variable), array);
}

spvp_status flatten_descriptor_arrays(spvp_module* m) {
  flattener f = {.m = m};
  spvp_foreach_in (m, SPVP_GLOBALS, variable) {
    if (!is_array_of_arrays(&f, variable)) continue;
    uint64_t total = 0;
    const char* why = obstacle(&f, variable, &total);
    if (why) {
      spvp_report(m, SPVP_WARNING, variable, "This array of arrays is not flattened: %s.", why);
    } else {
      flatten(&f, variable, (uint32_t)total);
    }
  }
  return SPVP_OK;
}
