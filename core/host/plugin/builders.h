// The table's entries that make constants, declarations, decorations and common instructions. They
// edit through the SDK as a plugin would, so checked mode and the fuzzer see each step.
#ifndef CORE_HOST_PLUGIN_BUILDERS_H
#define CORE_HOST_PLUGIN_BUILDERS_H

#include "core/host/ir/module.h"

spvp_inst build_constant(spvp_module* m, spvp_type type, uint64_t bits);
spvp_inst build_real(spvp_module* m, spvp_type type, double value);
spvp_inst build_splat(spvp_module* m, spvp_type type, spvp_inst scalar);
spvp_inst build_zero(spvp_module* m, spvp_type type);
spvp_inst build_constant_element(spvp_module* m, spvp_inst constant, uint32_t index);

spvp_inst build_chain(spvp_module* m, spvp_cursor at, spvp_inst base, spvp_span indices,
                      bool are_literals);
spvp_inst build_variable(spvp_module* m, spvp_function function, spvp_type type,
                         spvp_inst initializer);
spvp_inst build_duplicate(spvp_module* m, spvp_inst inst, spvp_cursor at);
void build_splice(spvp_module* m, spvp_inst inst, uint32_t first, uint32_t count, spvp_span words);

void build_capability(spvp_module* m, SpvCapability capability);
spvp_inst build_declaration(spvp_module* m, spvp_inst section, SpvOp opcode, const char* name);
void build_name(spvp_module* m, spvp_inst inst, const char* text, bool extends);

void build_decoration(spvp_module* m, spvp_inst target, uint32_t member, SpvDecoration kind,
                      spvp_span parameters);
void build_inherited(spvp_module* m, spvp_inst to, spvp_inst from, uint32_t flags);
void build_copied_decorations(spvp_module* m, spvp_inst to, spvp_inst from, uint32_t member);

#define BUILDER_ENTRIES                                                                           \
  .constant = build_constant, .real = build_real, .splat = build_splat, .zero = build_zero,       \
  .constant_element = build_constant_element, .emit_chain = build_chain,                          \
  .emit_variable = build_variable, .duplicate = build_duplicate, .splice_operands = build_splice, \
  .add_capability = build_capability, .declare = build_declaration, .name = build_name,           \
  .decorate = build_decoration, .inherit = build_inherited,                                       \
  .copy_decorations = build_copied_decorations

#endif
