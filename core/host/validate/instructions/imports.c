// The version numbers in imports' names, NonSemantic.DebugPrintf and NonSemantic.ClspvReflection.
#include <spirv/unified1/NonSemanticClspvReflection.h>
#include <spirv/unified1/NonSemanticDebugPrintf.h>
#include <string.h>

#include "core/host/validate/instructions/families.h"

#define REFLECT(name) NonSemanticClspvReflection##name

static const char rule[] = "reflection";

enum { FIRST = 2, MAX_VERSION_DIGITS = 9, FIRST_DEBUG_INFO_VERSION = 100 };

uint32_t import_version(const validator* v, spvp_inst import) {
  const char* dot = strrchr(spvp_string(v->m, import, 0), '.');
  size_t digits = dot ? strspn(dot + 1, "0123456789") : 0;
  if (!digits || digits > MAX_VERSION_DIGITS || dot[1 + digits]) return 0;
  uint32_t version = 0;
  while (*++dot) version = version * 10 + (uint32_t)(*dot - '0');
  return version;
}

bool check_import_version(validator* v, spvp_inst import) {
  ext_set set = ir_ext_set(v->ir, import);
  uint32_t version = import_version(v, import);
  CHECK(v, import, set != EXT_SET_SHADER_DEBUG_INFO || version >= FIRST_DEBUG_INFO_VERSION,
        "import-version", "the name must end in a version of %d or more", FIRST_DEBUG_INFO_VERSION);
  CHECK(v, import,
        version == 1 || (set != EXT_SET_GRAPH_DEBUG_INFO && set != EXT_SET_ARM_EXPERIMENTAL_ML),
        "import-version", "the name must end in version 1");
  return REQUIRE(v, import, set != EXT_SET_CLSPV_REFLECTION || version - 1 < REFLECT(Revision),
                 "import-version", "the name must end in a version from 1 to %d",
                 REFLECT(Revision));
}

bool check_debug_printf(validator* v, spvp_inst inst) {
  if (spvp_operand(v->m, inst, 1) != NonSemanticDebugPrintfDebugPrintf) return true;
  return expect(v, inst, RESULT, TYPE(Void)) &&
         REQUIRE(v, inst, spvp_opcode(v->m, spvp_operand(v->m, inst, FIRST)) == SpvOpString,
                 "operand-type", "the format must be an OpString");
}

// NonSemantic.ClspvReflection

static uint32_t first_version(uint32_t number) {
  if (number >= REFLECT(ConstantDataPointerPushConstant)) return 5;
  if (number >= REFLECT(ArgumentStorageTexelBuffer)) return 4;
  if (number >= REFLECT(ArgumentPointerPushConstant)) return 3;
  return number == REFLECT(SpecConstantSubgroupMaxSize) ? 2 : 1;
}

static bool check_kernel(validator* v, spvp_inst inst, uint32_t version) {
  const spvp_module* m = v->m;
  spvp_function function = spvp_operand(m, inst, FIRST);
  const char* name = spvp_string(m, spvp_operand(m, inst, FIRST + 1), 0);
  CHECK(v, inst, version >= 5 || spvp_operand_count(m, inst) == FIRST + 2, rule,
        "the operands after the name need version 5 of the instruction set");
  CHECK(v, inst, spvp_opcode(m, function) == SpvOpFunction, rule, "%s is no function",
        name_of(v, function));
  bool is_named = false;
  spvp_span entries = entries_reaching(v, function);
  spvp_foreach (entries, index) {
    const entry_point* entry = &v->entries[index];
    if (entry->function != function) continue;
    CHECK(v, inst, entry->stage == STAGE_COMPUTE, rule, "a kernel must be a GLCompute entry point");
    is_named |= !strcmp(name, spvp_string(m, entry->inst, 2));
  }
  return REQUIRE(v, inst, is_named, rule, "%s is no entry point of this name",
                 name_of(v, function));
}

static bool is_one_of(const char* label, const char* words) {
  const char* found = strstr(words, label);
  return found && found[-1] == '|' && found[strlen(label)] == '|';
}

// An operand's label tells what it must be.
static bool check_operand(validator* v, spvp_inst inst, uint32_t index, const char* label) {
  const spvp_module* m = v->m;
  spvp_inst value = spvp_operand(m, inst, index);
  SpvOp opcode = spvp_opcode(m, value);
  if (is_one_of(label, "|Name|Type Name|Attributes|Data|FormatString|")) {
    return REQUIRE(v, inst, opcode == SpvOpString, rule, "operand '%s' must be an OpString", label);
  }
  if (is_one_of(label, "|Decl|Kernel|ArgInfo|")) {
    bool is_info = *label == 'A';
    return REQUIRE(
        v, inst,
        opcode == SpvOpExtInst && spvp_operand(m, value, 0) == spvp_operand(m, inst, 0) &&
            spvp_operand(m, value, 1) == (is_info ? REFLECT(ArgumentInfo) : REFLECT(Kernel)),
        rule, "operand '%s' must be %s of the same import", label,
        is_info ? "an ArgumentInfo" : "a Kernel");
  }
  return REQUIRE(v, inst,
                 !strcmp(label, "Variable") ||
                     (opcode == SpvOpConstant && is_uint_scalar(m, spvp_type_of(m, value), 32)),
                 rule, "operand '%s' must be an unsigned 32-bit OpConstant", label);
}

bool check_reflection(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  uint32_t number = spvp_operand(m, inst, 1), version = import_version(v, spvp_operand(m, inst, 0));
  const grammar_entry* entry = grammar_ext_inst(v->grammar, EXT_SET_CLSPV_REFLECTION, number);
  if (!entry) return true;
  if (!expect(v, inst, RESULT, TYPE(Void))) return false;
  CHECK(v, inst, version >= first_version(number), rule,
        "%s needs version %u of its instruction set", instruction_name(v, inst),
        first_version(number));
  bool is_kernel = number == REFLECT(Kernel);
  for (uint32_t i = is_kernel; FIRST + i < spvp_operand_count(m, inst); i++) {
    uint32_t described = i < entry->operands.count ? i : entry->operands.count - 1U;
    grammar_operand operand = grammar_operands(v->grammar, entry)[described];
    if (!check_operand(v, inst, FIRST + i, grammar_operand_label(v->grammar, operand)))
      return false;
  }
  return !is_kernel || check_kernel(v, inst, version);
}
