// Decides how many trials each entry gets and on what inputs, and gives the verdict.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/host/interpret/coverage.h"
#include "core/host/interpret/declarations.h"
#include "core/host/interpret/entry.h"
#include "core/host/interpret/load.h"
#include "core/host/interpret/nudge.h"
#include "core/host/interpret/steer.h"
#include "core/host/interpret/trial.h"

enum {
  FIRST_STEERED = 16,  // Steering starts after this many runs on drawn inputs.
  BOUNDARY_RUNS = 16,  // This many runs may go to boundaries.
  FIRST_NUDGED =
      128,          // Nudging starts after this many runs or ENOUGH_STEPS, if blocks are lacking.
  MOST_RUNS = 384,  // Each block that is reached allows four more.
  LOADING_STEPS = 4096,    // Loading both modules is charged these, and more by their size.
  RUN_STEPS = 64,          // Each run is charged these besides its own.
  FEW_STEPS = 1 << 15,     // A small module gets more runs until it has taken these.
  ENOUGH_STEPS = 1 << 22,  // No run starts after these, once there is a verdict,
  MOST_STEPS = 1 << 25,    // or even if there is none.
  // The original may take 2 to the power of this many steps. A large module starts with more, and
  // any gets more if they prove too few.
  LEAST_BUDGET = 17,
  MOST_BUDGET = 24,
  RUNS_IN_HISTORY = 128,  // For each entry.
  // Thousands of entries may all run the same functions. So they share these steps, and more by the
  // size of the modules, though each gets a few runs in any case.
  SHARED_STEPS = 4 * ENOUGH_STEPS,
  SHARED_STEPS_PER_INSTRUCTION = 256,
  LEAST_RUNS = 4,
};

// The programs of both modules, for stimuli with this key.
typedef struct loaded {
  heap heap;
  uint64_t key;
  program *original, *changed;
  text mismatch;  // How their declarations differ, if they do.
} loaded;

// What is known of one entry so far.
typedef struct tally {
  uint32_t runs, drawn_runs, boundary_runs, compared_runs;
  uint32_t unloadable_runs;  // Those whose specialisation constants made no sense.
  uint32_t defined_runs;     // Compared runs in which the original had no undefined behaviour.
  uint32_t excused_runs, unstable_runs;
  bool may_nudge;
  char nudged_finding[INTERPRET_TEXT_SIZE];  // Of the last nudged run that differed.
  uint32_t budget, overruns;      // The second counts runs that exceeded it, less those that ended.
  uint64_t steps, running_steps;  // The second leaves out what is charged for other work.
  outcome worst;
  char finding[INTERPRET_TEXT_SIZE];  // Of the first trial that had the worst outcome.
} tally;

typedef struct verifier {
  heap heap, run_heap;
  loaded programs;
  const ir_module *original, *changed;
  const equiv_options* options;
  equiv_report* report;
  struct survey survey;
  struct coverage coverage;
  uint64_t share;  // Of the shared steps, for each entry.

  spvp_inst entry, counterpart;
  uint32_t entry_index;
  struct steering steering;
  struct nudging nudging;
  struct tally tally;

  struct recipe recipe;
  stimulus inputs;
  struct trial trial;
  enum outcome outcome;
} verifier;

static bool is_same_entry(const spvp_module* a, spvp_inst in_a, const spvp_module* b,
                          spvp_inst in_b) {
  return entry_model(a, in_a) == entry_model(b, in_b) &&
         !strcmp(name_of_entry(a, in_a), name_of_entry(b, in_b));
}

// Entries mostly keep their order, so the search starts after the last match.
static spvp_inst find_counterpart(const verifier* v) {
  const spvp_module* m = &v->changed->view;
  spvp_inst other = v->counterpart;
  do {
    other = entry_after(m, other);
    if (other && is_same_entry(&v->original->view, v->entry, m, other)) return other;
  } while (other != v->counterpart);
  return 0;
}

static void release(verifier* v, heap* h) {
  v->report->lacked_memory |= h->system_has_refused;
  heap_release(h);
}

static void load_programs(void* data) {
  verifier* v = data;
  loaded* l = &v->programs;
  l->original = program_load(&l->heap, v->original, v->entry, &v->inputs, false);
  l->changed = program_load(&l->heap, v->changed, v->counterpart, &v->inputs, true);
  l->mismatch.heap = &l->heap;
  declarations_compare(l->original, l->changed, &l->mismatch);
}

static bool has_programs(verifier* v) {
  uint64_t key = digest_mix(program_key(&v->inputs), v->entry);
  if (v->programs.changed && v->programs.key == key) return true;
  release(v, &v->programs.heap);
  v->programs = (loaded){.heap.limit = INTERPRET_MEMORY_LIMIT / 4, .key = key};
  if (!heap_guard(&v->programs.heap, load_programs, v)) {
    v->programs.changed = NULL;
    return false;
  }
  v->tally.steps += LOADING_STEPS + v->programs.heap.peak / sizeof(slot);
  return true;
}

static bool is_drawn(recipe r) { return !r.overrides && !r.nudges; }

static bool seeks_block(const verifier* v) {
  return v->recipe.overrides && !v->recipe.nudges &&
         spvp_opcode(&v->original->view, v->steering.current.goal) == SpvOpLabel;
}

static void run_trial(void* data) {
  verifier* v = data;
  const equiv_options* options = v->options;
  const spvp_module* m = &v->original->view;
  heap* h = &v->run_heap;
  v->inputs = stimulus_make(h, &v->survey, options->seed, v->recipe.style, options->subgroup_size);
  v->inputs.exact_floats = options->exact_floats;
  v->inputs.fast_floats = options->fast_floats;
  v->inputs.watcher = options->watcher;
  v->inputs.overrides = v->recipe.overrides;
  v->inputs.nudges = v->recipe.nudges;
  if (v->inputs.aliases) v->inputs.aliased_arguments = entry_aliasable_arguments(m, v->entry);
  stimulus_specialise(&v->inputs, m, &v->changed->view, options->may_specialise);
  if (!has_programs(v)) heap_exhausted(h);
  v->trial = (trial){.heap = h,
                     .original = v->programs.original,
                     .changed = v->programs.changed,
                     .inputs = &v->inputs,
                     .probes = &v->steering.probes,
                     .budget = UINT64_C(1) << v->tally.budget};
  trial_run_original(&v->trial);
  bool is_in_vain = seeks_block(v) && !coverage_would_grow(&v->coverage, &v->trial.first);
  if (v->programs.mismatch.length) {
    v->outcome = OUTCOME_DIFFERENT;
    v->trial.finding = v->programs.mismatch;
  } else {
    v->outcome = is_in_vain ? OUTCOME_SKIPPED : trial_compare(&v->trial);
  }
  if (v->recipe.nudges && v->outcome >= OUTCOME_MAY_HANG) {
    snprintf(v->tally.nudged_finding, sizeof v->tally.nudged_finding, "%s",
             text_string(&v->trial.finding));
    nudging_note_difference(&v->nudging, &v->trial.first);
    v->outcome = OUTCOME_UNFINISHED;
  } else if (v->outcome > v->tally.worst && v->outcome > OUTCOME_SKIPPED) {
    snprintf(v->tally.finding, sizeof v->tally.finding, "%s", text_string(&v->trial.finding));
  }
}

// NULL if there is no history, or no room in it for this run.
static uint8_t* history_of_run(const verifier* v) {
  equiv_history* history = v->options->history;
  uint64_t index = (uint64_t)v->entry_index * RUNS_IN_HISTORY + v->recipe.style;
  bool has_room = v->recipe.style < RUNS_IN_HISTORY && index < sizeof history->exceeded;
  return history && has_room && is_drawn(v->recipe) ? &history->exceeded[index] : NULL;
}

static void count_overrun(verifier* v) {
  tally* t = &v->tally;
  uint8_t* exceeded = history_of_run(v);
  if (exceeded && *exceeded < t->budget) *exceeded = t->budget;
  if ((v->recipe.overrides && !v->recipe.nudges) || ++t->overruns < 3 || t->budget == MOST_BUDGET)
    return;
  t->budget += t->budget + 2 < MOST_BUDGET ? 2 : 1;
  t->overruns = 0;
}

static void count_trial(verifier* v) {
  tally* t = &v->tally;
  const machine* original = &v->trial.first;
  t->steps += RUN_STEPS + v->trial.steps;
  t->running_steps += v->trial.steps;
  if (original->stop == STOP_BUDGET) count_overrun(v);
  if (!original->stop && is_drawn(v->recipe) && t->overruns) t->overruns--;
  if (v->outcome <= OUTCOME_CLOSE || v->outcome == OUTCOME_DIFFERENT) {
    coverage_add(&v->coverage, original);
  }
  t->runs -= v->outcome == OUTCOME_SKIPPED;
  t->unloadable_runs += original->program->failure == STOP_UNDEFINED && v->survey.has_spec_ids;
  t->compared_runs += v->outcome <= OUTCOME_CLOSE;
  t->defined_runs += v->outcome <= OUTCOME_CLOSE && !original->fault.reason;
  t->excused_runs += v->outcome == OUTCOME_EXCUSED;
  t->unstable_runs += v->outcome == OUTCOME_UNSTABLE;
  v->report->identical_runs += v->outcome == OUTCOME_IDENTICAL;
  if (v->outcome > t->worst) t->worst = v->outcome;
  v->report->nudged_runs += v->outcome <= OUTCOME_CLOSE && v->recipe.nudges;
  if (v->outcome <= OUTCOME_CLOSE) nudging_learn(&v->nudging, original, v->recipe);
  if (!v->recipe.nudges) steering_learn(&v->steering, original, v->recipe);
}

static void make_run(verifier* v) {
  tally* t = &v->tally;
  const uint8_t* exceeded = history_of_run(v);
  t->runs++;
  if (exceeded && *exceeded >= t->budget) {
    t->steps += UINT64_C(1) << t->budget;
    count_overrun(v);
    return;
  }
  probes* p = &v->steering.probes;
  p->run++;
  p->salt = v->recipe.salt;
  p->leads = p->comparisons = (lead_vec){0};
  memset(&p->blocked, 0, sizeof p->blocked);
  v->run_heap = (heap){.limit = INTERPRET_MEMORY_LIMIT / 2};
  if (heap_guard(&v->run_heap, run_trial, v)) {
    count_trial(v);
  } else {
    if (!*t->finding) {
      snprintf(t->finding, sizeof t->finding,
               "A run needs more memory than the interpreter allows.");
    }
    v->steering.current.goal = 0;
    t->steps += MOST_STEPS / 4;
  }
  release(v, &v->run_heap);
}

// Runs with undefined behaviour are evidence only while all of them agree, and rounding is no
// credible reason for a difference in most runs.
static bool has_evidence(const tally* t) {
  return t->compared_runs > t->unstable_runs && (t->defined_runs || !t->excused_runs);
}

// Other entries may yet supply the missing blocks, but only the last can know.
static bool has_verdict(const verifier* v) {
  const tally* t = &v->tally;
  if (t->worst >= OUTCOME_UNMODELLED) return true;
  return has_evidence(t) &&
         (coverage_suffices(&v->coverage) || entry_after(&v->original->view, v->entry));
}

// Nudges are the last resort. Once they are needed, they go on for as long as they pay.
static bool choose_nudged_run(verifier* v) {
  tally* t = &v->tally;
  t->may_nudge |= !has_verdict(v) && has_evidence(t) &&
                  (v->steering.probes.run >= FIRST_NUDGED || t->steps >= ENOUGH_STEPS);
  if (!t->may_nudge || t->worst >= OUTCOME_UNMODELLED || t->steps >= MOST_STEPS) return false;
  t->steps += v->original->view.handle_bound / 4;
  return nudging_next(&v->nudging, &v->original->view, &v->coverage, &v->recipe);
}

// Sets the recipe of the next run, or returns false if there is to be none.
static bool choose_run(verifier* v) {
  tally* t = &v->tally;
  uint32_t asked = v->options->runs;
  if (t->worst == OUTCOME_DIFFERENT || (asked && t->runs >= asked)) return false;
  if (choose_nudged_run(v)) return true;
  if (!asked && t->runs >= MOST_RUNS + 4 * v->coverage.reached + t->unloadable_runs) return false;
  if (!asked && t->steps >= (has_verdict(v) ? ENOUGH_STEPS : MOST_STEPS)) return false;
  if (!asked && t->runs >= LEAST_RUNS && t->running_steps >= v->share && has_verdict(v))
    return false;
  bool wants_drawn =
      asked || t->drawn_runs < USUAL_STYLES || t->steps < FEW_STEPS || !has_verdict(v);
  // A slow module has few runs, so it starts steering early.
  bool may_steer = t->drawn_runs >= FIRST_STEERED || t->steps >= ENOUGH_STEPS / 4;
  if (may_steer && (!wants_drawn || v->steering.probes.run % 4) &&
      steering_next(&v->steering, asked || t->boundary_runs < BOUNDARY_RUNS, &v->recipe)) {
    t->boundary_runs += !seeks_block(v);
    return true;
  }
  v->recipe = (recipe){t->drawn_runs, digest_mix(0, t->drawn_runs), NULL, NULL};
  t->drawn_runs++;
  return wants_drawn;
}

__attribute__((format(printf, 3, 4))) static void conclude(equiv_report* report,
                                                           equiv_verdict verdict,
                                                           const char* format, ...) {
  report->verdict = verdict;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(report->text, sizeof report->text, format, arguments);
  va_end(arguments);
}

static void verify_entry(verifier* v) {
  equiv_report* report = v->report;
  const spvp_module* m = &v->original->view;
  tally* t = &v->tally;
  v->counterpart = find_counterpart(v);
  if (!v->counterpart) {
    conclude(report, EQUIV_DIFFERENT, "The changed module lacks '%s'.", name_of_entry(m, v->entry));
    return;
  }
  *t = (tally){.budget = LEAST_BUDGET};
  while (t->budget < MOST_BUDGET && 1U << t->budget < 32 * (uint64_t)m->handle_bound) t->budget++;
  v->steering = steering_make(&v->heap, m, v->coverage.is_met);
  v->nudging = nudging_make(&v->heap, m);
  while (choose_run(v)) make_run(v);
  bool differs_when_nudged = nudging_has_difference(&v->nudging, &v->coverage);
  nudging_free(&v->nudging);
  steering_free(&v->steering);
  report->runs += t->runs;
  report->compared_runs += t->compared_runs;
  if (t->worst >= OUTCOME_MAY_HANG) {
    conclude(report, t->worst == OUTCOME_DIFFERENT ? EQUIV_DIFFERENT : EQUIV_UNDECIDED, "%s",
             t->finding);
    report->may_hang = t->worst == OUTCOME_MAY_HANG;
  } else if (report->verdict == EQUIV_SAME && t->worst == OUTCOME_UNMODELLED) {
    conclude(report, EQUIV_UNDECIDED, "%s", t->finding);
  } else if (report->verdict == EQUIV_SAME && differs_when_nudged) {
    conclude(report, EQUIV_UNDECIDED,
             "A run differs, but it was nudged into code that no input reached. %s",
             t->nudged_finding);
  } else if (report->verdict == EQUIV_SAME && !has_evidence(t)) {
    conclude(report, EQUIV_UNDECIDED, "Too few runs could be compared. %s",
             *t->finding ? t->finding : "None ends within the step budget.");
  }
}

static uint64_t share_of_entry(const spvp_module* original, const spvp_module* changed) {
  uint64_t entries = 0, size = (uint64_t)original->handle_bound + changed->handle_bound;
  for (spvp_inst entry = 0; (entry = entry_after(original, entry));) entries++;
  return (SHARED_STEPS + SHARED_STEPS_PER_INSTRUCTION * size) / (entries ? entries : 1);
}

static void verify(void* data) {
  verifier* v = data;
  const spvp_module* m = &v->original->view;
  equiv_report* report = v->report;
  survey_add(&v->survey, &v->heap, m);
  survey_add(&v->survey, &v->heap, &v->changed->view);
  const bool* is_fixed =
      stimulus_fixed_constants(&v->heap, m, &v->changed->view, v->options->may_specialise);
  v->coverage = coverage_make(&v->heap, m, is_fixed);
  v->share = share_of_entry(m, &v->changed->view);
  if (!entry_after(m, 0)) {
    conclude(report, EQUIV_UNDECIDED, "The original has no entry point or exported function.");
  }
  for (; report->verdict != EQUIV_DIFFERENT && (v->entry = entry_after(m, v->entry));
       v->entry_index++) {
    verify_entry(v);
  }
  report->blocks = v->coverage.blocks.count;
  report->reached_blocks = v->coverage.reached;
  if (report->verdict != EQUIV_SAME || coverage_suffices(&v->coverage)) return;
  conclude(
      report, EQUIV_UNDECIDED,
      "The runs that agreed reached only %u of the original's %u blocks, and %d%% are needed.%s%s",
      report->reached_blocks, report->blocks, EQUIV_NEEDED_PERCENT, *v->tally.finding ? " " : "",
      v->tally.finding);
}

void interpret_equiv(const ir_module* original, const ir_module* changed,
                     const equiv_options* options, equiv_report* report) {
  *report = (equiv_report){0};
  verifier v = {.heap.limit = INTERPRET_MEMORY_LIMIT / 4,
                .original = original,
                .changed = changed,
                .options = options,
                .report = report};
  if (!heap_guard(&v.heap, verify, &v)) {
    conclude(report, EQUIV_UNDECIDED, "The module needs more memory than the interpreter allows.");
  }
  release(&v, &v.run_heap);
  release(&v, &v.programs.heap);
  release(&v, &v.heap);
}
