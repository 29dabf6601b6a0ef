// The assembler and the other forms of text. What they give must print, and assemble again.
#include "core/host/codec/disassemble.h"
#include "tests/libfuzzer/target.h"

void fuzz_start(void) {}

void fuzz_one(trial* t) {
  input_options options = {.assembly = {.preserve_numeric_ids = t->size & 1, .keep_names = true}};
  input in;
  if (!explained(t, input_load(&in, &t->heap, t->bytes, t->size, &options, &t->sink))) return;
  text listing = {.heap = &t->heap};
  disassemble(&listing, &in.binary, NULL);
  explained(t, assemble(&(assembly){0}, &t->heap, listing.bytes, listing.length, NULL, &t->sink));
}
