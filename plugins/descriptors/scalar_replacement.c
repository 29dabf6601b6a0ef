// Gives each used element of an array or struct of descriptors a variable of its own. The elements
// take consecutive bindings from that of the whole, which is how HLSL assigns registers.
#include "plugins/descriptors/descriptors.h"

enum { ARRAYS = 1 << 0, STRUCTS = 1 << 1 };

// More bindings than can be numbered, or an unknown number.
#define COUNTLESS UINT32_MAX

typedef struct splitter {
  spvp_module* m;
  spvp_map* bindings;  // by array or group: how many it takes
  spvp_map* parts;     // of `whole`, by the constant for the index
  spvp_map* scratch;
  spvp_list work, words;
  spvp_inst whole;
} splitter;

static uint32_t saturated(uint64_t count) {
  return count < COUNTLESS ? (uint32_t)count : COUNTLESS;
}

static bool is_group(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeStruct && !is_buffer(m, type);
}

// How many bindings the elements before `index` take.
static uint32_t bindings_before(const splitter* s, spvp_type type, uint32_t index) {
  const spvp_module* m = s->m;
  bool is_array = spvp_opcode(m, type) == SpvOpTypeArray;
  uint64_t total = 0;
  for (uint32_t i = 0; i < (is_array ? 1 : index); i++) {
    spvp_type element = spvp_operand(m, type, i);
    bool is_counted = spvp_opcode(m, element) == SpvOpTypeArray || is_group(m, element);
    total += is_counted ? spvp_get(s->bindings, element) : 1;
  }
  return saturated(is_array ? total * index : total);
}

static void count_bindings(splitter* s, spvp_type type) {
  uint32_t count = spvp_element_count(s->m, type);
  bool is_known = count || spvp_opcode(s->m, type) == SpvOpTypeStruct;
  spvp_put(s->m, s->bindings, type, is_known ? bindings_before(s, type, count) : COUNTLESS);
}

// The member's OpMemberName, or 0.
static spvp_inst member_name(const spvp_module* m, spvp_type type, uint32_t member) {
  spvp_foreach_attachment (m, type, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpMemberName && spvp_operand(m, user, 1) == member) return user;
  }
  return 0;
}

static const char* suffix_for(spvp_module* m, spvp_type type, uint32_t index) {
  spvp_inst name = member_name(m, type, index);
  size_t size = strlen(spvp_string(m, name, 2)) + sizeof "[4294967295]";
  char* suffix = spvp_alloc(m, char, size);
  if (!suffix) return "";
  if (name) {
    snprintf(suffix, size, ".%s", spvp_string(m, name, 2));
  } else {
    snprintf(suffix, size, spvp_opcode(m, type) == SpvOpTypeArray ? "[%u]" : ".%u", index);
  }
  return suffix;
}

static void inherit_member_decorations(splitter* s, spvp_inst part, spvp_type type,
                                       uint32_t member) {
  spvp_module* m = s->m;
  spvp_foreach_decoration (m, type, decoration) {
    if (spvp_decoration_member(m, decoration) != member ||
        spvp_decoration(m, part, spvp_decoration_kind(m, decoration))) {
      continue;
    }
    s->words.count = 0;
    spvp_push(m, &s->words, part);
    spvp_push_all(m, &s->words, spvp_operands(m, decoration, 2));
    bool is_text = spvp_opcode(m, decoration) == SpvOpMemberDecorateString;
    spvp_emit_span(m, spvp_at_end(m, SPVP_DECORATIONS),
                   is_text ? SpvOpDecorateString : SpvOpDecorate, 0, spvp_list_span(&s->words));
  }
}

static spvp_inst part_at(splitter* s, uint32_t index) {
  spvp_module* m = s->m;
  spvp_inst key = spvp_uint(m, index);
  if (spvp_get(s->parts, key)) return spvp_get(s->parts, key);
  spvp_type type = spvp_data_type(m, s->whole);
  uint32_t binding = saturated((uint64_t)binding_of(m, s->whole) + bindings_before(s, type, index));
  if (binding == COUNTLESS) {
    spvp_report(m, SPVP_ERROR, s->whole,
                "The binding of element %u is too large, or depends on a specialisation constant. "
                "Run freeze-spec-const first.",
                index);
  }
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, s->whole));
  spvp_type pointer = spvp_pointer_type(m, storage, spvp_element_type(m, type, index));
  spvp_inst part = retyped_copy(m, s->whole, pointer, suffix_for(m, type, index), s->scratch);
  renumber(m, part, SpvDecorationBinding, binding);
  // Each element of an array of input attachments reads the next one.
  spvp_inst attachment = spvp_decoration(m, part, SpvDecorationInputAttachmentIndex);
  renumber(m, part, SpvDecorationInputAttachmentIndex,
           spvp_decoration_value(m, attachment) + binding - binding_of(m, s->whole));
  inherit_member_decorations(s, part, type, index);
  spvp_put(m, s->parts, key, part);
  spvp_push(m, &s->work, part);
  return part;
}

// Starts an access chain or an extraction from the element that its first index selected.
static void restart(splitter* s, spvp_inst inst, spvp_inst element) {
  spvp_module* m = s->m;
  if (spvp_operand_count(m, inst) == 2 && spvp_type_of(m, inst) == spvp_type_of(m, element)) {
    spvp_redirect_uses(m, inst, element);
    spvp_remove(m, inst);
    return;
  }
  s->words.count = 0;
  spvp_push(m, &s->words, element);
  spvp_push_all(m, &s->words, spvp_operands(m, inst, 2));
  spvp_rewrite_span(m, inst, spvp_opcode(m, inst), spvp_type_of(m, inst),
                    spvp_list_span(&s->words));
}

static void split_chain(splitter* s, spvp_inst chain) {
  spvp_module* m = s->m;
  uint32_t index = 0;
  if (spvp_constant_index(m, spvp_operand(m, chain, 1), spvp_data_type(m, s->whole), &index)) {
    restart(s, chain, part_at(s, index));
    return;
  }
  spvp_report(m, SPVP_ERROR, chain,
              "An array of descriptors cannot be split, as this index is no constant within it. "
              "Run replace-desc-array-access-using-var-index first.");
}

static spvp_inst load_part(splitter* s, spvp_inst load, uint32_t index) {
  spvp_module* m = s->m;
  spvp_inst part = part_at(s, index);
  spvp_inst value = retyped_copy(m, load, spvp_data_type(m, part), "", s->scratch);
  spvp_set_operand(m, value, 0, part);
  return value;
}

static void split_load(splitter* s, spvp_inst load) {
  spvp_module* m = s->m;
  spvp_foreach_use (m, load, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) != SpvOpCompositeExtract) continue;
    restart(s, user, load_part(s, load, spvp_operand(m, user, 1)));
  }
  if (!spvp_is_used(m, load)) {
    spvp_remove(m, load);
    return;
  }
  spvp_type type = spvp_type_of(m, load);
  spvp_list values = {0};
  for (uint32_t i = 0; i < spvp_element_count(m, type) && i <= UINT16_MAX && !m->failed; i++) {
    spvp_push(m, &values, load_part(s, load, i));
  }
  spvp_rewrite_span(m, load, SpvOpCompositeConstruct, type, spvp_list_span(&values));
}

static void split_user(splitter* s, spvp_inst user) {
  spvp_module* m = s->m;
  bool is_chain = spvp_is_access_chain(m, user);
  if (is_chain && spvp_operand_count(m, user) > 1) {
    split_chain(s, user);
  } else if (is_chain || spvp_opcode(m, user) == SpvOpCopyObject) {
    spvp_redirect_uses(m, user, s->whole);
    spvp_remove(m, user);
  } else if (spvp_opcode(m, user) == SpvOpLoad) {
    split_load(s, user);
  } else if (spvp_parent(m, user) == SPVP_DECORATIONS) {
    spvp_remove(m, user);  // CounterBuffer, which can name only one variable
  } else {
    spvp_report(m, SPVP_ERROR, user,
                "An array or struct of descriptors cannot be split, as this uses it whole. Inline "
                "and legalise first.");
  }
}

static bool is_wanted(const spvp_module* m, spvp_inst variable, uint32_t kinds) {
  spvp_type type = spvp_data_type(m, variable);
  SpvOp opcode = spvp_opcode(m, type);
  if (opcode != SpvOpTypeArray && opcode != SpvOpTypeStruct) return false;
  return (kinds & ARRAYS && opcode == SpvOpTypeArray) ||
         (kinds & STRUCTS && is_group(m, spvp_without_arrays(m, type)));
}

static void split_variable(splitter* s) {
  spvp_module* m = s->m;
  spvp_type type = spvp_data_type(m, s->whole);
  if (spvp_opcode(m, s->whole) != SpvOpVariable || spvp_operand(m, s->whole, 1) ||
      (spvp_opcode(m, type) == SpvOpTypeArray && !spvp_element_count(m, type))) {
    spvp_report(m, SPVP_WARNING, s->whole,
                "This is not split: it is untyped or initialised, or its length is not fixed.");
    return;
  }
  if (!may_change(m, s->whole)) return;
  spvp_clear(s->parts);
  while (spvp_is_used(m, s->whole) && !m->failed) {
    split_user(s, spvp_user(m, spvp_first_use(m, s->whole)));
  }
  spvp_remove(m, s->whole);
}

static spvp_status split(spvp_module* m, uint32_t kinds) {
  splitter s = {m, .bindings = spvp_new_map(m), .parts = spvp_new_map(m),
                .scratch = spvp_new_map(m)};
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_opcode(m, inst) == SpvOpTypeArray || is_group(m, inst)) count_bindings(&s, inst);
    if (is_descriptor(m, inst)) spvp_push(m, &s.work, inst);
  }
  while ((s.whole = spvp_pop(m, &s.work))) {
    if (is_wanted(m, s.whole, kinds)) split_variable(&s);
  }
  return SPVP_OK;
}

spvp_status split_arrays_and_structs(spvp_module* m) { return split(m, ARRAYS | STRUCTS); }
spvp_status split_arrays(spvp_module* m) { return split(m, ARRAYS); }
spvp_status split_structs(spvp_module* m) { return split(m, STRUCTS); }
