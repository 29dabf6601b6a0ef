// Loads a module from bytes whose content tells their form: binary in either byte order, hex text,
// or assembly. Text may be UTF-8, or UTF-16 with a byte-order mark.
#ifndef CORE_HOST_CODEC_INPUT_H
#define CORE_HOST_CODEC_INPUT_H

#include "core/host/codec/assemble.h"
#include "core/host/codec/binary.h"

typedef enum input_form { INPUT_BINARY, INPUT_HEX, INPUT_ASSEMBLY } input_form;

typedef struct input_options {
  assemble_options assembly;  // its grammar serves every form
  bool keep_unknown;          // as in binary_options
} input_options;

typedef struct input {
  struct binary binary;
  input_form form;
  assembly storage;  // holds the words, unless they are the caller's own bytes
} input;

// `bytes` must outlive the input: native, aligned words are not copied. `options` may be NULL.
// False after reporting one error. Needs a heap_guard.
bool input_load(input* in, heap* h, const void* bytes, size_t size, const input_options* options,
                diag_sink* sink);
// Frees what input_load allocated, whether or not it succeeded.
void input_free(input* in, heap* h);

// Like assemble, for bytes as they were saved in a file.
bool input_assemble(assembly* out, heap* h, const void* bytes, size_t size,
                    const assemble_options* options, diag_sink* sink);

// Turns native words into the other byte order, or back.
void swap_words(uint32_t* words, size_t count);

#endif
