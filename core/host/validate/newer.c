// Tells a module that is newer than the grammar from one that is damaged. Its unknown instructions
// can be stepped over, so its version, its functions' ends and most of its ids can be checked.
#include "core/host/validate/newer.h"

static bool refuse(const binary* b, const binary_inst* inst, const char* fault, uint32_t id,
                   diag_sink* sink) {
  diag_report(sink, DIAG_ERROR, binary_place(b, inst), "%s at word %u %s %%%u.",
              grammar_opcode_name(b->grammar, inst->opcode), inst->offset, fault, id);
  return false;
}

// An instruction's result is its first or its second operand word, if it has one.
static hash_map possible_results(const binary* b) {
  hash_map ids = {.heap = b->heap};
  for (const binary_inst* inst = b->insts; inst < b->insts + b->inst_count; inst++) {
    if (grammar_opcode(b->grammar, inst->opcode)) continue;
    for (uint32_t i = 1; i <= 2 && i < inst->word_count; i++)
      *hash_map_slot(&ids, binary_words(b, inst)[i]) = true;
  }
  return ids;
}

static bool check_ids(const binary* b, const binary_inst* inst, const hash_map* unknown_results,
                      diag_sink* sink) {
  if (inst->result && inst->result >= b->bound)
    return refuse(b, inst, "goes past the header's id bound with", inst->result, sink);
  if (inst->result && binary_definition(b, inst->result) != inst)
    return refuse(b, inst, "gives a second definition of", inst->result, sink);
  for (uint32_t i = 1; i < inst->word_count; i++) {
    uint32_t id = binary_words(b, inst)[i];
    if (operand_is_id(binary_kinds(b, inst)[i]) && !binary_definition(b, id) &&
        !hash_map_get(unknown_results, id))
      return refuse(b, inst, "uses the undefined id", id, sink);
  }
  return true;
}

// A module has something after its memory model, and ends each function that it begins.
static bool check_complete(const binary* b, diag_sink* sink) {
  bool has_content = false, has_memory_model = false;
  int open_functions = 0;
  for (const binary_inst* inst = b->insts; inst < b->insts + b->inst_count; inst++) {
    has_content = has_memory_model;
    has_memory_model |= inst->opcode == SpvOpMemoryModel;
    open_functions += (inst->opcode == SpvOpFunction) - (inst->opcode == SpvOpFunctionEnd);
  }
  if (has_content && open_functions <= 0) return true;
  diag_error(sink, "The module may be truncated: %s.",
             has_content        ? "a function has no OpFunctionEnd"
             : has_memory_model ? "nothing follows its OpMemoryModel"
                                : "it has no OpMemoryModel");
  return false;
}

static bool check_version(const binary* b, const environment* env, diag_sink* sink) {
  if (!env || b->version <= env->spirv_version) return true;
  diag_error(sink, "The module is SPIR-V 1.%u, but %s takes at most 1.%u.", SPIRV_MINOR(b->version),
             env->name, SPIRV_MINOR(env->spirv_version));
  return false;
}

bool load_newer_module(input* in, heap* h, const void* bytes, size_t size,
                       const validate_options* options, diag_sink* sink) {
  input_options reading = {.assembly = {.grammar = options->grammar,
                                        .environment = options->env,
                                        .prefer_stated_version = true},
                           .keep_unknown = true};
  const binary* b = &in->binary;
  if (!input_load(in, h, bytes, size, &reading, sink) || !check_version(b, options->env, sink) ||
      !check_complete(b, sink))
    return false;
  hash_map unknown_results = possible_results(b);
  bool is_intact = true;
  for (uint32_t i = 0; is_intact && i < b->inst_count; i++)
    is_intact = check_ids(b, &b->insts[i], &unknown_results, sink);
  hash_map_free(&unknown_results);
  return is_intact;
}
