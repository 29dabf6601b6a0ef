// Reads the layer's settings, captures shaders, and counts what the pipeline made of them.
#include "processor.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "log.h"

static void start_capture(processor* p, const char* folder) {
  if (system_make_folder(folder, p->capture)) {
    log_write(p->log, "capturing shaders in %s.", p->capture);
    return;
  }
  log_write(p->log, "error: cannot capture shaders in '%s': %s.", folder, strerror(errno));
  p->capture[0] = '\0';
}

static void start_pipeline(processor* p, const char* pipeline) {
  p->workers = workers_start(pipeline, p->log);
  if (p->workers)
    log_write(p->log, "running the pipeline '%s' on every shader.", pipeline);
  else
    log_write(p->log, "the pipeline '%s' was not loaded, so every shader stays as it is.",
              pipeline);
}

void processor_start(processor* p) {
  *p = (processor){.log = log_open()};
  const char *folder = getenv("SPVPASS_CAPTURE"), *pipeline = getenv("SPVPASS_PIPELINE");
  bool captures = folder && *folder, runs = pipeline && *pipeline;
  if (captures) start_capture(p, folder);
  if (runs) start_pipeline(p, pipeline);
  if (!captures && !runs) {
    log_write(p->log,
              "neither SPVPASS_PIPELINE nor SPVPASS_CAPTURE is set, so there is nothing to do.");
  }
}

void processor_stop(processor* p) {
  if (p->workers) {
    log_write(p->log,
              "the pipeline changed %" PRIu64 " shader%s, left %" PRIu64
              " as they were and failed on %" PRIu64 ".",
              p->changed, p->changed == 1 ? "" : "s", p->unchanged, p->failed);
  }
  workers_stop(p->workers);
  log_close(p->log);
}

bool processor_is_active(const processor* p) { return p->workers || p->capture[0]; }

// The hash is FNV-1a in 64 bits.
static shader_name name_of(const unsigned char* code, size_t size) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < size; i++) hash = (hash ^ code[i]) * 0x100000001b3;
  shader_name name;
  snprintf(name.text, sizeof name.text, "%016" PRIx64 ".spv", hash);
  return name;
}

static void capture(const processor* p, const shader_name* name, const void* code, size_t size) {
  char path[sizeof p->capture + sizeof name->text];
  snprintf(path, sizeof path, "%s/%s", p->capture, name->text);
  if (system_write_file(path, code, size)) return;
  log_write(p->log, "error: cannot write %s: %s.", path, strerror(errno));
}

static void count(uint64_t* counter) {
  system_lock();
  ++*counter;
  system_unlock();
}

new_code processor_run(processor* p, const void* code, size_t size) {
  new_code result = {0};
  if (!code || !processor_is_active(p)) return result;
  result.name = name_of(code, size);
  if (p->capture[0]) capture(p, &result.name, code, size);
  if (!p->workers) return result;
  message output;
  if (!workers_run(p->workers, result.name.text, code, size, &output)) {
    log_write(p->log, "%s: the program gets the original shader.", result.name.text);
    count(&p->failed);
  } else if (output.size == size && !memcmp(output.bytes, code, size)) {
    free(output.bytes);
    count(&p->unchanged);
  } else {
    result.words = output.bytes;
    result.size = output.size;
    count(&p->changed);
  }
  return result;
}
