// A command line's entries are only passes and includes. Its overrides of options are written as
// options of those.
#include "core/cli/yaml/entries.h"

#include <string.h>

#include "core/cli/yaml/write.h"
#include "core/host/platform/path.h"

static bool is_in_folder(const char* path, const char* folder) {
  size_t length = folder ? strlen(folder) : 0;
  return folder && !strncmp(path, folder, length) && path[length] == '/';
}

// The installation finds its own plugins by their passes, but not by the instructions they add.
static void emit_plugins_needed(emitter* e, const plugin_set* set) {
  arena a = {.heap = emitter_heap(e)};
  path_vec paths = {0};
  for (uint32_t i = 0; i < set->members.count; i++) {
    const plugin* member = set->members.items[i];
    if (is_in_folder(member->path, set->installed) && !member->extension_count) continue;
    char path[OS_PATH_MAX];
    vec_push(
        a.heap, &paths,
        os_real_path(member->path, path) ? arena_string(&a, path, strlen(path)) : member->path);
  }
  emit_list_entry(e, "plugins", paths);
}

// The spellings of the options that came from overrides, and so from no file; NULL if none did.
static const char** overridden(heap* h, const binding* b) {
  const char** spellings = heap_zeroed(h, b->target->option_count, sizeof *spellings);
  for (uint32_t i = 0; i < b->target->option_count; i++) {
    if (b->given[i] && !b->given[i]->place.file) spellings[i] = b->spellings[i];
  }
  return has_spellings(b->target, spellings) ? spellings : NULL;
}

static bool is_first_of_its_name(const pipeline_plan* p, const step* s, const step* group) {
  for (uint32_t at = group->position + 1; at < s->position; at++) {
    if (p->steps.items[at]->binding && !strcmp(p->steps.items[at]->name, s->name)) return false;
  }
  return true;
}

static void emit_include(const pipeline_writer* w, const step* include) {
  emitter* e = w->e;
  emit_map(e, EMIT_BLOCK);
  emit_text_entry(e, "include", include->name);
  bool has_options = false;
  for (uint32_t at = include->position + 1; at < include->partner->position; at++) {
    const step* s = w->plan->steps.items[at];
    const char** spellings =
        s->binding && !s->binding->plan ? overridden(emitter_heap(e), s->binding) : NULL;
    if (!spellings || !is_first_of_its_name(w->plan, s, include)) continue;
    if (!has_options) {
      emit_text(e, "options");
      emit_map(e, EMIT_BLOCK);
      has_options = true;
    }
    emit_options_entry(w, export_written_name(s->binding->target), s->binding->target, spellings,
                       s->binding->given);
  }
  if (has_options) emit_end(e);
  emit_end(e);
}

static void emit_entries(emitter* e, const void* data) {
  const pipeline_plan* p = data;
  const pipeline_writer* w = &(pipeline_writer){e, p, NULL};
  emit_version(e);
  emit_settings(w, 0, (path_vec){0});
  emit_plugins_needed(e, p->plugins);
  emit_text(e, "passes");
  emit_list(e, EMIT_BLOCK);
  for (uint32_t at = 0; at < p->steps.count; at++) {
    const step* s = p->steps.items[at];
    if (s->kind == STEP_INCLUDE) {
      emit_include(w, s);
      at = s->partner->position;
    } else {
      emit_pass(w, s->binding);
    }
  }
  emit_end(e);
}

bool entries_write(const pipeline* p, text* out, diag_sink* sink) {
  return emit_document(out, sink, emit_entries, plan_of(p));
}
