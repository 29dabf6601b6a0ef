// OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo. They number their instructions alike, and
// where the first has a literal the second names a constant.
#include <spirv/unified1/NonSemanticShaderDebugInfo.h>
#include <spirv/unified1/OpenCLDebugInfo100.h>
#include <string.h>

#include "core/host/validate/instructions/families.h"

#define DEBUG(name) NonSemanticShaderDebugInfoDebug##name

static const char rule[] = "debug-info";

enum { FIRST = 2, NOT_DEBUG = 255 };

// What an operand must be. The kinds below these are particular debug instructions.
enum {
  FREE = 128,
  STRING,
  WORD,
  LINE,  // a WORD that the source's text must reach; the column follows it
  SPEC_WORD,
  SIZE,
  A_TYPE,
  TYPE_OR_PARAMETER,
  RETURN_TYPE,
  LEXICAL_SCOPE,
  MEMBER,
  TEMPLATE_TARGET,
  TEMPLATE_PARAMETER,
  STORAGE_VALUE,
  GLOBAL_VALUE,
  FUNCTION,
  LENGTH,
  INDEX,
  REPEAT,        // the kind before this goes on to the end
  REPEAT_PAIR,   // the two before this do
  OR_NONE = 256  // DebugInfoNone may stand in
};

static const char kind_names[][64] = {
    [STRING - FREE] = "an OpString",
    [WORD - FREE] = "an unsigned 32-bit OpConstant",
    [LINE - FREE] = "an unsigned 32-bit OpConstant",
    [SPEC_WORD - FREE] = "an unsigned 32-bit constant",
    [SIZE - FREE] = "an OpConstant",
    [A_TYPE - FREE] = "a debug type",
    [TYPE_OR_PARAMETER - FREE] = "a debug type or template parameter",
    [RETURN_TYPE - FREE] = "a debug type or void",
    [LEXICAL_SCOPE - FREE] = "a compilation unit, function, block or composite",
    [MEMBER - FREE] = "a DebugTypeMember, DebugFunction or DebugTypeInheritance",
    [TEMPLATE_TARGET - FREE] = "a DebugTypeComposite or DebugFunction",
    [TEMPLATE_PARAMETER - FREE] = "a template parameter",
    [STORAGE_VALUE - FREE] = "a variable or a function's parameter",
    [GLOBAL_VALUE - FREE] = "a variable or a constant",
    [FUNCTION - FREE] = "an OpFunction",
    [LENGTH - FREE] = "an integer constant, or an unsigned integer debug variable",
    [INDEX - FREE] = "an integer, or an integer debug variable",
};

enum { MAX_KINDS = 12 };
typedef uint16_t operand_kinds[MAX_KINDS];  // ends at 0

#define PLACE DEBUG(Source), LINE, WORD
#define NAMED_FUNCTION STRING, DEBUG(TypeFunction), PLACE, LEXICAL_SCOPE, STRING, WORD

static const operand_kinds signatures[] = {
    [DEBUG(CompilationUnit)] = {WORD, WORD, DEBUG(Source), WORD},
    [DEBUG(TypeBasic)] = {STRING, SIZE, WORD, WORD, WORD},
    [DEBUG(TypePointer)] = {A_TYPE | OR_NONE, WORD, WORD},
    [DEBUG(TypeQualifier)] = {A_TYPE, WORD},
    [DEBUG(TypeArray)] = {A_TYPE, LENGTH, REPEAT},
    [DEBUG(TypeVector)] = {DEBUG(TypeBasic), WORD},
    [DEBUG(Typedef)] = {STRING, DEBUG(TypeBasic), PLACE, LEXICAL_SCOPE},
    [DEBUG(TypeFunction)] = {WORD, RETURN_TYPE | OR_NONE, TYPE_OR_PARAMETER, REPEAT},
    [DEBUG(TypeEnum)] = {STRING, A_TYPE | OR_NONE, PLACE, LEXICAL_SCOPE, SIZE, WORD, SIZE, STRING,
                         REPEAT_PAIR},
    [DEBUG(TypeComposite)] = {STRING, FREE, PLACE, LEXICAL_SCOPE, STRING, SIZE | OR_NONE, WORD,
                              MEMBER, REPEAT},
    [DEBUG(TypeMember)] = {STRING, TYPE_OR_PARAMETER, PLACE, SIZE, SIZE, WORD, SIZE},
    [DEBUG(TypeInheritance)] = {DEBUG(TypeComposite), SIZE, SIZE, WORD},
    [DEBUG(TypeTemplate)] = {TEMPLATE_TARGET, TEMPLATE_PARAMETER, REPEAT},
    [DEBUG(TypeTemplateParameter)] = {STRING, A_TYPE | OR_NONE, SIZE | OR_NONE, PLACE},
    [DEBUG(GlobalVariable)] = {STRING, A_TYPE, PLACE, LEXICAL_SCOPE, STRING, GLOBAL_VALUE | OR_NONE,
                               FREE, DEBUG(TypeMember)},
    [DEBUG(FunctionDeclaration)] = {NAMED_FUNCTION},
    [DEBUG(Function)] = {NAMED_FUNCTION, WORD, DEBUG(FunctionDeclaration)},
    [DEBUG(LexicalBlock)] = {PLACE, LEXICAL_SCOPE, STRING},
    [DEBUG(Scope)] = {LEXICAL_SCOPE, DEBUG(InlinedAt)},
    [DEBUG(InlinedAt)] = {WORD, LEXICAL_SCOPE, DEBUG(InlinedAt)},
    [DEBUG(LocalVariable)] = {STRING, TYPE_OR_PARAMETER, PLACE, LEXICAL_SCOPE, WORD, WORD},
    [DEBUG(Declare)] = {DEBUG(LocalVariable), STORAGE_VALUE, DEBUG(Expression), INDEX, REPEAT},
    [DEBUG(Value)] = {DEBUG(LocalVariable), FREE, DEBUG(Expression), INDEX, REPEAT},
    [DEBUG(Operation)] = {WORD, REPEAT},
    [DEBUG(Expression)] = {DEBUG(Operation), REPEAT},
    [DEBUG(Source)] = {STRING, STRING},
    [DEBUG(FunctionDefinition)] = {DEBUG(Function), FUNCTION},
    [DEBUG(SourceContinued)] = {STRING},
    [DEBUG(Line)] = {DEBUG(Source), WORD, WORD, WORD, WORD},
    [DEBUG(BuildIdentifier)] = {STRING, WORD},
    [DEBUG(StoragePath)] = {STRING},
    [DEBUG(EntryPoint)] = {DEBUG(Function), DEBUG(CompilationUnit), STRING, STRING},
    [DEBUG(TypeMatrix)] = {DEBUG(TypeVector), WORD},
    [DEBUG(TypeVectorIdEXT)] = {DEBUG(TypeBasic), SPEC_WORD},
    [DEBUG(TypeCooperativeMatrixKHR)] = {DEBUG(TypeBasic), SPEC_WORD, REPEAT},
};

static const uint16_t* signature_of(ext_set set, uint32_t number) {
  static const operand_kinds none = {0};
  static const operand_kinds member = {
      STRING, TYPE_OR_PARAMETER, PLACE, DEBUG(TypeComposite), SIZE, SIZE, WORD, SIZE};
  static const operand_kinds inheritance = {DEBUG(TypeComposite), DEBUG(TypeComposite), SIZE, SIZE};
  static const operand_kinds function = {NAMED_FUNCTION, WORD, FUNCTION | OR_NONE,
                                         DEBUG(FunctionDeclaration)};
  if (set == EXT_SET_OPENCL_DEBUG_INFO) {
    if (number == DEBUG(TypeMember)) return member;
    if (number == DEBUG(TypeInheritance)) return inheritance;
    if (number == DEBUG(Function)) return function;
  }
  return number < COUNT_OF(signatures) ? signatures[number] : none;
}

// The instruction's number in a debug set, or NOT_DEBUG.
static uint32_t debug_number(const spvp_module* m, spvp_inst inst) {
  bool is_debug =
      opcode_is_ext_inst(spvp_opcode(m, inst)) && spvp_set_of(m, inst) == SPVP_SET_DEBUG_INFO;
  return is_debug ? spvp_operand(m, inst, 1) : NOT_DEBUG;
}

// The value of an operand that is a literal in one set and a constant in the other.
static uint64_t number_at(const spvp_module* m, spvp_inst inst, uint32_t index) {
  uint32_t operand = spvp_operand(m, inst, FIRST + index);
  return spvp_is_reference(m, inst, FIRST + index) ? spvp_constant_bits(m, operand) : operand;
}

static bool is_debug_type(uint32_t number) {
  return (number >= DEBUG(TypeBasic) && number <= DEBUG(TypeTemplate)) ||
         (number >= DEBUG(TypeMatrix) && number <= DEBUG(TypeCooperativeMatrixKHR));
}

static bool is_template_parameter(uint32_t number) {
  return number == DEBUG(TypeTemplateParameter) || number == DEBUG(TypeTemplateTemplateParameter);
}

// The DebugTypeBasic of a debug variable, or 0.
static spvp_inst basic_type_of(const spvp_module* m, spvp_inst variable) {
  uint32_t number = debug_number(m, variable);
  if (number != DEBUG(LocalVariable) && number != DEBUG(GlobalVariable)) return 0;
  spvp_inst type = spvp_operand(m, variable, FIRST + 1);
  return debug_number(m, type) == DEBUG(TypeBasic) ? type : 0;
}

static bool is_length(const validator* v, spvp_inst value, bool is_opencl) {
  const spvp_module* m = v->m;
  if (is_constant(m, value)) {
    // The shader set describes a runtime array by a length of 0.
    return type_fits(m, spvp_type_of(m, value), INT32 | W64) &&
           (!is_opencl || (spvp_opcode(m, value) == SpvOpConstant && spvp_constant_bits(m, value)));
  }
  spvp_inst type = basic_type_of(m, value);
  uint64_t bits = number_at(m, type, 1);
  return (bits == 32 || bits == 64) && number_at(m, type, 2) == OpenCLDebugInfo100Unsigned;
}

static bool is_index(const spvp_module* m, spvp_inst value) {
  uint64_t encoding = number_at(m, basic_type_of(m, value), 2);
  return is_int_scalar(m, spvp_type_of(m, value), 0) || encoding == OpenCLDebugInfo100Unsigned ||
         encoding == OpenCLDebugInfo100Signed;
}

static bool is_of_kind(const validator* v, spvp_inst value, uint32_t kind, ext_set set) {
  const spvp_module* m = v->m;
  SpvOp opcode = spvp_opcode(m, value);
  uint32_t number = debug_number(m, value);
  if (kind & OR_NONE && number == NonSemanticShaderDebugInfoDebugInfoNone) return true;
  switch (kind &= ~OR_NONE) {
    case FREE:
      return true;
    case STRING:
      return opcode == SpvOpString;
    case WORD:
    case LINE:
      return opcode == SpvOpConstant && is_uint_scalar(m, spvp_type_of(m, value), 32);
    case SPEC_WORD:
      return is_constant(m, value) && is_uint_scalar(m, spvp_type_of(m, value), 32);
    case SIZE:
      return opcode == SpvOpConstant;
    case A_TYPE:
      return is_debug_type(number);
    case RETURN_TYPE:
    case TYPE_OR_PARAMETER:
      return is_debug_type(number) || is_template_parameter(number) ||
             (kind == RETURN_TYPE && opcode == SpvOpTypeVoid);
    case LEXICAL_SCOPE:
      return number == DEBUG(CompilationUnit) || number == DEBUG(Function) ||
             number == DEBUG(LexicalBlock) || number == DEBUG(TypeComposite);
    case MEMBER:
      return number == DEBUG(TypeMember) || number == DEBUG(Function) ||
             number == DEBUG(TypeInheritance);
    case TEMPLATE_TARGET:
      return number == DEBUG(TypeComposite) || number == DEBUG(Function);
    case TEMPLATE_PARAMETER:
      return is_template_parameter(number);
    case STORAGE_VALUE:
      return is_variable(m, value) || opcode == SpvOpFunctionParameter;
    case GLOBAL_VALUE:
      return opcode == SpvOpVariable || is_constant(m, value);
    case FUNCTION:
      return opcode == SpvOpFunction;
    case LENGTH:
      return is_length(v, value, set == EXT_SET_OPENCL_DEBUG_INFO);
    case INDEX:
      return is_index(m, value);
    default:
      return number == kind;
  }
}

// Source text

// Appends the length of each line of a piece of text; the last line so far goes on in it.
static void add_lines(validator* v, computation_state* state, const char* piece) {
  for (const char* end; (end = strchr(piece, '\n')); piece = end + 1) {
    vec_last(&state->line_lengths) += (uint32_t)(end - piece);
    vec_push(v->ir->heap, &state->line_lengths, 0);
  }
  vec_last(&state->line_lengths) += (uint32_t)strlen(piece);
}

// The lengths of the lines of a DebugSource and its continuations; empty if it has no text.
static spvp_span source_lines(validator* v, spvp_inst source) {
  const spvp_module* m = v->m;
  computation_state* state = computation_state_of(v);
  if (spvp_opcode(m, spvp_operand(m, source, FIRST + 1)) != SpvOpString)
    return (spvp_span){NULL, 0};
  uint32_t* first = hash_map_slot(&state->first_lines, source);
  if (!*first) {
    vec_push(v->ir->heap, &state->line_lengths, 0);  // will hold their count
    *first = state->line_lengths.count;
    vec_push(v->ir->heap, &state->line_lengths, 0);
    spvp_inst piece = source;
    do {
      spvp_inst string = spvp_operand(m, piece, piece == source ? FIRST + 1 : FIRST);
      if (spvp_opcode(m, string) == SpvOpString) add_lines(v, state, spvp_string(m, string, 0));
      piece = spvp_next(m, piece);
    } while (debug_number(m, piece) == DEBUG(SourceContinued));
    if (!vec_last(&state->line_lengths)) state->line_lengths.count--;
    state->line_lengths.items[*first - 1] = state->line_lengths.count - *first;
  }
  return (spvp_span){state->line_lengths.items + *first, state->line_lengths.items[*first - 1]};
}

// Line 0 is no line in particular, and a column may be just past the end of its line.
static bool check_position(validator* v, spvp_inst inst, uint32_t source, uint32_t line_index,
                           uint32_t column_index) {
  const spvp_module* m = v->m;
  spvp_span lines = source_lines(v, spvp_operand(m, inst, FIRST + source));
  uint32_t line = (uint32_t)number_at(m, inst, line_index);
  uint32_t column = (uint32_t)number_at(m, inst, column_index);
  if (!line || !lines.count) return true;
  CHECK(v, inst, line <= lines.count, rule, "it names line %u of a source that has %u", line,
        lines.count);
  return REQUIRE(v, inst, column <= lines.items[line - 1] + 1, rule,
                 "it names column %u of line %u, which has %u characters", column, line,
                 lines.items[line - 1]);
}

static bool check_line(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  uint64_t start = number_at(m, inst, 1), end = number_at(m, inst, 2);
  CHECK(v, inst, start, rule, "lines count from 1");
  CHECK(v, inst, start < end || (start == end && number_at(m, inst, 3) <= number_at(m, inst, 4)),
        rule, "the range ends before it starts");
  return check_position(v, inst, 0, 1, 3) && check_position(v, inst, 0, 2, 4);
}

static bool check_definition(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_function function = spvp_function_of(m, inst);
  spvp_block block = inst;
  while (block && spvp_opcode(m, block) != SpvOpLabel) block = spvp_parent(m, block);
  return REQUIRE(
      v, inst,
      spvp_operand(m, inst, FIRST + 1) == function && block == spvp_entry_block(m, function), rule,
      "it must be in the first block of the function that it names");
}

static bool check_inheritance(validator* v, spvp_inst inst, ext_set set) {
  for (uint32_t i = 0; i < (set == EXT_SET_OPENCL_DEBUG_INFO ? 2U : 1U); i++) {
    spvp_inst composite = spvp_operand(v->m, inst, FIRST + i);
    CHECK(v, inst, number_at(v->m, composite, 1) <= OpenCLDebugInfo100Structure, rule,
          "%s is neither a class nor a structure", name_of(v, composite));
  }
  return true;
}

static bool check_particulars(validator* v, spvp_inst inst, ext_set set, uint32_t number) {
  const spvp_module* m = v->m;
  switch (number) {
    case DEBUG(TypeVector):
    case DEBUG(TypeMatrix):
      return REQUIRE(v, inst, number_at(m, inst, 1) - 1 < 4, rule, "the count must be from 1 to 4");
    case DEBUG(TypeEnum):
      return REQUIRE(v, inst,
                     is_int_scalar(m, operand_type(m, inst, FIRST + 6), 0) && number_at(m, inst, 6),
                     rule, "the size must be a positive integer");
    case DEBUG(TypeInheritance):
      return check_inheritance(v, inst, set);
    case DEBUG(FunctionDefinition):
      return check_definition(v, inst);
    case DEBUG(Line):
      return check_line(v, inst);
    case DEBUG(TypeVectorIdEXT):
    case DEBUG(TypeCooperativeMatrixKHR):
      return REQUIRE(v, inst, import_version(v, spvp_operand(m, inst, 0)) >= 101, rule,
                     "%s needs version 101 of its instruction set", instruction_name(v, inst));
    default:
      return true;
  }
}

static bool wrong_kind(validator* v, spvp_inst inst, ext_set set, uint32_t index, uint32_t kind) {
  uint32_t plain = kind & ~OR_NONE;
  const char* name = plain >= FREE
                         ? kind_names[plain - FREE]
                         : grammar_name(v->grammar, grammar_ext_inst(v->grammar, set, plain));
  return invalid(v, inst, rule, "%s must be %s%s%s, which %s is not", operand_label(v, inst, index),
                 plain >= FREE ? "" : "a ", name, kind & OR_NONE ? ", or DebugInfoNone" : "",
                 name_of(v, spvp_operand(v->m, inst, index)));
}

bool check_debug_info(validator* v, spvp_inst inst, ext_set set) {
  const spvp_module* m = v->m;
  if (!expect(v, inst, RESULT, TYPE(Void))) return false;
  uint32_t number = spvp_operand(m, inst, 1), line = 0;
  const uint16_t* kind = signature_of(set, number);
  for (uint32_t i = FIRST; *kind && i < spvp_operand_count(m, inst); i++, kind++) {
    kind -= *kind == REPEAT ? 1 : *kind == REPEAT_PAIR ? 2 : 0;
    if (*kind == LINE) line = i - FIRST;
    if (!spvp_is_reference(m, inst, i)) continue;
    if (!is_of_kind(v, spvp_operand(m, inst, i), *kind, set))
      return wrong_kind(v, inst, set, i, *kind);
  }
  return (!line || check_position(v, inst, line - 1, line, line + 1)) &&
         check_particulars(v, inst, set, number);
}
