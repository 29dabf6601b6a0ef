// What the fuzz targets share. Each is one file that defines fuzz_start and fuzz_one, and aborts on
// a finding. They run in a folder that holds an installation called `stage`.
#ifndef TESTS_LIBFUZZER_TARGET_H
#define TESTS_LIBFUZZER_TARGET_H

#include "core/host/codec/input.h"
#include "core/host/pipeline/run.h"

#define STAGE "stage"

// One input. Its heap is guarded, and is released afterwards.
typedef struct trial {
  const void* bytes;
  size_t size;
  struct heap heap;
  diag_sink sink;
  char first_error[1024];
} trial;

void fuzz_start(void);
void fuzz_one(trial* t);

// Aborts with `promise` and the first error, unless it holds.
void require(const trial* t, bool holds, const char* promise);
// Every step that fails says why.
bool explained(const trial* t, bool succeeded);

// Makes the target's choices: a binary's generator word, which means nothing to the product.
uint32_t selector(const trial* t);

// A shipped pipeline or one pass, with an override or none. NULL if it cannot be loaded so.
pipeline* load_entry(pipeline_entry entry, const char* setting, const char* value);
bool run_on(trial* t, const pipeline* p, const void* bytes, size_t size, pipeline_result* result);

// A small valid module, for the targets whose input is no module.
bool run_on_sample(trial* t, const pipeline* p);

// libFuzzer's entry points.
int LLVMFuzzerInitialize(int* argc, char*** argv);
int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size);

#endif
