// Instructions that build, take apart and copy composites.
#include "core/host/validate/instructions/families.h"

enum { MAX_INDICES = 255 };

static bool check_count(validator* v, spvp_inst inst, uint64_t given, uint32_t needed) {
  return REQUIRE(v, inst, given == needed, "constituent-count",
                 "%s has %u parts, but %llu are given", type_name_of(v, inst), needed,
                 (unsigned long long)given);
}

static bool check_shuffle(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_span selectors = spvp_operands(m, inst, 2);
  uint32_t lanes = lanes_of(m, spvp_type_of(m, inst));
  if (lanes && !check_count(v, inst, selectors.count, lanes)) return false;
  uint64_t first = lanes_of(m, operand_type(m, inst, 0));
  uint64_t second = lanes_of(m, operand_type(m, inst, 1));
  spvp_foreach (selectors, selector) {
    CHECK(v, inst, selector < first + second || selector == UINT32_MAX || !first || !second,
          "index-range", "component %u is past the end of the two vectors", selector);
  }
  return result_is_computable(v, inst);
}

static bool check_part(validator* v, spvp_inst inst, spvp_inst part, spvp_type needed) {
  return REQUIRE(v, inst, spvp_type_of(v->m, part) == needed, "operand-type",
                 "%s has type %s, but that part of the composite is %s", name_of(v, part),
                 type_name_of(v, part), name_of(v, needed));
}

static bool check_vector_construct(validator* v, spvp_inst inst, spvp_type vector) {
  const spvp_module* m = v->m;
  spvp_span parts = spvp_operands(m, inst, 0);
  spvp_type component = spvp_operand(m, vector, 0);
  CHECK(v, inst,
        parts.count >= 2 || spvp_opcode(m, vector) == SpvOpTypeVectorIdEXT ||
            has_capability(v, SpvCapabilityLongVectorEXT),
        "constituent-count", "a vector needs at least two constituents");
  uint64_t given = 0;
  bool is_counted = lanes_of(m, vector) != 0;
  for (uint32_t i = 0; i < parts.count; i++) {
    spvp_type type = spvp_type_of(m, parts.items[i]);
    if (type != component && !expect(v, inst, i, LANES | SAME_COMPONENT)) return false;
    uint32_t lanes = type == component ? 1 : lanes_of(m, type);
    given += lanes;
    is_counted &= lanes != 0;
  }
  return !is_counted || check_count(v, inst, given, lanes_of(m, vector));
}

// How many constituents it takes to build a composite other than a vector; 0 if that is not known.
static uint32_t constituent_count(const spvp_module* m, spvp_type type) {
  return type_fits(m, type, COOPERATIVE) ? 1 : spvp_element_count(m, type);
}

static bool check_composite_result(validator* v, spvp_inst inst) {
  spvp_type type = spvp_type_of(v->m, inst);
  SpvOp kind = spvp_opcode(v->m, type);
  bool is_composite = kind == SpvOpTypeStruct || kind == SpvOpTypeArray ||
                      type_fits(v->m, type, VECTOR | MATRIX | COOPERATIVE);
  return REQUIRE(v, inst, is_composite, "operand-type",
                 "the result has type %s, which is no composite of a fixed size", name_of(v, type));
}

static bool check_construct(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type type = spvp_type_of(m, inst);
  SpvOp kind = spvp_opcode(m, type);
  if (kind == SpvOpTypeVector || kind == SpvOpTypeVectorIdEXT) {
    return check_vector_construct(v, inst, type) && result_is_computable(v, inst);
  }
  if (!check_composite_result(v, inst)) return false;
  spvp_span parts = spvp_operands(m, inst, 0);
  uint32_t needed = constituent_count(m, type);
  if ((needed || kind == SpvOpTypeStruct) && !check_count(v, inst, parts.count, needed))
    return false;
  for (uint32_t i = 0; i < parts.count; i++) {
    if (!check_part(v, inst, parts.items[i], spvp_element_type(m, type, i))) return false;
  }
  return result_is_computable(v, inst);
}

static bool check_replicate(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type type = spvp_type_of(m, inst);
  if (spvp_opcode(m, type) == SpvOpTypeTensorARM) {
    return check_part(v, inst, spvp_operand(m, inst, 0), spvp_operand(m, type, 0));
  }
  if (!check_composite_result(v, inst)) return false;
  uint32_t kinds = spvp_opcode(m, type) == SpvOpTypeStruct ? spvp_operand_count(m, type) : 1;
  for (uint32_t i = 0; i < kinds; i++) {
    if (!check_part(v, inst, spvp_operand(m, inst, 0), spvp_operand(m, type, i))) return false;
  }
  return result_is_computable(v, inst);
}

// The type that the indices after operand `composite` lead to; 0 after a report.
static spvp_type indexed_type(validator* v, spvp_inst inst, uint32_t composite) {
  const spvp_module* m = v->m;
  spvp_span indices = spvp_operands(m, inst, composite + 1);
  spvp_type type = operand_type(m, inst, composite);
  CHECK(v, inst, indices.count - 1 < MAX_INDICES, "index-count",
        "it has %u indices, but takes from 1 to %d", indices.count, MAX_INDICES);
  spvp_foreach (indices, index) {
    SpvOp kind = spvp_opcode(m, type);
    uint32_t count = kind == SpvOpTypeVectorIdEXT ? lanes_of(m, type) : spvp_element_count(m, type);
    CHECK(v, inst, index < count || (!count && kind != SpvOpTypeStruct), "index-range",
          "index %u is past the end of %s, which has %u parts", index, name_of(v, type), count);
    spvp_type element = spvp_element_type(m, type, index);
    CHECK(v, inst, element, "index-range", "index %u goes into %s, which is no composite", index,
          name_of(v, type));
    type = element;
  }
  return type;
}

static bool check_extract(validator* v, spvp_inst inst) {
  spvp_type part = indexed_type(v, inst, 0);
  return part && check_part(v, inst, inst, part) && result_is_computable(v, inst);
}

static bool check_insert(validator* v, spvp_inst inst) {
  spvp_type part = indexed_type(v, inst, 1);
  return part && check_part(v, inst, spvp_operand(v->m, inst, 0), part) &&
         result_is_computable(v, inst);
}

static bool check_copy(validator* v, spvp_inst inst) {
  return REQUIRE(v, inst, spvp_opcode(v->m, spvp_type_of(v->m, inst)) != SpvOpTypeVoid,
                 "operand-type", "there is no void value to copy");
}

static bool check_logical_copy(validator* v, spvp_inst inst) {
  spvp_type to = spvp_type_of(v->m, inst), from = operand_type(v->m, inst, 0);
  CHECK(v, inst, to != from, "operand-type", "the types must differ; use OpCopyObject");
  CHECK(v, inst, types_match_logically(v, from, to, false), "operand-type",
        "%s and %s do not match logically", name_of(v, from), name_of(v, to));
  return result_is_computable(v, inst);
}

static bool check_transpose(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type to = spvp_type_of(m, inst), from = operand_type(m, inst, 0);
  bool is_transposed = spvp_operand(m, to, 1) == lanes_of(m, spvp_operand(m, from, 0)) &&
                       spvp_operand(m, from, 1) == lanes_of(m, spvp_operand(m, to, 0));
  CHECK(v, inst, is_transposed, "operand-type", "%s must have the rows of %s as its columns",
        name_of(v, to), name_of(v, from));
  return result_is_computable(v, inst);
}

const signature* composite_signature(SpvOp opcode) {
  switch (opcode) {
    SIGNATURE(SpvOpVectorExtractDynamic, result_is_computable, BOOL | NUMBER | SCALAR,
              VECTOR | SAME_COMPONENT, ONE_INT)
    SIGNATURE(SpvOpVectorInsertDynamic, result_is_computable, VECTOR, SAME, SCALAR | SAME_COMPONENT,
              ONE_INT)
    SIGNATURE(SpvOpVectorShuffle, check_shuffle, VECTOR, VECTOR | SAME_COMPONENT,
              VECTOR | SAME_COMPONENT)
    SIGNATURE(SpvOpCompositeConstruct, check_construct, ANY)
    SIGNATURE(SpvOpCompositeConstructReplicateEXT, check_replicate, ANY)
    SIGNATURE(SpvOpCompositeExtract, check_extract, ANY)
    SIGNATURE(SpvOpCompositeInsert, check_insert, ANY, ANY, SAME)
    SIGNATURE(SpvOpCopyObject, check_copy, ANY, SAME)
    SIGNATURE(SpvOpCopyLogical, check_logical_copy, ANY)
    SIGNATURE(SpvOpTranspose, check_transpose, MATRIX, MATRIX | SAME_COMPONENT)
    default:
      return NULL;
  }
}
