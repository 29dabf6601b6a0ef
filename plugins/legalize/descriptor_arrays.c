// Vulkan's arrays of descriptors have one dimension, so t[i][j] becomes t[i * columns + j].
#include "plugins/legalize/passes.h"

typedef struct flattener {
  spvp_module* m;
  spvp_list lengths;  // of the dimensions, outermost first; 0 if not fixed
  spvp_type element;
  spvp_list words;
} flattener;

static bool is_array(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeArray || spvp_opcode(m, type) == SpvOpTypeRuntimeArray;
}

static bool is_array_of_arrays(flattener* f, spvp_inst variable) {
  spvp_module* m = f->m;
  if (spvp_opcode(m, variable) != SpvOpVariable) return false;
  f->lengths.count = 0;
  f->element = spvp_pointee_of(m, variable);
  for (; is_array(m, f->element) && !m->failed; f->element = spvp_operand(m, f->element, 0)) {
    spvp_push(m, &f->lengths, spvp_element_count(m, f->element));
  }
  if (f->lengths.count < 2) return false;
  uint32_t storage = spvp_operand(m, variable, 0);
  if (storage == SpvStorageClassUniformConstant) return !spvp_may_merge(m, f->element);
  return (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer) &&
         spvp_opcode(m, f->element) == SpvOpTypeStruct;
}

// NULL if nothing stands in the way.
static const char* obstacle(flattener* f, spvp_inst variable, uint64_t* total) {
  spvp_module* m = f->m;
  if (spvp_is_preserved(m, variable)) return "`preserve` protects its type";
  bool is_open = spvp_opcode(m, spvp_pointee_of(m, variable)) != SpvOpTypeArray;
  *total = 1;
  for (uint32_t i = is_open; i < f->lengths.count; i++) {
    *total *= f->lengths.items[i];
    if (!*total || *total > INT32_MAX) return "its lengths are not constant, or are too large";
  }
  if (is_open) *total = 0;
  spvp_foreach_use (m, variable, use) {
    spvp_inst user = spvp_user(m, use);
    if (!spvp_is_access_chain(m, user) || spvp_operand_count(m, user) <= f->lengths.count) {
      return "some code uses more than one element at once";
    }
  }
  return NULL;
}

static spvp_inst calculate(spvp_module* m, spvp_inst chain, SpvOp opcode, spvp_span operands) {
  spvp_type type = spvp_int_type(m, 32, false);
  spvp_inst result = spvp_evaluate(m, chain, opcode, type, operands);
  if (result) return result;
  result = spvp_emit_span(m, spvp_before(m, chain), opcode, type, operands);
  spvp_foreach (operands, operand) keep_non_uniform(m, result, operand);
  return result;
}

static void flatten_chain(flattener* f, spvp_inst chain) {
  spvp_module* m = f->m;
  spvp_inst flat = 0;
  for (uint32_t i = 0; i < f->lengths.count; i++) {
    spvp_inst index = spvp_operand(m, chain, 1 + i);
    if (spvp_width(m, spvp_type_of(m, index)) != 32) {
      index = calculate(m, chain, SpvOpUConvert, SPVP_WORDS(index));
    }
    if (i)
      flat = calculate(m, chain, SpvOpIMul, SPVP_WORDS(flat, spvp_uint(m, f->lengths.items[i])));
    flat = i ? calculate(m, chain, SpvOpIAdd, SPVP_WORDS(flat, index)) : index;
  }
  f->words.count = 0;
  spvp_push_all(m, &f->words, SPVP_WORDS(spvp_operand(m, chain, 0), flat));
  spvp_push_all(m, &f->words, spvp_operands(m, chain, 1 + f->lengths.count));
  spvp_rewrite_span(m, chain, spvp_opcode(m, chain), spvp_type_of(m, chain),
                    spvp_list_span(&f->words));
}

static void flatten(flattener* f, spvp_inst variable, uint32_t total) {
  spvp_module* m = f->m;
  spvp_list chains = {0};
  spvp_foreach_use (m, variable, use) spvp_push(m, &chains, spvp_user(m, use));
  spvp_foreach (chains, chain) flatten_chain(f, chain);
  spvp_type array = total ? spvp_intern(m, SpvOpTypeArray, 0, f->element, spvp_uint(m, total))
                          : spvp_intern(m, SpvOpTypeRuntimeArray, 0, f->element);
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, variable));
  spvp_set_operand(m, variable, SPVP_RESULT_TYPE, spvp_pointer_type(m, storage, array));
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
