// Sets up a run over files from the flags.
#include "core/cli/commands/running.h"

#include <string.h>

#include "core/cli/commands/crash.h"
#include "core/cli/debug/reproducer.h"
#include "core/cli/files/depfile.h"
#include "core/cli/files/extra_files.h"
#include "core/cli/files/run_files.h"
#include "core/host/pipeline/plan.h"
#include "core/host/platform/process/program.h"

enum { MAX_REPRODUCERS = 10 };

static bool add_printed_pass(cli* c, const pipeline* p, const char* name, print_options* print) {
  suggestion nearest = {.typed = name, .length = strlen(name)};
  for (uint32_t i = 0; i < plan_of(p)->steps.count; i++) {
    const step* s = plan_of(p)->steps.items[i];
    if (s->kind != STEP_PASS) continue;
    suggestion_offer(&nearest, s->name);
    if (strcmp(s->name, name)) continue;
    vec_push(c->heap, &print->after, name);
    return true;
  }
  if (!strcmp(name, "all")) return print->all = true;
  cli_usage_error(c, "--print-after names '%s', which is not in the pipeline.%s", name,
                  suggestion_hint(&nearest, c->arena));
  return false;
}

static bool read_print_options(cli* c, const pipeline* p, print_options* print) {
  *print = (print_options){.all = cli_has(c, "print-all"), .changes = cli_has(c, "print-changes")};
  print->colour = print->changes && cli_wants_colour(OS_STDERR);
  for (uint32_t i = 0; i < c->arguments.count; i++) {
    const cli_argument* argument = &c->arguments.items[i];
    path_vec names = cli_split(c, cli_is(argument, "print-after") ? argument->value : "");
    for (uint32_t j = 0; j < names.count; j++) {
      if (!add_printed_pass(c, p, names.items[j], print)) return false;
    }
  }
  return true;
}

static bool reports_are_possible(cli* c, const file_run* run) {
  const char* problem = NULL;
  if (run->html_path && run->mirror.files.count > 1) problem = "--html takes one module at a time.";
  if (cli_has(c, "reproducer") && !*cli_value(c, "reproducer"))
    problem = "Name a folder with --reproducer.";
  if (cli_has(c, "depfile-target") && !cli_has(c, "depfile"))
    problem = "--depfile-target needs --depfile.";
  if (problem) cli_usage_error(c, "%s", problem);
  return !problem;
}

static bool is_expected(cli* c, const char* name) {
  if (!cli_has(c, "extra-outputs")) return true;
  path_vec expected = cli_split(c, cli_value(c, "extra-outputs"));
  for (uint32_t i = 0; i < expected.count; i++) {
    if (!strcmp(expected.items[i], name)) return true;
  }
  cli_usage_error(c,
                  "The pipeline has the extra output '%s', which the build does not expect. Add it "
                  "to --extra-outputs, or to the rule's extra_outputs.",
                  name);
  return false;
}

bool cli_extra_outputs_are_possible(cli* c, const file_run* run) {
  path_vec names = extra_output_names(run->pipeline, c->heap);
  for (uint32_t i = 0; i < names.count; i++) {
    if (!is_expected(c, names.items[i])) return false;
    for (uint32_t j = 0; j < run->mirror.files.count; j++) {
      const file_pair* file = &run->mirror.files.items[j];
      if (file->output_id.kind == FILE_SPECIAL || file_is_standard_output(file->output)) {
        cli_usage_error(c,
                        "The pipeline has the extra output '%s', which is named after the module's "
                        "file. Give -o a file, and not a stream or a device.",
                        names.items[i]);
        return false;
      }
      if (!cli_may_write_extra(c, extra_file_path(c->arena, file->output, names.items[i])))
        return false;
    }
  }
  return true;
}

int cli_prepare_depfile(cli* c, const file_run* run, text* rules) {
  const char* path = cli_value(c, "depfile");
  if (!path) return CLI_DONE;
  if (!*path || file_is_folder(path)) return cli_usage_error(c, "Name a file with --depfile.");
  path_vec targets = cli_values(c, "depfile-target");
  for (uint32_t i = 0; i < targets.count; i++) {
    if (!*targets.items[i]) return cli_usage_error(c, "Name a target with --depfile-target.");
  }
  const char* output = cli_value(c, "output");
  if (!targets.count && (!strcmp(output, "-") || !strcmp(output, "/dev/stdout"))) {
    return cli_usage_error(c,
                           "--depfile needs an output with a name, not standard output. Name the "
                           "file that it goes to with --depfile-target.");
  }
  path_vec sources = depfile_sources(run->pipeline, c->heap);
  char program[OS_PATH_MAX];
  if (program_path(program))
    vec_push(c->heap, &sources, arena_string(c->arena, program, strlen(program)));
  const char* variants = cli_value(c, "variants");
  if (variants && strcmp(variants, "-")) vec_push(c->heap, &sources, variants);
  if (!cli_outputs_spare(c, sources)) return CLI_USAGE;
  // Each stage's output depends on every stage. Rules for named targets have all inputs anyway.
  for (uint32_t i = 0; cli_has(c, "stages") && !targets.count && i < c->operands.count; i++)
    vec_push(c->heap, &sources, c->operands.items[i]);
  bool is_ready = depfile_add_rules(rules, c->arena, &run->mirror, targets, sources, c->sink) &&
                  file_make_parents(path, c->sink);
  return is_ready ? CLI_DONE : CLI_FAILED;
}

typedef struct failure_context {
  cli* c;
  const file_run* run;
  run_record* under_way;
} failure_context;

static bool reproduce(const failure_context* a, uint32_t index) {
  cli* c = a->c;
  const char* input = a->run->mirror.files.items[index].input;
  char program[OS_PATH_MAX];
  if (cli_has(c, "no-reproducer") || !program_path(program)) return false;
  file_contents module = a->run->sole;
  if (!module.bytes && !file_read(c->heap, input, &module, &(diag_sink){0})) return false;
  reproducer r = {a->run->pipeline, a->run->checked, program, cli_value(c, "reproducer")};
  bool is_a_pass = reproducer_write(&r, c->heap, input, module, c->sink);
  if (!a->run->sole.bytes) heap_free(c->heap, module.bytes);
  return is_a_pass;
}

static void reproduce_sole_input(void* context) { reproduce(context, 0); }

static void follow_crash(const void* data) {
  const failure_context* a = data;
  run_files_report_crash(a->run);
  heap_guard(a->c->heap, reproduce_sole_input, (void*)a);
}

// A single module runs in this process, which saves starting a worker. It is read here so that a
// reproducer can run it again, even if it came from a pipe. If it cannot be read, the run will say
// why.
static void prepare_sole_input(cli* c, file_run* run, failure_context* a) {
  const char* input = run->mirror.files.items[0].input;
  if (!file_read(c->heap, input, &run->sole, &(diag_sink){0})) run->sole = (file_contents){0};
  // Part of a pipe may have been consumed, and a second try would read only the rest.
  heap_check(c->heap);
  run->workers = 0;
  run->running = crash_watch(input);
  run->under_way = &a->under_way;
  crash_follow_with(follow_crash, a);
  crash_limit_time(run->timeout);
}

bool cli_read_run_flags(cli* c, const pipeline* p, file_run* run) {
  *run = (file_run){.pipeline = p,
                    .html_path = cli_value(c, "html"),
                    .comparisons = &c->comparisons,
                    .checked = cli_has(c, "checked"),
                    .stats_path = cli_value(c, "stats"),
                    .reports_time = cli_has(c, "time-report"),
                    .bar = cli_progress_bar(),
                    .show = cli_show};
  run->timeout = run->checked ? 0 : BATCH_DEFAULT_TIMEOUT;
  return cli_jobs(c, &run->workers) && cli_timeout(c, &run->timeout) &&
         read_print_options(c, p, &run->print);
}

int cli_run_operands(cli* c, const pipeline* p) {
  file_run run;
  if (!cli_read_run_flags(c, p, &run)) return CLI_USAGE;
  word_vec failed = {0};
  run.failed = &failed;
  if (!mirror_inputs(&run.mirror, c->arena, c->operands, cli_value(c, "output"), c->sink))
    return CLI_FAILED;
  if (!cli_may_mirror(c, &run.mirror) || !reports_are_possible(c, &run) ||
      !cli_extra_outputs_are_possible(c, &run))
    return CLI_USAGE;
  text rules = {.heap = c->heap};
  int status = cli_prepare_depfile(c, &run, &rules);
  if (status != CLI_DONE) return status;
  failure_context a = {.c = c, .run = &run};
  if (run.mirror.files.count == 1) {
    prepare_sole_input(c, &run, &a);
  } else if (!run.workers) {
    run.workers = os_processor_count();
  }
  bool done = run_files(&run, c->heap, c->sink);
  crash_follow_with(NULL, NULL);
  crash_limit_time(0);
  for (uint32_t i = 0, written = 0; i < failed.count && written < MAX_REPRODUCERS; i++)
    written += reproduce(&a, failed.items[i]);
  if (done && rules.length)
    done = file_write(cli_value(c, "depfile"), rules.bytes, rules.length, c->sink);
  return done ? CLI_DONE : CLI_FAILED;
}
