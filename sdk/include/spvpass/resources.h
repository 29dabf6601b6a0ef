// Descriptors, and the code that leads from one to the instruction that uses its resource.
#ifndef SPVPASS_RESOURCES_H
#define SPVPASS_RESOURCES_H

#include <spvpass/decorations.h>

// Whether a struct is decorated Block or BufferBlock.
SPVP_INLINE bool spvp_is_block(const spvp_module* m, spvp_type type) {
  return spvp_decoration(m, type, SpvDecorationBlock) ||
         spvp_decoration(m, type, SpvDecorationBufferBlock);
}

// Whether operand `at` of an access chain selects one of an array of descriptors, rather than some
// data inside a buffer.
SPVP_INLINE bool spvp_selects_descriptor(const spvp_module* m, spvp_inst chain, uint32_t at) {
  return m->host->selects_descriptor(m, chain, at);
}

// Whether it makes an image, a sampler or a logical pointer out of others, as an access chain, a
// load of an image or an OpSampledImage does.
SPVP_INLINE bool spvp_derives_resource(const spvp_module* m, spvp_inst inst) {
  return m->host->derives_resource(m, inst);
}

// Says that invocations may choose different descriptors with operand `at` of an access chain. The
// index and the chain are decorated NonUniform, and the module gets the capability for that kind of
// descriptor. It returns whether that capability is new. What is derived from the chain is left to
// the caller.
SPVP_INLINE bool spvp_mark_non_uniform(spvp_module* m, spvp_inst chain, uint32_t at) {
  return m->host->mark_non_uniform(m, chain, at);
}

#endif
