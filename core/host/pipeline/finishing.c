// Finishing passes. A plugin may name a pass that has to follow its optimisations, whatever else a
// pipeline lists. Such a pass is no step of the pipeline: it runs after the last one, and observers
// hear of it only on a module that it has work to do on.
#include "core/host/pipeline/finishing.h"

#include <string.h>

#include "core/host/ir/transaction.h"

static bool is_removed_by_without(const pipeline* p, const char* pass) {
  for (uint32_t i = 0; i < p->steps.count; i++) {
    if (p->steps.items[i]->is_removed && !strcmp(p->steps.items[i]->name, pass)) return true;
  }
  return false;
}

// A plugin means its own pass, if it has one of that name.
static const char* finisher_name(const plugin* asker) {
  const plugin_export* own = plugin_export_named(asker, EXPORT_PASS, asker->finished_by);
  return own ? own->name : asker->finished_by;
}

// A program may link or ship only some plugins, so the lack of this one does not stop it.
static step* new_finisher(loading* l, const plugin* asker) {
  plugin_set* plugins = &l->p->plugins;
  step* s = create_step(l, (step){.name = finisher_name(asker)});
  s->draft->target = plugin_export_named(asker, EXPORT_PASS, asker->finished_by);
  plugins->sink = &(diag_sink){0};
  bool is_found = s->draft->target || plugin_set_require(plugins, EXPORT_PASS, s->name, s->place);
  plugins->sink = l->r.sink;
  if (is_found) {
    bind_step(l, s, EXPORT_PASS);
  } else {
    diag_report(l->r.sink, DIAG_WARNING, s->place,
                "The pass '%s' should follow those of plugin '%s', but no plugin that can be "
                "found has it. The output may not be safe to use.",
                s->name, asker->name);
  }
  vec_push(&l->p->heap, &l->p->finishers, s);
  return s;
}

static const step* finisher_for(loading* l, const plugin* asker) {
  const step_vec* known = &l->p->finishers;
  for (uint32_t i = 0; i < known->count; i++) {
    if (!strcmp(known->items[i]->name, finisher_name(asker))) return known->items[i];
  }
  return new_finisher(l, asker);
}

void bind_finishers(loading* l) {
  pipeline* p = l->p;
  for (uint32_t i = 0, listed = p->bindings.count; i < listed; i++) {
    binding* b = p->bindings.items[i];
    if (b->target->kind != EXPORT_PASS || !(b->target->pass.flags & SPVP_PASS_OPTIMIZES)) continue;
    const plugin* asker = b->target->plugin;
    if (!asker->finished_by || is_removed_by_without(p, finisher_name(asker))) continue;
    b->finisher = finisher_for(l, asker)->binding;
  }
}

// A failure counts as work, so that the real run reports it.
static bool has_work(runner* r, const binding* b) {
  pass_outcome outcome = invoke_binding(r, b, &(diag_sink){0});
  if (outcome == PASS_CHANGED) ir_abort(r->ir);
  if (outcome != PASS_CHANGED && outcome != PASS_FAILED) return false;
  r->memory[b->index] = 0;
  return true;
}

bool run_finishers(runner* r) {
  for (uint32_t i = 0; i < r->p->finishers.count && !r->job->skips_finishers; i++) {
    const step* s = r->p->finishers.items[i];
    if (!s->binding || !r->is_due[s->binding->index] || !has_work(r, s->binding)) continue;
    if (runner_step(r, s) == STEP_FAILED) return false;
  }
  return true;
}
