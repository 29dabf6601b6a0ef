// The pipeline loader. The linker sends its uses of files here, so that random text cannot make it
// load a plugin by path, or read outside the installation.
#include <string.h>

#include "core/cli/describe/plan_text.h"
#include "core/host/plugin/loader.h"
#include "core/host/support/encoding.h"
#include "tests/libfuzzer/target.h"

enum { MAX_STEPS_TO_RUN = 12 };

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__typeof__(file_read) __real_file_read, __wrap_file_read;
__typeof__(file_read_text) __real_file_read_text, __wrap_file_read_text;
__typeof__(file_walk) __wrap_file_walk;
__typeof__(plugin_set_add_file) __wrap_plugin_set_add_file;

static bool is_loading;

static bool refuse(diag_sink* sink, const char* path) {
  diag_report(sink, DIAG_ERROR, (diag_place){.file = path}, "This is out of bounds.");
  return false;
}

static bool may_read(const char* path, diag_sink* sink) {
  bool is_installed = !strncmp(path, STAGE "/", strlen(STAGE "/")) && !strstr(path, "..");
  return !is_loading || is_installed || refuse(sink, path);
}

bool __wrap_file_read(heap* h, const char* path, file_contents* contents, diag_sink* sink) {
  return may_read(path, sink) && __real_file_read(h, path, contents, sink);
}

bool __wrap_file_read_text(heap* h, const char* path, size_t limit, file_contents* contents,
                           diag_sink* sink) {
  return may_read(path, sink) && __real_file_read_text(h, path, limit, contents, sink);
}

bool __wrap_file_walk(arena* a, const char* folder, path_vec* paths, diag_sink* sink) {
  (void)a, (void)paths;
  return refuse(sink, folder);
}

const plugin* __wrap_plugin_set_add_file(plugin_set* set, const char* path, diag_place place) {
  (void)place;
  refuse(set->sink, path);
  return NULL;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

void fuzz_start(void) {}

void fuzz_one(trial* t) {
  pipeline_config config = {.installation = STAGE,
                            .overrides = &(pipeline_override){OVERRIDE_DEFINE, "tier", "low"},
                            .override_count = 1};
  is_loading = true;
  pipeline* p = pipeline_load_text(t->bytes, t->size, "nowhere/input.yaml", &config, &t->sink);
  is_loading = false;
  if (!explained(t, p)) return;
  pipeline_describe(p, &(text){.heap = &t->heap});
  if (!plan_of(p)->fuzzes && plan_of(p)->steps.count <= MAX_STEPS_TO_RUN) run_on_sample(t, p);
  pipeline_free(p);
}
