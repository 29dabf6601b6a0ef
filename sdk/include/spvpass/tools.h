// Validating, assembling, disassembling, decoding and linking modules. Link with libspvpass.
//
// The rules at the top of <spvpass/embed.h> hold here too, and any number of threads may call these
// functions at once. An input is `size` bytes (not words) of binary or assembly.
#ifndef SPVPASS_TOOLS_H
#define SPVPASS_TOOLS_H

#include <spvpass/embed.h>

#ifdef __cplusplus
extern "C" {
#endif

// Each is named after the flag that does the same on the command line. A function refuses those
// that belong to another.
enum {
  SPVP_ASSEMBLE_PRESERVE_NUMERIC_IDS = 1 << 0,

  SPVP_DISASSEMBLE_COLOR = 1 << 4,
  SPVP_DISASSEMBLE_NO_INDENT = 1 << 5,
  SPVP_DISASSEMBLE_NO_HEADER = 1 << 6,
  SPVP_DISASSEMBLE_RAW_ID = 1 << 7,
  SPVP_DISASSEMBLE_NESTED_INDENT = 1 << 8,
  SPVP_DISASSEMBLE_REORDER_BLOCKS = 1 << 9,
  SPVP_DISASSEMBLE_OFFSETS = 1 << 10,
  SPVP_DISASSEMBLE_COMMENT = 1 << 11,
  SPVP_DISASSEMBLE_HANDLE_UNKNOWN_OPCODES = 1 << 12,

  SPVP_LINK_CREATE_LIBRARY = 1 << 20,
  SPVP_LINK_ALLOW_PARTIAL_LINKAGE = 1 << 21,
  SPVP_LINK_ALLOW_POINTER_MISMATCH = 1 << 22,
  SPVP_LINK_USE_HIGHEST_VERSION = 1 << 23,
  SPVP_LINK_FNVAR_CAPABILITIES = 1 << 24,
};

// Any pointer may be NULL. Only the allocator's `user` must outlive the call.
typedef struct spvp_tool_options {
  uint32_t size;  // sizeof(spvp_tool_options)
  uint32_t flags;
  spvp_diagnostic_callback* report;
  void* user;                     // for `report`, and for the callback of spvp_decode
  const char* target_env;         // such as "vulkan1.3"; it also gives assembly its SPIR-V version
  const spvp_pipeline* pipeline;  // makes the private instructions of its plugins known
  // Only for validating: flags of `spvpass val`, as in "--max-id-bound=5000", ending with NULL.
  const char* const* validator_flags;
  // Only for linking: the text, not the path, of each table of function variants.
  const char *fnvar_targets, *fnvar_architectures;
  spvp_allocator allocator;  // for the call's work and for its result
} spvp_tool_options;

// SPVP_OUTCOME_DONE means that the module is valid. In all of these, `options` may be NULL.
SPVP_API spvp_outcome spvp_validate(const void* input, size_t size,
                                    const spvp_tool_options* options);

// Does not validate.
SPVP_API spvp_outcome spvp_assemble(const char* source, size_t size,
                                    const spvp_tool_options* options, spvp_output* output);

typedef struct spvp_listing {
  char* text;     // ends with a zero
  size_t length;  // without that zero
} spvp_listing;

// The module need not be valid.
SPVP_API spvp_outcome spvp_disassemble(const void* input, size_t size,
                                       const spvp_tool_options* options, spvp_listing* listing);

// Frees the text and zeroes the struct, on any thread. Takes NULL.
SPVP_API void spvp_listing_free(spvp_listing* listing);

typedef struct spvp_link_input {
  const char* name;  // for messages and for the tables of function variants; may be NULL
  const void* bytes;
  size_t size;
} spvp_link_input;

// Validates the inputs and the output.
SPVP_API spvp_outcome spvp_link_modules(const spvp_link_input* inputs, size_t count,
                                        const spvp_tool_options* options, spvp_output* output);

typedef struct spvp_decoded_operand {
  const char* kind;  // as SPIR-V's grammar names it, such as "IdRef" or "StorageClass"
  uint32_t offset;   // of its first word, in the instruction
  uint32_t word_count;
  // For a constant's value or a switch's case, the words of its OpTypeInt or OpTypeFloat; else
  // NULL.
  const uint32_t* number_type;
} spvp_decoded_operand;

// It and all that it points to live until the callback returns.
typedef struct spvp_decoded {
  const uint32_t* words;  // in native byte order, from the one with the opcode
  uint32_t word_count;
  uint32_t type, result;                 // ids, or 0
  const char* set;                       // the imported name, for an extended instruction; or NULL
  const spvp_decoded_operand* operands;  // the type and the result count as operands
  uint32_t operand_count;
} spvp_decoded;

// Calls `visit` for each instruction, if all of them can be told apart. The module need not be
// valid. If `visit` returns false, the call ends with SPVP_OUTCOME_CANCELLED.
SPVP_API spvp_outcome spvp_decode(const void* input, size_t size, const spvp_tool_options* options,
                                  bool (*visit)(void* user, const spvp_decoded* instruction));

// Such as "OpLoad", or NULL for an opcode that the library does not know. It lives for ever.
SPVP_API const char* spvp_standard_opcode_name(uint32_t opcode);

#ifdef __cplusplus
}
#endif

#endif
