// A hill climb: each generation races small edits of the best recipe so far. The last incumbent is
// then pruned, and run for real. Every recipe goes through its text and the loader, so the loader's
// rules are the search's, and what is measured is what is written.
#include "core/cli/tune/tune.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/cli/system/process.h"
#include "core/cli/tune/measure.h"
#include "core/host/pipeline/preferences.h"
#include "core/host/platform/file.h"
#include "core/host/support/digest.h"
#include "core/host/support/random.h"

enum { HOLD_BACK_ONE_IN = 4, CARRIED = 6, ATTEMPTS = 500, KEEP_MISSING_ONE_IN = 4 };
// Generous estimates of the time that it takes to run the result, to fill the memos, and to prune
// one step. The unit is one run of the starting pipeline over the corpus.
static const double last_run_cost = 1.5, restart_cost = 1.5, pruning_cost = 0.5;
// On a small corpus, pruning spends most of its time on loading pipelines.
static const double least_closing_seconds = 5;

typedef struct search {
  tuning* t;
  struct heap* heap;
  diag_sink* sink;
  struct arena arena;
  struct arena candidate_arena;
  const char* folder;
  double started;
  uint64_t random;
  search_space space;
  struct race race;
  race_module_vec held_back;
  VEC(recipe) incumbents;  // each recipe that has been the best, the starting one first
  hash_map tried;          // against the present incumbent, by the digest of the text
  candidate candidates[RACE_MAX_CANDIDATES];
  uint32_t candidate_count;
  uint32_t miss_count;  // of the preferences that the incumbent misses
  VEC(edit) mends;      // the edits that would meet them
  bool succeeded;
} search;

static recipe copy_of(heap* h, const recipe* r) {
  recipe copy = {0};
  for (uint32_t i = 0; i < r->count; i++) vec_push(h, &copy, r->items[i]);
  return copy;
}

static void drop_last_candidate(search* s) {
  candidate* e = &s->candidates[--s->candidate_count];
  pipeline_free(e->loaded);
  vec_free(s->heap, &e->steps);
}

static void clear_candidates(search* s) {
  while (s->candidate_count) drop_last_candidate(s);
  arena_reset(&s->candidate_arena);
}

static const char* write_recipe(search* s, const recipe* r) {
  s->t->yaml.length = 0;
  recipe_write(&s->space, r, s->folder, &s->t->yaml, &(diag_sink){0});
  return text_string(&s->t->yaml);
}

// The loader may add or move passes where the search may not.
static bool was_repaired(const pipeline_plan* p) {
  for (uint32_t i = 0; i < p->steps.count; i++) {
    if (p->steps.items[i]->serves) return true;
  }
  return false;
}

// Loads the recipe, which it then owns, as a candidate. NULL if it has been tried, or breaks a
// rule.
static candidate* enter(search* s, recipe steps) {
  const char* yaml = write_recipe(s, &steps);
  pipeline* p = NULL;
  if (!(*hash_map_slot(&s->tried, digest_string(0, yaml)))++ &&
      recipe_is_allowed(&s->space, &steps)) {
    const char* path = arena_format(&s->candidate_arena, "%s/<tuned>", s->folder);
    p = pipeline_load_text(yaml, s->t->yaml.length, path, &s->t->config, &(diag_sink){0});
  }
  if (!p || was_repaired(plan_of(p))) {
    pipeline_free(p);
    vec_free(s->heap, &steps);
    return NULL;
  }
  candidate* e = &s->candidates[s->candidate_count++];
  *e = (candidate){.steps = steps, .loaded = p};
  return e;
}

// Enters the incumbent, changed by those of the edits that apply.
static bool enter_edited(search* s, const edit* edits, uint32_t count) {
  candidate made = {.steps = copy_of(s->heap, &vec_last(&s->incumbents))};
  for (uint32_t i = 0; i < count && made.edit_count < CANDIDATE_MAX_EDITS; i++) {
    if (edit_apply(&edits[i], &s->arena, &made.steps)) made.edits[made.edit_count++] = edits[i];
  }
  candidate* e = enter(s, made.steps);
  if (!e) return false;
  memcpy(e->edits, made.edits, sizeof e->edits);
  e->edit_count = made.edit_count;
  return true;
}

static void forget_all_but_incumbent(search* s) {
  hash_map_free(&s->tried);
  s->tried = (hash_map){.heap = s->heap};
  *hash_map_slot(&s->tried, digest_string(0, write_recipe(s, &vec_last(&s->incumbents)))) = 1;
}

// Makes a recipe the only candidate. NULL if it does not load.
static candidate* enter_alone(search* s, const recipe* r) {
  clear_candidates(s);
  *hash_map_slot(&s->tried, digest_string(0, write_recipe(s, r))) = 0;
  return enter(s, copy_of(s->heap, r));
}

static candidate* run_race(search* s) {
  candidate* winner = race_run(&s->race, s->candidates, s->candidate_count, &s->random);
  if (!winner) return NULL;
  vec_push(s->heap, &s->incumbents, copy_of(s->heap, &winner->steps));
  forget_all_but_incumbent(s);
  return winner;
}

// With `notes_mends`, the candidate is the incumbent, and the search gets the edits that mend it.
static uint32_t count_misses(search* s, const candidate* e, bool notes_mends) {
  preference_vec all = preferences_of(e->loaded, &s->candidate_arena);
  uint32_t count = 0;
  for (uint32_t i = 0; i < all.count; i++) {
    missed_preference miss = preference_judge(e->loaded, &all.items[i]);
    if (!miss.wanted_first) continue;
    count++;
    edit mend;
    if (notes_mends &&
        edit_reorder(&mend, &e->steps, miss.wanted_first->name, miss.wanted_second->name))
      vec_push(s->heap, &s->mends, mend);
  }
  vec_free(s->heap, &all);
  return count;
}

static void study_incumbent(search* s, const candidate* incumbent) {
  s->mends.count = 0;
  s->miss_count = count_misses(s, incumbent, true);
}

// Tries the moves that meet missed preferences, first together and then one by one.
static void enter_mends(search* s, uint32_t room) {
  if (s->mends.count > 1 && s->candidate_count < room)
    enter_edited(s, s->mends.items, s->mends.count);
  for (uint32_t i = 0; i < s->mends.count && s->candidate_count < room; i++)
    enter_edited(s, &s->mends.items[i], 1);
}

// A preference may be wrong for this corpus, so an edit that misses one still gets some trials.
static bool keep_by_preferences(search* s) {
  const candidate* latest = &s->candidates[s->candidate_count - 1];
  if (count_misses(s, latest, false) <= s->miss_count ||
      !random_below(&s->random, KEEP_MISSING_ONE_IN))
    return true;
  drop_last_candidate(s);
  return false;
}

// Some gains take two edits, of which neither helps alone.
static bool enter_random(search* s) {
  for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
    edit edits[2];
    uint32_t count = random_below(&s->random, 5) ? 1 : 2, made = 0;
    for (uint32_t i = 0; i < count; i++)
      made +=
          edit_propose(&edits[made], &s->space, &s->arena, &vec_last(&s->incumbents), &s->random);
    if (made && enter_edited(s, edits, made) && keep_by_preferences(s)) return true;
  }
  return false;
}

// The edits of candidates that were ahead of the old incumbent when they stopped, best first.
typedef struct carried_edits {
  edit edits[CARRIED * CANDIDATE_MAX_EDITS];
  uint32_t ends[CARRIED], count;
} carried_edits;

static void note_promising(search* s, candidate* winner, carried_edits* p) {
  if (winner) winner->score = 0;
  uint32_t used = 0;
  for (p->count = 0; winner && p->count < CARRIED; p->count++) {
    candidate* best = winner;
    for (candidate* e = s->candidates; e < s->candidates + s->candidate_count; e++) {
      if (e->score < best->score) best = e;
    }
    if (best == winner) break;
    best->score = 0;
    memcpy(p->edits + used, best->edits, best->edit_count * sizeof(edit));
    p->ends[p->count] = used += best->edit_count;
  }
}

// Tries each of those edits on the new incumbent, and also combinations of the best ones.
static void enter_promising(search* s, const carried_edits* p, uint32_t room) {
  for (uint32_t i = 0; i < p->count; i++) {
    uint32_t begin = i ? p->ends[i - 1] : 0;
    if (s->candidate_count < room) enter_edited(s, p->edits + begin, p->ends[i] - begin);
    if (i % 2 && s->candidate_count < room) enter_edited(s, p->edits, p->ends[i]);
  }
}

static void show_progress(const search* s, const char* activity) {
  const tuning* t = s->t;
  double before = 0, now = 0;
  for (uint32_t i = 0; i < s->race.training.count; i++) {
    before += s->race.training.items[i].before[t->goal];
    now += s->race.training.items[i].incumbent.value;
  }
  double by_time = t->budget ? (os_clock() - s->started) / t->budget : 0;
  double by_trials = t->trial_limit ? (double)t->trials / t->trial_limit : 0;
  progress_draw(t->bar, fmax(by_time, by_trials), "%s, %u trials, %s %+.2f%%", activity, t->trials,
                tuning_metric(t, t->goal)->name, before ? 100 * (now - before) / fabs(before) : 0);
}

// The reading of the clock at which that much of the budget is left.
static double deadline(const search* s, double seconds_left) {
  return s->t->budget ? s->started + s->t->budget - seconds_left : INFINITY;
}

static double pruning_deadline(const search* s) {
  return deadline(s, last_run_cost * s->t->run_seconds);
}

// The estimate is rough, so pruning gets an eighth of the budget at least, and half at most.
static double search_deadline(const search* s) {
  double runs =
      last_run_cost + restart_cost + pruning_cost * recipe_length(&vec_last(&s->incumbents));
  double wanted = fmax(runs * s->t->run_seconds + least_closing_seconds, s->t->budget / 8.0);
  return fmin(deadline(s, fmin(wanted, s->t->budget / 2.0)), pruning_deadline(s));
}

// A generation that the deadline cuts short does not count, so the seed and the number of trials
// are enough to repeat a search.
static void climb(search* s) {
  tuning* t = s->t;
  carried_edits promising = {0};
  if (!t->trial_limit) return;
  study_incumbent(s, s->candidates);
  race_restart(&s->race, s->candidates, search_deadline(s));
  while (!s->race.is_late) {
    s->race.deadline = search_deadline(s);
    uint32_t room = RACE_MAX_CANDIDATES;
    if (t->trial_limit - t->trials < room) room = t->trial_limit - t->trials;
    show_progress(s, "searching");
    clear_candidates(s);
    enter_mends(s, (room + 1) / 2);
    enter_promising(s, &promising, room);
    while (s->candidate_count < room && enter_random(s)) {
    }
    if (!s->candidate_count) return;
    candidate* winner = run_race(s);
    if (s->race.is_late) return;
    t->trials += room;
    if (winner) study_incumbent(s, winner);
    note_promising(s, winner, &promising);
  }
}

static bool try_edit(search* s, edit e) {
  if (s->race.is_late) return false;
  show_progress(s, "pruning");
  clear_candidates(s);
  return enter_edited(s, &e, 1) && run_race(s);
}

static bool prune_item(search* s, item it) {
  if (it.kind != ITEM_FREE && it.kind != ITEM_REPEAT) return false;
  if (try_edit(s, (edit){.kind = EDIT_REMOVE, .subject = it.id})) return true;
  bool is_pruned = false;
  for (uint32_t i = 0; it.pass && i < it.pass->option_count; i++) {
    // An option that the pipeline states may be a limit that this corpus never reaches.
    const char* stated = it.origin ? it.origin->binding->spellings[i] : NULL;
    if (it.spellings[i] == stated) continue;
    is_pruned |=
        try_edit(s, (edit){.kind = EDIT_OPTION, .subject = it.id, .option = i, .spelling = stated});
  }
  return is_pruned;
}

static void prune(search* s) {
  s->random = s->t->seed;
  candidate* incumbent = enter_alone(s, &vec_last(&s->incumbents));
  if (!incumbent) return;
  race_restart(&s->race, incumbent, pruning_deadline(s));
  forget_all_but_incumbent(s);
  for (bool is_pruned = true; is_pruned;) {
    is_pruned = false;
    recipe steps = vec_last(&s->incumbents);
    for (uint32_t i = steps.count; i--;) is_pruned |= prune_item(s, steps.items[i]);
  }
  s->t->is_cut_short = s->race.is_late;
}

static uint32_t count_passes(const pipeline_plan* p) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < p->steps.count; i++) count += p->steps.items[i]->binding != NULL;
  return count;
}

static bool is_listed(path_vec names, const char* name) {
  for (uint32_t i = 0; i < names.count; i++) {
    if (!strcmp(names.items[i], name)) return true;
  }
  return false;
}

static path_vec passes_only_in(heap* h, const recipe* r, const recipe* other) {
  path_vec names = {0};
  for (uint32_t i = 0; i < r->count; i++) {
    const item* it = &r->items[i];
    if (it->pass && !recipe_has_pass(other, it->pass->name) && !is_listed(names, it->pass->name))
      vec_push(h, &names, it->pass->name);
  }
  return names;
}

// Fills a total for each metric. False if a module fails, or loses a metric that it had, as it does
// when the driver no longer compiles it.
static bool measure_totals(search* s, const pipeline* p, race_module_vec modules,
                           tuning_total* totals) {
  double* values = tune_measure(s->t, p, modules, s->heap, &(diag_sink){0});
  uint32_t count = s->t->suite.metrics.count;
  bool is_whole = true;
  for (uint32_t m = 0; m < count; m++) {
    tuning_total total = {0};
    for (uint32_t i = 0; i < modules.count; i++) {
      double before = modules.items[i].before[m], after = values[(size_t)i * count + m];
      if (!isnan(before))
        total = (tuning_total){total.modules + 1, total.before + before, total.after + after};
    }
    totals[m] = total;
    is_whole &= !isnan(total.after);
  }
  heap_free(s->heap, values);
  return is_whole;
}

// A command may give another value each time, so it is not held against the starting pipeline.
static bool keeps_to(const tuning* t, metric_limit limit, tuning_total total, bool is_start) {
  const metric* m = tuning_metric(t, limit.metric);
  return (is_start && m->origin == METRIC_FROM_COMMAND) ||
         !breaks_limit(&limit, m, total.before, total.after);
}

// Leaves the recipe's text and totals in the result.
static bool passes_full_run(search* s, const recipe* r) {
  tuning* t = s->t;
  const candidate* e = enter_alone(s, r);
  if (!e || !measure_totals(s, e->loaded, s->held_back, t->held_back) ||
      !measure_totals(s, e->loaded, s->race.training, t->training))
    return false;
  t->passes_after = count_passes(plan_of(e->loaded));
  t->added = passes_only_in(s->heap, r, &s->space.first);
  t->removed = passes_only_in(s->heap, &s->space.first, r);
  bool is_start = r == s->incumbents.items;
  for (uint32_t i = 0; i < t->limits.count; i++) {
    metric_limit limit = t->limits.items[i];
    if (!keeps_to(t, limit, tuning_whole(t, limit.metric), is_start)) return false;
  }
  return keeps_to(t, (metric_limit){t->goal, 0}, t->training[t->goal], is_start);
}

static bool confirm(search* s) {
  for (uint32_t at = s->incumbents.count - 1, stride = 1;;
       at -= stride < at ? stride : at, stride *= 2) {
    if (passes_full_run(s, &s->incumbents.items[at])) return true;
    if (!at) break;
    if (stride > 1) continue;
    diag_report(
        s->sink, DIAG_WARNING, (diag_place){0},
        "In a full run, the best pipeline failed on a module, broke a limit or lost its gain. "
        "An earlier one is written instead.");
  }
  diag_error(s->sink,
             "The pipeline gave another result when it was run again, so it cannot be tuned.");
  return false;
}

static int by_size(const void* a, const void* b) {
  const race_module *x = a, *y = b;
  return x->size != y->size ? (x->size < y->size ? -1 : 1) : strcmp(x->path, y->path);
}

// Holds back one module from each group of a similar size, so that both parts get their share of
// large ones.
static void hold_back(search* s, race_module_vec usable) {
  qsort(usable.items, usable.count, sizeof *usable.items, by_size);
  uint32_t chosen = 0;
  for (uint32_t i = 0; i < usable.count; i++) {
    uint32_t group = usable.count < HOLD_BACK_ONE_IN ? usable.count : HOLD_BACK_ONE_IN;
    if (i % HOLD_BACK_ONE_IN == 0) chosen = i + random_below(&s->random, group);
    race_module_vec* part = i == chosen && usable.count > 1 ? &s->held_back : &s->race.training;
    vec_push(s->heap, part, usable.items[i]);
  }
}

static void measure_start(search* s, race_module_vec modules, diag_sink* sink) {
  double began = os_clock();
  const double* values = tune_measure(s->t, s->t->start, modules, s->heap, sink);
  s->t->run_seconds = os_clock() - began;
  for (uint32_t i = 0; i < modules.count; i++)
    modules.items[i].before = values + (size_t)i * s->t->suite.metrics.count;
}

// Takes the modules that lack the metric out of the list, and returns them.
static race_module_vec take_lacking(search* s, race_module_vec* modules, uint32_t metric) {
  race_module_vec lacking = {0};
  uint32_t kept = 0;
  for (uint32_t i = 0; i < modules->count; i++) {
    if (isnan(modules->items[i].before[metric])) {
      vec_push(s->heap, &lacking, modules->items[i]);
    } else {
      modules->items[kept++] = modules->items[i];
    }
  }
  modules->count = kept;
  return lacking;
}

// False after reporting that no module has the metric.
static bool has_metric(const search* s, race_module_vec modules, uint32_t metric) {
  for (uint32_t i = 0; i < modules.count; i++) {
    if (!isnan(modules.items[i].before[metric])) return true;
  }
  const tuning* t = s->t;
  diag_error(s->sink, "No module has a value of %s.%s%s", tuning_metric(t, metric)->name,
             t->uncompiled ? " The driver fails on " : "",
             t->uncompiled ? t->first_uncompiled : "");
  return false;
}

static bool read_corpus(search* s) {
  tuning* t = s->t;
  race_module_vec modules = {0};
  for (uint32_t i = 0; i < t->corpus.paths.count; i++) {
    const char* path = t->corpus.paths.items[i];
    os_status status;
    os_read_status(path, &status);
    vec_push(s->heap, &modules, (race_module){.path = path, .size = status.size});
  }
  measure_start(s, modules, s->sink);
  t->left_out = take_lacking(s, &modules, METRIC_BYTES).count;
  if (!modules.count) {
    diag_error(s->sink,
               "Every module fails under the pipeline, so there is nothing to tune it on.");
    return false;
  }
  // The wait for a module that hung says nothing of later runs, which leave it out.
  if (t->budget && t->has_lost_worker) measure_start(s, modules, &(diag_sink){0});
  if (!has_metric(s, modules, t->goal)) return false;
  for (uint32_t i = 0; i < t->limits.count; i++) {
    if (!has_metric(s, modules, t->limits.items[i].metric)) return false;
  }
  // The search learns nothing from a module that lacks the goal, but the result must still run on
  // it.
  s->held_back = take_lacking(s, &modules, t->goal);
  hold_back(s, modules);
  return true;
}

static uint64_t digest_of_passes(const pipeline_plan* p) {
  uint64_t digest = 0;
  for (uint32_t i = 0; i < p->steps.count; i++) {
    if (p->steps.items[i]->binding) digest = digest_mix(digest, trial_step_key(p->steps.items[i]));
  }
  return digest;
}

static bool can_be_written(search* s) {
  if (plan_of(s->t->start)->fuzzes) {
    diag_error(s->sink, "A pipeline with a fuzz step cannot be tuned. Take the step out.");
    return false;
  }
  if (!recipe_write(&s->space, &s->space.first, s->folder, &s->t->yaml, s->sink)) return false;
  const candidate* e = enter_alone(s, &s->space.first);
  if (e && digest_of_passes(plan_of(e->loaded)) == digest_of_passes(plan_of(s->t->start)))
    return true;
  diag_error(s->sink,
             "The pipeline cannot be written again as one file.\n  A pinned or floating group must "
             "state its own `options` and `without`, not get them from outside.");
  return false;
}

static void run_search(void* data) {
  search* s = data;
  tuning* t = s->t;
  size_t folder_length = os_folder_length(t->output);
  s->folder = folder_length ? arena_string(&s->arena, t->output, folder_length) : ".";
  search_space_open(&s->space, &s->arena, plan_of(t->start), t->offered);
  vec_push(s->heap, &s->incumbents, s->space.first);
  t->passes_before = count_passes(plan_of(t->start));
  t->training = heap_zeroed(s->heap, t->suite.metrics.count, sizeof *t->training);
  t->held_back = heap_zeroed(s->heap, t->suite.metrics.count, sizeof *t->held_back);
  if (!can_be_written(s) || !read_corpus(s)) return;
  if (!race_open(&s->race)) return;
  climb(s);
  prune(s);
  s->succeeded = !race_is_broken(&s->race) && confirm(s);
}

tuning_total tuning_whole(const tuning* t, uint32_t metric) {
  tuning_total a = t->training[metric], b = t->held_back[metric];
  return (tuning_total){a.modules + b.modules, a.before + b.before, a.after + b.after};
}

bool tune(tuning* t, heap* h, diag_sink* sink) {
  search* s = heap_zeroed(h, 1, sizeof *s);
  *s = (search){.t = t,
                .heap = h,
                .sink = sink,
                .arena.heap = h,
                .candidate_arena.heap = h,
                .started = os_clock(),
                .random = t->seed,
                .race = {.job = t, .space = &s->space, .heap = h, .sink = sink},
                .tried.heap = h};
  bool finished = heap_guard(h, run_search, s);
  progress_erase(t->bar);
  clear_candidates(s);
  race_close(&s->race);
  if (!finished) heap_resume_jump(h);
  return s->succeeded;
}
