// Decides whether the input may stand in for a larger output. The setting speaks only for the steps
// of the file that states it, so that a step which follows `include: size` never loses its work.
#include "core/host/pipeline/larger_output.h"

#include <string.h>

// NULL if no file states the setting.
static const char* stating_file(const pipeline_settings* s) {
  for (uint32_t i = 0; i < s->stated_keys.count; i++) {
    const stated* key = &s->stated_keys.items[i];
    if (!strcmp(key->key, "larger-output")) return key->depth ? key->value->place.file : NULL;
  }
  return NULL;
}

static bool is_listed_by(const step* s, const char* file) {
  for (; s; s = s->serves ? s->serves : s->listed_in) {
    if (s->place.file && !strcmp(s->place.file, file)) return true;
  }
  return false;
}

bool discards_larger_output(const runner* r) {
  const pipeline* p = r->p;
  const uint32_t* choices = p->settings.choices;
  if (!choices[CHOICE_DISCARD_LARGER] || choices[CHOICE_ACCEPT_UNLEGALIZED] ||
      choices[CHOICE_REQUIRE_LEGALIZED] || p->checks.count || r->job->spec_value_count) {
    return false;
  }
  // The input of one stage would not fit the outputs of the others.
  if (p->is_for_stages) return false;
  // A rule file may hold lowerings, and the input may hold what the target lacks.
  if (p->option_files.list.count || p->target.lacked.count) return false;
  const char* file = stating_file(&p->settings);
  for (uint32_t i = 0; i < p->steps.count; i++) {
    const step* s = p->steps.items[i];
    const binding* b = s->binding;
    if (!b) continue;
    if (b->plan || b->record || !(b->target->pass.flags & SPVP_PASS_OPTIMIZES) ||
        b->target->output_count || (file && !is_listed_by(s, file))) {
      return false;
    }
  }
  return true;
}
