// Writes a YAML document with libyaml's emitter, one value at a time. A map takes a key and its
// value in turn.
#ifndef CORE_CLI_YAML_EMITTER_H
#define CORE_CLI_YAML_EMITTER_H

#include "core/host/pipeline/document.h"
#include "core/host/support/text.h"

typedef struct emitter emitter;

// A block has a line for each item. Flow style is in brackets, and so is everything inside it.
typedef enum emit_style { EMIT_BLOCK, EMIT_FLOW } emit_style;

// Appends a document whose root is a map, which `fill` gives its entries. False after reporting
// text that YAML cannot hold. Needs a heap_guard.
bool emit_document(text* out, diag_sink* sink, void (*fill)(emitter* e, const void* data),
                   const void* data);

// The heap of the text that is being written.
heap* emitter_heap(const emitter* e);

void emit_map(emitter* e, emit_style style);
void emit_list(emitter* e, emit_style style);
// Ends the innermost map or list.
void emit_end(emitter* e);

// A string, in quotes if any YAML reader could take it for something else, as with `yes` or `010`.
void emit_text(emitter* e, const char* string);
// A number or a boolean if every YAML reader agrees on what the spelling means, and else a string.
void emit_value(emitter* e, const char* spelling);
void emit_number(emitter* e, uint32_t number);
// A scalar or a null, which keeps the quotes that it had in its file.
void emit_scalar_node(emitter* e, const node* n);

#endif
