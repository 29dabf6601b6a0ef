// One module from its bytes to the result: read, validate, run the steps, validate and write.
#include <string.h>

#include "core/host/codec/write.h"
#include "core/host/ir/copy.h"
#include "core/host/pipeline/finishing.h"
#include "core/host/validate/load.h"

struct parsed_module {
  input in;
  const ir_module* ir;
};

bool may_go_on(const runner* r) {
  heap_check(r->job->heap);
  if (!cancellation_is_wanted(r->job->cancellation)) return true;
  diag_error(r->job->sink, "Cancelled.");
  return false;
}

static bool verifies(const runner* r) {
  return r->p->settings.choices[CHOICE_VERIFY] != VERIFY_NONE;
}

// NULL after reporting why. The IR can only hold what validate_binary accepts, so that always runs.
static ir_module* lift_valid(const runner* r, const binary* b) {
  const validate_options* rules = &r->p->settings.validate_input;
  diag_sink* sink = r->job->sink;
  ir_module* ir = validate_binary(b, rules, sink);
  if (!ir || !may_go_on(r)) return NULL;
  ir->settings = settings_for_passes(&r->p->settings);
  ir->max_id_bound = rules->max_id_bound;
  ir->checked = r->job->checked;
  return !verifies(r) || validate_module(ir, rules, b->lines, sink) ? ir : NULL;
}

static bool is_fit_for_passes(runner* r) {
  if (verifies(r) || !r->p->bindings.count) return true;
  diag_sink* sink = r->job->sink;
  r->mistyping.heap = r->job->heap;
  if (validate_essentials(r->ir, &r->p->settings.validate_input, r->in.binary.lines, &r->mistyping,
                          sink))
    return true;
  diag_report(sink, DIAG_NOTE, (diag_place){0},
              "Passes depend on this rule, so it holds even when validation is skipped.");
  return false;
}

bool read_input(runner* r) {
  const pipeline_job* job = r->job;
  if (job->parsed) {
    r->in = job->parsed->in;
    r->ir = ir_copy(job->heap, job->parsed->ir);
    return is_fit_for_passes(r);
  }
  const validate_options* rules = &r->p->settings.validate;
  if (!load_for_target(&r->in, job->heap, job->bytes, job->size, rules, r->p->fuzzes, job->sink))
    return false;
  r->ir = lift_valid(r, &r->in.binary);
  return r->ir && is_fit_for_passes(r);
}

static bool validate_output(const runner* r) {
  bool was_unlegalized = r->p->settings.choices[CHOICE_ACCEPT_UNLEGALIZED];
  if ((!r->change_count && !was_unlegalized) || !verifies(r)) return true;
  diag_sink* sink = r->job->sink;
  if (validate_module(r->ir, &r->p->settings.validate, r->in.binary.lines, sink)) return true;
  if (was_unlegalized) {
    diag_report(sink, DIAG_NOTE, (diag_place){0},
                "This could not be legalised. The shader may choose between resources at run "
                "time.\n  Add --before-hlsl-legalization to write the module as it is.");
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
  if (binary_decode(&b, r->job->heap, words->items, words->count, &options, r->job->sink) &&
      lift_valid(r, &b))
    return true;
  diag_report(r->job->sink, DIAG_NOTE, (diag_place){0},
              "Checked mode found this when it read the output back.");
  return false;
}

static bool write_output(const runner* r) {
  const binary* in = &r->in.binary;
  if (!r->change_count && !r->job->checked) {
    const void* bytes = r->in.form == INPUT_BINARY && !r->job->parsed ? r->job->bytes : in->words;
    *r->result = (pipeline_result){in->words, in->word_count, bytes, false, in->grammar};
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
  *r->result = (pipeline_result){words.items, words.count, words.items, r->change_count != 0,
                                 r->ir->grammar};
  return true;
}

static bool run_candidate(runner* r) {
  static const binding replay = {.action = {"replay", "spvpass", "pass"}};
  step_outcome outcome = run_fuzzing(r, &replay);
  r->change_count = outcome == STEP_CHANGED;
  r->last_changer = &replay;
  return outcome != STEP_FAILED;
}

void prepare_run(runner* r) {
  r->memory = heap_zeroed(r->job->heap, r->p->bindings.count, sizeof *r->memory);
  r->is_due = heap_zeroed(r->job->heap, r->p->bindings.count, sizeof *r->is_due);
  if (r->p->settings.preserve) r->record = preserve_record(r->ir, r->p->settings.preserve);
}

bool finish_run(runner* r) {
  return run_finishers(r) && may_go_on(r) && validate_output(r) && run_checks(r) && may_go_on(r) &&
         write_output(r);
}

static void run(void* data) {
  runner* r = data;
  if (!read_input(r) || !set_spec_values(r)) return;
  prepare_run(r);
  r->succeeded = (r->fuzzing->candidate ? run_candidate(r) : run_steps(r)) && finish_run(r);
}

bool pipeline_run(const pipeline* p, const pipeline_job* job, pipeline_result* result) {
  return pipeline_fuzz(p, job, &(fuzz_run){0}, result);
}

static void parse(void* data) {
  runner* r = data;
  pipeline_job* job = heap_zeroed(r->job->heap, 1, sizeof *job);
  *job = *r->job;
  job->bytes = memcpy(heap_resize(job->heap, NULL, job->size), job->bytes, job->size);
  r->job = job;
  r->succeeded = read_input(r);
}

const parsed_module* pipeline_parse(const pipeline* p, const pipeline_job* job) {
  runner r = {.p = p, .job = job};
  parsed_module* parsed = heap_try_resize(job->heap, NULL, sizeof *parsed);
  if (!parsed || !heap_guard(job->heap, parse, &r)) diag_error(job->sink, "Out of memory.");
  if (!parsed || !r.succeeded) return NULL;
  *parsed = (parsed_module){r.in, r.ir};
  return parsed;
}

bool pipeline_fuzz(const pipeline* p, const pipeline_job* job, fuzz_run* fuzzing,
                   pipeline_result* result) {
  *result = (pipeline_result){0};
  runner r = {.p = p, .job = job, .result = result, .fuzzing = fuzzing};
  if (!heap_guard(job->heap, run, &r)) {
    enter_plugin(&r, NULL);
    diag_error(job->sink, "Out of memory.");
  }
  return r.succeeded;
}
