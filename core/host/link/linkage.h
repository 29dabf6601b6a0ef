// Reads LinkageAttributes decorations.
#ifndef CORE_HOST_LINK_LINKAGE_H
#define CORE_HOST_LINK_LINKAGE_H

#include <spvpass/spvpass.h>

// SpvLinkageTypeMax if the decoration is 0 or of another kind.
static inline SpvLinkageType linkage_type(const spvp_module* m, spvp_inst decoration) {
  if (spvp_opcode(m, decoration) != SpvOpDecorate ||
      spvp_decoration_kind(m, decoration) != SpvDecorationLinkageAttributes) {
    return SpvLinkageTypeMax;
  }
  return (SpvLinkageType)spvp_operand(m, decoration, spvp_operand_count(m, decoration) - 1);
}

static inline const char* linkage_name(const spvp_module* m, spvp_inst decoration) {
  return spvp_string(m, decoration, 2);
}

// The decoration of a function or a variable, or 0.
static inline spvp_inst linkage_of(const spvp_module* m, spvp_inst symbol) {
  return spvp_decoration(m, symbol, SpvDecorationLinkageAttributes);
}

static inline bool linkage_is_import(const spvp_module* m, spvp_inst symbol) {
  return linkage_type(m, linkage_of(m, symbol)) == SpvLinkageTypeImport;
}

#endif
