// libFuzzer's entry points, and the helpers of the targets.
#include "tests/libfuzzer/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/host/plugin/loader.h"

enum { MEMORY_LIMIT = 256 << 20, GENERATOR_OFFSET = 8 };

// Lives as long as the process.
static heap lasting;
static file_contents sample;

void require(const trial* t, bool holds, const char* promise) {
  if (holds) return;
  (void)fprintf(stderr, "BROKEN: %s\n%s\n", promise, t->first_error);
  abort();
}

bool explained(const trial* t, bool succeeded) {
  require(t, succeeded || t->sink.errors, "a failure has a message");
  return succeeded;
}

uint32_t selector(const trial* t) {
  uint32_t word = 0;
  if (t->size >= GENERATOR_OFFSET + sizeof word) {
    memcpy(&word, (const char*)t->bytes + GENERATOR_OFFSET, sizeof word);
  }
  return word;
}

pipeline* load_entry(pipeline_entry entry, const char* setting, const char* value) {
  pipeline_config config = {.installation = STAGE,
                            .overrides = &(pipeline_override){OVERRIDE_SETTING, setting, value},
                            .override_count = setting != NULL};
  return pipeline_load_entries(&entry, 1, &config, &(diag_sink){0});
}

bool run_on(trial* t, const pipeline* p, const void* bytes, size_t size, pipeline_result* result) {
  pipeline_job job = {.heap = &t->heap, .bytes = bytes, .size = size, .sink = &t->sink};
  return explained(t, pipeline_run(p, &job, result));
}

bool run_on_sample(trial* t, const pipeline* p) {
  return run_on(t, p, sample.bytes, sample.size, &(pipeline_result){0});
}

static void keep_first_error(void* user, const diagnostic* d) {
  trial* t = user;
  require(t, strlen(d->message) > 0, "a message is not empty");
  if (d->severity != DIAG_ERROR || *t->first_error) return;
  (void)snprintf(t->first_error, sizeof t->first_error, "%s", d->message);
}

// libFuzzer keeps pointers to each plugin's counters, so none may ever be unloaded.
static void start(void* data) {
  static arena memory = {.heap = &lasting};
  static plugin_set plugins;
  trial* t = data;
  plugin_set_open(&plugins, &memory, NULL, STAGE, &t->sink);
  require(t, plugin_set_scan(&plugins, NULL).count, "./" STAGE " holds an installation");
  require(t, file_read(&lasting, "tests/libfuzzer/seeds/modules/shader.spvasm", &sample, &t->sink),
          "the sample can be read");
  fuzz_start();
}

int LLVMFuzzerInitialize(int* argc, char*** argv) {  // NOLINT(readability-non-const-parameter)
  (void)argc, (void)argv;
  static trial t = {.sink = {.report = keep_first_error, .user = &t}};
  require(&t, heap_guard(&lasting, start, &t), "there is memory to start");
  return 0;
}

static void try_input(void* t) { fuzz_one(t); }

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  trial t = {.bytes = bytes,
             .size = size,
             .heap.limit = MEMORY_LIMIT,
             .sink = {.report = keep_first_error, .user = &t}};
  require(&t, heap_guard(&t.heap, try_input, &t), "a small input needs little memory");
  heap_release(&t.heap);
  return 0;
}
