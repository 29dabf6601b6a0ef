// spvpass test: runs case files, each where its crash cannot stop the others.
#include <string.h>

#include "core/cli/batch/batch.h"
#include "core/cli/cases/run.h"
#include "core/cli/commands/help.h"
#include "core/cli/commands/plugin_flags.h"
#include "core/cli/files/mirror.h"
#include "core/host/support/encoding.h"

static const cli_flag flags[] = {
    CLI_PLUGIN_FLAGS,
    {"jobs", "N", "Worker processes. The default is one for each processor.", 'j'},
    {"timeout", "SECONDS",
     "Fail a case that takes more CPU time. The default is 30, and 0 is no limit.", 0},
    {0},
};

typedef struct suite {
  cli* c;
  path_vec cases;
  pipeline_config config;
  text failures;
} suite;

static bool add_cases(suite* s, const char* path) {
  cli* c = s->c;
  if (!file_is_folder(path)) {
    vec_push(c->heap, &s->cases, path);
    return true;
  }
  uint32_t before = s->cases.count;
  if (!folder_list(&s->cases, c->arena, path, ".spvasm", c->sink)) return false;
  if (s->cases.count > before) return true;
  diag_report(c->sink, DIAG_ERROR, (diag_place){.file = path},
              "The folder has no cases: no file in it is named *.spvasm.");
  return false;
}

// The folders of cases come after those that the user gave for plugins.
static const char* plugin_path(cli* c) {
  text path = {.heap = c->heap};
  text_add(&path, cli_plugin_path(c, true));
  for (uint32_t i = 0; i < c->operands.count; i++) {
    const char* folder = c->operands.items[i];
    if (file_is_folder(folder) && !strstr(folder, OS_LIST_SEPARATOR))
      text_format(&path, OS_LIST_SEPARATOR "%s", folder);
  }
  return text_string(&path);
}

static const char* case_name(void* user, uint32_t index) {
  return ((const suite*)user)->cases.items[index];
}

static void show_output(batch_task* task, const char* listing) {
  text note = {.heap = task->heap};
  for (const char* line = listing; *line; line += strspn(line, "\n")) {
    size_t length = strcspn(line, "\n");
    text_format(&note, "\n  %.*s", (int)length, line);
    line += length;
  }
  diag_report(task->sink, DIAG_NOTE, (diag_place){0}, "The output is:%s", text_string(&note));
}

static bool run_case(void* user, batch_task* task) {
  const suite* s = user;
  const char* path = s->cases.items[task->index];
  file_contents source;
  if (!file_read_text(task->heap, path, FILE_SIZE_LIMIT, &source, task->sink)) return false;
  case_result result;
  if (case_run(&result, task->heap, path, source.bytes, &s->config, &task->watcher, task->sink))
    return true;
  if (result.listing) show_output(task, result.listing);
  return false;
}

static void transfer_suite(archive* ar, void* state) {
  suite* s = state;
  archive_strings(ar, &s->cases);
  pipeline_config_transfer(ar, &s->config);
}

const batch_job case_job = {.name = "test",
                            .state_size = sizeof(suite),
                            .transfer = transfer_suite,
                            .task_name = case_name,
                            .work = run_case};

static void note_failure(void* user, uint32_t index, batch_status status) {
  suite* s = user;
  if (status != BATCH_DONE) text_format(&s->failures, "FAILED: %s\n", s->cases.items[index]);
}

static int run(cli* c) {
  if (!c->operands.count) return cli_usage_error(c, "Name a folder of cases, or a case file.");
  suite s = {.c = c, .config = cli_pipeline_config(c), .failures = {.heap = c->heap}};
  s.config.plugin_path = plugin_path(c);
  batch b = {.workers = os_processor_count(),
             .sink = c->sink,
             .job = &case_job,
             .state = &s,
             .finish = note_failure,
             .comparisons = &c->comparisons,
             .timeout = BATCH_DEFAULT_TIMEOUT};
  if (!cli_jobs(c, &b.workers) || !cli_timeout(c, &b.timeout)) return CLI_USAGE;
  for (uint32_t i = 0; i < c->operands.count; i++) {
    if (!add_cases(&s, c->operands.items[i])) return CLI_FAILED;
  }
  b.count = s.cases.count;
  uint32_t failed = batch_run(&b, c->heap);
  text_format(&s.failures, "%u passed, %u failed\n", b.count - failed, failed);
  int status = cli_print(c, &s.failures);
  return failed ? CLI_FAILED : status;
}

const cli_command cli_test = {
    .name = "test",
    .summary = "Run case files, which say in comments what a pass should make of a module.",
    .usage = "(FOLDER | FILE)...",
    .details =
        "In a folder, every .spvasm file at any depth is a case. Cases run in checked mode.\n"
        "Plugins are also looked for in each FOLDER, just before the installation.",
    .flags = flags,
    .run = run,
};
