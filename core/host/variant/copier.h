// Copies single instructions of a variant_source into a new module. It writes the arrays directly
// and keeps no journal, as the module is thrown away if anything fails. Every function needs a
// heap_guard.
#ifndef CORE_HOST_VARIANT_COPIER_H
#define CORE_HOST_VARIANT_COPIER_H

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
spvp_inst copier_new_handle(copier* c);

// Fills a handle with an instruction of the code, and gives it the names and decorations of the
// original. `kept` lists the operands to take, which are all references; NULL takes all of them.
void copier_fill_code(copier* c, spvp_inst original, spvp_inst copy, const spvp_span* kept);

// Fills a handle with an instruction that has no type, and has one reference or none.
void copier_fill_plain(copier* c, spvp_inst copy, SpvOp opcode, spvp_inst operand);

// The copy of a declaration, given its handle in the code. It may not be filled yet.
spvp_inst copier_declared(copier* c, spvp_inst inst);

// Copies the declarations and finishes the module. Unless `keeps_constants`, it leaves out the
// constants that nothing in the new module uses.
ir_module* copier_finish(copier* c, bool keeps_constants);

#endif
