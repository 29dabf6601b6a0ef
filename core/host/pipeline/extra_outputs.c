// Sees to it that no extra output is invalid, replaced by another, or outdated by a later pass.
#include "core/host/pipeline/extra_outputs.h"

#include <string.h>

static bool is_extra_output(const binding* b, const char* name) {
  for (uint32_t i = 0; i < b->target->output_count; i++) {
    if (!strcmp(b->target->outputs[i], name)) return true;
  }
  return false;
}

static bool has_name(const handed_data* items, uint32_t count, const char* name) {
  for (uint32_t i = 0; i < count; i++) {
    if (!strcmp(items[i].name, name)) return true;
  }
  return false;
}

static bool is_valid_module(const runner* r, const handed_data* data, diag_sink* sink) {
  binary b;
  binary_options options = {.grammar = r->ir->grammar};
  size_t word_count = data->size / sizeof(uint32_t);
  return binary_decode(&b, r->job->heap, data->bytes, word_count, &options, sink) &&
         validate_and_lift(&b, &r->p->settings.validate, sink);
}

bool accept_handed_data(const runner* r, const binding* b, diag_sink* sink) {
  bool verifies = r->p->settings.choices[CHOICE_VERIFY] != VERIFY_NONE;
  for (uint32_t i = 0; r->handed && i < r->handed->count; i++) {
    const handed_data* data = &r->handed->items[i];
    if (is_extra_output(b, data->name) &&
        (has_name(r->extra_outputs.items, r->extra_outputs.count, data->name) ||
         has_name(r->handed->items, i, data->name))) {
      diag_error(sink,
                 "The pass '%s' gave the extra output '%s' a second time, so the first would be "
                 "lost. Run it only once on each module.",
                 b->action.name, data->name);
      return false;
    }
    if (data->is_module && verifies && !is_valid_module(r, data, sink)) {
      diag_report(sink, DIAG_NOTE, (diag_place){0},
                  "This is about the module '%s' that the pass '%s' of plugin '%s' handed back.",
                  data->name, b->action.name, b->action.plugin);
      return false;
    }
  }
  return true;
}

void keep_extra_outputs(runner* r, const binding* b, handed_data_vec handed) {
  for (uint32_t i = 0; i < handed.count; i++) {
    if (is_extra_output(b, handed.items[i].name))
      vec_push(r->job->heap, &r->extra_outputs, handed.items[i]);
  }
}

// A pass that only optimises may remove what is unused, which outdates nothing. One that links
// stages may also move what is used.
static bool needs_watching(const runner* r, const binding* b) {
  uint32_t flags = b->target->pass.flags;
  return r->extra_outputs.count &&
         (!(flags & SPVP_PASS_OPTIMIZES) || flags & SPVP_PASS_LINKS_STAGES);
}

uint64_t reflection_to_keep(const runner* r, const binding* b) {
  return needs_watching(r, b) ? preserve_digest(r->ir) : 0;
}

bool still_fits_extra_outputs(const runner* r, const binding* b, uint64_t reflection,
                              diag_sink* sink) {
  if (!needs_watching(r, b)) return true;
  if (!(b->target->pass.flags & SPVP_PASS_CHANGES_RESULTS) && preserve_digest(r->ir) == reflection)
    return true;
  diag_error(
      sink,
      "The pass '%s' changes the module's results or what an application sees of it, so the "
      "extra output '%s' would no longer fit. Run it before the pass that gives that output.",
      b->action.name, r->extra_outputs.items[0].name);
  return false;
}
