// Computes fingerprints in two walks: the names and attributes of ids first, and then the contents.
#include "core/cli/observe/fingerprints.h"

#include "core/host/support/digest.h"

static uint64_t outline_of(const binary* b, const binary_inst* inst) {
  uint64_t digest = digest_mix(0, binary_words(b, inst)[0]);
  for (uint32_t i = 1; i < inst->word_count; i++) {
    uint8_t kind = binary_kinds(b, inst)[i];
    if (!operand_is_id(kind) && kind != OPERAND_RESULT_ID)
      digest = digest_mix(digest, binary_words(b, inst)[i]);
  }
  return digest;
}

// Attributes are added up, so that their order does not count.
static void attach(const binary* b, const binary_inst* inst, fingerprint* all) {
  bool is_entry_point = inst->opcode == SpvOpEntryPoint, is_name = inst->opcode == SpvOpName;
  bool is_decoration =
      !inst->result && grammar_opcode(b->grammar, inst->opcode)->op_class == CLASS_Annotation;
  if (!is_entry_point && !is_name && !is_decoration) return;
  uint32_t number = referenced_number(b, inst, is_entry_point ? 2 : 1);
  if (!number) return;
  fingerprint* target = &all[number - 1];
  if (is_entry_point) {
    target->attributes += digest_string(binary_words(b, inst)[1], binary_string(b, inst, 3));
  } else {
    *(is_name ? &target->name : &target->attributes) += outline_of(b, inst);
  }
}

static uint64_t content_of(const binary* b, uint32_t index, const fingerprint* all) {
  const binary_inst* inst = &b->insts[index];
  uint64_t digest = digest_mix(all[index].outline, all[index].attributes);
  for (uint32_t i = 1; i < inst->word_count; i++) {
    uint32_t number = referenced_number(b, inst, i);
    if (!number) continue;
    // A function may stand before or after its callers, and that is no difference.
    bool is_known = number <= index && b->insts[number - 1].opcode != SpvOpFunction;
    digest = digest_mix(digest, is_known ? all[number - 1].content : b->insts[number - 1].opcode);
  }
  return digest;
}

fingerprint* fingerprints_of(const binary* b, arena* memory) {
  fingerprint* all = ARENA_NEW(memory, fingerprint, b->inst_count);
  for (uint32_t i = 0; i < b->inst_count; i++) attach(b, &b->insts[i], all);
  fingerprint* function = NULL;
  for (uint32_t i = 0; i < b->inst_count; i++) {
    fingerprint* own = &all[i];
    own->outline = outline_of(b, &b->insts[i]);
    own->content = content_of(b, i, all);
    if (b->insts[i].opcode == SpvOpFunction) function = own;
    if (!function) continue;
    own->is_local = own != function;
    function->content = digest_mix(function->content, own->content);
    function->end = i + 1;
    if (b->insts[i].opcode == SpvOpFunctionEnd) function = NULL;
  }
  return all;
}
