// Matches types against patterns, and words what a pattern asks for when one does not match.
#include "core/host/validate/instructions/signature.h"

spvp_type component_of(const spvp_module* m, spvp_type type) {
  if (spvp_opcode(m, type) == SpvOpTypeMatrix) type = spvp_operand(m, type, 0);
  switch (spvp_opcode(m, type)) {
    case SpvOpTypeVector:
    case SpvOpTypeVectorIdEXT:
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV:
      return spvp_operand(m, type, 0);
    default:
      return type;
  }
}

uint32_t width_of(const spvp_module* m, spvp_type type) {
  return spvp_width(m, component_of(m, type));
}

uint32_t lanes_of(const spvp_module* m, spvp_type type) {
  if (spvp_opcode(m, type) != SpvOpTypeVectorIdEXT) return spvp_lanes(m, type);
  uint64_t count = 0;
  return known_integer(m, spvp_operand(m, type, 1), &count) ? (uint32_t)count : 0;
}

bool may_be_equal(const spvp_module* m, spvp_inst a, spvp_inst b) {
  uint64_t value = 0;
  return !known_integer(m, a, &value) || may_be(m, b, value);
}

static inline uint32_t width_trait(uint32_t width) {
  bool is_usual = width >= 8 && width <= 64 && !(width & (width - 1));
  return is_usual ? width * (W8 / 8) : 0;
}

static inline uint32_t component_traits(const spvp_module* m, spvp_type type) {
  SpvOp opcode = spvp_opcode(m, type);
  if (opcode != SpvOpTypeFloat && opcode != SpvOpTypeInt) {
    return opcode == SpvOpTypeBool ? BOOL : spvp_is_pointer(m, type) ? POINTER : 0;
  }
  uint32_t width = width_trait(spvp_operand(m, type, 0));
  if (opcode == SpvOpTypeInt) return width | (spvp_operand(m, type, 1) ? SINT : UINT);
  if (spvp_operand_count(m, type) == 1) return width | FLOAT;
  return width | (spvp_operand(m, type, 1) == SpvFPEncodingBFloat16KHR ? BFLOAT : FLOAT8);
}

static inline uint32_t vector_trait(uint32_t lanes) {
  return lanes >= 2 && lanes <= 4 ? VEC2 << (lanes - 2) : VEC_OTHER;
}

uint32_t traits_of(const spvp_module* m, spvp_type type) {
  SpvOp opcode = spvp_opcode(m, type);
  if (opcode == SpvOpTypeVector) {
    return vector_trait(spvp_operand(m, type, 1)) | component_traits(m, spvp_operand(m, type, 0));
  }
  uint32_t traits = component_traits(m, type);
  if (traits) return traits | SCALAR;
  traits = component_traits(m, component_of(m, type));
  if (opcode == SpvOpTypeVectorIdEXT) return traits | vector_trait(lanes_of(m, type));
  return traits ? traits | (opcode == SpvOpTypeMatrix ? MATRIX : COOPERATIVE) : 0;
}

static bool same_shape(const spvp_module* m, spvp_type a, spvp_type b) {
  SpvOp opcode = spvp_opcode(m, a);
  if (opcode == SpvOpTypeVector && spvp_opcode(m, b) == SpvOpTypeVector) {
    return spvp_operand(m, a, 1) == spvp_operand(m, b, 1);
  }
  uint32_t form = traits_of(m, a) & FORMS, other_form = traits_of(m, b) & FORMS;
  if (form & VECTOR && other_form & VECTOR) {
    return lanes_of(m, a) == lanes_of(m, b) || !lanes_of(m, a) || !lanes_of(m, b);
  }
  if (form != COOPERATIVE) return form == other_form;
  if (opcode != spvp_opcode(m, b)) return false;
  for (uint32_t i = 1; i < spvp_operand_count(m, a); i++) {
    if (!may_be_equal(m, spvp_operand(m, a, i), spvp_operand(m, b, i))) return false;
  }
  return true;
}

// What the pattern asks the two types to share and they do not, or NULL.
static inline const char* missing_relation(const spvp_module* m, spvp_type type, pattern wanted,
                                           spvp_type other) {
  if (type == other || !(wanted & RELATIONS)) return NULL;
  if (wanted & SAME) return "type";
  if (wanted & SAME_SHAPE && !same_shape(m, type, other)) return "shape";
  if (wanted & SAME_WIDTH && width_of(m, type) != width_of(m, other)) return "component width";
  bool differs = wanted & SAME_COMPONENT && component_of(m, type) != component_of(m, other);
  return differs ? "component type" : NULL;
}

static SpvOp wanted_opcode(pattern wanted) { return (SpvOp)(wanted >> 32 & 0xFFFF); }
static uint32_t wanted_length(pattern wanted) { return (uint32_t)(wanted >> 48); }

static uint32_t address_width(const validator* v) {
  if (v->addressing == SpvAddressingModelPhysical32) return 32;
  return v->addressing == SpvAddressingModelLogical ? 0 : 64;
}

// All but the relations. Leaves in `type` the part of it that those apply to.
static bool matches(const validator* v, spvp_type* type, pattern wanted) {
  const spvp_module* m = v->m;
  if (wanted & POINTER_TO) {
    if (spvp_opcode(m, *type) != SpvOpTypePointer) return spvp_is_pointer(m, *type);
    *type = spvp_pointee(m, *type);
  }
  if (wanted & SIZE_T) return address_width(v) && is_int_scalar(m, *type, address_width(v));
  if (wanted_opcode(wanted) && spvp_opcode(m, *type) != wanted_opcode(wanted)) return false;
  if (wanted_length(wanted)) {
    if (spvp_element_count(m, *type) != wanted_length(wanted)) return false;
    *type = spvp_operand(m, *type, 0);
  }
  return type_fits(m, *type, wanted);
}

// Descriptions

typedef struct term {
  uint32_t traits;
  char words[24];
} term;

// In each group, a union comes before its parts.
static const term terms[] = {
    {W8, "8-bit"},
    {W16, "16-bit"},
    {W32, "32-bit"},
    {W64, "64-bit"},
    {BOOL, "boolean"},
    {INT, "integer"},
    {SINT, "signed integer"},
    {UINT, "unsigned integer"},
    {ANY_FLOAT, "float"},
    {FLOAT, "IEEE 754 float"},
    {BFLOAT, "bfloat16"},
    {FLOAT8, "8-bit float"},
    {POINTER, "pointer"},
    {SCALAR, "scalar"},
    {VECTOR, "vector"},
    {VEC2, "2-component vector"},
    {VEC3, "3-component vector"},
    {VEC4, "4-component vector"},
    {MATRIX, "matrix"},
    {COOPERATIVE, "cooperative matrix"},
};

static const char* add_alternatives(validator* v, const char* so_far, uint32_t traits) {
  const char* joint = *so_far ? " " : "";
  for (const term* t = terms; traits && t < terms + COUNT_OF(terms); t++) {
    if ((traits & t->traits) != t->traits) continue;
    traits &= ~t->traits;
    so_far = arena_format(&v->memory, "%s%s%s", so_far, joint, t->words);
    joint = traits & (traits - 1) && traits != VECTOR && traits != ANY_FLOAT ? ", " : " or ";
  }
  return so_far;
}

static const char* describe(validator* v, pattern wanted) {
  if (wanted & SIZE_T) return "size_t: an integer as wide as a physical address";
  const char* words = "";
  words = add_alternatives(v, words, wanted & WIDTHS);
  words = add_alternatives(v, words, wanted & COMPONENTS);
  words = add_alternatives(v, words, wanted & FORMS);
  if (wanted_opcode(wanted)) {
    const char* name = grammar_opcode_name(v->grammar, wanted_opcode(wanted));
    uint32_t length = wanted_length(wanted);
    words = length ? arena_format(&v->memory, "%s of %u times %s", name, length, words) : name;
  }
  if (!(wanted & POINTER_TO)) return words;
  return *words ? arena_format(&v->memory, "pointer to %s", words) : "pointer";
}

static const grammar_entry* entry_of(const validator* v, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(v->m, inst);
  if (!opcode_is_ext_inst(opcode)) return grammar_opcode(v->grammar, opcode);
  return grammar_ext_inst(v->grammar, ir_ext_set(v->ir, inst), spvp_operand(v->m, inst, 1));
}

const char* instruction_name(validator* v, spvp_inst inst) {
  const grammar_entry* entry = entry_of(v, inst);
  return entry ? grammar_name(v->grammar, entry) : opcode_name_of(v, inst);
}

const char* operand_label(validator* v, spvp_inst inst, uint32_t index) {
  if (index == RESULT) return "the result";
  if (opcode_is_ext_inst(spvp_opcode(v->m, inst))) index -= 2;
  const grammar_entry* entry = entry_of(v, inst);
  if (!entry || !entry->operands.count) return "an operand";
  if (index >= entry->operands.count) index = entry->operands.count - 1U;
  const char* label = grammar_operand_label(v->grammar, grammar_operands(v->grammar, entry)[index]);
  return arena_format(&v->memory, "operand '%s'", label);
}

// Checks

static inline bool satisfies(const validator* v, spvp_type type, pattern wanted, spvp_type other) {
  if (wanted >= POINTER_TO) {
    if (!matches(v, &type, wanted)) return false;
    if (spvp_opcode(v->m, type) == SpvOpTypeUntypedPointerKHR) return true;
  } else if (wanted & (SAME - 1) && !type_fits(v->m, type, wanted)) {
    return false;
  }
  return !missing_relation(v->m, type, wanted, other);
}

__attribute__((cold)) static bool report(validator* v, spvp_inst inst, spvp_type type,
                                         pattern wanted, spvp_type other, const char* label) {
  const char* rule = "operand-type";
  const char* found = type ? name_of(v, type) : "none";
  if (!matches(v, &type, wanted)) {
    return invalid(v, inst, rule, "%s has type %s, but needs: %s", label, found,
                   describe(v, wanted));
  }
  return invalid(v, inst, rule, "%s has type %s, but %s the same %s as %s", label, found,
                 wanted & POINTER_TO ? "must point to" : "needs",
                 missing_relation(v->m, type, wanted, other), name_of(v, other));
}

bool expect_type(validator* v, spvp_inst inst, spvp_type type, pattern wanted, spvp_type other,
                 const char* label) {
  return satisfies(v, type, wanted, other) || report(v, inst, type, wanted, other, label);
}

bool expect_named(validator* v, spvp_inst inst, uint32_t index, pattern wanted, const char* label) {
  const spvp_module* m = v->m;
  if (index != RESULT && !spvp_is_reference(m, inst, index)) return true;
  spvp_inst value = index == RESULT ? inst : spvp_operand(m, inst, index);
  spvp_type type = spvp_type_of(m, value);
  spvp_type other = wanted & AS_PREVIOUS ? operand_type(m, inst, index - 1) : spvp_type_of(m, inst);
  if (!satisfies(v, type, wanted, other)) {
    return report(v, inst, type, wanted, other, label ? label : operand_label(v, inst, index));
  }
  return REQUIRE(v, inst, !(wanted & CONSTANT) || is_constant(m, value), "constant-operand",
                 "%s must be a constant, which %s is not",
                 label ? label : operand_label(v, inst, index), name_of(v, value));
}

bool expect(validator* v, spvp_inst inst, uint32_t index, pattern wanted) {
  return expect_named(v, inst, index, wanted, NULL);
}

static inline bool has_traits(validator* v, spvp_type type, pattern wanted) {
  if (!(wanted & (SAME - 1))) return true;
  if (!v->traits[type]) v->traits[type] = traits_of(v->m, type);
  return traits_fit(v->traits[type], wanted);
}

// Most patterns ask only for traits and for likeness to the result, and then `expect` is needed
// only to report.
bool check_signature(validator* v, spvp_inst inst, const signature* row, uint32_t first) {
  const spvp_module* m = v->m;
  spvp_type result = spvp_type_of(m, inst);
  pattern wanted = row->patterns[0];
  if ((wanted >= SAME || !has_traits(v, result, wanted)) && !expect(v, inst, RESULT, wanted)) {
    return false;
  }
  spvp_span operands = spvp_operands(m, inst, first);
  if (operands.count >= row->count) operands.count = row->count - 1;
  for (uint32_t i = 0; i < operands.count; i++) {
    wanted = row->patterns[i + 1];
    if (!wanted) continue;
    if (wanted < AS_PREVIOUS) {
      spvp_type type = spvp_type_of(m, operands.items[i]);
      if (has_traits(v, type, wanted) && !missing_relation(m, type, wanted, result)) continue;
    }
    if (!expect(v, inst, first + i, wanted)) return false;
  }
  if (v->stages & ~row->stages &&
      !require_stages(v, inst, row->stages, "execution-model", instruction_name(v, inst))) {
    return false;
  }
  return !row->more || row->more(v, inst);
}
