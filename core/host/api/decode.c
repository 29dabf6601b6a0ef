// The public functions that show a module's instructions with the kinds of their operands.
#include "core/host/api/tool.h"

typedef struct visitor {
  bool (*visit)(void* user, const spvp_decoded* instruction);
} visitor;

typedef VEC(spvp_decoded_operand) operand_vec;

static const char* kind_name(const binary* b, uint8_t kind) {
  static const char* const names[OPERAND_FIRST_ENUM] = {
      [OPERAND_ID] = "IdRef",
      [OPERAND_SCOPE_ID] = "IdScope",
      [OPERAND_SEMANTICS_ID] = "IdMemorySemantics",
      [OPERAND_TYPE_ID] = "IdResultType",
      [OPERAND_RESULT_ID] = "IdResult",
      [OPERAND_LITERAL] = "LiteralInteger",
      [OPERAND_FLOAT] = "LiteralFloat",
      [OPERAND_NUMBER] = "LiteralContextDependentNumber",
      [OPERAND_STRING] = "LiteralString",
      [OPERAND_EXT_INST] = "LiteralExtInstInteger",
      [OPERAND_SPEC_OP] = "LiteralSpecConstantOpInteger",
  };
  return operand_is_enum(kind) ? grammar_kind_name(b->grammar, kind) : names[kind];
}

static void list_operands(const binary* b, const binary_inst* inst, operand_vec* operands) {
  const uint8_t* kinds = binary_kinds(b, inst);
  operands->count = 0;
  for (uint32_t i = 1; i < inst->word_count; i++) {
    if (kinds[i] == OPERAND_CONTINUED && operands->count) {
      vec_last(operands).word_count++;
      continue;
    }
    const binary_inst* type = kinds[i] == OPERAND_NUMBER ? binary_number_type(b, inst) : NULL;
    vec_push(
        b->heap, operands,
        (spvp_decoded_operand){kind_name(b, kinds[i]), i, 1, type ? binary_words(b, type) : NULL});
  }
}

static const char* imported_name(const binary* b, const binary_inst* inst) {
  if (!opcode_is_ext_inst(inst->opcode)) return NULL;
  const binary_inst* import = binary_definition(b, binary_words(b, inst)[3]);
  return import && import->opcode == SpvOpExtInstImport ? binary_string(b, import, 2) : NULL;
}

static bool decode(tool_call* t) {
  const visitor* v = t->result;
  input in;
  if (!call_needs(&t->call, v->visit ? v : NULL, "visit") || !tool_load(t, &in)) return false;
  const binary* b = &in.binary;
  operand_vec operands = {0};
  for (const binary_inst* inst = b->insts; inst < b->insts + b->inst_count; inst++) {
    list_operands(b, inst, &operands);
    spvp_decoded decoded = {binary_words(b, inst),  inst->word_count, inst->type,    inst->result,
                            imported_name(b, inst), operands.items,   operands.count};
    t->call.was_cancelled = !v->visit(t->options.user, &decoded);
    if (t->call.was_cancelled) return false;
  }
  return true;
}

spvp_outcome spvp_decode(const void* input, size_t size, const spvp_tool_options* options,
                         bool (*visit)(void* user, const spvp_decoded* instruction)) {
  static const tool decoder = {"spvp_decode", .work = decode};
  return tool_run(&decoder, &(tool_call){input, size, .result = &(visitor){visit}}, options);
}

const char* spvp_standard_opcode_name(uint32_t opcode) {
  const grammar_entry* op = grammar_opcode(NULL, opcode);
  return op ? grammar_name(NULL, op) : NULL;
}
