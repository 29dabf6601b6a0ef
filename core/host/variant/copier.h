// Copies single instructions of a variant_source into a new module. It writes the arrays directly
// and keeps no journal, as the module is thrown away if anything fails. Every function needs a
// heap_guard.
#ifndef CORE_HOST_VARIANT_COPIER_H
#define CORE_HOST_VARIANT_COPIER_H

#include "core/host/ir/storage.h"
#include "core/host/variant/source.h"

// One of the two modules that are read, and the copy that each of its instructions has so far.
typedef struct origin {
  const ir_module* ir;
  spvp_inst* copies;  // by handle
} origin;

typedef struct copier {
  ir_module* ir;
  const variant_source* source;
  origin code, declarations;
  word_vec attaching;    // copies whose operands are linked at the end, as they may be attachments
  word_vec annotations;  // pairs of a section and a copy that belongs at its end
} copier;

void copier_open(copier* c, heap* h, const variant_source* source);

// A new handle, which reads as an OpNop until it is filled.
static inline spvp_inst copier_new_handle(copier* c) {
  ir_module* ir = c->ir;
  if (ir->view.handle_bound == ir->node_capacity && !ir_grow(ir, 1, 0)) heap_exhausted(ir->heap);
  spvp_inst inst = ir->view.handle_bound++;
  ir->nodes[inst] = (spvp_node){.operands = 1};
  ir->attachments[inst] = 0;
  ir->extras[inst] = (ir_extra){0};
  if (ir->locations) ir->locations[inst] = (ir_location){0};
  return inst;
}

// Fills a handle with an instruction of the code, and gives it the names and decorations of the
// original.
void copier_fill_code(copier* c, spvp_inst original, spvp_inst copy);
// The same for a phi, which gets these pairs of a value and a block in place of its own.
void copier_fill_phi(copier* c, spvp_inst original, spvp_inst copy, spvp_span edges);

// Fills a handle with an instruction that has no type, and has one reference or none.
void copier_fill_plain(copier* c, spvp_inst copy, SpvOp opcode, spvp_inst operand);

// The copy of a declaration, given its handle in the code. It may not be filled yet.
spvp_inst copier_declared(copier* c, spvp_inst inst);

// Copies the declarations and finishes the module. Unless `keeps_constants`, it leaves out the
// constants that nothing in the new module uses.
ir_module* copier_finish(copier* c, bool keeps_constants);

#endif
