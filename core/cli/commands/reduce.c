// spvpass reduce: a small valid module that a command still finds interesting.
#include "core/cli/reduce/reduce.h"

#include <string.h>

#include "core/cli/commands/pipeline_flags.h"
#include "core/cli/commands/tester.h"
#include "core/cli/commands/validator_flags.h"
#include "core/cli/files/run_files.h"
#include "core/cli/system/progress.h"
#include "core/host/pipeline/plan.h"

static const cli_flag flags[] = {
    {"output", "OUT", "The file to write. It always holds the best module so far.", 'o'},
    {"target-env", "ENV", "The rules that the module must keep to, such as vulkan1.3.", 0},
    {"timeout", "SECONDS",
     "A run that takes more CPU time fails. The default is 60 for the input, then 2 plus ten times "
     "what "
     "that took. 0 is no limit.",
     0},
    CLI_PLUGIN_FLAGS,
    {0},
};

typedef struct reducing {
  struct tester tester;
  const struct grammar* grammar;
  progress_bar bar;
  size_t first_size, best_size;
} reducing;

static delta_verdict judge(void* user, spvp_span words, const char* stage) {
  reducing* r = user;
  cli* c = r->tester.c;
  progress_draw(&r->bar, 1 - (double)r->best_size / (double)r->first_size, "%zu bytes; trying %s",
                r->best_size, stage);
  if (!tester_run(&r->tester, words.items, words.count)) return DELTA_STOP;
  if (!process_succeeded(&r->tester.last)) return DELTA_UNINTERESTING;
  r->best_size = words.count * sizeof(uint32_t);
  pipeline_result best = {.words = words.items,
                          .word_count = words.count,
                          .bytes = words.items,
                          .changed = true,
                          .grammar = r->grammar};
  return write_result_file(&best, c->heap, cli_value(c, "output"), &(size_t){0}, c->sink)
             ? DELTA_INTERESTING
             : DELTA_STOP;
}

// Many edits make a loop endless, and no edit makes a run that ends much longer. So the time that
// the input takes sets a tight limit for later runs.
static delta_verdict judge_input(reducing* r, spvp_span words) {
  enum { PATIENCE = 10, LEAST_SECONDS = 2 };
  delta_verdict verdict = judge(r, words, "the input");
  if (!cli_has(r->tester.c, "timeout"))
    r->tester.seconds = LEAST_SECONDS + (uint32_t)(PATIENCE * r->tester.last.seconds);
  return verdict;
}

static void add_reductions(reduction* job, heap* h, const plugin* p) {
  for (uint32_t i = 0; i < p->export_count; i++) {
    if (p->exports[i].kind == EXPORT_REDUCTION) vec_push(h, &job->edits, &p->exports[i]);
  }
}

// The shipped reductions come first, and then those of the plugins that the user has named.
static bool find_reductions(cli* c, const pipeline* p, reduction* job) {
  const plugin* shipped = cli_shipped_plugin(c, "reduce");
  if (!shipped) return false;
  add_reductions(job, c->heap, shipped);
  const plugin_vec* named = &plan_of(p)->plugins->members;
  for (uint32_t i = 0; i < named->count; i++) {
    if (strcmp(named->items[i]->path, shipped->path) != 0)
      add_reductions(job, c->heap, named->items[i]);
  }
  return true;
}

static int reduce(cli* c, const pipeline* p) {
  reduction task = {.rules = &plan_of(p)->settings->validate, .judge = judge};
  if (!find_reductions(c, p, &task)) return CLI_FAILED;
  file_contents file;
  c->sink->file = c->operands.items[0];
  if (!file_read(c->heap, c->sink->file, &file, c->sink)) return CLI_FAILED;
  pipeline_job job = {.heap = c->heap, .bytes = file.bytes, .size = file.size, .sink = c->sink};
  pipeline_result input;
  if (!pipeline_run(p, &job, &input)) return CLI_FAILED;
  size_t size = input.word_count * sizeof(uint32_t);
  reducing r = {
      .grammar = input.grammar, .bar = cli_progress_bar(), .first_size = size, .best_size = size};
  task.user = &r;
  int status = tester_open(&r.tester, c, 1);
  if (status != CLI_DONE) return status;
  spvp_span words = spvp_span_of(input.words, (uint32_t)input.word_count);
  delta_verdict first = judge_input(&r, words);
  bool finished = first == DELTA_INTERESTING && reduce_module(&task, words, c->heap);
  progress_erase(&r.bar);
  tester_close(&r.tester);
  if (first == DELTA_UNINTERESTING) {
    diag_error(c->sink, "The command must exit with 0 on the input, but %s",
               tester_describe(&r.tester));
  }
  if (!finished) return CLI_FAILED;
  diag_report(c->sink, DIAG_NOTE, (diag_place){0}, "%zu of %zu bytes are left, after %u runs.",
              r.best_size, size, r.tester.runs);
  return CLI_DONE;
}

static int run(cli* c) {
  if (c->operands.count < 2) return cli_usage_error(c, "Name a module, and after -- a command.");
  const char* output = cli_output(c);
  // Each smaller module replaces the one before, which a stream cannot do.
  if (!output || file_stream_of(output) >= 0)
    return cli_usage_error(c, "Name a file for the reduced module with -o.");
  pipeline_request request = {0};
  if (!cli_request_add_all(c, &request)) return CLI_USAGE;
  return cli_with_request(c, &request, reduce);
}

const cli_command cli_reduce = {
    .name = "reduce",
    .summary = "Shrink a module while it stays valid and a command exits with 0 on it.",
    .usage = "IN -o OUT -- COMMAND...",
    .details = CLI_COMMAND_DETAILS,
    .flags = flags,
    .more_flags = cli_validator_flag,
    .run = run,
};
