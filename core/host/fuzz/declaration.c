// The entries that add a type, constant or OpUndef, which stand for what `propose` interned.
#include "core/host/fuzz/state.h"

typedef struct declaration {
  uint32_t opcode, fresh_id;
  spvp_type type;
  spvp_span operands;  // as in a binary: ids, not handles
} declaration;

static const spvp_field fields[] = {
    SPVP_FIELD("opcode", declaration, opcode, .type = SPVP_FIELD_OPCODE),
    SPVP_FIELD("fresh-id", declaration, fresh_id, .type = SPVP_FIELD_FRESH_ID),
    SPVP_FIELD("type", declaration, type, .type = SPVP_FIELD_ID, .optional = true),
    SPVP_FIELD("operands", declaration, operands, .type = SPVP_FIELD_NUMBERS, .optional = true),
};

// Gives the operands with handles for ids. Returns NULL, or what is wrong with them.
static const char* resolve_operands(spvp_module* m, const declaration* d, spvp_list* operands) {
  operand_list list = {d->opcode, d->operands.items, d->operands.count,
                       (spvp_width(m, d->type) + 31) / 32, EXT_SET_NONE};
  uint8_t* kinds = spvp_alloc(m, uint8_t, list.count + 1);
  if (!kinds || operands_classify(ir_of(m)->grammar, &list, kinds).fault != OPERANDS_OK) {
    return "the operands do not fit the opcode";
  }
  for (uint32_t i = 0; i < list.count; i++) {
    bool is_id = operand_is_id(kinds[i]);
    uint32_t word = is_id ? fuzzer_find(fuzzer_of(m), list.words[i]) : list.words[i];
    if (is_id && !spvp_is_global(m, word)) return "an operand is the id of no type or constant";
    spvp_push(m, operands, word);
  }
  return NULL;
}

static const char* check(spvp_module* m, const void* instance) {
  const declaration* d = instance;
  const grammar_entry* op = grammar_opcode(ir_of(m)->grammar, d->opcode);
  bool declares = op->op_class == CLASS_Type_Declaration ||
                  op->op_class == CLASS_Constant_Creation || d->opcode == SpvOpUndef;
  if (!declares || !op->has_result) return "the opcode declares no type, constant or OpUndef";
  if (op->has_type != (d->type != 0)) return "the opcode and `type` do not go together";
  if (d->type && !spvp_is(m, d->type, SPVP_TYPE)) return "`type` is no type";
  return resolve_operands(m, d, &(spvp_list){0});
}

static void apply(spvp_module* m, const void* instance) {
  const declaration* d = instance;
  spvp_list operands = {0};
  resolve_operands(m, d, &operands);
  spvp_cursor at = spvp_at_end(m, SPVP_GLOBALS);
  spvp_bind_id(m, spvp_emit_span(m, at, d->opcode, d->type, spvp_list_span(&operands)),
               d->fresh_id);
}

static const plugin host = {.name = "spvpass"};

const plugin_export record_declaration = {
    .kind = EXPORT_TRANSFORMATION,
    .name = DECLARATION_KIND,
    .plugin = &host,
    .transformation = {.size = sizeof(declaration),
                       .fields = SPVP_ARRAY(fields),
                       .check = check,
                       .apply = apply},
};

record_entry declaration_of(fuzzer* f, spvp_inst inst) {
  const spvp_module* m = &f->ir->view;
  uint32_t count = spvp_operand_count(m, inst);
  uint32_t* words = ARENA_RAW(&f->memory, uint32_t, count);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t word = spvp_operand(m, inst, i);
    words[i] = spvp_is_reference(m, inst, i) ? ir_id(f->ir, word) : word;
  }
  declaration d = {spvp_opcode(m, inst), ir_id(f->ir, inst), spvp_type_of(m, inst), {words, count}};
  record_entry entry = {.kind = &record_declaration};
  instance_record(f, &d, &entry);
  return entry;
}
