// Answers questions about the target. A module that no pipeline runs on has a blank one.
#include "core/host/plugin/target.h"

#include <string.h>

static const target_description* target_of(const ir_module* ir) {
  static const target_description blank = {.view.environment = ""};
  return ir->target ? (const target_description*)ir->target : &blank;
}

const spvp_target* target_view(spvp_module* m) { return &target_of(ir_of(m))->view; }

static const spvp_value* entry_named(const spvp_value* map, const char* key, size_t length) {
  for (uint32_t i = 0; length && i < map->count; i++) {
    const spvp_value* entry = map->items[i];
    if (strlen(entry->key) == length && !memcmp(entry->key, key, length)) return entry;
  }
  return NULL;
}

const spvp_value* target_value(spvp_module* m, const char* path) {
  for (const spvp_value* value = &target_of(ir_of(m))->keys;; path++) {
    size_t length = strcspn(path, ".");
    value = entry_named(value, path, length);
    path += length;
    if (!value || !*path) return value;
  }
}

// An index into `lacked` plus one, or 0.
static uint32_t lacked_number(const target_description* t, SpvOp opcode,
                              uint32_t glsl_instruction) {
  return hash_map_get(&t->lacked_numbers, target_instruction_key(opcode, glsl_instruction));
}

bool target_lacks(spvp_module* m, SpvOp opcode, uint32_t glsl_instruction) {
  const target_description* t = target_of(ir_of(m));
  return t->lacked.count &&
         (lacked_number(t, opcode, 0) || lacked_number(t, opcode, glsl_instruction));
}

static void note_if_lacked(const ir_module* ir, spvp_inst inst, bool* present) {
  const spvp_module* m = &ir->view;
  uint32_t number = lacked_number(target_of(ir), spvp_opcode(m, inst), 0);
  if (number) present[number - 1] = true;
  if (spvp_opcode(m, inst) != SpvOpExtInst || ir_ext_set(ir, inst) != EXT_SET_GLSL_STD_450) return;
  number = lacked_number(target_of(ir), SpvOpExtInst, spvp_operand(m, inst, 1));
  if (number) present[number - 1] = true;
}

void target_find_lacked(const ir_module* ir, bool* present) {
  memset(present, 0, target_of(ir)->lacked.count * sizeof *present);
  for (spvp_inst section = SPVP_CAPABILITIES; section < SPVP_LOCATIONS; section++) {
    for (spvp_inst inst = section; (inst = ir_walk(ir, section, inst));)
      note_if_lacked(ir, inst, present);
  }
}

bool target_implies_capability(spvp_module* m, SpvCapability capability) {
  capability_set implied = {0};
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) {
    if (spvp_capability_value(m, inst) == (uint32_t)capability) return true;
    capability_set_declare(ir_of(m)->grammar, &implied, spvp_capability_value(m, inst));
  }
  return capability_set_has(&implied, capability);
}
