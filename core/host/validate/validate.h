// The validator. Each function reports every independent error, up to a cap, returns whether there
// was none, and needs a heap_guard.
#ifndef CORE_HOST_VALIDATE_VALIDATE_H
#define CORE_HOST_VALIDATE_VALIDATE_H

#include "core/host/codec/binary.h"
#include "core/host/grammar/environment.h"
#include "core/host/ir/module.h"
#include "core/host/support/text.h"

// In bytes; 0 where it is not given.
typedef struct descriptor_layout {
  uint32_t size, alignment;
} descriptor_layout;

typedef struct validate_options {
  const struct grammar* grammar;  // for whoever reads the module: what plugins add, or NULL
  const environment* env;         // NULL: the universal rules for the module's own version

  // The universal limits.
  uint32_t max_id_bound;
  uint32_t max_struct_members, max_struct_depth;
  uint32_t max_local_variables, max_global_variables;
  uint32_t max_switch_branches, max_function_args;
  uint32_t max_control_flow_nesting_depth, max_access_chain_indexes;

  // Relaxations, each named after its flag.
  bool relax_logical_pointer, relax_struct_store;
  bool relax_block_layout, uniform_buffer_standard_layout;
  bool scalar_block_layout, workgroup_scalar_block_layout, skip_block_layout;
  bool allow_localsizeid, allow_offset_texture_operand, allow_vulkan_32_bit_bitwise;
  bool before_hlsl_legalization;
  // What else the legalisation passes repair. It has no flag, as spirv-val has none.
  bool unlegalized;

  descriptor_layout buffer_descriptor_layout, image_descriptor_layout;
  descriptor_layout sampler_descriptor_layout, tensor_descriptor_layout;
} validate_options;

validate_options validate_defaults(void);

// The flags of spirv-val, by name without the dashes, for the command line and pipelines alike.
typedef struct validate_flag {
  const char* name;
  const char* argument;  // how its value is written, or NULL if it takes none
  const char* summary;
} validate_flag;

const validate_flag* validate_flag_at(uint32_t index);  // NULL past the end
// False if the flag is unknown or the value unfit.
bool validate_set_flag(validate_options* options, const char* name, const char* value);

// Checks the header, layout and ids, which only the flat list shows, and lifts it. NULL if those
// are at fault.
ir_module* validate_binary(const binary* b, const validate_options* options, diag_sink* sink);

// All the other rules. `input_lines` is binary.lines, or NULL.
bool validate_module(ir_module* ir, const validate_options* options, const uint32_t* input_lines,
                     diag_sink* sink);

// In place of validate_module, only the rules without which it is not safe to run passes. If they
// hold but types in the code do not fit, it appends the first such fault to `mistyping`.
bool validate_essentials(ir_module* ir, const validate_options* options,
                         const uint32_t* input_lines, text* mistyping, diag_sink* sink);

// validate_binary and validate_module in turn. NULL if the module is invalid.
ir_module* validate_and_lift(const binary* b, const validate_options* options, diag_sink* sink);

// Rechecks what the open, settled transaction changed in a module that was valid before it. On
// failure it aborts the transaction, and reports `culprit` ("pass 'x' of plugin 'y'") with each
// offending instruction before and after. In checked mode it also runs validate_module, and
// reports an internal error if the two disagree.
bool validate_changes(ir_module* ir, const validate_options* options, const char* culprit,
                      const uint32_t* input_lines, diag_sink* sink);

#endif
