// Turns SPIR-V assembly, in the syntax of spirv-as, into words.
#ifndef CORE_HOST_CODEC_ASSEMBLE_H
#define CORE_HOST_CODEC_ASSEMBLE_H

#include "core/host/grammar/environment.h"
#include "core/host/support/diag.h"
#include "core/host/support/vec.h"

typedef struct assemble_options {
  const struct grammar* grammar;
  // Gives the header's version. With NULL, a leading "; Version: 1.N" comment does, or else it is
  // the newest.
  const struct environment* environment;
  bool preserve_numeric_ids;   // %12 is id 12, and names fill the gaps
  bool prefer_stated_version;  // the comment, if there is one, wins over `environment`
  bool keep_names;             // fills assembly.names
} assemble_options;

// All on the heap.
typedef struct assembly {
  word_vec words;          // the header included
  word_vec lines;          // the line of each instruction, as binary_options.lines takes them
  struct id_names* names;  // each id as the text spells it, or NULL
} assembly;

// `source` is UTF-8 and needs no terminator. `options` may be NULL. False after reporting one error
// with its line and column. Needs a heap_guard.
bool assemble(assembly* out, heap* h, const char* source, size_t length,
              const assemble_options* options, diag_sink* sink);
void assembly_free(assembly* a, heap* h);

#endif
