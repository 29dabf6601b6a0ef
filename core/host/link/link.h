// Links whole modules into one.
#ifndef CORE_HOST_LINK_LINK_H
#define CORE_HOST_LINK_LINK_H

#include "core/host/grammar/environment.h"
#include "core/host/ir/module.h"
#include "core/host/support/diag.h"

// A test of the device, as SPV_INTEL_function_variants defines it.
typedef struct link_condition {
  SpvOp opcode;  // OpSpecConstantTargetINTEL or OpSpecConstantArchitectureINTEL
  spvp_span operands;
} link_condition;

typedef struct link_input {
  const char* name;   // for messages
  const void* bytes;  // a binary or assembly
  size_t size;
  const link_condition* conditions;  // where this module's functions are used, with make_variants
  uint32_t condition_count;
} link_input;

// A zeroed one links a complete program. Each switch is named after a flag of spirv-link.
typedef struct link_options {
  const struct grammar* grammar;  // what plugins add, or NULL
  const environment* env;         // limits the inputs' versions; may be NULL
  bool create_library, allow_partial_linkage, allow_pointer_mismatch, use_highest_version;
  // The later modules hold variants of the first one's functions, of which the driver chooses.
  bool make_variants;
  bool variants_test_capabilities;  // a module is used only where its capabilities are supported
} link_options;

enum { LINK_MAX_VARIANTS = 64 };  // modules, with make_variants

// A table in CSV that says where each input's functions are used.
typedef struct link_table {
  enum { LINK_TARGETS, LINK_ARCHITECTURES } kind;
  const char* name;  // for messages
  const char* csv;
} link_table;

// Adds each row to the conditions of the input that it names. False after reporting why not. Needs
// a heap_guard.
struct arena;
bool link_read_table(struct arena* a, link_table given, link_input* inputs, uint32_t count,
                     diag_sink* sink);

// Validates at least one input, links them and validates the result, whose words are put on the
// heap. So is all the working memory, until the heap is released. False after reporting why not.
// Needs a heap_guard.
bool link_modules(heap* h, const link_input* inputs, uint32_t count, const link_options* options,
                  word_vec* words, diag_sink* sink);

#endif
