// See write.h. YAML reads a JSON string as the same text.
#include "core/lab/yaml/write.h"

#include <string.h>
#include <strings.h>

#include "core/support/json.h"

enum { LINE_WIDTH = 100 };

void yaml_add_scalar(text* out, const char* value) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+=-";
  bool is_plain = *value && !value[strspn(value, plain)] && strcmp(value, "-");
  if (is_plain && strcasecmp(value, "null")) {
    text_add(out, value);
  } else {
    json_string(out, value);
  }
}

void yaml_begin_item(text* out, const char* key, uint32_t index) {
  // A new line starts once this one is nearly full.
  const char* line = memrchr(out->bytes, '\n', out->length);
  if (!index) text_format(out, "%s: [", key);
  if (index) text_add(out, out->bytes + out->length - line > LINE_WIDTH - 20 ? ",\n  " : ", ");
}

void yaml_add_list(text* out, const char* key, path_vec items) {
  for (uint32_t i = 0; i < items.count; i++) {
    yaml_begin_item(out, key, i);
    yaml_add_scalar(out, items.items[i]);
  }
  if (items.count) text_add(out, "]\n");
}

void yaml_add_options(text* out, const char* before, const plugin_export* e,
                      const char* const* spellings) {
  bool any = false;
  for (uint32_t i = 0; i < e->option_count; i++) {
    if (!spellings[i]) continue;
    text_format(out, "%s%s", any ? "," : before, any ? " " : "{");
    yaml_add_scalar(out, e->options[i].name);
    text_add(out, ": ");
    yaml_add_scalar(out, spellings[i]);
    any = true;
  }
  if (any) text_add_char(out, '}');
}

static bool has_options(const binding* b) {
  for (uint32_t i = 0; i < b->target->option_count; i++) {
    if (b->spellings[i]) return true;
  }
  return false;
}

static void add_binding(text* out, const char* key, const binding* b) {
  text_format(out, "{%s: ", key);
  yaml_add_scalar(out, b->action.name);
  yaml_add_options(out, ", options: ", b->target, b->spellings);
  text_add_char(out, '}');
}

void yaml_add_pass(text* out, const binding* pass) {
  if (has_options(pass)) {
    add_binding(out, "pass", pass);
  } else {
    yaml_add_scalar(out, pass->action.name);
  }
}

void yaml_add_checks(text* out, const pipeline* p) {
  for (uint32_t i = 0; i < p->checks.count; i++) {
    text_add(out, i ? "  - " : "checks:\n  - ");
    add_binding(out, "check", p->checks.items[i]);
    text_add_char(out, '\n');
  }
}

static void add_stated(text* out, const char* indent, const stated* setting) {
  text_format(out, "%s%s: ", indent, setting->key);
  yaml_add_scalar(out, setting->value->text);
  text_add_char(out, '\n');
}

void yaml_add_settings(text* out, const pipeline_settings* s, uint32_t depth, path_vec omitted) {
  for (uint32_t i = 0; i < s->stated_keys.count; i++) {
    const stated* setting = &s->stated_keys.items[i];
    bool is_wanted = setting->depth <= depth && strcmp(setting->key, "allow-extensions");
    for (uint32_t j = 0; j < omitted.count; j++)
      is_wanted &= strcmp(setting->key, omitted.items[j]) != 0;
    if (is_wanted) add_stated(out, "", setting);
  }
  for (uint32_t i = 0, written = 0; i < s->stated_flags.count; i++) {
    const stated* flag = &s->stated_flags.items[i];
    if (flag->depth <= depth) add_stated(out, written++ ? "  " : "validate:\n  ", flag);
  }
  path_vec preserved = {0};
  for (uint32_t rest = s->preserve; rest; rest &= rest - 1)
    vec_push(out->heap, &preserved, settings_preserve_name(rest & -rest));
  yaml_add_list(out, "preserve", preserved);
  vec_free(out->heap, &preserved);
  yaml_add_list(out, "allow-extensions", s->allowed_extensions);
}
