// Finds the entries of a module, and answers questions about them.
#include "core/host/interpret/entry.h"

static spvp_inst linkage_of(const spvp_module* m, spvp_inst inst) {
  return spvp_decoration(m, inst, SpvDecorationLinkageAttributes);
}

spvp_inst entry_after(const spvp_module* m, spvp_inst entry) {
  spvp_inst next = entry ? spvp_next(m, entry) : spvp_first(m, SPVP_ENTRY_POINTS);
  if (spvp_opcode(m, entry) != SpvOpFunction) {
    if (next) return next;
    next = spvp_first(m, SPVP_FUNCTIONS);
  }
  while (next && !(spvp_opcode(m, next) == SpvOpFunction && spvp_is(m, next, SPVP_EXPORTED))) {
    next = spvp_next(m, next);
  }
  return next;
}

const char* name_of_entry(const spvp_module* m, spvp_inst entry) {
  return spvp_string(m, spvp_opcode(m, entry) == SpvOpFunction ? linkage_of(m, entry) : entry, 2);
}

spvp_function entry_function(const spvp_module* m, spvp_inst entry) {
  return spvp_opcode(m, entry) == SpvOpEntryPoint ? spvp_operand(m, entry, 1) : entry;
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

uint64_t entry_aliasable_arguments(const spvp_module* m, spvp_inst entry) {
  uint64_t set = 0;
  uint64_t bit = 1;
  spvp_foreach_parameter (m, entry_function(m, entry), parameter) {
    if (may_alias(m, parameter)) set |= bit;
    bit <<= 1;
  }
  return set;
}

SpvExecutionModel entry_model(const spvp_module* m, spvp_inst entry) {
  return spvp_opcode(m, entry) == SpvOpEntryPoint ? spvp_operand(m, entry, 0)
                                                  : SpvExecutionModelMax;
}

spvp_inst entry_execution_mode(const spvp_module* m, spvp_inst entry, SpvExecutionMode mode) {
  spvp_foreach_attachment (m, entry_function(m, entry), use) {
    spvp_inst inst = spvp_user(m, use);
    if (is_execution_mode(m, inst, mode)) return inst;
  }
  return 0;
}
