// The validator, and then passes with `verify: none`, which may fail but must not crash or hang.
#include <string.h>

#include "core/host/support/file.h"
#include "core/host/validate/validate.h"
#include "tests/libfuzzer/target.h"

enum { MAX_PASSES = 1000 };

static const char* const targets[] = {"spv1.6", "vulkan1.0", "vulkan1.3", "opencl2.2"};
static const char* const preset_names[] = {"performance", "size", "legalize", "specialize"};

static pipeline *presets[COUNT_OF(preset_names)], *passes[MAX_PASSES];
static uint32_t pass_count;

void fuzz_start(void) {
  for (size_t i = 0; i < COUNT_OF(presets); i++) {
    presets[i] = load_entry((pipeline_entry){preset_names[i], true, NULL}, "verify", "none");
    require(&(trial){0}, presets[i], "the shipped pipelines load");
  }
  heap h = {0};
  file_contents index;
  require(&(trial){0}, file_read(&h, STAGE "/lib/spvpass/passes.index", &index, &(diag_sink){0}),
          "the installation lists its passes");
  char* rest = index.bytes;
  for (char* line; pass_count < MAX_PASSES && (line = strtok_r(rest, "\n", &rest));) {
    line[strcspn(line, " ")] = '\0';
    passes[pass_count] = load_entry((pipeline_entry){line, false, NULL}, "verify", "none");
    pass_count += passes[pass_count] != NULL;
  }
  heap_release(&h);
}

void fuzz_one(trial* t) {
  input in;
  if (!input_load(&in, &t->heap, t->bytes, t->size, NULL, &t->sink)) return;
  uint32_t bits = selector(t);
  validate_options rules = validate_defaults();
  rules.env = environment_named(targets[bits % COUNT_OF(targets)]);
  if (!explained(t, validate_and_lift(&in.binary, &rules, &t->sink))) {
    run_on(t, presets[(bits >> 2) % COUNT_OF(presets)], t->bytes, t->size, &(pipeline_result){0});
  }
  run_on(t, passes[(bits >> 4) % pass_count], t->bytes, t->size, &(pipeline_result){0});
}
