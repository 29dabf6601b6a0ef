// spvpass test: runs case files, each where its crash cannot stop the others.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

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

// A case's pipeline exists only in its worker. So that the parent can blame a crash on a pass, the
// names are copied to memory that both share.
typedef struct blame {
  pipeline_action action;
  char name[128], plugin[128];
  const pipeline_observer* watcher;
} blame;

typedef struct suite {
  cli* c;
  path_vec cases;
  pipeline_config config;
  text failures;
  blame* blames;  // by case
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
    if (file_is_folder(folder) && !strchr(folder, ':')) text_format(&path, ":%s", folder);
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

static void enter_plugin(void* user, const pipeline_action* action) {
  blame* b = user;
  if (action) {
    snprintf(b->name, sizeof b->name, "%s", action->name);
    snprintf(b->plugin, sizeof b->plugin, "%s", action->plugin);
    b->action = *action;
    b->action.name = b->name;
    b->action.plugin = b->plugin;
  }
  b->watcher->enter_plugin(b->watcher->user, action ? &b->action : NULL);
}

static bool run_case(void* user, batch_task* task) {
  const suite* s = user;
  const char* path = s->cases.items[task->index];
  file_contents source;
  if (!file_read_text(task->heap, path, FILE_SIZE_LIMIT, &source, task->sink)) return false;
  case_result result;
  s->blames[task->index].watcher = &task->watcher;
  pipeline_observer watcher = {.user = &s->blames[task->index], .enter_plugin = enter_plugin};
  if (case_run(&result, task->heap, path, source.bytes, &s->config, &watcher, task->sink))
    return true;
  if (result.listing) show_output(task, result.listing);
  return false;
}

static void note_failure(void* user, uint32_t index, batch_status status) {
  suite* s = user;
  if (status != BATCH_DONE) text_format(&s->failures, "FAILED: %s\n", s->cases.items[index]);
}

static int run(cli* c) {
  if (!c->operands.count) return cli_usage_error(c, "Name a folder of cases, or a case file.");
  suite s = {.c = c, .config = cli_pipeline_config(c), .failures = {.heap = c->heap}};
  s.config.plugin_path = plugin_path(c);
  batch b = {.workers = batch_processor_count(),
             .sink = c->sink,
             .user = &s,
             .name = case_name,
             .work = run_case,
             .finish = note_failure,
             .timeout = BATCH_DEFAULT_TIMEOUT};
  if (!cli_jobs(c, &b.workers) || !cli_timeout(c, &b.timeout)) return CLI_USAGE;
  for (uint32_t i = 0; i < c->operands.count; i++) {
    if (!add_cases(&s, c->operands.items[i])) return CLI_FAILED;
  }
  b.count = s.cases.count;
  size_t size = b.count * sizeof(blame);
  s.blames = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (s.blames == MAP_FAILED) heap_exhausted(c->heap);
  uint32_t failed = batch_run(&b, c->heap);
  munmap(s.blames, size);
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
