// What a run starts from: an entry point, or an exported function.
#include "core/host/interpret/machine.h"

static spvp_inst linkage_of(const spvp_module* m, spvp_inst inst) {
  return spvp_decoration(m, inst, SpvDecorationLinkageAttributes);
}

spvp_inst subject_after(const spvp_module* m, spvp_inst subject) {
  spvp_inst next = subject ? spvp_next(m, subject) : spvp_first(m, SPVP_ENTRY_POINTS);
  if (spvp_opcode(m, subject) != SpvOpFunction) {
    if (next) return next;
    next = spvp_first(m, SPVP_FUNCTIONS);
  }
  while (next && !(spvp_opcode(m, next) == SpvOpFunction && spvp_is(m, next, SPVP_EXPORTED))) {
    next = spvp_next(m, next);
  }
  return next;
}

const char* subject_name(const spvp_module* m, spvp_inst subject) {
  return spvp_string(m, spvp_opcode(m, subject) == SpvOpFunction ? linkage_of(m, subject) : subject,
                     2);
}

spvp_function subject_function(const spvp_module* m, spvp_inst subject) {
  return spvp_opcode(m, subject) == SpvOpEntryPoint ? spvp_operand(m, subject, 1) : subject;
}

static bool may_alias(const spvp_module* m, spvp_inst parameter) {
  spvp_foreach_decoration (m, parameter, d) {
    SpvDecoration kind = spvp_decoration_kind(m, d);
    if (kind == SpvDecorationRestrict) return false;
    if (kind != SpvDecorationFuncParamAttr) continue;
    if (spvp_decoration_value(m, d) == SpvFunctionParameterAttributeNoAlias) return false;
  }
  return spvp_storage_class(m, spvp_type_of(m, parameter)) == SpvStorageClassCrossWorkgroup;
}

uint64_t subject_aliasable_arguments(const spvp_module* m, spvp_inst subject) {
  uint64_t set = 0;
  uint64_t bit = 1;
  spvp_foreach_parameter (m, subject_function(m, subject), parameter) {
    if (may_alias(m, parameter)) set |= bit;
    bit <<= 1;
  }
  return set;
}
