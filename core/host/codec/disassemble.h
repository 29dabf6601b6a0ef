// Prints a flat list as assembly, in the layout of spirv-dis. These append, and need a heap_guard.
#ifndef CORE_HOST_CODEC_DISASSEMBLE_H
#define CORE_HOST_CODEC_DISASSEMBLE_H

#include "core/host/codec/names.h"

// Zeroed options are spirv-dis's defaults.
typedef struct disassemble_options {
  bool color;           // ANSI escapes
  bool no_indent;       // opcodes are not aligned in a column
  bool no_header;       // no leading comments
  bool raw_id;          // numbers instead of friendly names
  bool nested_indent;   // blocks are indented by their structured nesting
  bool reorder_blocks;  // blocks come in structured order
  bool offsets;         // each instruction's byte offset, in a comment
  bool comment;         // section titles, and each id's decorations
  bool printable;       // control characters in strings are escaped, which cannot be assembled
} disassemble_options;

// `options` may be NULL.
void disassemble(text* out, const binary* b, const disassemble_options* options);

// One instruction with no indent and no newline. With NULL for `names`, ids are numbers.
void disassemble_inst(text* out, const binary* b, const id_names* names, const binary_inst* inst);

#endif
