// See entries.h. Entries are only passes and includes, and overrides become the includes' options.
#include "core/lab/yaml/entries.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/lab/yaml/write.h"

static bool is_in_folder(const char* path, const char* folder) {
  size_t length = folder ? strlen(folder) : 0;
  return folder && !strncmp(path, folder, length) && path[length] == '/';
}

// The installation finds its own plugins by their passes, but not by the instructions they add.
static void add_plugins_needed(text* out, const plugin_set* set) {
  uint32_t written = 0;
  for (uint32_t i = 0; i < set->members.count; i++) {
    const plugin* member = set->members.items[i];
    if (is_in_folder(member->path, set->installed) && !member->extension_count) continue;
    char path[PATH_MAX];
    yaml_begin_item(out, "plugins", written++);
    yaml_add_scalar(out, realpath(member->path, path) ? path : member->path);
  }
  if (written) text_add(out, "]\n");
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

static bool is_first_of_its_name(const pipeline* p, const step* s, const step* group) {
  for (uint32_t at = group->position + 1; at < s->position; at++) {
    if (p->steps.items[at]->binding && !strcmp(p->steps.items[at]->name, s->name)) return false;
  }
  return true;
}

static void add_include(text* out, const pipeline* p, const step* include,
                        const pipeline_config* config) {
  text_add(out, "include: ");
  yaml_add_scalar(out, include->name);
  const char* heading = "\n    options:";
  for (uint32_t at = include->position + 1; at < include->partner->position; at++) {
    const step* s = p->steps.items[at];
    const char** spellings = s->binding && !s->kinds ? overridden(out->heap, s, config) : NULL;
    if (!spellings || !is_first_of_its_name(p, s, include)) continue;
    text_format(out, "%s\n      ", heading);
    heading = "";
    yaml_add_scalar(out, s->name);
    yaml_add_options(out, ": ", s->binding->target, spellings);
  }
}

void yaml_write_entries(const pipeline* p, const pipeline_config* config, text* out) {
  text_add(out, "version: 1\n");
  yaml_add_settings(out, &p->settings, 0, (path_vec){0});
  add_plugins_needed(out, &p->plugins);
  text_add(out, p->steps.count ? "passes:\n" : "passes: []\n");
  for (uint32_t at = 0; at < p->steps.count; at++) {
    const step* s = p->steps.items[at];
    text_add(out, "  - ");
    if (s->kind == STEP_INCLUDE) {
      add_include(out, p, s, config);
      at = s->partner->position;
    } else {
      yaml_add_pass(out, s->binding);
    }
    text_add_char(out, '\n');
  }
}
