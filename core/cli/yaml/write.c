// The entries that tuned pipelines, reproducers and `opt --emit-pipeline` have in common.
#include "core/cli/yaml/write.h"

#include <string.h>

void emit_text_entry(emitter* e, const char* key, const char* value) {
  emit_text(e, key);
  emit_text(e, value);
}

void emit_list_entry(emitter* e, const char* key, path_vec items) {
  if (!items.count) return;
  emit_text(e, key);
  emit_list(e, EMIT_FLOW);
  for (uint32_t i = 0; i < items.count; i++) emit_text(e, items.items[i]);
  emit_end(e);
}

bool has_spellings(const plugin_export* target, const char* const* spellings) {
  for (uint32_t i = 0; i < target->option_count; i++) {
    if (spellings[i]) return true;
  }
  return false;
}

void emit_options_entry(emitter* e, const char* key, const plugin_export* target,
                        const char* const* spellings) {
  if (!has_spellings(target, spellings)) return;
  emit_text(e, key);
  emit_map(e, EMIT_FLOW);
  for (uint32_t i = 0; i < target->option_count; i++) {
    if (!spellings[i]) continue;
    emit_text(e, target->options[i].name);
    (target->options[i].type == SPVP_OPTION_STRING ? emit_text : emit_value)(e, spellings[i]);
  }
  emit_end(e);
}

static void emit_binding(emitter* e, const char* key, const binding* b) {
  emit_map(e, EMIT_FLOW);
  emit_text_entry(e, key, b->action.name);
  emit_options_entry(e, "options", b->target, b->spellings);
  emit_end(e);
}

void emit_pass(emitter* e, const binding* pass) {
  if (has_spellings(pass->target, pass->spellings)) {
    emit_binding(e, "pass", pass);
  } else {
    emit_text(e, pass->action.name);
  }
}

void emit_version(emitter* e) {
  emit_text(e, "version");
  emit_number(e, 1);
}

void emit_checks(emitter* e, const pipeline_plan* p) {
  if (!p->checks.count) return;
  emit_text(e, "checks");
  emit_list(e, EMIT_BLOCK);
  for (uint32_t i = 0; i < p->checks.count; i++) emit_binding(e, "check", p->checks.items[i]);
  emit_end(e);
}

static void emit_stated(emitter* e, const stated* setting) {
  emit_text(e, setting->key);
  emit_scalar_node(e, setting->value);
}

static void emit_validator_flags(emitter* e, const pipeline_settings* s, uint32_t depth) {
  bool is_open = false;
  for (uint32_t i = 0; i < s->stated_flags.count; i++) {
    if (s->stated_flags.items[i].depth > depth) continue;
    if (!is_open) {
      emit_text(e, "validate");
      emit_map(e, EMIT_BLOCK);
      is_open = true;
    }
    emit_stated(e, &s->stated_flags.items[i]);
  }
  if (is_open) emit_end(e);
}

void emit_settings(emitter* e, const pipeline_settings* s, uint32_t depth, path_vec omitted) {
  for (uint32_t i = 0; i < s->stated_keys.count; i++) {
    const stated* setting = &s->stated_keys.items[i];
    bool is_wanted = setting->depth <= depth && strcmp(setting->key, "allow-extensions");
    for (uint32_t j = 0; j < omitted.count; j++)
      is_wanted &= strcmp(setting->key, omitted.items[j]) != 0;
    if (is_wanted) emit_stated(e, setting);
  }
  emit_validator_flags(e, s, depth);
  path_vec preserved = {0};
  for (uint32_t rest = s->preserve; rest; rest &= rest - 1)
    vec_push(emitter_heap(e), &preserved, settings_preserve_name(rest & -rest));
  emit_list_entry(e, "preserve", preserved);
  vec_free(emitter_heap(e), &preserved);
  emit_list_entry(e, "allow-extensions", s->allowed_extensions);
}
