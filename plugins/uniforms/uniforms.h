// `precompute-uniforms` moves work that is the same for every invocation of a draw into a buffer,
// which a small compute shader fills beforehand.
//
//   the shader, before                    the shader, after                  the fill shader
//   %p = OpLoad %camera.projection                                           %p = OpLoad ...
//   %v = OpLoad %camera.view                                                 %v = OpLoad ...
//   %m = OpMatrixTimesMatrix %p %v        %m = the columns in %buffer        %m = %p times %v
//   %r = OpMatrixTimesVector %m %vertex   %r = OpMatrixTimesVector ...       OpStore to %buffer
//
// A candidate is an instruction that the fill shader could run. Those that are chosen get a place
// in the buffer. The fill shader has no branches, and runs every candidate that leads to one of
// them.
#ifndef PLUGINS_UNIFORMS_UNIFORMS_H
#define PLUGINS_UNIFORMS_UNIFORMS_H

#include <spvpass/spvpass.h>

// Some bytes of a uniform buffer or of the push constants.
typedef struct byte_range {
  spvp_inst variable;  // 0 if the pointer leads into nothing that the fill shader may read
  uint32_t offset, size;
  bool is_exact;     // a load reads all of these bytes, and not only some of them
  bool is_constant;  // every index on the way is a constant within bounds
} byte_range;

typedef struct candidate {
  spvp_inst inst;
  byte_range read;        // by a load
  uint64_t saving;        // the work that the shader would be spared if this were loaded
  uint32_t first_member;  // of the buffer, once it is chosen; a matrix has one for each column
  uint32_t use_count;
  bool reads_memory;  // it or an input does; otherwise the driver folds it anyway
  bool is_needed;     // by code that stays in the shader
  bool is_chosen;
  bool is_barred;  // from being chosen, for lack of room
  bool is_in_fill;
} candidate;

typedef struct precomputation {
  spvp_module* m;
  uint32_t set, binding;
  spvp_map* sources;         // the variables that the fill shader may read
  spvp_map* layout_numbers;  // by struct, an index into `layouts` plus one
  SPVP_VECTOR(const spvp_member_layout*) layouts;
  SPVP_VECTOR(candidate) candidates;  // each comes after its inputs
  spvp_map* numbers;                  // by instruction, an index into `candidates` plus one
  spvp_list members;                  // the types in the buffer
  uint32_t size;                      // of the buffer in bytes
} precomputation;

// NULL if the instruction is no candidate.
static inline candidate* candidate_of(const precomputation* p, spvp_inst inst) {
  uint32_t number = spvp_get(p->numbers, inst);
  return number ? &p->candidates.items[number - 1] : NULL;
}

// How many columns a matrix has; 1 for any other type.
static inline uint32_t columns_of(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeMatrix ? spvp_element_count(m, type) : 1;
}

// sources.c
void find_sources(precomputation* p, const spvp_map* unfit_globals);
byte_range locate(precomputation* p, spvp_inst pointer);

// candidates.c
void find_candidates(precomputation* p, spvp_function entry_function);

// cost.c. Work is counted in fractions of a scalar operation, so that it can be shared out.
enum { OPERATION = 64 };
uint32_t work_of(const spvp_module* m, spvp_inst inst);
uint32_t work_of_loading(const spvp_module* m, spvp_type type);

// choice.c
void choose(precomputation* p);

// buffer.c
void lay_out_buffer(precomputation* p);
spvp_inst declare_buffer(precomputation* p, SpvStorageClass storage, SpvDecoration kind);
void load_from_buffer(precomputation* p);

// fill.c and description.c
void hand_back_fill_shader(precomputation* p);
void hand_back_description(precomputation* p);

#endif
