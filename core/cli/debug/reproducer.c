// Runs the pipeline again twice: to learn which step is at fault, and to save the module before it.
// A run that succeeds therefore pays nothing.
#include "core/cli/debug/reproducer.h"

#include <string.h>

#include "core/cli/batch/batch.h"
#include "core/cli/system/process.h"
#include "core/cli/system/shell.h"
#include "core/cli/system/temporary.h"
#include "core/cli/yaml/write.h"
#include "core/host/codec/write.h"
#include "core/host/pipeline/format.h"
#include "core/host/platform/path.h"

enum { RERUN_SECONDS = 300 };

// What a rerun has found. It is in shared memory, because the worker may crash at any time.
typedef struct findings {
  uint32_t step;      // the step under way or at fault, counted from 1, or 0
  bool made_invalid;  // that step ended, but left the module invalid
  uint32_t binding;   // the index of the culprit's binding plus one, once its input has been saved
} findings;

typedef struct rerun {
  const struct pipeline* pipeline;
  bool checked;
  const char* input;
  file_contents module;
  uint32_t culprit;  // the step to stop at, counted from 1; 0 while it is being looked for
  const char* path;  // gets the module before that step
  os_shared_memory shared;

  // In the worker.
  volatile findings* found;
  uint32_t step;
  bool has_stopped;
} rerun;

static bool before_step(void* user, ir_module* ir, const pipeline_action* pass) {
  rerun* run = user;
  if (run->has_stopped) return false;
  run->step++;
  if (!run->culprit) run->found->step = run->step;
  if (run->step != run->culprit) return true;
  word_vec words = {0};
  write_module(ir, &words);
  if (file_write(run->path, words.items, words.count * sizeof(uint32_t), &(diag_sink){0}))
    run->found->binding = ((const binding*)pass)->index + 1;
  run->has_stopped = true;
  return false;
}

static void after_step(void* user, ir_module* ir, const pipeline_action* pass,
                       step_outcome outcome) {
  (void)pass;
  rerun* run = user;
  const pipeline_settings* settings = plan_of(run->pipeline)->settings;
  if (run->culprit || run->has_stopped) return;
  if (outcome == STEP_FAILED && !settings->choices[CHOICE_SKIP_FAILURES]) return;
  // Code that is being legalised is invalid between steps, and no pass is to blame for that.
  run->has_stopped = outcome == STEP_CHANGED && settings->choices[CHOICE_VERIFY] == VERIFY_END &&
                     !settings->choices[CHOICE_ACCEPT_UNLEGALIZED] &&
                     !validate_module(ir, &settings->validate, NULL, &(diag_sink){0});
  run->found->made_invalid = run->has_stopped;
  if (!run->has_stopped) run->found->step = 0;
}

static bool run_again(void* state, batch_task* task) {
  rerun* run = state;
  run->found = run->shared.bytes;
  pipeline_observer observers[] = {
      task->watcher, {.user = run, .before_step = before_step, .after_step = after_step}};
  pipeline_job job = {.heap = task->heap,
                      .bytes = run->module.bytes,
                      .size = run->module.size,
                      .sink = &(diag_sink){0},
                      .checked = run->checked,
                      .observers = observers,
                      .observer_count = COUNT_OF(observers)};
  return pipeline_run(run->pipeline, &job, &(pipeline_result){0});
}

static void transfer_rerun(archive* ar, void* state) {
  rerun* run = state;
  pipeline_transfer(ar, &run->pipeline);
  ARCHIVE_VALUE(ar, run->checked);
  archive_string(ar, &run->input);
  archive_contents(ar, &run->module);
  ARCHIVE_VALUE(ar, run->culprit);
  archive_string(ar, &run->path);
  batch_transfer_memory(ar, &run->shared);
}

static const char* input_name(void* state, uint32_t index) {
  (void)index;
  return ((const rerun*)state)->input;
}

const batch_job reproducer_job = {.name = "reproducer",
                                  .state_size = sizeof(rerun),
                                  .transfer = transfer_rerun,
                                  .task_name = input_name,
                                  .work = run_again};

// The worker is isolated, so that what a plugin prints does not appear again. A rerun that times
// out has found nothing.
static findings rerun_in_worker(rerun* run, heap* h) {
  findings found = {0};
  if (os_shared_memory_create(&run->shared, sizeof found)) return found;
  batch_loss loss = {0};
  batch b = {.job = &reproducer_job,
             .state = run,
             .count = 1,
             .workers = 1,
             .sink = &(diag_sink){0},
             .timeout = RERUN_SECONDS,
             .output = &(char){0},
             .output_size = 1,
             .loss = &loss};
  batch_run(&b, h);
  if (loss.status != BATCH_TIMED_OUT) memcpy(&found, run->shared.bytes, sizeof found);
  os_shared_memory_close(&run->shared);
  return found;
}

// Several steps may share a binding, and the strictest of them counts. A finishing pass has none.
static verify_mode verify_mode_of(const pipeline_plan* p, const binding* b) {
  const step* strictest = NULL;
  for (uint32_t i = 0; i < p->steps.count; i++) {
    const step* s = p->steps.items[i];
    if (s->binding != b) continue;
    if (!strictest || step_verify_mode(s, p->settings) > step_verify_mode(strictest, p->settings))
      strictest = s;
  }
  return step_verify_mode(strictest ? strictest : &(step){0}, p->settings);
}

// The reproducer runs the step alone. It verifies after that step, so that the error names the pass
// and not just the output.
static void emit_strict_settings(const pipeline_writer* w, verify_mode verify) {
  const char* omitted[] = {"order", "on-failure", "verify"};
  emit_settings(w, UINT32_MAX, (path_vec){omitted, COUNT_OF(omitted), 0});
  if (verify < VERIFY_EACH)
    verify = w->plan->settings->choices[CHOICE_VERIFY] == VERIFY_NONE ? VERIFY_NONE : VERIFY_EACH;
  emit_text_entry(w->e, "verify", format_key_of_choice(CHOICE_VERIFY)->words[verify]);
}

typedef struct lone_step {
  arena* arena;
  const pipeline_plan* p;
  const binding* culprit;
} lone_step;

static void emit_pipeline(emitter* e, const void* data) {
  const lone_step* lone = data;
  const pipeline_plan* p = lone->p;
  const binding* culprit = lone->culprit;
  arena* a = lone->arena;
  // Under `verify: end` checks see only the output, and so are not why a step failed.
  verify_mode verify = verify_mode_of(p, culprit);
  bool has_checks = p->checks.count && verify != VERIFY_END && verify != VERIFY_NONE;
  emit_version(e);
  const pipeline_writer* w = &(pipeline_writer){e, p, NULL};
  emit_strict_settings(w, verify);
  if (culprit->needs) emit_text_entry(e, "order", "auto");
  path_vec plugins = {0};
  for (uint32_t i = 0; i < p->plugins->members.count; i++) {
    const plugin* member = p->plugins->members.items[i];
    char path[OS_PATH_MAX];
    bool is_needed = member == culprit->target->plugin || member->extension_count ||
                     culprit->needs || has_checks;
    if (is_needed && os_real_path(member->path, path))
      vec_push(a->heap, &plugins, arena_string(a, path, strlen(path)));
  }
  emit_list_entry(e, "plugins", plugins);
  if (has_checks) emit_checks(w);
  emit_text(e, "passes");
  emit_list(e, EMIT_BLOCK);
  emit_pass(w, culprit);
  emit_end(e);
}

static const char* script_in(arena* a, const char* folder) {
  return arena_format(a, "%s/run%s", folder, shell.script_suffix);
}

static bool write_files(const reproducer* r, arena* a, const char* folder, const binding* culprit,
                        diag_sink* sink) {
  text yaml = {.heap = a->heap}, script = {.heap = a->heap};
  if (!emit_document(&yaml, sink, emit_pipeline, &(lone_step){a, plan_of(r->pipeline), culprit}))
    return false;
  add_shell_script(&script, r->program,
                   arena_format(a, "run -p ./pipeline.yaml module.spv -o out.spv --no-reproducer%s",
                                r->checked ? " --checked" : ""));
  return file_write(arena_format(a, "%s/pipeline.yaml", folder), yaml.bytes, yaml.length, sink) &&
         file_write(script_in(a, folder), script.bytes, script.length, sink);
}

static void report(arena* a, const char* folder, const pipeline_action* pass, bool made_invalid,
                   diag_place place, diag_sink* sink) {
  const char* script = script_in(a, folder);
  process_result again;
  process_command(&again, a->heap, shell.script_runner, script, RERUN_SECONDS);
  bool fails_alone = again.end == PROCESS_EXITED && again.code == 1;
  text command = {.heap = a->heap};
  text_add(&command, shell.before_script);
  add_shell_path(&command, script);
  diag_report(sink, DIAG_NOTE, place,
              "The pass '%s' of plugin '%s' %s. A reproducer is in %s%s\n  %s", pass->name,
              pass->plugin, made_invalid ? "made the module invalid" : "stopped the run", folder,
              fails_alone ? "" : "\n  When it was tried, the pass did not fail on its own.",
              text_string(&command));
}

static void warn(void* sink, const diagnostic* d) {
  diag_report(sink, DIAG_WARNING, d->place, "No reproducer was written. %s", d->message);
}

bool reproducer_write(const reproducer* r, heap* h, const char* input, file_contents module,
                      diag_sink* sink) {
  rerun run = {.pipeline = r->pipeline, .checked = r->checked, .input = input, .module = module};
  findings first = rerun_in_worker(&run, h);
  run.culprit = first.step;
  if (!run.culprit) return false;

  arena a = {.heap = h};
  diag_sink warnings = {.report = warn, .user = sink, .file = input};
  const char* folder = temporary_folder(&a, r->parent, "spvpass-reproducer", &warnings);
  if (!folder) return true;
  run.path = arena_format(&a, "%s/module.spv", folder);
  uint32_t saved = rerun_in_worker(&run, h).binding;
  const binding* culprit = saved ? plan_of(r->pipeline)->bindings.items[saved - 1] : NULL;
  if (!culprit) diag_error(&warnings, "The module before the failing step could not be saved.");
  // A fuzz step is no plugin's pass, and its seed reproduces it.
  if (culprit && !culprit->plan && !culprit->record &&
      write_files(r, &a, folder, culprit, &warnings)) {
    report(&a, folder, &culprit->action, first.made_invalid, (diag_place){.file = input}, sink);
  } else {
    os_remove_folder(folder);
  }
  return true;
}
