// Runs the pipeline again twice: to learn which step is at fault, and to save the module before it.
// A run that succeeds therefore pays nothing.
#include "core/cli/debug/reproducer.h"

#include <string.h>

#include "core/cli/system/process.h"
#include "core/cli/system/shell.h"
#include "core/cli/system/temporary.h"
#include "core/cli/yaml/write.h"
#include "core/host/codec/write.h"
#include "core/host/platform/path.h"

enum { RERUN_SECONDS = 300 };

// What a rerun exits with.
enum { RERUN_PASSED, RERUN_FAILED, RERUN_MADE_INVALID };

typedef struct rerun {
  const reproducer* r;
  file_contents module;
  int culprit;       // the step to stop at, counted from 1; 0 while it is being looked for
  const char* path;  // gets the module before that step

  volatile process_note* note;  // the step under way, or after saving, the culprit's action
  int step;
  bool has_stopped;
} rerun;

static bool before_step(void* user, ir_module* ir, const pipeline_action* pass) {
  rerun* run = user;
  if (run->has_stopped) return false;
  run->step++;
  if (!run->culprit) run->note->number = run->step;
  if (run->step != run->culprit) return true;
  word_vec words = {0};
  write_module(ir, &words);
  if (file_write(run->path, words.items, words.count * sizeof(uint32_t), &(diag_sink){0}))
    run->note->pointer = pass;
  run->has_stopped = true;
  return false;
}

static void after_step(void* user, ir_module* ir, const pipeline_action* pass,
                       step_outcome outcome) {
  (void)pass;
  rerun* run = user;
  const pipeline_settings* settings = plan_of(run->r->pipeline)->settings;
  if (run->culprit || run->has_stopped) return;
  if (outcome == STEP_FAILED && !settings->choices[CHOICE_SKIP_FAILURES]) return;
  run->has_stopped = outcome == STEP_CHANGED && settings->choices[CHOICE_VERIFY] == VERIFY_END &&
                     !validate_module(ir, &settings->validate, NULL, &(diag_sink){0});
  if (!run->has_stopped) run->note->number = 0;
}

static int run_again(const void* data, volatile process_note* note) {
  rerun run = *(const rerun*)data;
  run.note = note;
  pipeline_observer observer = {.user = &run, .before_step = before_step, .after_step = after_step};
  heap h = {0};
  pipeline_job job = {.heap = &h,
                      .bytes = run.module.bytes,
                      .size = run.module.size,
                      .sink = &(diag_sink){0},
                      .checked = run.r->checked,
                      .observers = &observer,
                      .observer_count = 1};
  bool passed = pipeline_run(run.r->pipeline, &job, &(pipeline_result){0});
  if (run.has_stopped) return RERUN_MADE_INVALID;
  return passed ? RERUN_PASSED : RERUN_FAILED;
}

// The step runs alone, and must fail where the run did and not only at its end.
static void emit_strict_settings(emitter* e, const pipeline_settings* s) {
  const char* omitted[] = {"order", "on-failure", "verify"};
  bool verifies_late = s->choices[CHOICE_VERIFY] == VERIFY_END;
  emit_settings(e, s, UINT32_MAX, (path_vec){omitted, verifies_late ? 3 : 2, 0});
  if (verifies_late) emit_text_entry(e, "verify", "each");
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
  uint32_t verify = p->settings->choices[CHOICE_VERIFY];
  bool has_checks = p->checks.count && verify != VERIFY_END && verify != VERIFY_NONE;
  emit_version(e);
  emit_strict_settings(e, p->settings);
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
  if (has_checks) emit_checks(e, p);
  emit_text(e, "passes");
  emit_list(e, EMIT_BLOCK);
  emit_pass(e, culprit);
  emit_end(e);
}

static void add_script(text* out, const reproducer* r) {
  text_add(out, "#!/bin/sh\ncd -- \"$(dirname -- \"$0\")\" || exit 2\nexec ");
  add_shell_word(out, r->program);
  text_format(out, " run -p ./pipeline.yaml module.spv -o out.spv --no-reproducer%s \"$@\"\n",
              r->checked ? " --checked" : "");
}

static bool write_files(const reproducer* r, arena* a, const char* folder, const binding* culprit,
                        diag_sink* sink) {
  text yaml = {.heap = a->heap}, script = {.heap = a->heap};
  if (!emit_document(&yaml, sink, emit_pipeline, &(lone_step){a, plan_of(r->pipeline), culprit}))
    return false;
  add_script(&script, r);
  return file_write(arena_format(a, "%s/pipeline.yaml", folder), yaml.bytes, yaml.length, sink) &&
         file_write(arena_format(a, "%s/run.sh", folder), script.bytes, script.length, sink);
}

static void report(arena* a, const char* folder, const pipeline_action* pass, bool made_invalid,
                   diag_place place, diag_sink* sink) {
  const char* script = arena_format(a, "%s/run.sh", folder);
  const char* shell[] = {"/bin/sh", "--"};
  process_result again;
  process_command(&again, a->heap, (path_vec){shell, COUNT_OF(shell), 0}, script, RERUN_SECONDS);
  bool fails_alone = again.end == PROCESS_EXITED && again.code == 1;
  text command = {.heap = a->heap};
  add_shell_word(&command, script);
  diag_report(sink, DIAG_NOTE, place,
              "The pass '%s' of plugin '%s' %s. A reproducer is in %s%s\n  sh %s", pass->name,
              pass->plugin, made_invalid ? "made the module invalid" : "stopped the run", folder,
              fails_alone ? "" : "\n  When it was tried, the pass did not fail on its own.",
              text_string(&command));
}

static void warn(void* sink, const diagnostic* d) {
  diag_report(sink, DIAG_WARNING, d->place, "No reproducer was written. %s", d->message);
}

bool reproducer_write(const reproducer* r, heap* h, const char* input, file_contents module,
                      diag_sink* sink) {
  rerun run = {.r = r, .module = module};
  process_result result;
  process_call(&result, run_again, &run, RERUN_SECONDS);
  run.culprit = result.note.number;
  if (!run.culprit || result.end == PROCESS_TIMED_OUT) return false;
  bool made_invalid = result.has_returned && result.code == RERUN_MADE_INVALID;

  arena a = {.heap = h};
  diag_sink warnings = {.report = warn, .user = sink, .file = input};
  const char* folder = temporary_folder(&a, r->parent, "spvpass-reproducer", &warnings);
  if (!folder) return true;
  run.path = arena_format(&a, "%s/module.spv", folder);
  process_call(&result, run_again, &run, RERUN_SECONDS);
  const binding* culprit = result.note.pointer;  // its action is its first member
  if (!culprit) diag_error(&warnings, "The module before the failing step could not be saved.");
  // A fuzz step is no plugin's pass, and its seed reproduces it.
  if (culprit && !culprit->plan && !culprit->record &&
      write_files(r, &a, folder, culprit, &warnings)) {
    report(&a, folder, &culprit->action, made_invalid, (diag_place){.file = input}, sink);
  } else {
    temporary_remove(folder);
  }
  return true;
}
