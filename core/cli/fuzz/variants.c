// Runs a pipeline once for each seed, and adds up what its kinds did.
#include "core/cli/fuzz/variants.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/cli/files/run_files.h"
#include "core/cli/yaml/record_write.h"
#include "core/host/pipeline/plan.h"

const char* variant_name(arena* a, const pipeline* p, const char* path, uint32_t variant) {
  uint32_t at = 0;
  while (at < plan_of(p)->bindings.count && !plan_of(p)->bindings.items[at]->plan) at++;
  uint64_t seed = at < plan_of(p)->bindings.count ? plan_of(p)->bindings.items[at]->plan->seed : 0;
  const char* name = strcmp(path, "-") ? os_file_name(path) : "variant";
  const char* dot = strrchr(name, '.');
  int length = (int)(dot ? (size_t)(dot - name) : strlen(name));
  return arena_format(a, "%.*s-%" PRIu64, length, name, seed + variant);
}

// The folder is listed because a count can be far larger than the number of files in it.
static void add_existing(path_vec* paths, const variant_run* run, arena* a, const char* folder,
                         const char* suffix) {
  const char* first = variant_name(a, run->pipeline, run->input, 0);
  const char* seed = strrchr(first, '-') + 1;
  path_vec seeds = file_list(a, folder, arena_string(a, first, (size_t)(seed - first)), suffix);
  for (uint32_t i = 0; i < seeds.count; i++) {
    uint64_t variant = strtoull(seeds.items[i], NULL, 10) - strtoull(seed, NULL, 10);
    if (variant >= run->count) continue;
    const char* name = variant_name(a, run->pipeline, run->input, (uint32_t)variant);
    vec_push(a->heap, paths, arena_format(a, "%s/%s%s", folder, name, suffix));
  }
  vec_free(a->heap, &seeds);
}

path_vec variant_files_to_replace(const variant_run* run, arena* a) {
  path_vec paths = {0};
  if (!run->count) return paths;
  add_existing(&paths, run, a, run->output, ".spv");
  add_existing(&paths, run, a, run->record ? run->record : run->output, ".yaml");
  return paths;
}

bool variant_is_replayable(const fuzz_run* fuzzing, diag_sink* sink) {
  if (!fuzzing->has_other_changes) return true;
  diag_error(sink,
             "A pass of the pipeline changed the module too, so no record can replay the variant. "
             "Run the passes apart from the fuzz steps.");
  return false;
}

static const char* input_name(void* user, uint32_t index) {
  (void)index;
  return ((const variant_run*)user)->input;
}

// NULL after reporting that its folder cannot be made.
static const char* path_of(const variant_run* run, batch_task* task, const char* given,
                           const char* suffix) {
  if (!run->count) return given;
  arena a = {.heap = task->heap};
  const char* name = variant_name(&a, run->pipeline, run->input, task->index);
  const char* path = arena_format(&a, "%s/%s%s", given, name, suffix);
  return file_make_parents(path, task->sink) ? path : NULL;
}

static bool write_record(const variant_run* run, batch_task* task, const fuzz_run* fuzzing) {
  // With --count, a record is written beside each variant even without --record, unless it could
  // not replay that variant.
  if (!run->record && (!run->count || fuzzing->has_other_changes)) return true;
  if (!variant_is_replayable(fuzzing, task->sink)) return false;
  const char* path = path_of(run, task, run->record ? run->record : run->output, ".yaml");
  return path && record_write(&fuzzing->record, task->heap, path, task->sink);
}

static bool work(void* user, batch_task* task) {
  const variant_run* run = user;
  pipeline_job job = {.heap = task->heap,
                      .bytes = run->module.bytes,
                      .size = run->module.size,
                      .sink = task->sink,
                      .checked = run->checked,
                      .observers = &task->watcher,
                      .observer_count = 1};
  fuzz_run fuzzing = {.variant = task->index};
  pipeline_result result;
  bool made = pipeline_fuzz(run->pipeline, &job, &fuzzing, &result);
  if (fuzzing.tallies) {
    batch_send(task, BATCH_STATS, (const char*)fuzzing.tallies,
               plan_of(run->pipeline)->bindings.count * sizeof *fuzzing.tallies);
  }
  if (!made && run->count) {
    diag_report(task->sink, DIAG_NOTE, (diag_place){0}, "This was the variant %s.",
                variant_name(&(arena){.heap = task->heap}, run->pipeline, run->input, task->index));
  }
  if (!made || !write_record(run, task, &fuzzing)) return false;
  const char* path = path_of(run, task, run->output, ".spv");
  return path && write_result_file(&result, task->heap, path, &(size_t){0}, task->sink);
}

static void transfer_run(archive* ar, void* state) {
  variant_run* run = state;
  pipeline_transfer(ar, &run->pipeline);
  archive_string(ar, &run->input);
  archive_contents(ar, &run->module);
  ARCHIVE_VALUE(ar, run->count);
  archive_string(ar, &run->output);
  archive_string(ar, &run->record);
  ARCHIVE_VALUE(ar, run->checked);
}

const batch_job variants_job = {.name = "fuzz",
                                .state_size = sizeof(variant_run),
                                .transfer = transfer_run,
                                .task_name = input_name,
                                .work = work};

static void receive(void* user, batch_channel channel, const char* bytes, size_t size) {
  (void)channel;
  fuzz_tally* total = ((variant_run*)user)->tallies;
  for (size_t at = 0; at < size; at += sizeof *total, total++) {
    fuzz_tally part;
    memcpy(&part, bytes + at, sizeof part);
    total->proposed += part.proposed;
    total->refused += part.refused;
    total->applied += part.applied;
    total->invalid += part.invalid;
  }
}

bool make_variants(variant_run* run, heap* h, diag_sink* sink) {
  run->tallies = heap_zeroed(h, plan_of(run->pipeline)->bindings.count, sizeof *run->tallies);
  batch b = {.count = run->count ? run->count : 1,
             .workers = run->workers,
             .sink = sink,
             .running = run->running,
             .comparisons = run->comparisons,
             .job = &variants_job,
             .state = run,
             .receive = receive};
  return !batch_run(&b, h);
}
