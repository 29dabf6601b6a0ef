// spvpass shrink: the shortest part of a record whose variant a command finds interesting.
#include "core/cli/fuzz/shrink.h"

#include "core/cli/commands/fuzzing.h"
#include "core/cli/commands/tester.h"
#include "core/cli/yaml/record_write.h"
#include "core/host/pipeline/plan.h"

static const cli_flag flags[] = {
    {"output", "SMALLER.yaml", "The record to write. It is kept up to date as it shrinks.", 'o'},
    CLI_TIMEOUT_FLAG,
    {0},
};

typedef struct session {
  cli* c;
  struct tester tester;
  const char* output;
  bool is_stream;  // the output cannot be rewritten, so it gets only the last record
  progress_bar bar;
  uint32_t whole_count, best_count;
  text best;
} session;

static delta_verdict judge(void* user, heap* h, const fuzz_record* record,
                           const pipeline_result* variant) {
  (void)h;
  session* s = user;
  progress_draw(&s->bar, 1 - (s->best_count + 1.0) / (s->whole_count + 1.0),
                "%u entries left after %u runs", s->best_count, s->tester.runs);
  if (!tester_run(&s->tester, variant->words, variant->word_count)) return DELTA_STOP;
  if (!process_succeeded(&s->tester.last)) return DELTA_UNINTERESTING;
  s->best_count = record->count;
  s->best.length = 0;
  record_format(record, &s->best);
  bool is_written =
      s->is_stream || file_write(s->output, s->best.bytes, s->best.length, s->c->sink);
  return is_written ? DELTA_INTERESTING : DELTA_STOP;
}

static int report(session* s, delta_verdict verdict) {
  cli* c = s->c;
  if (verdict == DELTA_UNINTERESTING) {
    diag_error(c->sink, "The command must exit with 0 on the whole record's variant, but %s",
               tester_describe(&s->tester));
  }
  if (verdict != DELTA_INTERESTING) return CLI_FAILED;
  diag_report(c->sink, DIAG_NOTE, (diag_place){0}, "%u of %u entries are left, after %u runs.",
              s->best_count, s->whole_count, s->tester.runs);
  if (!s->is_stream) return CLI_DONE;
  return file_write(s->output, s->best.bytes, s->best.length, c->sink) ? CLI_DONE : CLI_FAILED;
}

// Shrinking skips entries that do not apply. In the record as given, such an entry is a mistake, so
// the record is first replayed strictly.
static bool read_and_replay(cli* c, const pipeline* p, file_contents* original) {
  c->sink->file = c->operands.items[0];
  if (!file_read(c->heap, c->sink->file, original, c->sink)) return false;
  pipeline_observer counter = comparison_observer(&c->comparisons);
  pipeline_job job = {.heap = c->heap,
                      .bytes = original->bytes,
                      .size = original->size,
                      .sink = c->sink,
                      .observers = &counter,
                      .observer_count = 1};
  return pipeline_run(p, &job, &(pipeline_result){0});
}

static int shrink(cli* c, const pipeline* p) {
  session s = {.c = c,
               .output = cli_value(c, "output"),
               .is_stream = file_stream_of(cli_value(c, "output")) >= 0,
               .bar = cli_progress_bar(),
               .whole_count = plan_of(p)->record->count,
               .best_count = plan_of(p)->record->count,
               .best = {.heap = c->heap}};
  shrinking job = {.pipeline = p, .sink = c->sink, .user = &s, .judge = judge};
  if (!read_and_replay(c, p, &job.original)) return CLI_FAILED;
  int status = tester_open(&s.tester, c, 2);
  if (status != CLI_DONE) return status;
  delta_verdict verdict = shrink_record(&job, plan_of(p)->record, c->heap);
  progress_erase(&s.bar);
  tester_close(&s.tester);
  return report(&s, verdict);
}

static int run(cli* c) {
  if (c->operands.count < 3)
    return cli_usage_error(c, "Name a module and a record, and after -- a command.");
  if (!cli_output(c)) return cli_usage_error(c, "Name the smaller record with -o.");
  return cli_with_record(c, shrink);
}

const cli_command cli_shrink = {
    .name = "shrink",
    .summary = "Shorten a fuzz record while its variant stays interesting.",
    .usage = "IN RECORD.yaml -o SMALLER.yaml -- COMMAND...",
    .details =
        "COMMAND exits with 0 on an interesting module. It gets the module's path in place of {},\n"
        "or else as its last argument.",
    .flags = flags,
    .more_flags = cli_setting_flag,
    .run = run,
};
