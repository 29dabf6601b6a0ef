// spvpass shrink: the shortest part of a record whose variant a command finds interesting.
#include "core/lab/shrink.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/cli/fuzzing.h"
#include "core/cli/help.h"
#include "core/lab/process.h"
#include "core/pipeline/plan.h"
#include "core/pipeline/record_file.h"

static const cli_flag flags[] = {
    {"output", "SMALLER.yaml", "The record to write. It is kept up to date as it shrinks.", 'o'},
    {"timeout", "SECONDS", "A run that takes longer is not interesting. The default is 60.", 0},
    {0},
};

typedef struct session {
  cli* c;
  path_vec command;
  uint32_t seconds;
  const char *scratch, *output;
  progress_bar bar;
  uint32_t runs, whole_count, best_count;
  text best;
  process_result last;
} session;

static delta_verdict judge(void* user, heap* h, const fuzz_record* record,
                           const pipeline_result* variant) {
  session* s = user;
  progress_draw(&s->bar, 1 - (s->best_count + 1.0) / (s->whole_count + 1.0),
                "%u entries left after %u runs", s->best_count, s->runs++);
  if (!file_write(s->scratch, variant->words, variant->word_count * sizeof(uint32_t), s->c->sink))
    return DELTA_STOP;
  process_command(&s->last, h, s->command, s->scratch, s->seconds);
  if (!process_succeeded(&s->last)) return DELTA_BORING;
  s->best_count = record->count;
  s->best.length = 0;
  record_format(record, &s->best);
  bool is_written =
      !strcmp(s->output, "-") || file_write(s->output, s->best.bytes, s->best.length, s->c->sink);
  return is_written ? DELTA_INTERESTING : DELTA_STOP;
}

static int report(session* s, delta_verdict verdict) {
  cli* c = s->c;
  if (verdict == DELTA_BORING) {
    diag_error(c->sink,
               "The command must exit with 0 on the whole record's variant, but '%s' %s.%s%.1000s",
               s->command.items[0], process_describe(c->arena, &s->last),
               *s->last.output ? "\n  " : "", s->last.output);
  }
  if (verdict != DELTA_INTERESTING) return CLI_FAILED;
  diag_report(c->sink, DIAG_NOTE, (diag_place){0}, "%u of %u entries are left, after %u runs.",
              s->best_count, s->whole_count, s->runs);
  return strcmp(s->output, "-") ? CLI_DONE : cli_print(c, &s->best);
}

// Shrinking passes over entries that do not apply, which in the whole record is a mistake.
static bool read_and_replay(cli* c, const pipeline* p, file_contents* original) {
  c->sink->file = c->operands.items[0];
  if (!file_read(c->heap, c->sink->file, original, c->sink)) return false;
  pipeline_job job = {
      .heap = c->heap, .bytes = original->bytes, .size = original->size, .sink = c->sink};
  return pipeline_run(p, &job, &(pipeline_result){0});
}

static int shrink(cli* c, const pipeline* p) {
  session s = {.c = c,
               .command = {c->operands.items + 2, c->operands.count - 2, 0},
               .seconds = 60,
               .output = cli_value(c, "output"),
               .bar = cli_progress_bar(),
               .whole_count = p->record->count,
               .best_count = p->record->count,
               .best = {.heap = c->heap}};
  shrinking job = {.pipeline = p, .sink = c->sink, .user = &s, .judge = judge};
  if (!cli_number(c, "timeout", 1, UINT32_MAX, &s.seconds)) return CLI_USAGE;
  if (!read_and_replay(c, p, &job.original)) return CLI_FAILED;
  const char* temporary = getenv("TMPDIR");
  char* folder = arena_format(c->arena, "%s/spvpass-XXXXXX", temporary ? temporary : "/tmp");
  if (!mkdtemp(folder)) {
    diag_error(c->sink, "Cannot make the folder '%s': %s. Set TMPDIR.", folder, strerror(errno));
    return CLI_FAILED;
  }
  s.scratch = arena_format(c->arena, "%s/variant.spv", folder);
  delta_verdict verdict = shrink_record(&job, p->record, c->heap);
  progress_erase(&s.bar);
  unlink(s.scratch);
  rmdir(folder);
  return report(&s, verdict);
}

static int run(cli* c) {
  if (c->operands.count < 3)
    return cli_usage_error(c, "Name a module and a record, and after -- a command.");
  const char* output = cli_value(c, "output");
  if (!output || !*output) return cli_usage_error(c, "Name the smaller record with -o.");
  if (strcmp(output, "-") && !strcmp(output, c->operands.items[0]))
    return cli_usage_error(c, "-o names '%s', which is the module.", output);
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
