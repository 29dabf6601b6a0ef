// spvpass bisect: the first pass after which a command fails.
#include "core/cli/commands/crash.h"
#include "core/cli/commands/help.h"
#include "core/cli/commands/pipeline_flags.h"
#include "core/cli/commands/tester.h"
#include "core/cli/files/extra_files.h"
#include "core/host/codec/write.h"

static const cli_flag flags[] = {
    CLI_PIPELINE_FLAGS,
    {"in-order", NULL, "Try every change in turn, for a failure that comes and goes.", 0},
    {"output", "DIR", "Gets before.spv and after.spv, the modules on each side of the pass.", 'o'},
    CLI_TIMEOUT_FLAG,
    {0},
};

// The module as it was read, or after a step that changed it.
typedef struct snapshot {
  word_vec words;
  const pipeline_action* pass;
  uint32_t step;  // counted from 1, through every round of a repeat
} snapshot;

typedef struct bisection {
  VEC(snapshot) snapshots;
  uint32_t steps;
  struct tester tester;
  bool is_stuck;        // the command cannot be run
  const char* failure;  // how it last failed
} bisection;

static void take_snapshot(bisection* b, ir_module* ir, const pipeline_action* pass) {
  snapshot s = {.pass = pass, .step = b->steps};
  write_module(ir, &s.words);
  vec_push(ir->heap, &b->snapshots, s);
}

static void begin(void* user, ir_module* ir) { take_snapshot(user, ir, NULL); }

static void after_step(void* user, ir_module* ir, const pipeline_action* pass,
                       step_outcome outcome) {
  bisection* b = user;
  b->steps++;
  if (outcome == STEP_CHANGED) take_snapshot(b, ir, pass);
}

static bool fails_at(bisection* b, uint32_t index) {
  const word_vec* words = &b->snapshots.items[index].words;
  b->is_stuck = b->is_stuck || !tester_run(&b->tester, words->items, words->count);
  if (process_succeeded(&b->tester.last)) return b->is_stuck;
  b->failure = tester_describe(&b->tester);
  return true;
}

// Returns the index of the first snapshot that fails, or their number if none does. A binary search
// needs the last one to fail, so otherwise each is tried in turn.
static uint32_t find_first_failure(bisection* b, bool in_order) {
  uint32_t good = 0, bad = b->snapshots.count - 1;
  if (fails_at(b, 0)) return 0;
  if (in_order || !bad || !fails_at(b, bad)) {
    while (++good < b->snapshots.count && !fails_at(b, good)) {
    }
    return good;
  }
  while (bad - good > 1) {
    uint32_t middle = good + (bad - good) / 2;
    *(fails_at(b, middle) ? &bad : &good) = middle;
  }
  return bad;
}

static const char* kept_path(cli* c, const char* name) {
  return arena_format(c->arena, "%s/%s", cli_output(c), name);
}

static bool keep(cli* c, const char* name, const snapshot* s) {
  if (!cli_output(c)) return true;
  const char* path = kept_path(c, name);
  return file_make_parents(path, c->sink) &&
         file_write_module(path, s->words.items, s->words.count * sizeof(uint32_t), c->sink);
}

static int report(cli* c, const bisection* b, uint32_t first) {
  if (!first) {
    diag_error(c->sink, "The command already fails on the input, before any pass: %s", b->failure);
    return CLI_FAILED;
  }
  if (first == b->snapshots.count) {
    diag_error(c->sink,
               "The command never fails: it exits with 0 on the input, and after each of the %u "
               "steps that changed the module.",
               first - 1);
    return CLI_FAILED;
  }
  const snapshot* s = &b->snapshots.items[first];
  text out = {.heap = c->heap};
  text_format(&out,
              "The command first fails after the pass '%s' of plugin '%s', step %u of %u.\n%s\n",
              s->pass->name, s->pass->plugin, s->step, b->steps, b->failure);
  int status = cli_print(c, &out);
  return keep(c, "before.spv", s - 1) && keep(c, "after.spv", s) ? status : CLI_FAILED;
}

static int bisect(cli* c, const pipeline* p) {
  file_contents file;
  c->sink->file = c->operands.items[0];
  if (!file_read(c->heap, c->sink->file, &file, c->sink)) return CLI_FAILED;
  path_vec extras = extra_output_names(p, c->heap);
  if (extras.count) {
    diag_report(c->sink, DIAG_WARNING, (diag_place){0},
                "The command gets each module without the extra output '%s', so a command that "
                "runs the module may blame the pass which gives that output.",
                *extras.items);
  }
  bisection b = {0};
  pipeline_observer observers[] = {crash_observer(c->sink->file),
                                   comparison_observer(&c->comparisons),
                                   {.user = &b, .begin = begin, .after_step = after_step}};
  pipeline_job job = {.heap = c->heap,
                      .bytes = file.bytes,
                      .size = file.size,
                      .sink = c->sink,
                      .checked = false,
                      .observers = observers,
                      .observer_count = COUNT_OF(observers)};
  // If the pipeline fails, the steps before the failure can still be searched.
  bool ran = pipeline_run(p, &job, &(pipeline_result){0});
  if (!b.snapshots.count) return CLI_FAILED;
  int status = tester_open(&b.tester, c, 1);
  if (status != CLI_DONE) return status;
  uint32_t first = find_first_failure(&b, cli_has(c, "in-order"));
  tester_close(&b.tester);
  status = b.is_stuck ? CLI_FAILED : report(c, &b, first);
  return ran ? status : CLI_FAILED;
}

static int run(cli* c) {
  if (c->operands.count < 2) return cli_usage_error(c, "Name a module, and after -- a command.");
  if (cli_has(c, "output") && !cli_output(c)) return cli_usage_error(c, "Name a folder with -o.");
  if (cli_output(c) && !(cli_may_write(c, kept_path(c, "before.spv")) &&
                         cli_may_write(c, kept_path(c, "after.spv"))))
    return CLI_USAGE;
  return cli_with_pipeline(c, bisect);
}

const cli_command cli_bisect = {
    .name = "bisect",
    .summary = "Find the first pass after which a command fails.",
    .usage = "(-p PIPELINE | --passes A,B) IN -- COMMAND...",
    .details = CLI_COMMAND_DETAILS,
    .flags = flags,
    .more_flags = cli_setting_flag,
    .run = run,
};
