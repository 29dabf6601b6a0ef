// Names ids in the order of the module: the first name offered for an id wins, and a name that is
// taken gets the lowest free suffix. An id that is defined without a name keeps its number, which
// is not stored.
#include "core/host/codec/names.h"

#include <string.h>

#include "core/host/codec/lexer.h"
#include "core/host/codec/literal.h"

// A longer name is replaced by the id's number.
enum { LONGEST_NAME = 256 };

typedef struct namer {
  id_names* names;
  const binary* b;
  const binary_inst* inst;  // the one being read
  text draft;
  hash_map taken;        // from a name to the next suffix to try, plus one
  bool number_is_taken;  // some name starts with a digit
} namer;

// "@N" is the name of the id in word N, and "#N" the word's number, enumerant or string.
static const struct {
  uint16_t opcode;
  char pattern[18];
} PATTERNS[] = {
    {SpvOpTypeVoid, "void"},
    {SpvOpTypeBool, "bool"},
    {SpvOpTypeVector, "v#3@2"},
    {SpvOpTypeMatrix, "mat#3@2"},
    {SpvOpTypeArray, "_arr_@2_@3"},
    {SpvOpTypeRuntimeArray, "_runtimearr_@2"},
    {SpvOpTypeNodePayloadArrayAMDX, "_payloadarr_@2"},
    {SpvOpTypeStruct, "_struct_#1"},
    {SpvOpTypeOpaque, "Opaque_#2"},
    {SpvOpTypePointer, "_ptr_#2_@3"},
    {SpvOpTypeUntypedPointerKHR, "_ptr_#2"},
    {SpvOpTypeEvent, "Event"},
    {SpvOpTypeDeviceEvent, "DeviceEvent"},
    {SpvOpTypeReserveId, "ReserveId"},
    {SpvOpTypeQueue, "Queue"},
    {SpvOpTypePipe, "Pipe#2"},
    {SpvOpTypePipeStorage, "PipeStorage"},
    {SpvOpTypeNamedBarrier, "NamedBarrier"},
    {SpvOpConstantTrue, "true"},
    {SpvOpConstantFalse, "false"},
};

void id_names_set(id_names* names, uint32_t id, const char* name) {
  vec_push(names->of_id.heap, &names->names, name);
  *hash_map_slot(&names->of_id, id) = names->names.count;
}

const char* id_names_get(const id_names* names, uint32_t id) {
  uint32_t index = names ? hash_map_get(&names->of_id, id) : 0;
  return index ? names->names.items[index - 1] : NULL;
}

void id_names_append(text* out, const id_names* names, uint32_t id) {
  const char* name = id_names_get(names, id);
  if (name) {
    text_add(out, name);
  } else {
    literal_print_unsigned(out, id);
  }
}

static bool defined_earlier(const namer* n, uint32_t id) {
  const binary_inst* definition = binary_definition(n->b, id);
  return definition && definition < n->inst;
}

static bool draft_is_taken(const namer* n) {
  const text* draft = &n->draft;
  if (hash_map_get_bytes(&n->taken, draft->bytes, draft->length)) return true;
  uint64_t id = 0;
  bool is_number =
      draft->bytes[0] != '0' && !literal_parse(LITERAL_UNSIGNED, draft->bytes, draft->length, &id);
  return is_number && defined_earlier(n, (uint32_t)id) && !hash_map_get(&n->names->of_id, id);
}

// Stores the draft as a name that is taken.
static const char* take_draft(namer* n) {
  const char* name = arena_string(&n->names->arena, n->draft.bytes, n->draft.length);
  *hash_map_slot_bytes(&n->taken, name, n->draft.length) = 1;
  return name;
}

static void add_free_suffix(namer* n) {
  text* draft = &n->draft;
  size_t stem = draft->length;
  if (!hash_map_get_bytes(&n->taken, draft->bytes, stem)) take_draft(n);
  uint32_t suffix = hash_map_get_bytes(&n->taken, draft->bytes, stem) - 1;
  do {
    draft->length = stem;
    text_add_char(draft, '_');
    literal_print_unsigned(draft, suffix++);
  } while (draft_is_taken(n));
  *hash_map_slot_bytes(&n->taken, draft->bytes, stem) = suffix + 1;
}

static void offer_draft(namer* n, uint32_t id) {
  id_names* names = n->names;
  text* draft = &n->draft;
  if (hash_map_get(&names->of_id, id) || defined_earlier(n, id)) return;
  if (draft->length > LONGEST_NAME) {
    draft->length = 0;
    literal_print_unsigned(draft, id);
  }
  if (!draft->length) text_add_char(draft, '_');
  for (size_t i = 0; i < draft->length; i++) {
    if (!is_id_character(draft->bytes[i])) draft->bytes[i] = '_';
  }
  if (draft_is_taken(n)) add_free_suffix(n);
  n->number_is_taken |= hex_digit_value(draft->bytes[0]) <= 9;
  id_names_set(names, id, take_draft(n));
}

// Built-ins that GLSL had from the start get its spelling, and OpenCL's keep SPIR-V's.
static bool draft_built_in(namer* n, uint32_t built_in) {
  const char* name = grammar_enumerant_name(n->b->grammar, OPERAND_BuiltIn, built_in);
  text* draft = &n->draft;
  bool in_glsl = built_in <= SpvBuiltInLocalInvocationIndex || built_in == SpvBuiltInVertexIndex ||
                 built_in == SpvBuiltInInstanceIndex || built_in == SpvBuiltInBaseInstance;
  bool is_mask = built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask;
  text_format(draft, "%s%s%s", in_glsl ? "gl_" : "", name, is_mask ? "KHR" : "");
  if (!in_glsl) return is_mask || built_in <= SpvBuiltInSubgroupLocalInvocationId;
  char* group = strstr(text_string(draft), "group");
  if (group) *group = 'G';
  if (!strcmp(draft->bytes + draft->length - 2, "Id")) draft->bytes[draft->length - 1] = 'D';
  return true;
}

static void draft_number_type(text* draft, const uint32_t* words) {
  static const struct {
    uint8_t width, exponent_bits;  // 0 bits for an integer
    char name[10];
  } KNOWN[] = {
      {8, 0, "char"},    {16, 0, "short"},    {32, 0, "int"},  {64, 0, "long"},  {8, 4, "fp8e4m3"},
      {8, 5, "fp8e5m2"}, {16, 8, "bfloat16"}, {16, 5, "half"}, {32, 8, "float"}, {64, 11, "double"},
  };
  literal_type type = literal_type_of(words);
  if (type.microscaling) {
    text_add(draft, type.microscaling->name);
    return;
  }
  if (!type.is_float && !type.is_signed) text_add_char(draft, 'u');
  for (size_t i = 0; i < COUNT_OF(KNOWN); i++) {
    uint8_t exponent_bits = KNOWN[i].exponent_bits;
    if (KNOWN[i].width == type.width && exponent_bits == type.format.exponent_bits &&
        type.is_float == (exponent_bits != 0)) {
      text_add(draft, KNOWN[i].name);
      return;
    }
  }
  if (type.is_float || type.is_signed) text_add(draft, type.is_float ? "fp" : "i");
  literal_print_unsigned(draft, type.width);
}

static void draft_constant(namer* n) {
  id_names_append(&n->draft, n->names, n->inst->type);
  text_add_char(&n->draft, '_');
  size_t value = n->draft.length;
  const uint32_t* type = binary_words(n->b, binary_number_type(n->b, n->inst));
  literal_print(&n->draft, literal_type_of(type), binary_words(n->b, n->inst) + 3);
  for (size_t i = value; i < n->draft.length; i++) {
    if (n->draft.bytes[i] == '-') n->draft.bytes[i] = 'n';
  }
}

static void draft_word(namer* n, uint32_t index) {
  uint32_t word = binary_words(n->b, n->inst)[index];
  uint8_t kind = binary_kinds(n->b, n->inst)[index];
  if (kind == OPERAND_STRING) {
    text_add(&n->draft, word & 0xFF ? binary_string(n->b, n->inst, index) : "_");
  } else if (operand_is_enum(kind)) {
    text_add(&n->draft, grammar_enumerant_name(n->b->grammar, kind, word));
  } else {
    literal_print_unsigned(&n->draft, word);
  }
}

static const char* pattern_of(const binary_inst* inst) {
  // Among values only the two booleans have a pattern, and they have no operands.
  if (inst->type && inst->word_count > 3) return NULL;
  for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
    if (PATTERNS[i].opcode == inst->opcode) return PATTERNS[i].pattern;
  }
  return NULL;
}

static void draft_pattern(namer* n, const char* pattern) {
  for (; *pattern; pattern++) {
    if (*pattern == '@') {
      id_names_append(&n->draft, n->names, binary_words(n->b, n->inst)[*++pattern - '0']);
    } else if (*pattern == '#') {
      draft_word(n, (uint32_t)(*++pattern - '0'));
    } else {
      text_add_char(&n->draft, *pattern);
    }
  }
}

// Drafts the name that the instruction suggests, and returns the id that it is for, or 0.
static uint32_t draft_name(namer* n) {
  const binary_inst* inst = n->inst;
  const uint32_t* words = binary_words(n->b, inst);
  if (inst->opcode == SpvOpName) {
    text_add(&n->draft, binary_string(n->b, inst, 2));
    return words[1];
  }
  if (inst->opcode == SpvOpDecorate) {
    return words[2] == SpvDecorationBuiltIn && draft_built_in(n, words[3]) ? words[1] : 0;
  }
  if (!inst->result) return 0;
  const char* pattern = pattern_of(inst);
  if (pattern) {
    draft_pattern(n, pattern);
  } else if (inst->opcode == SpvOpTypeInt || inst->opcode == SpvOpTypeFloat) {
    draft_number_type(&n->draft, words);
  } else if (inst->opcode == SpvOpConstant) {
    draft_constant(n);
  } else {
    if (!n->number_is_taken) return 0;
    literal_print_unsigned(&n->draft, inst->result);
    if (!draft_is_taken(n)) return 0;
  }
  return inst->result;
}

void id_names_build(id_names* names, const binary* b) {
  *names = (id_names){.arena.heap = b->heap, .of_id.heap = b->heap};
  namer n = {.names = names, .b = b, .draft.heap = b->heap, .taken.heap = b->heap};
  for (uint32_t i = 0; i < b->inst_count; i++) {
    n.inst = &b->insts[i];
    n.draft.length = 0;
    uint32_t id = binary_is_unknown(b, n.inst) ? 0 : draft_name(&n);
    if (id) offer_draft(&n, id);
  }
  text_free(&n.draft);
  hash_map_free(&n.taken);
}

void id_names_free(id_names* names) {
  vec_free(names->arena.heap, &names->names);
  hash_map_free(&names->of_id);
  arena_release(&names->arena);
}
