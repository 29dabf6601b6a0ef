// Reads a pipeline's settings.
#include "core/host/pipeline/settings.h"

#include <string.h>

#include "core/host/pipeline/loading.h"
#include "core/host/plugin/invoke.h"

// In the order of the SPVP_PRESERVE_* bits.
static const char* const preserve_words[] = {"bindings", "interface", "spec-constants", "layout",
                                             NULL};

const char* settings_preserve_name(uint32_t kind) { return preserve_words[__builtin_ctz(kind)]; }

static void keep_outermost(const reader* r, stated_vec* winners, stated candidate) {
  for (uint32_t i = 0; i < winners->count; i++) {
    stated* winner = &winners->items[i];
    if (strcmp(winner->key, candidate.key)) continue;
    // On a command line, the last one counts.
    if (candidate.depth < winner->depth || !candidate.depth) *winner = candidate;
    return;
  }
  vec_push(r->arena->heap, winners, candidate);
}

static const environment* read_environment(const reader* r, const node* value) {
  const environment* env = environment_named(expect_text(r, value, "`target-env`"));
  if (env) return env;
  const char* names[ENVIRONMENT_COUNT + 1] = {0};
  for (size_t i = 0; i < ENVIRONMENT_COUNT; i++) names[i] = environments[i].name;
  return &environments[expect_word(r, value, "target environment", names)];
}

static void add_extensions(const reader* r, pipeline_settings* s, const node* value) {
  const node* list = expect_list(r, value, "`allow-extensions`");
  for (uint32_t i = 0; i < list->count; i++) {
    vec_push(r->arena->heap, &s->allowed_extensions,
             expect_text(r, list->items[i], "an extension"));
  }
}

static void add_preserved(const reader* r, pipeline_settings* s, const node* value) {
  if (value->kind == NODE_SCALAR && !strcmp(value->text, "none")) return;
  const node* list = expect_list(r, value, "`preserve`");
  for (uint32_t i = 0; i < list->count; i++) {
    s->preserve |= 1U << expect_word(r, list->items[i], "`preserve` value", preserve_words);
  }
}

// False if `key` is not one of those that the outermost file decides.
static bool apply_key(const reader* r, pipeline_settings* s, const char* key, const node* value) {
  if (!strcmp(key, "target-env")) {
    s->validate.env = read_environment(r, value);
    return true;
  }
  if (!strcmp(key, "allow-extensions")) {
    add_extensions(r, s, value);
    return true;
  }
  const format_key* known = format_key_named(MAP_FILE, key);
  if (!known || known->type != VALUE_CHOICE) return false;
  s->choices[known->choice] =
      expect_word(r, value, arena_format(r->arena, "`%s` value", key), known->words);
  return true;
}

static const validate_flag* find_flag(const char* name, suggestion* nearest) {
  const validate_flag* flag = NULL;
  for (uint32_t i = 0; (flag = validate_flag_at(i)) && strcmp(flag->name, name); i++) {
    if (nearest) suggestion_offer(nearest, flag->name);
  }
  return flag;
}

static void apply_flag(const reader* r, validate_options* options, const validate_flag* flag,
                       const node* value) {
  const char* what = arena_format(r->arena, "`%s`", flag->name);
  if (!flag->argument && !expect_bool(r, value, what)) return;
  if (!validate_set_flag(options, flag->name,
                         flag->argument ? expect_text(r, value, what) : NULL)) {
    reader_fail(r, value->place, "'%s' is not a valid value for %s.\n  %s", value->text, what,
                flag->summary);
  }
}

void settings_state_flag(const reader* r, pipeline_settings* s, const node* flag, const node* value,
                         uint32_t depth) {
  const validate_flag* known = find_flag(flag->text, NULL);
  if (!known) {
    suggestion nearest = {.typed = flag->text, .length = strlen(flag->text)};
    find_flag(flag->text, &nearest);
    reader_fail(r, flag->place, "Unknown validator flag '%s'.%s `spvpass val --help` lists them.",
                flag->text, suggestion_hint(&nearest, r->arena));
  }
  apply_flag(r, &(validate_options){0}, known, value);
  keep_outermost(r, &s->stated_flags, (stated){known->name, value, depth});
}

// An unknown key under `target` is a vendor's own, unless it looks like a slip.
static void refuse_near_miss(const reader* r, const node* key) {
  suggestion nearest = {.typed = key->text, .length = strlen(key->text)};
  for (const format_key* known = NULL; (known = format_next_key(MAP_TARGET, known));)
    suggestion_offer(&nearest, known->name);
  if (!nearest.best) return;
  reader_fail(r, key->place, "Unknown key '%s'.%s A key of your own needs a more distinct name.",
              key->text, suggestion_hint(&nearest, r->arena));
}

// Every file adds to `lacks`. Of any other key, the outermost value counts.
static void state_target(const reader* r, pipeline_settings* s, const node* map, uint32_t depth) {
  map = expect_map(r, map, "`target`");
  for (uint32_t i = 0; i < map->count; i++) {
    const node *key = node_key(map, i), *value = node_value(map, i);
    const format_key* known = format_key_named(MAP_TARGET, key->text);
    if (!known) refuse_near_miss(r, key);
    if (known && known->type == VALUE_NUMBER)
      format_expect_number(r, map, MAP_TARGET, key->text, 0);
    if (known && known->type == VALUE_INSTRUCTION) {
      value = expect_list(r, value, "`lacks`");
      for (uint32_t j = 0; j < value->count; j++) {
        expect_text(r, value->items[j], "an instruction");
        vec_push(r->arena->heap, &s->lacks, value->items[j]);
      }
    } else {
      keep_outermost(r, &s->stated_target, (stated){key->text, value, depth});
    }
  }
}

bool settings_state(const reader* r, pipeline_settings* s, const char* key, const node* value,
                    uint32_t depth) {
  if (!strcmp(key, "preserve")) {
    add_preserved(r, s, value);
  } else if (!strcmp(key, "target")) {
    state_target(r, s, value, depth);
  } else if (!strcmp(key, "validate")) {
    const node* flags = expect_map(r, value, "`validate`");
    for (uint32_t i = 0; i < flags->count; i++) {
      settings_state_flag(r, s, node_key(flags, i), node_value(flags, i), depth);
    }
  } else if (!depth && !strcmp(key, "allow-extensions")) {
    add_extensions(r, s, value);
  } else if (apply_key(r, &(pipeline_settings){0}, key, value)) {
    keep_outermost(r, &s->stated_keys, (stated){key, value, depth});
  } else {
    return false;
  }
  return true;
}

void settings_resolve(const reader* r, pipeline_settings* s) {
  s->validate = validate_defaults();
  for (uint32_t i = 0; i < s->stated_keys.count; i++) {
    apply_key(r, s, s->stated_keys.items[i].key, s->stated_keys.items[i].value);
  }
  for (uint32_t i = 0; i < s->stated_flags.count; i++) {
    const stated* flag = &s->stated_flags.items[i];
    apply_flag(r, &s->validate, find_flag(flag->key, NULL), flag->value);
  }
  s->validate_input = s->validate;
  if (s->choices[CHOICE_ACCEPT_UNLEGALIZED]) {
    s->validate_input.before_hlsl_legalization = s->validate_input.unlegalized = true;
    // Front ends leave unused blocks without a layout.
    s->validate_input.skip_block_layout = true;
  }
}

uint32_t settings_for_passes(const pipeline_settings* s) {
  static const uint32_t floats[] = {
      [FLOAT_EXACT] = SPVP_FLOAT_EXACT, [FLOAT_FAST] = SPVP_FLOAT_FAST};
  return s->preserve | floats[s->choices[CHOICE_FLOAT]] | plugin_target_setting(s->validate.env);
}
