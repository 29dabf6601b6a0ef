// Makes one variant's output for one module. An output that no pipeline made is validated as a
// pipeline's input would be, so that metrics and drivers only ever get valid modules.
#include "core/cli/ab/internal.h"
#include "core/cli/files/extra_files.h"
#include "core/cli/system/user_command.h"

static const ab_variant* variant_of(const ab_attempt* attempt) {
  return &attempt->x->variants.items[attempt->variant];
}

static bool take_as_output(ab_attempt* attempt, const pipeline_job* job) {
  const pipeline* reader = variant_of(attempt)->pipeline;
  const module_snapshot* module = pipeline_parse(reader, job);
  if (!module) return false;
  spvp_span words = snapshot_input(module);
  attempt->result = (pipeline_result){
      .words = words.items, .word_count = words.count, .grammar = pipeline_grammar(reader)};
  return true;
}

// Says which file a diagnostic is about, as a report would take it to be about the input.
typedef struct file_context {
  diag_sink* behind;
  const char* description;
} file_context;

static void report_in_context(void* user, const diagnostic* d) {
  const file_context* context = user;
  diag_report(context->behind, d->severity, d->place, "%s: %s", context->description, d->message);
}

static bool take_file(ab_attempt* attempt, const char* path, const char* description) {
  diag_sink sink = {.report = report_in_context,
                    .user = &(file_context){attempt->job.sink, description}};
  file_contents file;
  if (!file_read(attempt->job.heap, path, &file, &sink)) return false;
  pipeline_job job = {
      .heap = attempt->job.heap, .bytes = file.bytes, .size = file.size, .sink = &sink};
  return take_as_output(attempt, &job) &&
         read_extra_files(&attempt->result.extra_outputs, path, attempt->x->choice.extra_names,
                          job.heap, &sink);
}

// The command's own time limit takes the place of the task's.
static bool run_command(ab_attempt* attempt, arena* a, const char* in, const char* out) {
  user_command command = {.line = variant_of(attempt)->source,
                          .placeholders = {{"{in}", in}, {"{out}", out}},
                          .module_path = attempt->x->corpus.paths.items[attempt->module],
                          .timeout = attempt->x->timeout};
  batch_leave_part(attempt->task);
  bool succeeded = user_command_run(&command, a);
  batch_enter_part(attempt->task, attempt->variant);
  attempt->command_seconds = command.result.seconds;
  diag_sink* sink = attempt->job.sink;
  if (!succeeded) {
    diag_error(sink, "The command %s", user_command_failure(&command, a, "--timeout"));
    if (command.result.end == PROCESS_TIMED_OUT) attempt->t->status = BATCH_TIMED_OUT;
    if (command.result.end == PROCESS_SIGNALLED) attempt->t->status = BATCH_CRASHED;
    return false;
  }
  if (os_exists(out)) return take_file(attempt, out, "The command's output");
  diag_error(sink, "The command wrote nothing to {out}.%s",
             output_excerpt(a, command.result.output));
  return false;
}

// The command gets a copy, so it cannot harm the corpus, and a binary, even of a module in text.
static bool take_command_output(ab_attempt* attempt) {
  if (!take_as_output(attempt, &attempt->job)) return false;
  arena a = {.heap = attempt->job.heap};
  const batch_task* task = attempt->task;
  const char* in = arena_format(&a, "%s/%u-in.spv", task->scratch, task->index);
  const char* out = arena_format(&a, "%s/%u-out.spv", task->scratch, task->index);
  // A worker that was lost may have left one.
  os_remove_file(out);
  const pipeline_result* input = &attempt->result;
  bool is_made =
      file_write(in, input->words, input->word_count * sizeof *input->words, attempt->job.sink) &&
      run_command(attempt, &a, in, out);
  os_remove_file(in);
  os_remove_file(out);
  return is_made;
}

bool ab_make_output(ab_attempt* attempt) {
  const ab_variant* variant = variant_of(attempt);
  switch (variant->kind) {
    case VARIANT_PIPELINE:
      return pipeline_run(variant->pipeline, &attempt->job, &attempt->result);
    case VARIANT_COMMAND:
      return take_command_output(attempt);
    case VARIANT_FOLDER:
      return take_file(attempt, variant->files.items[attempt->module],
                       variant->files.items[attempt->module]);
    default:
      return take_as_output(attempt, &attempt->job);
  }
}
