// What a worker is told of an experiment, and how what it learns of a module reaches the parent.
#include <math.h>
#include <string.h>

#include "core/cli/ab/internal.h"
#include "core/cli/metrics/transfer.h"

void ab_transfer_experiment(archive* ar, experiment** pointer) {
  if (ar->is_reading) *pointer = ARENA_NEW(ar->arena, experiment, 1);
  experiment* x = *pointer;
  ARCHIVE_VEC(ar, &x->variants);
  for (uint32_t v = 0; v < x->variants.count; v++) {
    archive_string(ar, &x->variants.items[v].name);
    pipeline_transfer(ar, &x->variants.items[v].pipeline);
  }
  archive_strings(ar, &x->corpus.paths);
  ARCHIVE_VEC(ar, &x->metrics);
  for (uint32_t m = 0; m < x->metrics.count; m++) metric_transfer(ar, &x->metrics.items[m]);
  ARCHIVE_VALUE(ar, x->measured_count);
  ARCHIVE_VALUE(ar, x->repeats);
  ARCHIVE_VALUE(ar, x->seed);
  ARCHIVE_VEC(ar, &x->commands);
  for (uint32_t i = 0; i < x->commands.count; i++) {
    archive_string(ar, &x->commands.items[i].line);
    ARCHIVE_VALUE(ar, x->commands.items[i].first);
    ARCHIVE_VALUE(ar, x->commands.items[i].count);
  }
  ARCHIVE_VALUE(ar, x->command_repeats);
  ARCHIVE_VALUE(ar, x->command_timeout);
}

static uint32_t pass_count(const experiment* x, uint32_t variant) {
  return plan_of(x->variants.items[variant].pipeline)->bindings.count;
}

trial* trials_create(const experiment* x, arena* a) {
  trial* trials = ARENA_NEW(a, trial, x->variants.count);
  for (uint32_t v = 0; v < x->variants.count; v++) {
    trials[v].status = BATCH_DONE;
    trials[v].counts.heap = a->heap;
    trials[v].samples = ARENA_RAW(a, sample, x->metrics.count);
    trials[v].passes = ARENA_NEW(a, pass_tally, pass_count(x, v));
    for (uint32_t m = 0; m < x->metrics.count; m++) trials[v].samples[m] = (sample){NAN, NAN, NAN};
  }
  return trials;
}

void trials_pack(const experiment* x, const trial* trials, text* out) {
  for (uint32_t v = 0; v < x->variants.count; v++) {
    const trial* t = &trials[v];
    text_append(out, (const char*)t->samples, x->metrics.count * sizeof *t->samples);
    text_append(out, (const char*)t->passes, pass_count(x, v) * sizeof *t->passes);
    text_append(out, (const char*)&t->counts.length, sizeof t->counts.length);
    text_append(out, t->counts.bytes, t->counts.length);
    text_add_char(out, (char)t->has_same_output);
    text_add_char(out, (char)t->status);
    text_append(out, t->error, strlen(t->error) + 1);
  }
}

static void take(void* to, const char** bytes, size_t size) {
  memcpy(to, *bytes, size);
  *bytes += size;
}

void trials_unpack(const experiment* x, trial* trials, const char* bytes) {
  for (uint32_t v = 0; v < x->variants.count; v++) {
    trial* t = &trials[v];
    take(t->samples, &bytes, x->metrics.count * sizeof *t->samples);
    take(t->passes, &bytes, pass_count(x, v) * sizeof *t->passes);
    size_t length = t->counts.length = 0;
    take(&length, &bytes, sizeof length);
    text_append(&t->counts, bytes, length);
    bytes += length;
    t->has_same_output = *bytes++;
    t->status = (batch_status)*bytes++;
    take(t->error, &bytes, strlen(bytes) + 1);
  }
}

void counts_append(text* counts, uint32_t binding_index, const counter_set* counters) {
  for (uint32_t i = 0; i < counters->list.count; i++) {
    const counter* c = &counters->list.items[i];
    text_append(counts, (const char*)&binding_index, sizeof binding_index);
    text_append(counts, (const char*)&c->value, sizeof c->value);
    text_append(counts, c->name, strlen(c->name) + 1);
  }
}

void counts_sum(const text* counts, counter_set* sums, heap* h) {
  for (const char* at = counts->bytes; (size_t)(at - counts->bytes) < counts->length;) {
    uint32_t binding_index = 0;
    int64_t value = 0;
    take(&binding_index, &at, sizeof binding_index);
    take(&value, &at, sizeof value);
    counters_add(&sums[binding_index], h, at, value);
    at += strlen(at) + 1;
  }
}

bool trials_succeeded(const experiment* x, const trial* trials) {
  for (uint32_t v = 0; v < x->variants.count; v++) {
    if (*trials[v].error) return false;
  }
  return true;
}

static const char* message_of(const trial* t, bool of_error) {
  return of_error ? t->error : t->warnings;
}

uint32_t trials_alike(const experiment* x, const trial* trials, uint32_t variant, bool of_error) {
  const char* message = message_of(&trials[variant], of_error);
  uint32_t alike = 0;
  for (uint32_t v = 0; *message && v < x->variants.count; v++) {
    if (strcmp(message_of(&trials[v], of_error), message) != 0) continue;
    if (v < variant) return 0;
    alike |= 1U << v;
  }
  return alike;
}

// This allocates nothing, because a plugin may be the caller and no jump may cross a plugin's
// frames.
static void keep_diagnostic(void* user, const diagnostic* d) {
  trial* t = user;
  if (d->severity == DIAG_ERROR) t->status = BATCH_FAILED;
  char* kept = t->status == BATCH_DONE ? t->warnings : t->error;
  char line[32] = "";
  if (d->place.line) snprintf(line, sizeof line, "Line %u: ", d->place.line);
  size_t length = strlen(kept);
  snprintf(kept + length, AB_MESSAGE_SIZE - length, "%s%s%s", length ? "\n  " : "", line,
           d->message);
}

diag_sink trial_sink(trial* t) { return (diag_sink){.report = keep_diagnostic, .user = t}; }

bool trial_begin(trial* t, batch_task* task, uint32_t variant) {
  const batch_loss* loss = batch_enter_part(task, variant);
  if (!loss) return true;
  snprintf(t->error, sizeof t->error, "%s", loss->message);
  t->status = loss->status;
  return false;
}

void ab_add_letters(text* out, uint32_t variants) {
  for (; variants; variants &= variants - 1) {
    text_add_char(out, ab_letter((uint32_t)__builtin_ctz(variants)));
    if (variants & (variants - 1)) text_add(out, ", ");
  }
}

void trials_report(const experiment* x, const trial* trials, heap* h, diag_sink* sink) {
  for (int of_error = 0; of_error < 2; of_error++) {
    for (uint32_t v = 0; v < x->variants.count; v++) {
      uint32_t alike = trials_alike(x, trials, v, of_error);
      if (!alike) continue;
      text letters = {.heap = h};
      ab_add_letters(&letters, alike);
      diag_report(sink, of_error ? DIAG_ERROR : DIAG_WARNING, (diag_place){0}, "Under %s: %s",
                  text_string(&letters), message_of(&trials[v], of_error));
    }
  }
}
