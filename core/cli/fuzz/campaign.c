// A campaign goes in rounds of two batches: one tests variants, and one makes the failures that are
// kept again and shrinks them. So an interrupted campaign has lost at most one round.
#include "core/cli/fuzz/campaign.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "core/cli/fuzz/shrink.h"
#include "core/cli/fuzz/variants.h"
#include "core/cli/yaml/record_write.h"
#include "core/host/support/digest.h"

enum { VARIANTS_PER_WORKER = 64, MAX_FOLDER_NAME = 60 };

// What a task of the first batch sends: one of these, and then any cause.
enum {
  PASSED = 'p',
  SKIPPED = 's',
  FAILED = 'f',
  NOT_MADE = 'n',
  NOT_STARTED = 'x',
  NO_MEMORY = 'm'
};

typedef struct failure {
  uint32_t variant, cause;
  bool is_made;  // or else it is the fuzzing that failed
} failure;

typedef struct state {
  campaign* c;
  arena* arena;
  diag_sink* sink;
  double start;
  uint32_t first, next;  // the round's first variant, and the next to report
  VEC(failure) kept;     // in this round
  hash_map cause_index;  // plus one
} state;

static bool is_past(const state* s, uint32_t budgets) {
  return s->c->budget && process_clock() - s->start > (double)budgets * s->c->budget;
}

static const char* input_of(const state* s, uint32_t variant) {
  return s->c->corpus.paths.items[variant % s->c->corpus.paths.count];
}

static void draw(state* s, const char* activity) {
  campaign* c = s->c;
  double share = (double)(c->tested + c->skipped + c->unjudged) / c->count;
  double spent = c->budget ? (process_clock() - s->start) / c->budget : 0;
  progress_draw(&c->bar, spent > share ? spent : share, "%u variants, %u causes%s", c->tested,
                c->causes.count, activity);
}

// One task's file for the module under test.
static const char* scratch_path(const batch_task* task, arena* a) {
  return arena_format(a, "%s/variant-%d.spv", task->scratch, (int)getpid());
}

static const char* make_variant(const state* s, arena* a, uint32_t variant, const char* path,
                                process_result* result) {
  subject fuzzing = {.pipeline = s->c->fuzzing, .seconds = s->c->subject.seconds};
  const char* cause = subject_run(&fuzzing, a, input_of(s, variant), variant, path, result);
  return cause ? arena_format(a, "fuzzing: %s", cause) : NULL;
}

// Testing

static const char* tested_name(void* user, uint32_t index) {
  return input_of(user, ((const state*)user)->first + index);
}

static bool test_variant(void* user, batch_task* task) {
  const state* s = user;
  if (is_past(s, 1)) return true;
  arena a = {.heap = task->heap};
  const char* path = scratch_path(task, &a);
  process_result* result = ARENA_RAW(&a, process_result, 1);
  const char* cause = make_variant(s, &a, s->first + task->index, path, result);
  char verdict = subject_refused_input(result) ? SKIPPED : NOT_MADE;
  if (!cause) {
    cause = subject_run(&s->c->subject, &a, path, 0, NULL, result);
    verdict = cause ? FAILED : PASSED;
  }
  unlink(path);
  if (subject_lacked_memory(result)) {
    verdict = NO_MEMORY;
    diag_report(task->sink, DIAG_WARNING, (diag_place){0},
                "Variant %u was not tested, for lack of memory.", s->first + task->index);
  }
  const char* report = arena_format(&a, "%c%s", verdict, cause ? cause : "");
  if (result->end == PROCESS_NOT_STARTED) report = arena_format(&a, "%c%s", NOT_STARTED, cause);
  batch_send(task, BATCH_LISTING, report, strlen(report));
  return true;
}

// Words of the cause, and a hash of it that is the same in every campaign.
static const char* folder_for(state* s, const char* cause) {
  text name = {.heap = s->arena->heap};
  uint32_t hash = (uint32_t)digest_string(0, cause);
  for (const char* at = cause; *at; at++) {
    char letter = (char)(*at | 0x20);
    if (name.length >= MAX_FOLDER_NAME) continue;
    if (letter >= 'a' && letter <= 'z') {
      text_add_char(&name, letter);
    } else if (name.length && name.bytes[name.length - 1] != '-') {
      text_add_char(&name, '-');
    }
  }
  if (name.length && name.bytes[name.length - 1] == '-') name.length--;
  return arena_format(s->arena, "%s/%s-%08" PRIx32, s->c->folder, text_string(&name), hash);
}

static void note_failure(state* s, const char* bytes, size_t size, bool is_made) {
  campaign* c = s->c;
  uint32_t index = hash_map_get_bytes(&s->cause_index, bytes, size);
  if (!index) {
    const char* text = arena_string(s->arena, bytes, size);
    vec_push(s->arena->heap, &c->causes, (campaign_cause){text, folder_for(s, text), 0});
    index = *hash_map_slot_bytes(&s->cause_index, text, size) = c->causes.count;
  }
  if (c->causes.items[index - 1].failures++ < c->keep) {
    vec_push(s->arena->heap, &s->kept, (failure){s->next, index - 1, is_made});
  }
}

static void receive_verdict(void* user, batch_channel channel, const char* bytes, size_t size) {
  (void)channel;
  state* s = user;
  if (*bytes == NO_MEMORY) {
    s->c->unjudged++;
    return;
  }
  *(*bytes == SKIPPED ? &s->c->skipped : &s->c->tested) += 1;
  if (*bytes == FAILED || *bytes == NOT_MADE)
    note_failure(s, bytes + 1, size - 1, *bytes == FAILED);
  if (*bytes != NOT_STARTED || s->sink->errors) return;
  const subject* tested = &s->c->subject;
  diag_error(s->sink, "'%s' %.*s.", tested->pipeline ? "spvpass" : tested->command.items[0],
             (int)size - 1, bytes + 1);
}

static void finish_test(void* user, uint32_t index, batch_status status) {
  (void)status;
  state* s = user;
  s->next = s->first + index + 1;
  draw(s, "");
}

// Keeping

typedef struct keeper {
  const state* s;
  batch_task* task;
  const char *cause, *input, *stem, *scratch;
  uint32_t whole_count;
} keeper;

static bool write_words(const char* path, const pipeline_result* module, diag_sink* sink) {
  return file_write(path, module->words, module->word_count * sizeof *module->words, sink);
}

static bool write_log(const keeper* k, arena* a, const process_result* result, const char* size) {
  const char* log =
      arena_format(a, "cause: %s\noriginal: %s\n%s\n%s", k->cause, k->input, size, result->output);
  return file_write(arena_format(a, "%s.txt", k->stem), log, strlen(log), k->task->sink);
}

static bool write_variant(const keeper* k, arena* a, const char* stem, const fuzz_record* record,
                          const pipeline_result* variant) {
  return record_write(record, a->heap, arena_format(a, "%s.yaml", stem), k->task->sink) &&
         write_words(arena_format(a, "%s.spv", stem), variant, k->task->sink);
}

static delta_verdict judge(void* user, heap* h, const fuzz_record* record,
                           const pipeline_result* variant) {
  const keeper* k = user;
  if (record->count < k->whole_count && is_past(k->s, 2)) return DELTA_STOP;
  if (!write_words(k->scratch, variant, k->task->sink)) return DELTA_STOP;
  arena a = {.heap = h};
  process_result* result = ARENA_RAW(&a, process_result, 1);
  const char* cause = subject_run(&k->s->c->subject, &a, k->scratch, 0, NULL, result);
  if (!cause || strcmp(cause, k->cause) != 0) return DELTA_BORING;
  const char* size = arena_format(&a, "entries: %u, shrunk to %u\n", k->whole_count, record->count);
  bool is_written = write_variant(k, &a, arena_format(&a, "%s.shrunk", k->stem), record, variant) &&
                    write_log(k, &a, result, size);
  return is_written ? DELTA_INTERESTING : DELTA_STOP;
}

static bool keep_variant(keeper* k, arena* a, uint32_t variant) {
  shrinking shrink = {k->s->c->fuzzing, .sink = k->task->sink, .user = k, .judge = judge};
  if (!file_read(a->heap, k->input, &shrink.original, shrink.sink)) return false;
  pipeline_job job = {.heap = a->heap,
                      .bytes = shrink.original.bytes,
                      .size = shrink.original.size,
                      .sink = shrink.sink};
  fuzz_run run = {.variant = variant};
  pipeline_result result;
  if (!pipeline_fuzz(shrink.pipeline, &job, &run, &result) ||
      !variant_is_replayable(&run, shrink.sink) ||
      !write_variant(k, a, k->stem, &run.record, &result)) {
    return false;
  }
  k->whole_count = run.record.count;
  return shrink_record(&shrink, &run.record, a->heap) != DELTA_BORING ||
         write_log(k, a, ARENA_NEW(a, process_result, 1), "It did not fail that way again.\n");
}

static const char* kept_name(void* user, uint32_t index) {
  return input_of(user, ((const state*)user)->kept.items[index].variant);
}

static bool keep_failure(void* user, batch_task* task) {
  const state* s = user;
  failure f = s->kept.items[task->index];
  const campaign_cause* cause = &s->c->causes.items[f.cause];
  arena a = {.heap = task->heap};
  keeper k = {s, task, cause->text, input_of(s, f.variant), .scratch = scratch_path(task, &a)};
  k.stem =
      arena_format(&a, "%s/%s", cause->folder, variant_name(&a, s->c->fuzzing, k.input, f.variant));
  if (!file_make_parents(k.stem, task->sink)) return false;
  process_result* result = ARENA_RAW(&a, process_result, 1);
  if (!f.is_made) make_variant(s, &a, f.variant, NULL, result);
  bool is_kept = f.is_made ? keep_variant(&k, &a, f.variant) : write_log(&k, &a, result, "");
  unlink(k.scratch);
  return is_kept;
}

static void run_batch(state* s, batch b) {
  b.workers = s->c->workers;
  b.sink = s->sink;
  b.user = s;
  b.scratch_parent = s->c->folder;
  batch_run(&b, s->arena->heap);
}

bool campaign_run(campaign* c, arena* a, diag_sink* sink) {
  diag_sink above_bar = progress_sink(&c->bar, sink);
  state s = {.c = c,
             .arena = a,
             .sink = &above_bar,
             .start = process_clock(),
             .cause_index = {.heap = a->heap}};
  bool ok = true;
  for (; ok && s.first < c->count && !is_past(&s, 1); s.first = s.next) {
    uint32_t left = c->count - s.first, round = VARIANTS_PER_WORKER * c->workers;
    s.kept.count = 0;
    run_batch(&s, (batch){.count = left < round ? left : round,
                          .name = tested_name,
                          .work = test_variant,
                          .receive = receive_verdict,
                          .finish = finish_test});
    ok = !s.sink->errors;
    if (!s.kept.count) continue;
    progress_erase(&c->bar);
    draw(&s, "; shrinking");
    run_batch(&s, (batch){.count = s.kept.count, .name = kept_name, .work = keep_failure});
    ok = !s.sink->errors;
  }
  progress_erase(&c->bar);
  return ok;
}
