// The reader of variant files, and `specialize` with the values that it accepts. The linker sends
// the reading of the file here, so that the input need not be written out.
#include <string.h>

#include "core/cli/variants/variant_file.h"
#include "core/host/support/encoding.h"
#include "tests/libfuzzer/target.h"

#define INPUT "input.yaml"

enum { MAX_VARIANTS_TO_RUN = 3 };

// These live as long as the process.
static heap lasting;
static file_contents module;
static pipeline* specialize;
static const spec_constants* constants;

static const trial* current;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__typeof__(file_read_text) __real_file_read_text, __wrap_file_read_text;

bool __wrap_file_read_text(heap* h, const char* path, size_t limit, file_contents* contents,
                           diag_sink* sink) {
  if (strcmp(path, INPUT)) return __real_file_read_text(h, path, limit, contents, sink);
  *contents = (file_contents){heap_zeroed(h, current->size + 1, 1), current->size};
  if (current->size) memcpy(contents->bytes, current->bytes, current->size);
  return true;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void start(void* data) {
  static arena memory = {.heap = &lasting};
  trial* t = data;
  specialize = load_entry((pipeline_entry){"specialize", true, NULL}, NULL, NULL);
  require(t, specialize, "`specialize` loads");
  require(t,
          file_read(&lasting, "tests/libfuzzer/seeds/modules/constants.spvasm", &module, &t->sink),
          "the module can be read");
  constants = spec_constants_read(&memory, specialize, module, &t->sink);
}

void fuzz_start(void) {
  trial t = {0};
  require(&t, heap_guard(&lasting, start, &t) && constants, "the module is valid");
}

static void read_and_run(void* data) {
  trial* t = data;
  arena memory = {.heap = &t->heap};
  shader_variant_vec variants = variant_file_read(&(reader){&memory, &t->sink}, INPUT, constants);
  require(t, variants.count, "a file that is accepted has a variant");
  for (uint32_t i = 0; i < variants.count && i < MAX_VARIANTS_TO_RUN; i++) {
    const shader_variant* v = &variants.items[i];
    require(t, *v->name != '.' && !strpbrk(v->name, "/\\:"), "a name stays inside the folder");
    pipeline_job job = {.heap = &t->heap,
                        .bytes = module.bytes,
                        .size = module.size,
                        .sink = &t->sink,
                        .spec_values = v->values.items,
                        .spec_value_count = v->values.count};
    explained(t, pipeline_run(specialize, &job, &(pipeline_result){0}));
  }
}

void fuzz_one(trial* t) {
  current = t;
  explained(t, heap_guard_reporting(&t->heap, &t->sink, read_and_run, t));
}
