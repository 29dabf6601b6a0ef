// Turns an instance into an entry's words and back, and checks what the host can of it. Groups
// recurse, one level deep.
#include <string.h>

#include "core/host/fuzz/state.h"

// NOLINTBEGIN(misc-no-recursion)

typedef struct recorder {
  fuzzer* f;
  record_entry* entry;
} recorder;

static bool is_code(const spvp_module* m, spvp_inst inst) {
  return inst < m->handle_bound && spvp_opcode(m, spvp_parent(m, inst)) == SpvOpLabel;
}

static void put_word(recorder* r, uint32_t word) {
  vec_push(r->f->ir->heap, &r->entry->words, word);
}

static bool put_handle(recorder* r, spvp_inst inst) {
  const ir_module* ir = r->f->ir;
  if (inst && (inst >= ir->view.handle_bound || !spvp_is(&ir->view, inst, SPVP_RESULT) ||
               spvp_is_removed(&ir->view, inst))) {
    return fuzzer_refuse(r->f, "it names something that has no id");
  }
  record_add_id(ir->heap, r->entry, inst ? ir_id(ir, inst) : 0);
  return true;
}

// The base is the nearest result at or before the instruction, or else its block.
static bool put_place(recorder* r, spvp_inst inst) {
  const spvp_module* m = &r->f->ir->view;
  if (inst && !is_code(m, inst)) return fuzzer_refuse(r->f, "it names no code in a block");
  spvp_inst base = inst;
  uint32_t skip = 0;
  while (base && !spvp_is(m, base, SPVP_RESULT)) {
    base = spvp_prev(m, base);
    skip += base && spvp_opcode(m, base) == spvp_opcode(m, inst);
  }
  put_handle(r, base ? base : spvp_parent(m, inst));
  put_word(r, spvp_opcode(m, inst));
  put_word(r, skip);
  return true;
}

static bool put_use(recorder* r, spvp_operand_use use) {
  const spvp_module* m = &r->f->ir->view;
  if (use.user && (!is_code(m, use.user) || !spvp_is_reference(m, use.user, use.index))) {
    return fuzzer_refuse(r->f, "it names no use in a block");
  }
  if (!put_handle(r, spvp_operand(m, use.user, use.index))) return false;
  put_place(r, use.user);
  put_word(r, use.user ? use.index : 0);
  return true;
}

static bool put_span(recorder* r, const spvp_field* field, spvp_span span) {
  if (field->type == SPVP_FIELD_ID_MAP && span.count % 2) {
    return fuzzer_refuse(r->f, "`%s` has a key without a value", field->name);
  }
  put_word(r, span.count);
  spvp_foreach (span, item) {
    if (field->type == SPVP_FIELD_NUMBERS) {
      put_word(r, item);
    } else if (!put_handle(r, item)) {
      return false;
    }
  }
  return true;
}

static bool put_fields(recorder* r, spvp_array fields, const char* instance);

static bool put_field(recorder* r, const spvp_field* field, const void* member) {
  uint32_t word = *(const uint32_t*)member;
  switch (field->type) {
    case SPVP_FIELD_ID:
      return put_handle(r, word);
    case SPVP_FIELD_FRESH_ID:
      record_add_id(r->f->ir->heap, r->entry, word || field->optional ? word : r->f->next_id++);
      return true;
    case SPVP_FIELD_OPCODE:
      put_word(r, word);
      return grammar_opcode(r->f->ir->grammar, word) ||
             fuzzer_refuse(r->f, "`%s` is no opcode", field->name);
    case SPVP_FIELD_NUMBER:
      put_word(r, word);
      return true;
    case SPVP_FIELD_INST:
      return put_place(r, word);
    case SPVP_FIELD_USE:
      return put_use(r, *(const spvp_operand_use*)member);
    case SPVP_FIELD_GROUPS: {
      const spvp_groups* groups = member;
      put_word(r, groups->count);
      for (size_t i = 0; i < groups->count; i++) {
        if (!put_fields(r, field->group, (const char*)groups->items + i * field->group_size))
          return false;
      }
      return true;
    }
    default:
      return put_span(r, field, *(const spvp_span*)member);
  }
}

static bool put_fields(recorder* r, spvp_array fields, const char* instance) {
  const spvp_field* field = fields.items;
  for (uint32_t i = 0; i < fields.count; i++) {
    if (!put_field(r, &field[i], instance + field[i].offset)) return false;
  }
  return true;
}

bool instance_record(fuzzer* f, const void* instance, record_entry* entry) {
  return put_fields(&(recorder){f, entry}, entry->kind->transformation.fields, instance);
}

typedef struct resolver {
  fuzzer* f;
  const uint32_t* at;
  const char* name;  // of the field
  bool lenient;
} resolver;

static bool take_handle(resolver* r, spvp_inst* inst) {
  uint32_t id = *r->at++;
  *inst = fuzzer_find(r->f, id);
  if (r->lenient) return true;
  return *inst || fuzzer_refuse(r->f, "`%s` names %%%u, which nothing defines", r->name, id);
}

static bool take_fresh_id(resolver* r, uint32_t* id) {
  *id = *r->at++;
  return fuzzer_claim_id(r->f, *id, r->name);
}

static bool take_place(resolver* r, spvp_inst* inst) {
  const ir_module* ir = r->f->ir;
  const spvp_module* m = &ir->view;
  spvp_inst base = 0;
  if (!take_handle(r, &base)) return false;
  SpvOp opcode = r->at[0];
  uint32_t skip = r->at[1];
  r->at += 2;
  spvp_inst first = spvp_opcode(m, base) == SpvOpLabel ? spvp_first(m, base) : base;
  *inst = is_code(m, first) ? spvp_find(m, first, opcode) : 0;
  for (uint32_t i = 0; i < skip && *inst; i++) *inst = spvp_find(m, spvp_next(m, *inst), opcode);
  return *inst ||
         fuzzer_refuse(r->f, "`%s` names no instruction: from %%%u on, a block has no %s after %u",
                       r->name, ir_id(ir, base), grammar_opcode_name(ir->grammar, opcode), skip);
}

static bool take_use(resolver* r, spvp_operand_use* use) {
  const spvp_module* m = &r->f->ir->view;
  spvp_inst value = 0;
  if (!take_handle(r, &value) || !take_place(r, &use->user)) return false;
  use->index = *r->at++;
  return (spvp_is_reference(m, use->user, use->index) &&
          spvp_operand(m, use->user, use->index) == value) ||
         fuzzer_refuse(r->f, "`%s` names no use: operand %u of that instruction is not %%%u",
                       r->name, use->index, ir_id(r->f->ir, value));
}

static bool has_distinct_keys(resolver* r, spvp_span map) {
  spvp_module* m = &r->f->ir->view;
  spvp_map* keys = map.count > 2 ? spvp_new_map(m) : NULL;
  for (uint32_t i = 0; keys && i < map.count; i += 2) {
    if (map.items[i] && !spvp_mark(m, keys, map.items[i]))
      return fuzzer_refuse(r->f, "`%s` repeats %%%u", r->name, ir_id(r->f->ir, map.items[i]));
  }
  return true;
}

static bool take_span(resolver* r, spvp_field_type type, spvp_span* span) {
  uint32_t count = *r->at++;
  uint32_t* items = ARENA_RAW(&r->f->memory, uint32_t, count);
  *span = spvp_span_of(items, count);
  for (uint32_t i = 0; i < count; i++) {
    if (type == SPVP_FIELD_NUMBERS) {
      items[i] = *r->at++;
    } else if (!take_handle(r, &items[i])) {
      return false;
    }
  }
  return type != SPVP_FIELD_ID_MAP || has_distinct_keys(r, *span);
}

static bool take_fields(resolver* r, spvp_array fields, char* instance);

static bool take_groups(resolver* r, const spvp_field* field, spvp_groups* groups) {
  uint32_t count = *r->at++;
  char* items = arena_zeroed(&r->f->memory, count, field->group_size);
  *groups = (spvp_groups){items, count};
  for (size_t i = 0; i < count; i++) {
    if (!take_fields(r, field->group, items + i * field->group_size)) return false;
  }
  return true;
}

static bool take_field(resolver* r, const spvp_field* field, void* member) {
  r->name = field->name;
  r->lenient = field->lenient && field->type != SPVP_FIELD_INST && field->type != SPVP_FIELD_USE;
  if (field->optional && !*r->at) {
    r->at += record_blank_words(field->type);
    return true;
  }
  switch (field->type) {
    case SPVP_FIELD_ID:
      return take_handle(r, member);
    case SPVP_FIELD_FRESH_ID:
      return take_fresh_id(r, member);
    case SPVP_FIELD_NUMBER:
    case SPVP_FIELD_OPCODE:
      *(uint32_t*)member = *r->at++;
      return true;
    case SPVP_FIELD_INST:
      return take_place(r, member);
    case SPVP_FIELD_USE:
      return take_use(r, member);
    case SPVP_FIELD_GROUPS:
      return take_groups(r, field, member);
    default:
      return take_span(r, field->type, member);
  }
}

static bool take_fields(resolver* r, spvp_array fields, char* instance) {
  const spvp_field* field = fields.items;
  for (uint32_t i = 0; i < fields.count; i++) {
    if (!take_field(r, &field[i], instance + field[i].offset)) return false;
  }
  return true;
}

// NOLINTEND(misc-no-recursion)

void* instance_resolve(fuzzer* f, const record_entry* entry) {
  const spvp_transformation* kind = &entry->kind->transformation;
  void* instance = arena_zeroed(&f->memory, 1, kind->size);
  resolver r = {f, entry->words.items, "", false};
  return take_fields(&r, kind->fields, instance) ? instance : NULL;
}
