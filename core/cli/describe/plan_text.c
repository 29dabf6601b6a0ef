// Prints a pipeline as it will run.
#include "core/cli/describe/plan_text.h"

#include <string.h>

#include "core/host/pipeline/format.h"
#include "core/host/pipeline/preferences.h"

enum { NOTE_COLUMN = 48 };

static void add_binding(text* out, const binding* b) {
  text_add(out, b->action.name);
  for (uint32_t i = 0; i < b->target->option_count; i++) {
    if (b->spellings[i]) text_format(out, " %s=%s", b->target->options[i].name, b->spellings[i]);
  }
}

static void add_notes(text* out, const step* s) {
  text_add(out, s->place.file ? os_file_name(s->place.file) : "listed");
  if (s->place.file) text_format(out, ":%u", s->place.line);
  if (s->reason) {
    // A reason may end with a plugin's sentence, whose full stop has no place in this list.
    size_t length = strlen(s->reason);
    text_format(out, "; %.*s", (int)(length - (s->reason[length - 1] == '.')), s->reason);
  }
  if (s->is_pinned) text_add(out, "; pinned");
  if (s->has_own_verify)
    text_format(out, "; verify %s", format_key_of_choice(CHOICE_VERIFY)->words[s->own_verify]);
  for (const condition* c = s->when; c; c = condition_next(c))
    text_format(out, "; when %s", condition_text(c));
  if (!s->binding) return;
  const spvp_pass* pass = &s->binding->target->pass;
  if (*pass->needs) text_format(out, "; needs %s", pass->needs);
  if (*pass->provides) text_format(out, "; provides %s", pass->provides);
  if (*pass->invalidates) text_format(out, "; invalidates %s", pass->invalidates);
}

static void add_step(text* out, const step* s, uint32_t number, uint32_t depth) {
  size_t start = out->length;
  if (s->binding) text_format(out, "%4u.", number);
  text_format(out, "%*s", (int)(2 * depth) + (s->binding ? 1 : 6), "");
  if (s->binding) add_binding(out, s->binding);
  if (s->kind == STEP_INCLUDE) text_format(out, "include %s", s->name);
  if (s->kind == STEP_REPEAT) text_format(out, "repeat, at most %u times", s->max_rounds);
  for (uint32_t i = 0; s->drivers && i < s->drivers->count; i++) {
    text_format(out, i ? " or %s" : ", while %s", s->drivers->items[i]->text);
  }
  size_t width = out->length - start;
  text_format(out, "%*s# ", width + 2 < NOTE_COLUMN ? (int)(NOTE_COLUMN - width) : 2, "");
  add_notes(out, s);
  text_add_char(out, '\n');
}

static void add_steps(text* out, const pipeline_plan* p) {
  text_add(out, "steps:\n");
  uint32_t number = 0, depth = 0;
  for (uint32_t i = 0; i < p->steps.count; i++) {
    const step* s = p->steps.items[i];
    if (s->kind == STEP_END) {
      depth -= !s->partner->left_out;
    } else if (!s->left_out) {
      number += s->kind == STEP_PASS;
      add_step(out, s, number, depth);
      depth += s->kind != STEP_PASS;
    }
  }
}

static void add_finishers(text* out, const pipeline_plan* p) {
  for (uint32_t i = 0; i < p->finishers.count; i++) {
    const step* s = p->finishers.items[i];
    if (s->binding) text_format(out, "finishing pass, where it is needed: %s\n", s->name);
  }
}

static void add_left_out(text* out, const pipeline_plan* p) {
  const char* heading = "left out:\n";
  for (uint32_t i = 0; i < p->steps.count; i++) {
    const step* s = p->steps.items[i];
    if (s->kind == STEP_END || !s->left_out || (s->listed_in && s->listed_in->left_out)) continue;
    text_format(out, "%s  %s: %s\n", heading, s->name, s->left_out);
    heading = "";
  }
}

static uint32_t number_of(const pipeline_plan* p, const step* s) {
  uint32_t number = 0;
  for (uint32_t at = 0; at <= s->position; at++) number += p->steps.items[at]->binding != NULL;
  return number;
}

static void add_missed_preferences(text* out, const pipeline* loaded) {
  const pipeline_plan* p = plan_of(loaded);
  arena a = {.heap = out->heap};
  preference_vec all = preferences_of(loaded, &a);
  for (uint32_t i = 0; i < all.count; i++) {
    missed_preference miss = preference_judge(loaded, &all.items[i]);
    if (!miss.wanted_first) continue;
    text_format(out, "note: %s. %s\n  Put step %u before step %u%s.\n",
                preference_text(&a, &all.items[i], miss), all.items[i].declared->reason,
                number_of(p, miss.wanted_first), number_of(p, miss.wanted_second),
                p->settings->choices[CHOICE_AUTO_ORDER] ? ", which `order: auto` may not do"
                                                        : ", or set `order: auto`");
  }
  vec_free(out->heap, &all);
  arena_release(&a);
}

void settings_describe(const pipeline_settings* s, text* out) {
  const environment* env = s->validate.env;
  text_format(out, "target-env: %s\n", env ? env->name : "universal, for each module's version");
  if (s->target) {
    arena a = {.heap = out->heap};
    text_format(out, "target: %s\n", node_spelling(&a, s->target));
    arena_release(&a);
  }
  for (choice i = 0; i < CHOICE_COUNT; i++) {
    const format_key* key = format_key_of_choice(i);
    text_format(out, "%s: %s\n", key->name, key->words[s->choices[i]]);
  }
  text_add(out, s->preserve ? "preserve:" : "preserve: none");
  for (uint32_t rest = s->preserve; rest; rest &= rest - 1)
    text_format(out, " %s", settings_preserve_name(rest & -rest));
  text_add_char(out, '\n');
  for (uint32_t i = 0; i < s->allowed_extensions.count; i++) {
    text_format(out, "allow-extensions: %s\n", s->allowed_extensions.items[i]);
  }
  for (uint32_t i = 0; i < s->stated_flags.count; i++) {
    const stated* flag = &s->stated_flags.items[i];
    text_format(out, "validate: %s=%s\n", flag->key, flag->value->text);
  }
}

void pipeline_describe(const pipeline* loaded, text* out) {
  const pipeline_plan* p = plan_of(loaded);
  text_format(out, "pipeline: %s\n", p->name);
  settings_describe(p->settings, out);
  add_steps(out, p);
  add_finishers(out, p);
  add_missed_preferences(out, loaded);
  for (uint32_t i = 0; i < p->checks.count; i++) {
    text_add(out, i ? "  " : "checks:\n  ");
    add_binding(out, p->checks.items[i]);
    text_add_char(out, '\n');
  }
  add_left_out(out, p);
  for (uint32_t i = 0; i < p->plugins->members.count; i++) {
    const plugin* member = p->plugins->members.items[i];
    text_format(out, "%s  %s %s: %s\n", i ? "" : "plugins:\n", member->name, member->version,
                member->path);
  }
}
