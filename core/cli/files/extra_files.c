// Writes a module last, so that a build which is killed in between finds it out of date.
#include "core/cli/files/extra_files.h"

#include <errno.h>
#include <string.h>

#include "core/host/pipeline/plan.h"

void add_output_names(path_vec* names, const plugin_export* pass, heap* h) {
  for (uint32_t i = 0; i < pass->output_count; i++) {
    uint32_t seen = 0;
    while (seen < names->count && strcmp(names->items[seen], pass->outputs[i])) seen++;
    if (seen == names->count) vec_push(h, names, pass->outputs[i]);
  }
}

path_vec extra_output_names(const pipeline* p, heap* h) {
  path_vec names = {0};
  binding_list bindings = plan_of(p)->bindings;
  for (uint32_t i = 0; i < bindings.count; i++)
    add_output_names(&names, bindings.items[i]->target, h);
  return names;
}

const char* extra_file_path(arena* a, const char* module_path, const char* name) {
  return arena_format(a, "%s.%s", module_path, name);
}

bool read_extra_files(handed_data_vec* found, const char* module_path, path_vec names, heap* h,
                      diag_sink* sink) {
  arena a = {.heap = h};
  for (uint32_t i = 0; i < names.count; i++) {
    const char* path = extra_file_path(&a, module_path, names.items[i]);
    file_contents file;
    if (!os_exists(path)) continue;
    if (!file_read(h, path, &file, sink)) return false;
    vec_push(h, found,
             (handed_data){.name = names.items[i], .bytes = file.bytes, .size = file.size});
  }
  return true;
}

typedef struct writing {
  const module_files* files;
  const char** paths;  // of the declared outputs
  diag_sink* sink;
} writing;

static bool update_extra_file(const writing* w, uint32_t index) {
  const char* path = w->paths[index];
  for (uint32_t i = 0; i < w->files->given.count; i++) {
    const handed_data* data = &w->files->given.items[i];
    if (!strcmp(data->name, w->files->declared.items[index]))
      return file_write(path, data->bytes, data->size, w->sink);
  }
  int error = os_remove_file(path);
  if (!error || error == ENOENT) return true;
  diag_report(w->sink, DIAG_ERROR, (diag_place){.file = path},
              "Cannot remove this file, which is from an earlier run: %s.", strerror(error));
  return false;
}

static int write_all(const void* data) {
  const writing* w = data;
  const module_files* files = w->files;
  uint32_t updated = 0;
  while (updated < files->declared.count && update_extra_file(w, updated)) updated++;
  if (updated == files->declared.count &&
      file_write_module(files->path, files->bytes, files->size, w->sink))
    return true;
  // The old module would give a wrong result with these, whereas their absence is noticed.
  while (updated) os_remove_file(w->paths[--updated]);
  return false;
}

bool write_with_extra_files(const module_files* files, heap* h, diag_sink* sink) {
  arena a = {.heap = h};
  writing w = {files, ARENA_NEW(&a, const char*, files->declared.count), sink};
  for (uint32_t i = 0; i < files->declared.count; i++)
    w.paths[i] = extra_file_path(&a, files->path, files->declared.items[i]);
  return os_without_interrupts(write_all, &w);
}
