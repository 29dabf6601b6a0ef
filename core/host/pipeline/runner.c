// The two ends of a run: reading and validating the input, and validating and writing the output.
#include "core/host/pipeline/runner.h"

#include "core/host/codec/write.h"
#include "core/host/ir/copy.h"
#include "core/host/pipeline/finishing.h"
#include "core/host/pipeline/larger_output.h"
#include "core/host/pipeline/newer.h"
#include "core/host/pipeline/rounds.h"
#include "core/host/pipeline/variants.h"
#include "core/host/validate/load.h"
#include "core/host/validate/newer.h"

struct module_snapshot {
  input in;
  const ir_module* ir;
  const shared_work* shared;  // NULL unless the module has been through the shared steps
  bool is_changed;            // the module is no longer the input
  bool needs_finishers;       // a pass that asks for a finishing pass has changed it
  bool is_fit_for_passes;     // this and the next are as in the runner
  const char* mistyping;
  const char* newer_grammar;
};

static bool verifies(const runner* r) {
  return r->p->settings.choices[CHOICE_VERIFY] != VERIFY_NONE;
}

// Keeps the fault of an input that an unknown extension may make valid, rather than report it.
static bool validate_input(runner* r) {
  const validate_options* rules = &r->p->settings.validate_input;
  const binary* b = &r->in.binary;
  if (r->job->trusts_input || !verifies(r)) return true;
  if (!r->job->keeps_newer_modules || !may_relax_rules(r->p, b))
    return validate_module(r->ir, rules, b->lines, r->job->sink);
  first_error fault;
  diag_sink sink = first_error_sink(&fault);
  if (!validate_module(r->ir, rules, b->lines, &sink)) note_newer_grammar(r, &fault);
  return true;
}

// NULL after reporting why. The IR can only hold what validate_binary accepts, so that always runs.
static ir_module* lift(const runner* r, const binary* b) {
  const validate_options* rules = &r->p->settings.validate_input;
  ir_module* ir = validate_binary(b, rules, r->job->sink);
  if (!ir || !may_go_on(r)) return NULL;
  ir->settings = settings_for_passes(&r->p->settings);
  ir->max_id_bound = rules->max_id_bound;
  ir->checked = r->job->checked;
  return ir;
}

static bool check_fit_for_passes(runner* r) {
  if (r->is_fit_for_passes || verifies(r) || !r->p->bindings.count) return true;
  diag_sink* sink = r->job->sink;
  text mistyping = {.heap = r->job->heap};
  r->is_fit_for_passes = validate_essentials(r->ir, &r->p->settings.validate_input,
                                             r->in.binary.lines, &mistyping, sink);
  if (mistyping.length) r->mistyping = text_string(&mistyping);
  if (r->is_fit_for_passes) return true;
  diag_report(sink, DIAG_NOTE, (diag_place){0},
              "Passes depend on this rule, so it holds even when validation is skipped.");
  return false;
}

static bool has_debug_plugin(const pipeline* p) {
  for (uint32_t i = 0; i < p->plugins.members.count; i++) {
    if (p->plugins.members.items[i]->checks_handles) return true;
  }
  return false;
}

static bool decode_input(runner* r) {
  const pipeline_job* job = r->job;
  const validate_options* rules = &r->p->settings.validate;
  first_error fault;
  diag_sink quiet = first_error_sink(&fault);
  diag_sink* sink = job->keeps_newer_modules ? &quiet : job->sink;
  if (load_for_target(&r->in, job->heap, job->bytes, job->size, rules, r->p->fuzzes, sink))
    return true;
  if (!job->keeps_newer_modules) return false;
  note_newer_grammar(r, &fault);
  input_free(&r->in, job->heap);
  return load_newer_module(&r->in, job->heap, job->bytes, job->size, rules, job->sink);
}

static bool read_input(runner* r) {
  if (!decode_input(r)) return false;
  if (r->newer_grammar) return true;
  r->ir = lift(r, &r->in.binary);
  if (!r->ir || !validate_input(r)) return false;
  if (r->ir && has_debug_plugin(r->p)) ir_separate_handles_from_literals(r->ir);
  return true;
}

// The snapshot may come from a run of another pipeline, so it cannot say which passes changed the
// module, nor which finishing passes they asked for.
static void restore(runner* r, const module_snapshot* from) {
  r->in = from->in;
  r->newer_grammar = from->newer_grammar;
  if (r->newer_grammar) return;
  for (uint32_t i = 0; i < r->p->bindings.count; i++) r->is_due[i] = from->needs_finishers;
  r->ir = ir_copy(r->job->heap, from->shared ? resume_shared_work(r, from->shared) : from->ir);
  r->change_count = from->is_changed;
  r->has_several_changers = from->is_changed;
  r->is_fit_for_passes = from->is_fit_for_passes;
  r->mistyping = from->mistyping;
}

runner* runner_open_for_fuzzing(const pipeline* p, const pipeline_job* job, fuzz_run* fuzzing) {
  runner* r = heap_zeroed(job->heap, 1, sizeof *r);
  r->p = p;
  r->job = job;
  r->verify = p->settings.choices[CHOICE_VERIFY];
  r->fuzzing = fuzzing ? fuzzing : &r->own_fuzzing;
  r->memory = heap_zeroed(job->heap, p->bindings.count, sizeof *r->memory);
  r->is_due = heap_zeroed(job->heap, p->bindings.count, sizeof *r->is_due);
  if (job->snapshot) {
    restore(r, job->snapshot);
  } else if (!read_input(r)) {
    return NULL;
  }
  if (r->newer_grammar) return accept_newer_module(r) ? r : NULL;
  r->ir->target = &p->target.view;
  if (!check_fit_for_passes(r) || !choose_entry_point(r)) return NULL;
  r->awaits_spec_values = r->first_step < p->variants.shared_count;
  if (!r->awaits_spec_values && !set_spec_values(r)) return NULL;
  r->has_lacked = heap_zeroed(job->heap, p->target.lacked.count, 2 * sizeof(bool));
  r->has_lacked_now = r->has_lacked + p->target.lacked.count;
  remember_lacked(r);
  if (p->settings.preserve) r->record = preserve_record(r->ir, p->settings.preserve);
  if (!r->fuzzing->candidate) begin_steps(r);
  return r;
}

runner* runner_open(const pipeline* p, const pipeline_job* job) {
  return runner_open_for_fuzzing(p, job, NULL);
}

static module_snapshot* new_snapshot(const runner* r, const ir_module* ir, heap* h) {
  module_snapshot* s = heap_zeroed(h, 1, sizeof *s);
  *s = (module_snapshot){.in = r->in,
                         .ir = ir,
                         .is_changed = r->change_count != 0,
                         .is_fit_for_passes = r->is_fit_for_passes,
                         .newer_grammar = r->newer_grammar};
  if (r->mistyping) {
    text copy = {.heap = h};
    text_add(&copy, r->mistyping);
    s->mistyping = text_string(&copy);
  }
  return s;
}

const module_snapshot* runner_snapshot(const runner* r, heap* h) {
  module_snapshot* s = new_snapshot(r, ir_copy(h, r->ir), h);
  for (uint32_t i = 0; i < r->p->bindings.count; i++) s->needs_finishers |= r->is_due[i];
  return s;
}

const module_snapshot* snapshot_of_input(const pipeline* p, const pipeline_job* job) {
  runner r = {.p = p, .job = job};
  bool is_read = read_input(&r) && (r.newer_grammar || check_fit_for_passes(&r));
  return is_read ? new_snapshot(&r, r.ir, job->heap) : NULL;
}

static void note_message(void* has_spoken, const diagnostic* d) {
  (void)d;
  *(bool*)has_spoken = true;
}

// A message from these steps belongs in the report of each run, so then nothing is shared.
const module_snapshot* snapshot_after_shared_steps(const pipeline* p, const pipeline_job* given) {
  uint32_t count = given->observer_count;
  pipeline_observer* observers = heap_zeroed(given->heap, count + 1, sizeof *observers);
  for (uint32_t i = 0; i < count; i++) observers[i] = given->observers[i];
  shared_work* work = shared_work_open(given->heap, &observers[count]);
  bool has_spoken = false;
  diag_sink sink = {.report = note_message, .user = &has_spoken};
  pipeline_job job = *given;
  job.sink = &sink;
  job.observers = observers;
  job.observer_count = count + 1;
  job.pass_user = NULL;
  runner* r = runner_open(p, &job);
  if (!r || r->newer_grammar || !run_steps(r, p->variants.shared_count) || has_spoken) return NULL;
  if (r->has_unknown_extension || r->mistyping) return NULL;
  shared_work_close(work, r);
  module_snapshot* s = new_snapshot(r, r->ir, job.heap);
  s->shared = work;
  return s;
}

bool snapshot_serves(const module_snapshot* snapshot, const pipeline* p, const pipeline_job* job,
                     bool observes_every_step) {
  return !snapshot->shared ||
         (!observes_every_step && shared_work_serves(snapshot->shared, p, job));
}

spvp_span snapshot_input(const module_snapshot* snapshot) {
  return spvp_span_of(snapshot->in.binary.words, (uint32_t)snapshot->in.binary.word_count);
}

static void explain_unlegalized(diag_sink* sink) {
  diag_report(sink, DIAG_NOTE, (diag_place){0},
              "This could not be legalised. Follow any warning above, or change the source so that"
              "\n  - each use of a resource can be traced to the global ones that it may be;"
              "\n  - each texel offset is constant once loops with constant bounds are unrolled;"
              "\n  - each atomic acts on a buffer, an image or workgroup memory."
              "\n  A global struct of resources needs --descriptor-scalar-replacement afterwards."
              "\n  Add --before-hlsl-legalization to write the module as it is.");
}

static void warn_of_first_error(void* sink, const diagnostic* d) {
  diag_sink** outer = sink;
  if (!*outer || d->severity != DIAG_ERROR) return;
  diag_report(*outer, DIAG_WARNING, d->place, "The output is not valid. %s", d->message);
  *outer = NULL;
}

// Whoever skips validation accepts some faults, and has not said which block layouts the device
// takes. So the only errors are the faults that the rules for unlegalised input would let through,
// and types that do not fit.
static bool check_legalized(const runner* r) {
  validate_options rules = r->p->settings.validate;
  if (rules.before_hlsl_legalization) return true;
  rules.skip_block_layout = true;
  const uint32_t* lines = r->in.binary.lines;
  diag_sink all = {0};
  if (validate_module(r->ir, &rules, lines, &all)) return true;
  diag_sink* outer = r->job->sink;
  diag_sink others = {warn_of_first_error, (void*)&outer, outer->file, 0};
  if (!r->mistyping) validate_module(r->ir, &r->p->settings.validate_input, lines, &others);
  if (others.errors >= all.errors) return true;
  validate_module(r->ir, &rules, lines, r->job->sink);
  explain_unlegalized(r->job->sink);
  return false;
}

static bool validate_output(const runner* r) {
  const uint32_t* choices = r->p->settings.choices;
  if (!verifies(r)) return !choices[CHOICE_REQUIRE_LEGALIZED] || check_legalized(r);
  bool was_unlegalized = choices[CHOICE_ACCEPT_UNLEGALIZED];
  if (!r->change_count && !was_unlegalized) return true;
  diag_sink* sink = r->job->sink;
  if (validate_module(r->ir, &r->p->settings.validate, r->in.binary.lines, sink)) return true;
  if (was_unlegalized) {
    explain_unlegalized(sink);
  } else if (r->has_spec_values) {
    diag_report(sink, DIAG_NOTE, (diag_place){0},
                "The input was valid with its own defaults, so check the spec values.");
  } else if (r->has_several_changers) {
    diag_report(sink, DIAG_NOTE, (diag_place){0},
                "The input was valid, so a pass broke it. Run with --verify each to find which.");
  } else {
    diag_report(sink, DIAG_NOTE, (diag_place){0},
                "The input was valid, and only the pass '%s' of plugin '%s' changed it.",
                r->last_changer->action.name, r->last_changer->action.plugin);
  }
  return false;
}

static bool reads_back(const runner* r, const word_vec* words) {
  binary b;
  binary_options options = {.grammar = r->ir->grammar};
  bool decodes =
      binary_decode(&b, r->job->heap, words->items, words->count, &options, r->job->sink);
  ir_module* ir = decodes ? lift(r, &b) : NULL;
  if (ir && validate_module(ir, &r->p->settings.validate_input, NULL, r->job->sink)) return true;
  diag_report(r->job->sink, DIAG_NOTE, (diag_place){0},
              "Checked mode found this when it read the output back.");
  return false;
}

static pipeline_result unchanged_result(const runner* r, ir_module* ir) {
  const binary* in = &r->in.binary;
  const void* bytes = r->in.form == INPUT_BINARY && !r->job->snapshot ? r->job->bytes : in->words;
  return (pipeline_result){in->words, in->word_count,  bytes, false, in->grammar,
                           ir,        r->extra_outputs};
}

// The IR of a result has to match its words, so the input is read again.
static bool fall_back_to_input(const runner* r, pipeline_result* result) {
  const binary* in = &r->in.binary;
  binary b;
  binary_options options = {.grammar = r->ir->grammar};
  bool decodes = binary_decode(&b, r->job->heap, in->words, in->word_count, &options, r->job->sink);
  ir_module* ir = decodes ? lift(r, &b) : NULL;
  if (!ir) return false;
  ir->target = r->ir->target;
  *result = unchanged_result(r, ir);
  return true;
}

static bool write_output(const runner* r, pipeline_result* result) {
  if (r->newer_grammar || (!r->change_count && !r->job->checked)) {
    *result = unchanged_result(r, r->ir);
    return true;
  }
  word_vec words = {0};
  write_module(r->ir, &words);
  uint32_t bound = words.items[3];
  if (bound > r->ir->max_id_bound) {
    diag_error(r->job->sink,
               "ID overflow. Try running compact-ids.\n  The output's id bound would be %u, and "
               "the limit is %u.",
               bound, r->ir->max_id_bound);
    return false;
  }
  if (r->job->checked && verifies(r) && !reads_back(r, &words)) return false;
  if (words.count > r->in.binary.word_count && discards_larger_output(r))
    return fall_back_to_input(r, result);
  *result = (pipeline_result){words.items,    words.count, words.items,     r->change_count != 0,
                              r->ir->grammar, r->ir,       r->extra_outputs};
  return true;
}

bool runner_finish(runner* r, pipeline_result* result) {
  if (r->newer_grammar) return write_output(r, result);
  return end_shared_steps(r) && run_finishers(r) && may_go_on(r) && validate_output(r) &&
         run_checks(r) && may_go_on(r) && write_output(r, result);
}
