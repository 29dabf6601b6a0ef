// Which values and places may be used, and choosing among them.
#include "plugins/fuzz-data/common.h"

bool is_plain_type(const spvp_module* m, spvp_type type) {
  enum { MOST_PARTS = 64, MOST_ELEMENTS = 64 };
  spvp_type parts[MOST_PARTS];
  uint32_t count = 0;
  parts[count++] = type;
  for (uint32_t at = 0; at < count; at++) {
    spvp_type part = parts[at];
    SpvOp kind = spvp_opcode(m, part);
    if (kind == SpvOpTypeBool) continue;
    if (spvp_has_trait(m, part, SPVP_TRAIT_NUMBER_TYPE)) {
      if (spvp_width(m, part) != 32 && spvp_width(m, part) != 64) return false;
      continue;
    }
    uint32_t elements = spvp_element_count(m, part);
    if (!elements || elements > MOST_ELEMENTS || spvp_is(m, part, SPVP_DECORATED)) return false;
    for (uint32_t i = 0; i < (kind == SpvOpTypeStruct ? elements : 1); i++) {
      if (count == MOST_PARTS) return false;
      parts[count++] = spvp_element_type(m, part, i);
    }
  }
  return true;
}

bool is_irrelevant(spvp_module* m, spvp_inst value) {
  return spvp_has_fact(m, value, SPVP_FACT_IRRELEVANT);
}

bool is_plain(spvp_module* m, spvp_inst value) {
  SpvOp opcode = spvp_opcode(m, value);
  return opcode != SpvOpUndef && opcode != SpvOpFunction && !spvp_is(m, value, SPVP_EXPORTED) &&
         is_plain_type(m, spvp_type_of(m, value));
}

bool is_relevant(spvp_module* m, spvp_inst value) {
  return is_plain(m, value) && !is_irrelevant(m, value);
}

bool is_scalar(spvp_module* m, spvp_inst value) {
  return is_plain(m, value) && !spvp_element_count(m, spvp_type_of(m, value));
}

bool is_int32(spvp_module* m, spvp_inst value) {
  spvp_type type = spvp_type_of(m, value);
  return spvp_opcode(m, type) == SpvOpTypeInt && spvp_width(m, type) == 32 && is_plain(m, value);
}

bool are_synonyms(spvp_module* m, spvp_inst a, spvp_inst b) {
  spvp_inst at = a;
  while (at != b && (at = spvp_next_synonym(m, at)) != a) continue;
  return at == b;
}

const char* check_rewritable(spvp_module* m, spvp_inst inst) {
  bool is_free = !spvp_is(m, inst, SPVP_DECORATED);
  spvp_foreach_input (m, inst, input) is_free = is_free && is_relevant(m, input);
  if (is_free) return NULL;
  return "the instruction is decorated, or an operand is irrelevant or of an unsuitable type";
}

bool is_among(uint32_t opcode, spvp_span opcodes) {
  spvp_foreach (opcodes, item) {
    if (item == opcode) return true;
  }
  return false;
}

bool inherit_irrelevance(spvp_module* m, spvp_inst inst) {
  spvp_foreach_input (m, inst, input) {
    if (!is_irrelevant(m, input)) continue;
    spvp_add_fact(m, inst, SPVP_FACT_IRRELEVANT);
    return true;
  }
  return false;
}

// Places

// A non-semantic instruction may stand among the variables.
static bool is_site(const spvp_module* m, spvp_inst inst) {
  spvp_set set = spvp_set_of(m, inst);
  return spvp_may_insert_before(m, inst) && set != SPVP_SET_DEBUG_INFO &&
         set != SPVP_SET_NON_SEMANTIC;
}

spvp_inst random_site(spvp_module* m) { return spvp_random_inst(m, is_site); }

const char* check_site(spvp_module* m, spvp_inst inst, spvp_span values) {
  if (!is_site(m, inst)) return "no code can go before that instruction";
  spvp_foreach (values, value) {
    if (value && !spvp_is_available_before(m, value, inst)) {
      return "a value is not available at that place";
    }
  }
  return NULL;
}

spvp_inst pick_from(spvp_module* m, const spvp_list* values, value_test test, spvp_type type) {
  spvp_list found = {0};
  spvp_foreach (*values, value) {
    if ((!type || spvp_type_of(m, value) == type) && test(m, value)) spvp_push(m, &found, value);
  }
  return spvp_at(&found, spvp_random(m, spvp_random(m, found.count) + 1));
}

spvp_inst pick_value(spvp_module* m, spvp_inst before, value_test test, spvp_type type) {
  spvp_list values = spvp_values_before(m, before);
  return pick_from(m, &values, test, type);
}

bool place(spvp_module* m, spvp_inst* value, spvp_inst* before, value_test test) {
  *before = random_site(m);
  *value = pick_value(m, *before, test, 0);
  return *value != 0;
}

bool pick_inst(spvp_module* m, spvp_inst* chosen, const char* (*check)(spvp_module*, spvp_inst)) {
  spvp_list found = {0};
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) {
      if (!check(m, inst)) spvp_push(m, &found, inst);
    }
  }
  *chosen = spvp_pick(m, spvp_list_span(&found));
  return *chosen != 0;
}
