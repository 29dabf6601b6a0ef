// The validator's options, and the table of flags that set them.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/host/validate/validate.h"

validate_options validate_defaults(void) {
  return (validate_options){.max_id_bound = IR_DEFAULT_MAX_ID_BOUND,
                            .max_struct_members = 16383,
                            .max_struct_depth = 255,
                            .max_local_variables = 524287,
                            .max_global_variables = 65535,
                            .max_switch_branches = 16383,
                            .max_function_args = 255,
                            .max_control_flow_nesting_depth = 1023,
                            .max_access_chain_indexes = 255};
}

typedef struct flag_row {
  validate_flag flag;
  enum { SWITCH, NUMBER, LAYOUT } kind;
  size_t offset;
} flag_row;

#define ROW(name, argument, kind, member, summary) \
  { {name, argument, summary}, kind, offsetof(validate_options, member) }
#define LIMIT(name, member, what) ROW(name, "N", NUMBER, member, "The limit on " what ".")
#define RELAX(name, member, summary) ROW(name, NULL, SWITCH, member, summary)
#define DESCRIPTOR(kind)                                                          \
  ROW(#kind "-descriptor-layout", "SIZE:ALIGN", LAYOUT, kind##_descriptor_layout, \
      "The size and alignment of " #kind " descriptors in a heap.")

static const flag_row rows[] = {
    LIMIT("max-struct-members", max_struct_members, "a struct's members"),
    LIMIT("max-struct-depth", max_struct_depth, "the nesting of structs"),
    LIMIT("max-local-variables", max_local_variables, "a function's variables"),
    LIMIT("max-global-variables", max_global_variables, "global variables"),
    LIMIT("max-switch-branches", max_switch_branches, "a switch's cases"),
    LIMIT("max-function-args", max_function_args, "a function's parameters"),
    LIMIT("max-control-flow-nesting-depth", max_control_flow_nesting_depth,
          "the nesting of control flow"),
    LIMIT("max-access-chain-indexes", max_access_chain_indexes, "an access chain's indexes"),
    LIMIT("max-id-bound", max_id_bound, "the id bound"),
    RELAX("relax-logical-pointer", relax_logical_pointer,
          "Allow logical pointers to be stored, selected and returned."),
    RELAX("relax-struct-store", relax_struct_store,
          "Allow storing a struct into another of the same layout."),
    RELAX("relax-block-layout", relax_block_layout,
          "Use the relaxed block layout, as Vulkan 1.1 and later do."),
    RELAX("uniform-buffer-standard-layout", uniform_buffer_standard_layout,
          "Lay out uniform buffers like storage buffers."),
    RELAX("scalar-block-layout", scalar_block_layout, "Use the scalar block layout."),
    RELAX("workgroup-scalar-block-layout", workgroup_scalar_block_layout,
          "Use the scalar block layout for Workgroup blocks."),
    RELAX("skip-block-layout", skip_block_layout, "Do not check the layout of blocks."),
    RELAX("allow-localsizeid", allow_localsizeid, "Allow LocalSizeId in any environment."),
    RELAX("allow-offset-texture-operand", allow_offset_texture_operand,
          "Allow the Offset image operand in any environment."),
    RELAX("allow-vulkan-32-bit-bitwise", allow_vulkan_32_bit_bitwise,
          "Allow bit instructions of any width in Vulkan."),
    RELAX("before-hlsl-legalization", before_hlsl_legalization,
          "Allow what the legalize pipeline repairs."),
    DESCRIPTOR(buffer),
    DESCRIPTOR(image),
    DESCRIPTOR(sampler),
    DESCRIPTOR(tensor),
};

const validate_flag* validate_flag_at(uint32_t index) {
  return index < COUNT_OF(rows) ? &rows[index].flag : NULL;
}

// What follows the number and `end`, or NULL if they are not there.
static const char* read_number(const char* digits, char end, uint32_t* number) {
  if (!digits || !isdigit((unsigned char)*digits)) return NULL;
  char* rest = NULL;
  unsigned long long value = strtoull(digits, &rest, 10);
  if (value > UINT32_MAX || *rest != end) return NULL;
  *number = (uint32_t)value;
  return rest + 1;
}

static bool read_layout(const char* value, descriptor_layout* result) {
  descriptor_layout layout = {0};
  if (!read_number(read_number(value, ':', &layout.size), '\0', &layout.alignment)) return false;
  if (!layout.size || __builtin_popcount(layout.alignment) != 1) return false;
  *result = layout;
  return true;
}

bool validate_set_flag(validate_options* options, const char* name, const char* value) {
  for (const flag_row* row = rows; row < rows + COUNT_OF(rows); row++) {
    if (strcmp(row->flag.name, name)) continue;
    void* member = (char*)options + row->offset;
    if (row->kind == NUMBER) return read_number(value, '\0', member);
    if (row->kind == LAYOUT) return read_layout(value, member);
    *(bool*)member = true;
    return true;
  }
  return false;
}
