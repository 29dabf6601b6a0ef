// The record loader, and the replay of what it accepts on the sample module.
#include "core/host/support/arena.h"
#include "tests/libfuzzer/target.h"

void fuzz_start(void) {}

void fuzz_one(trial* t) {
  const char* yaml = arena_string(&(arena){.heap = &t->heap}, t->bytes, t->size);
  pipeline_config config = {.installation = STAGE,
                            .overrides = &(pipeline_override){OVERRIDE_RECORD, "input.yaml", yaml},
                            .override_count = 1};
  pipeline* p = pipeline_load_entries(NULL, 0, &config, &t->sink);
  if (explained(t, p)) run_on_sample(t, p);
  pipeline_free(p);
}
