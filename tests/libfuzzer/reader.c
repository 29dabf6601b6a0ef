// The binary reader, and all that takes its list unvalidated: the disassembler and the lifter.
#include "core/host/codec/disassemble.h"
#include "core/host/codec/lift.h"
#include "tests/libfuzzer/target.h"

void fuzz_start(void) {}

void fuzz_one(trial* t) {
  uint32_t bits = selector(t);
  input_options reading = {.keep_unknown = bits & 1};
  input in;
  if (!explained(t, input_load(&in, &t->heap, t->bytes, t->size, &reading, &t->sink))) return;
  disassemble_options printing = {.color = bits & 2,
                                  .raw_id = bits & 4,
                                  .nested_indent = bits & 8,
                                  .reorder_blocks = bits & 16,
                                  .offsets = bits & 32,
                                  .comment = bits & 64};
  disassemble(&(text){.heap = &t->heap}, &in.binary, &printing);
  if (!reading.keep_unknown) explained(t, lift_module(&in.binary, &t->sink));
}
