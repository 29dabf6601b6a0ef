// Modules that are newer than the grammar. One with an unknown instruction cannot be held in the
// IR. One that declares an unknown extension can, but the extension may relax the rules of
// validation. Leaving such a module as it is does all that a pipeline promises if its passes only
// optimise.
#include "core/host/pipeline/newer.h"

#include <stdio.h>
#include <string.h>

static void keep_first_error(void* user, const diagnostic* d) {
  first_error* first = user;
  if (d->severity == DIAG_ERROR && !*first->message)
    snprintf(first->message, sizeof first->message, "%s", d->message);
}

diag_sink first_error_sink(first_error* first) {
  *first->message = 0;
  return (diag_sink){.report = keep_first_error, .user = first};
}

void note_newer_grammar(runner* r, const first_error* cause) {
  text copy = {.heap = r->job->heap};
  text_add(&copy, cause->message);
  r->newer_grammar = text_string(&copy);
  r->ir = NULL;
}

bool is_allowed_extension(const pipeline* p, const char* name) {
  const path_vec* allowed = &p->settings.allowed_extensions;
  for (uint32_t i = 0; i < allowed->count; i++) {
    if (!strcmp(allowed->items[i], name)) return true;
  }
  return false;
}

bool may_relax_rules(const pipeline* p, const binary* b) {
  for (const binary_inst* inst = NULL; (inst = binary_next_unknown_extension(b, inst));) {
    if (!is_allowed_extension(p, binary_string(b, inst, 1))) return true;
  }
  return false;
}

// A pass must say that it only optimises, so one whose author never thought of this is not skipped.
// Its `when` is not asked, since an unknown capability may imply the one that it tests.
static bool may_be_skipped(const pipeline* p, const binding* b) {
  if (b->plan || b->record) return false;
  return b->target->pass.flags & SPVP_PASS_OPTIMIZES || p->settings.choices[CHOICE_SKIP_FAILURES];
}

// Says what has to read the module, if anything does.
static bool find_obstacle(const runner* r, text* out) {
  const pipeline* p = r->p;
  const uint32_t* choices = p->settings.choices;
  // A pipeline that takes unlegalised input promises legal output only if it validates.
  bool repairs = choices[CHOICE_ACCEPT_UNLEGALIZED] && choices[CHOICE_VERIFY] != VERIFY_NONE;
  if (repairs || choices[CHOICE_REQUIRE_LEGALIZED]) text_add(out, "be legalised");
  for (uint32_t i = 0; i < p->steps.count && !out->length; i++) {
    const binding* b = p->steps.items[i]->binding;
    if (b && !may_be_skipped(p, b))
      text_format(out, "go through '%s', which does more than optimise", b->action.name);
  }
  if (!out->length && p->checks.count)
    text_format(out, "go through the check '%s'", p->checks.items[0]->action.name);
  if (!out->length && r->job->spec_value_count) text_add(out, "be given spec values");
  return out->length;
}

bool accept_newer_module(const runner* r) {
  const binary* b = &r->in.binary;
  text message = {.heap = r->job->heap}, obstacle = {.heap = r->job->heap};
  bool is_refused = find_obstacle(r, &obstacle);
  if (is_refused) {
    text_format(&message, "The module cannot %s.", text_string(&obstacle));
  } else {
    text_add(&message, "The module is left as it is, and is not validated.");
  }
  text_format(&message, "\n  %s", r->newer_grammar);
  for (const binary_inst* inst = NULL; (inst = binary_next_unknown_extension(b, inst));)
    text_format(&message, "\n  It declares the unknown extension %s.", binary_string(b, inst, 1));
  if (!strstr(r->newer_grammar, GRAMMAR_TOO_OLD)) text_add(&message, " " GRAMMAR_TOO_OLD);
  diag_report(r->job->sink, is_refused ? DIAG_ERROR : DIAG_WARNING, (diag_place){0}, "%s",
              text_string(&message));
  return !is_refused;
}
