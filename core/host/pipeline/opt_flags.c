// Reads spirv-opt.flags, whose first lines give its format, and applies it to flags.
#include "core/host/pipeline/opt_flags.h"

#include <string.h>

#include "core/host/pipeline/loading.h"

#define TABLE_NAME "spirv-opt.flags"

static const node* read_table(const opt_flags* f) {
  const char* linked = find_linked(f->linked, TABLE_NAME, NULL);
  if (linked) return document_parse(&f->r, linked, strlen(linked), "<" TABLE_NAME ">");
  if (!f->installation) {
    reader_fail(&f->r, (diag_place){0},
                "The flags are defined in " TABLE_NAME
                ", which needs an installation or the shipped bundle.");
  }
  const char* path =
      arena_format(f->r.arena, "%s/share/spvpass/pipelines/" TABLE_NAME, f->installation);
  return document_read(&f->r, NULL, path, (diag_place){0});
}

const node* opt_flags_table(opt_flags* f) {
  if (f->table) return f->table;
  const node* root = expect_map(&f->r, read_table(f), "the file");
  expect_version(&f->r, root);
  expect_keys(&f->r, root, (const char* const[]){"version", "flags", NULL});
  return f->table = expect_map(&f->r, node_get(root, "flags"), "`flags`");
}

static void add_override(opt_flags* f, pipeline_override_kind kind, const char* name,
                         const char* value) {
  vec_push(f->r.arena->heap, &f->request.overrides, (pipeline_override){kind, name, value});
}

static void add_entry(opt_flags* f, pipeline_entry entry) {
  vec_push(f->r.arena->heap, &f->request.entries, entry);
}

typedef struct setting_flag {
  const char *name, *key;
  const char* value;  // NULL if the flag gives it
} setting_flag;

static const setting_flag* find_setting(const char* name) {
  static const setting_flag settings[] = {
      {"target-env", "target-env", NULL},
      {"accept", "accept", NULL},
      {"preserve-bindings", "preserve", "bindings"},
      {"preserve-interface", "preserve", "interface"},
      {"preserve-spec-constants", "preserve", "spec-constants"},
      {"skip-validation", "verify", "none"},
      {"validate-after-all", "verify", "each"},
  };
  for (size_t i = 0; i < COUNT_OF(settings); i++) {
    if (!strcmp(settings[i].name, name)) return &settings[i];
  }
  return NULL;
}

opt_setting opt_flags_setting(const char* name) {
  const setting_flag* setting = find_setting(name);
  if (setting) return setting->value ? OPT_SWITCH : OPT_SETTING_WITH_VALUE;
  const validate_flag* rule = NULL;
  for (uint32_t i = 0; (rule = validate_flag_at(i)); i++) {
    if (!strcmp(rule->name, name)) return rule->argument ? OPT_SETTING_WITH_VALUE : OPT_SWITCH;
  }
  return OPT_NO_SETTING;
}

void opt_flags_add_setting(opt_flags* f, const char* name, const char* value) {
  const setting_flag* setting = find_setting(name);
  if (!setting) {
    add_override(f, OVERRIDE_VALIDATE, name,
                 opt_flags_setting(name) == OPT_SWITCH ? "true" : value);
    return;
  }
  // Validating after each pass wins over skipping validation, in either order.
  if (f->verifies_each && !strcmp(setting->key, "verify")) return;
  f->verifies_each |= !strcmp(name, "validate-after-all");
  add_override(f, OVERRIDE_SETTING, setting->key, setting->value ? setting->value : value);
}

static const char* field(const opt_flags* f, const node* meaning, const char* key) {
  const node* value = node_get(meaning, key);
  return value ? expect_text(&f->r, value, key) : NULL;
}

static opt_flag_result refuse(const opt_flags* f, const char* flag, const char* why) {
  return (opt_flag_result){.refusal = arena_format(f->r.arena, "%s %s", flag, why)};
}

static opt_flag_result add_mapped(opt_flags* f, const char* flag, const node* meaning,
                                  const char* value, const char* next) {
  expect_keys(
      &f->r, expect_map(&f->r, meaning, flag),
      (const char* const[]){"include", "pass", "option", "accept", "needs-value", "refuse", NULL});
  const char *include = field(f, meaning, "include"), *pass = field(f, meaning, "pass");
  const char *option = field(f, meaning, "option"), *accept = field(f, meaning, "accept");
  const char* refusal = field(f, meaning, "refuse");
  if (refusal) return refuse(f, flag, refusal);
  const node* needs_value = node_get(meaning, "needs-value");
  bool takes_next =
      !value && (option || (needs_value && expect_bool(&f->r, needs_value, "`needs-value`")));
  if (takes_next && !next) return refuse(f, flag, "needs a value.");
  if (takes_next) value = next;
  if (value && !pass && !option) return refuse(f, flag, "takes no value.");
  if (include) add_entry(f, (pipeline_entry){include, true, NULL});
  if (pass) add_entry(f, (pipeline_entry){pass, false, option ? NULL : value});
  if (option) add_override(f, OVERRIDE_OPTION, option, value);
  // Scripts give such a flag whether or not they run its pass.
  f->request.allow_unused_options |= option != NULL;
  if (accept) add_override(f, OVERRIDE_SETTING, "accept", accept);
  return (opt_flag_result){.took_next = takes_next};
}

opt_flag_result opt_flags_add_step(opt_flags* f, const char* word, const char* next) {
  size_t length = strcspn(word, "=");
  const char* flag = arena_string(f->r.arena, word, length);
  const char* value = word[length] ? word + length + 1 : NULL;
  const node* meaning = node_get(opt_flags_table(f), flag);
  if (meaning) return add_mapped(f, flag, meaning, value, next);
  // An empty value, as a script's unset variable gives, asks for the default.
  if (value && !*value) value = NULL;
  if (!strcmp(flag, "-Opipeline")) {
    if (!value) return refuse(f, flag, "needs a pipeline, as in -Opipeline=mobile.yaml.");
    add_entry(f, (pipeline_entry){value, true, NULL});
  } else if (!strncmp(flag, "--", 2) && flag[2]) {
    add_entry(f, (pipeline_entry){flag + 2, false, value});
  } else {
    return refuse(f, word, "is not a known flag.");
  }
  return (opt_flag_result){0};
}
