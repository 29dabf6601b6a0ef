// The file that --variants names: a name and the values of constants for each variant of a shader.
#ifndef CORE_CLI_VARIANTS_VARIANT_FILE_H
#define CORE_CLI_VARIANTS_VARIANT_FILE_H

#include <spvpass/embed.h>

#include "core/cli/variants/constants.h"

typedef struct shader_variant {
  const char* name;  // with ".spv" after it, a file name that is safe and distinct on any system
  VEC(spvp_spec_value) values;
} shader_variant;

typedef VEC(shader_variant) shader_variant_vec;

// Gives at least one variant, in the file's order. A mistake is reported and abandons the job, so
// this runs under heap_guard_reporting.
shader_variant_vec variant_file_read(const reader* r, const char* path,
                                     const spec_constants* constants);

#endif
