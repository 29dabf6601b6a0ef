// Sampled images. A result is an uninterpreted function of the image, the sampler and the operands.
#ifndef CORE_HOST_INTERPRET_SAMPLING_H
#define CORE_HOST_INTERPRET_SAMPLING_H

#include "core/host/interpret/machine.h"

enum { MAX_AXES = 3 };

// The derivatives of the coordinate along x and y.
typedef struct gradients {
  scalar along[2][MAX_AXES];
} gradients;

// The OpTypeImage of an image or a sampled image.
spvp_type image_type_behind(const machine* x, spvp_inst image);
// How many components of a coordinate are positions. An array layer comes after those.
uint32_t image_axes(const machine* x, spvp_type type);
// The image operand of that kind, where the mask is operand `mask_index`; or 0.
spvp_inst image_operand(const operation* op, uint32_t mask_index, SpvImageOperandsMask kind);

// One component of the coordinate in `self`, after any projection.
scalar sampling_coordinate(machine* x, const operation* op, uint32_t axis);
// False if it is no sample, fetch or gather. `implicit` is NULL unless the quad supplies them.
bool sampling_run(machine* x, const operation* op, const gradients* implicit);
// The current instruction asks for something with which a module could do a sampler's work.
void sampling_note_query(machine* x);

#endif
