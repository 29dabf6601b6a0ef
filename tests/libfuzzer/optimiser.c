// Valid in, valid out: a module that the validator accepts is optimised, and the result is valid.
#include <string.h>

#include "core/host/validate/validate.h"
#include "tests/libfuzzer/target.h"

static const struct {
  const char *pipeline, *target;
} setups[] = {
    {"performance", NULL}, {"performance", "vulkan1.3"}, {"performance", NULL}, {"size", NULL}};

static pipeline* pipelines[COUNT_OF(setups)];

void fuzz_start(void) {
  for (size_t i = 0; i < COUNT_OF(setups); i++) {
    pipelines[i] = load_entry((pipeline_entry){setups[i].pipeline, true, NULL},
                              setups[i].target ? "target-env" : NULL, setups[i].target);
    require(&(trial){0}, pipelines[i], "the shipped pipelines load");
  }
}

static bool is_valid(trial* t, const void* bytes, size_t size, const char* target) {
  validate_options rules = validate_defaults();
  rules.env = target ? environment_named(target) : NULL;
  input in;
  return input_load(&in, &t->heap, bytes, size, NULL, &t->sink) &&
         validate_and_lift(&in.binary, &rules, &t->sink);
}

void fuzz_one(trial* t) {
  size_t chosen = selector(t) % COUNT_OF(setups);
  const char* target = setups[chosen].target;
  if (!is_valid(t, t->bytes, t->size, target)) return;
  pipeline_result out;
  require(t, run_on(t, pipelines[chosen], t->bytes, t->size, &out), "valid input is optimised");
  require(t, is_valid(t, out.words, out.word_count * sizeof *out.words, target),
          "the output is valid");
}
