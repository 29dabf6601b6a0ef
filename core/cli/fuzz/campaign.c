// A campaign goes in rounds of two batches: one tests variants, and one makes the failures that are
// kept again and shrinks them. So an interrupted campaign has lost at most one round.
#include "core/cli/fuzz/campaign.h"

#include <inttypes.h>
#include <string.h>

#include "core/cli/fuzz/shrink.h"
#include "core/cli/fuzz/variants.h"
#include "core/cli/yaml/record_write.h"
#include "core/host/support/digest.h"

enum { VARIANTS_PER_WORKER = 64, MAX_FOLDER_NAME = 60 };

// A task of the first batch sends one of these letters, followed by the cause if there is one.
enum {
  PASSED = 'p',
  SKIPPED = 's',
  FAILED = 'f',
  NOT_MADE = 'n',
  NOT_STARTED = 'x',
  NO_MEMORY = 'm'
};

// One task of either batch. A variant that is being tested has only the first two members.
typedef struct variant_task {
  uint32_t variant;
  const char* input;
  const char *cause, *folder;
  bool is_made;  // or else it is the fuzzing that failed
} variant_task;

typedef VEC(variant_task) variant_task_vec;

typedef struct state {
  // The workers get these.
  subject fuzzer, tested;
  double start;
  uint32_t budget;
  variant_task_vec tasks;
  const pipeline* fuzzing;  // the fuzzer's, unpacked; only the second batch needs it

  campaign* c;
  arena* arena;
  diag_sink* sink;
  uint32_t first, next;   // the round's first variant, and the next to report
  variant_task_vec kept;  // in this round
  hash_map cause_index;   // from a cause to its index in the campaign, plus one
} state;

static void transfer_state(archive* ar, void* user) {
  state* s = user;
  subject_transfer(ar, &s->fuzzer);
  subject_transfer(ar, &s->tested);
  ARCHIVE_VALUE(ar, s->start);
  ARCHIVE_VALUE(ar, s->budget);
  ARCHIVE_VEC(ar, &s->tasks);
  for (uint32_t i = 0; i < s->tasks.count; i++) {
    variant_task* t = &s->tasks.items[i];
    ARCHIVE_VALUE(ar, t->variant);
    archive_string(ar, &t->input);
    archive_string(ar, &t->cause);
    archive_string(ar, &t->folder);
    ARCHIVE_VALUE(ar, t->is_made);
  }
}

static void close_subjects(void* user) {
  subject_close(&((state*)user)->fuzzer);
  subject_close(&((state*)user)->tested);
}

static const char* input_name(void* user, uint32_t index) {
  return ((const state*)user)->tasks.items[index].input;
}

static bool is_past(const state* s, uint32_t budgets) {
  return s->budget && os_clock() - s->start > (double)budgets * s->budget;
}

static const char* input_of(const state* s, uint32_t variant) {
  return s->c->corpus.paths.items[variant % s->c->corpus.paths.count];
}

static void draw(state* s, const char* activity) {
  campaign* c = s->c;
  double share = (double)(c->tested + c->skipped + c->unjudged) / c->count;
  double spent = c->budget ? (os_clock() - s->start) / c->budget : 0;
  progress_draw(&c->bar, spent > share ? spent : share, "%u variants, %u causes%s", c->tested,
                c->causes.count, activity);
}

// Returns the file in which this worker keeps the variant under test.
static const char* scratch_path(const batch_task* task, arena* a) {
  return arena_format(a, "%s/variant-%u.spv", task->scratch, os_process_id());
}

static const char* make_variant(state* s, arena* a, const variant_task* t, const char* path,
                                subject_result* result) {
  const char* cause = subject_run(&s->fuzzer, a, t->input, t->variant, path, result);
  return cause ? arena_format(a, "fuzzing: %s", cause) : NULL;
}

// Testing

static bool test_variant(void* user, batch_task* task) {
  state* s = user;
  if (is_past(s, 1)) return true;
  s->tested.comparisons = task->comparisons;
  const variant_task* t = &s->tasks.items[task->index];
  arena a = {.heap = task->heap};
  const char* path = scratch_path(task, &a);
  subject_result* result = ARENA_RAW(&a, subject_result, 1);
  const char* cause = make_variant(s, &a, t, path, result);
  char verdict = result->verdict == SUBJECT_REFUSED_INPUT ? SKIPPED : NOT_MADE;
  if (!cause) {
    cause = subject_run(&s->tested, &a, path, 0, NULL, result);
    verdict = cause ? FAILED : PASSED;
  }
  os_remove_file(path);
  if (result->verdict == SUBJECT_LACKED_MEMORY) {
    verdict = NO_MEMORY;
    diag_report(task->sink, DIAG_WARNING, (diag_place){0},
                "Variant %u was not tested, for lack of memory.", t->variant);
  }
  if (result->process.end == PROCESS_NOT_STARTED) verdict = NOT_STARTED;
  const char* report = arena_format(&a, "%c%s", verdict, cause ? cause : "");
  batch_send(task, BATCH_LISTING, report, strlen(report));
  return true;
}

const batch_job campaign_test_job = {.name = "campaign-test",
                                     .state_size = sizeof(state),
                                     .transfer = transfer_state,
                                     .task_name = input_name,
                                     .work = test_variant,
                                     .release = close_subjects};

// Names a folder by the first words of the cause, and by a hash of it that is the same in every
// campaign.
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
  campaign_cause* cause = &c->causes.items[index - 1];
  if (cause->failures++ < c->keep) {
    vec_push(s->arena->heap, &s->kept,
             (variant_task){s->next, input_of(s, s->next), cause->text, cause->folder, is_made});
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
  diag_error(s->sink, "'%s' %.*s.", tested->pipeline.bytes ? "spvpass" : tested->command.items[0],
             (int)size - 1, bytes + 1);
}

static void finish_test(void* user, uint32_t index, batch_status status) {
  (void)status;
  state* s = user;
  s->next = s->first + index + 1;
  draw(s, "");
}

// Keeping

typedef struct kept_failure {
  state* s;
  batch_task* task;
  const char *cause, *input, *stem, *scratch;
  uint32_t whole_count;
} kept_failure;

static bool write_words(const char* path, const pipeline_result* module, diag_sink* sink) {
  return file_write(path, module->words, module->word_count * sizeof *module->words, sink);
}

static bool write_log(const kept_failure* k, arena* a, const subject_result* result,
                      const char* size) {
  const char* log = arena_format(a, "cause: %s\noriginal: %s\n%s\n%s", k->cause, k->input, size,
                                 result->process.output);
  return file_write(arena_format(a, "%s.txt", k->stem), log, strlen(log), k->task->sink);
}

static bool write_variant(const kept_failure* k, arena* a, const char* stem,
                          const fuzz_record* record, const pipeline_result* variant) {
  return record_write(record, a->heap, arena_format(a, "%s.yaml", stem), k->task->sink) &&
         write_words(arena_format(a, "%s.spv", stem), variant, k->task->sink);
}

static delta_verdict judge(void* user, heap* h, const fuzz_record* record,
                           const pipeline_result* variant) {
  const kept_failure* k = user;
  if (record->count < k->whole_count && is_past(k->s, 2)) return DELTA_STOP;
  if (!write_words(k->scratch, variant, k->task->sink)) return DELTA_STOP;
  arena a = {.heap = h};
  subject_result* result = ARENA_RAW(&a, subject_result, 1);
  const char* cause = subject_run(&k->s->tested, &a, k->scratch, 0, NULL, result);
  if (!cause || strcmp(cause, k->cause) != 0) return DELTA_UNINTERESTING;
  const char* size = arena_format(&a, "entries: %u, shrunk to %u\n", k->whole_count, record->count);
  bool is_written = write_variant(k, &a, arena_format(&a, "%s.shrunk", k->stem), record, variant) &&
                    write_log(k, &a, result, size);
  return is_written ? DELTA_INTERESTING : DELTA_STOP;
}

static bool keep_variant(kept_failure* k, arena* a, uint32_t variant) {
  shrinking shrink = {k->s->fuzzing, .sink = k->task->sink, .user = k, .judge = judge};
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
  return shrink_record(&shrink, &run.record, a->heap) != DELTA_UNINTERESTING ||
         write_log(k, a, ARENA_NEW(a, subject_result, 1), "It did not fail that way again.\n");
}

static bool keep_failure(void* user, batch_task* task) {
  state* s = user;
  const variant_task* t = &s->tasks.items[task->index];
  arena a = {.heap = task->heap};
  kept_failure k = {s, task, t->cause, t->input, .scratch = scratch_path(task, &a)};
  k.stem = arena_format(&a, "%s/%s", t->folder, variant_name(&a, s->fuzzing, k.input, t->variant));
  if (!file_make_parents(k.stem, task->sink)) return false;
  subject_result* result = ARENA_RAW(&a, subject_result, 1);
  if (!t->is_made) make_variant(s, &a, t, NULL, result);
  bool is_kept = t->is_made ? keep_variant(&k, &a, t->variant) : write_log(&k, &a, result, "");
  os_remove_file(k.scratch);
  return is_kept;
}

static void transfer_for_keeping(archive* ar, void* user) {
  state* s = user;
  transfer_state(ar, s);
  if (ar->is_reading) s->fuzzing = pipeline_unpack(s->fuzzer.pipeline, ar->arena, ar->sink);
}

const batch_job campaign_keep_job = {.name = "campaign-keep",
                                     .state_size = sizeof(state),
                                     .transfer = transfer_for_keeping,
                                     .task_name = input_name,
                                     .work = keep_failure,
                                     .release = close_subjects};

// The rounds

static void run_batch(state* s, batch b) {
  b.state = s;
  b.count = s->tasks.count;
  b.workers = s->c->workers;
  b.sink = s->sink;
  b.comparisons = s->c->comparisons;
  b.scratch_parent = s->c->folder;
  batch_run(&b, s->arena->heap);
}

static void run_round(state* s) {
  campaign* c = s->c;
  heap* h = s->arena->heap;
  s->tasks.count = 0;
  for (uint32_t v = s->first; v < c->count && v - s->first < VARIANTS_PER_WORKER * c->workers; v++)
    vec_push(h, &s->tasks, (variant_task){.variant = v, .input = input_of(s, v)});
  run_batch(s,
            (batch){.job = &campaign_test_job, .receive = receive_verdict, .finish = finish_test});
  if (!s->kept.count) return;
  progress_erase(&c->bar);
  draw(s, "; shrinking");
  vec_free(h, &s->tasks);
  s->tasks = s->kept;
  s->kept = (variant_task_vec){0};
  run_batch(s, (batch){.job = &campaign_keep_job});
}

bool campaign_run(campaign* c, arena* a, diag_sink* sink) {
  diag_sink above_bar = progress_sink(&c->bar, sink);
  state s = {
      .fuzzer = {.pipeline = pipeline_pack(c->fuzzing, a->heap), .seconds = c->subject.seconds},
      .tested = c->subject,
      .start = os_clock(),
      .budget = c->budget,
      .c = c,
      .arena = a,
      .sink = &above_bar,
      .cause_index = {.heap = a->heap}};
  for (; !above_bar.errors && s.first < c->count && !is_past(&s, 1); s.first = s.next)
    run_round(&s);
  progress_erase(&c->bar);
  return !above_bar.errors;
}
