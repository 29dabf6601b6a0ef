// The linker. An input is some modules with "; next" between them, and its size chooses the
// options.
#include <string.h>

#include "core/host/link/link.h"
#include "tests/libfuzzer/target.h"

enum { MAX_MODULES = 4 };

void fuzz_start(void) {}

static uint32_t split(const trial* t, link_input* inputs) {
  static const char separator[] = "; next";
  const char* rest = t->bytes;
  const char* end = rest + t->size;
  for (uint32_t count = 1;; count++) {
    const char* cut = count < MAX_MODULES ? memmem(rest, end - rest, separator, 6) : NULL;
    inputs[count - 1] = (link_input){.name = "input", rest, (cut ? cut : end) - rest};
    if (!cut) return count;
    rest = cut + strlen(separator);
  }
}

void fuzz_one(trial* t) {
  link_input inputs[MAX_MODULES];
  uint32_t count = split(t, inputs);
  link_options options = {.create_library = t->size & 1,
                          .allow_partial_linkage = t->size & 2,
                          .allow_pointer_mismatch = t->size & 4,
                          .use_highest_version = t->size & 8,
                          .make_variants = (t->size & 48) == 48,
                          .variants_test_capabilities = t->size & 64};
  word_vec words = {0}, again = {0};
  if (!explained(t, link_modules(&t->heap, inputs, count, &options, &words, &t->sink))) return;
  link_input result = {.name = "result", words.items, words.count * sizeof *words.items};
  options.make_variants = false;
  require(t, (t->size & 48) == 48 || link_modules(&t->heap, &result, 1, &options, &again, &t->sink),
          "what was linked can be linked again");
}
