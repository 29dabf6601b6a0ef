// See entries.h. Entries are only passes and includes, and overrides become the includes' options.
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

// What the overrides gave to a step, by option; NULL if they gave nothing.
static const char** overridden(heap* h, const step* s, const pipeline_config* config) {
  const plugin_export* pass = s->binding->target;
  path_vec spellings = {0};
  bool any = false;
  for (uint32_t i = 0; i < pass->option_count; i++) {
    vec_push(h, &spellings, NULL);
    for (uint32_t j = 0; j < config->override_count; j++) {
      const char* key = overridden_key(&config->overrides[j], s->name);
      if (!key || strcmp(key, pass->options[i].name)) continue;
      spellings.items[i] = config->overrides[j].value;
      any = true;
    }
  }
  return any ? spellings.items : NULL;
}

static bool is_first_of_its_name(const pipeline_plan* p, const step* s, const step* group) {
  for (uint32_t at = group->position + 1; at < s->position; at++) {
    if (p->steps.items[at]->binding && !strcmp(p->steps.items[at]->name, s->name)) return false;
  }
  return true;
}

typedef struct entries {
  const pipeline_plan* p;
  const pipeline_config* config;
} entries;

static void emit_include(emitter* e, const entries* from, const step* include) {
  emit_map(e, EMIT_BLOCK);
  emit_text_entry(e, "include", include->name);
  bool has_options = false;
  for (uint32_t at = include->position + 1; at < include->partner->position; at++) {
    const step* s = from->p->steps.items[at];
    const char** spellings =
        s->binding && !s->binding->plan ? overridden(emitter_heap(e), s, from->config) : NULL;
    if (!spellings || !is_first_of_its_name(from->p, s, include)) continue;
    if (!has_options) {
      emit_text(e, "options");
      emit_map(e, EMIT_BLOCK);
      has_options = true;
    }
    emit_options_entry(e, s->name, s->binding->target, spellings);
  }
  if (has_options) emit_end(e);
  emit_end(e);
}

static void emit_entries(emitter* e, const void* data) {
  const entries* from = data;
  const pipeline_plan* p = from->p;
  emit_version(e);
  emit_settings(e, p->settings, 0, (path_vec){0});
  emit_plugins_needed(e, p->plugins);
  emit_text(e, "passes");
  emit_list(e, EMIT_BLOCK);
  for (uint32_t at = 0; at < p->steps.count; at++) {
    const step* s = p->steps.items[at];
    if (s->kind == STEP_INCLUDE) {
      emit_include(e, from, s);
      at = s->partner->position;
    } else {
      emit_pass(e, s->binding);
    }
  }
  emit_end(e);
}

bool entries_write(const pipeline* p, const pipeline_config* config, text* out, diag_sink* sink) {
  return emit_document(out, sink, emit_entries, &(entries){plan_of(p), config});
}
