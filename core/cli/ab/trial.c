// What a worker is told of an experiment, and how what it learns of a module reaches the parent.
#include <math.h>
#include <string.h>

#include "core/cli/ab/internal.h"

void ab_transfer_experiment(archive* ar, experiment** pointer) {
  if (ar->is_reading) *pointer = ARENA_NEW(ar->arena, experiment, 1);
  experiment* x = *pointer;
  ARCHIVE_VEC(ar, &x->variants);
  for (uint32_t v = 0; v < x->variants.count; v++) {
    ab_variant* variant = &x->variants.items[v];
    archive_string(ar, &variant->label);
    ARCHIVE_VALUE(ar, variant->kind);
    pipeline_transfer(ar, &variant->pipeline);
    archive_string(ar, &variant->source);
    archive_strings(ar, &variant->files);
  }
  archive_strings(ar, &x->corpus.paths);
  suite_transfer(ar, &x->suite);
  ARCHIVE_VALUE(ar, x->repeats);
  ARCHIVE_VALUE(ar, x->time_metric);
  ARCHIVE_VALUE(ar, x->seed);
  ARCHIVE_VALUE(ar, x->timeout);
  ARCHIVE_VALUE(ar, x->choice.goal);
  ARCHIVE_VEC(ar, &x->choice.limits);
  archive_bytes(ar, x->choice.limits.items, x->choice.limits.count * sizeof(metric_limit));
  archive_strings(ar, &x->choice.outputs);
  archive_strings(ar, &x->choice.extra_names);
}

static uint32_t pass_count(const experiment* x, uint32_t variant) {
  return ab_bindings(&x->variants.items[variant]).count;
}

trial* trials_create(const experiment* x, arena* a) {
  trial* trials = ARENA_NEW(a, trial, x->variants.count);
  for (uint32_t v = 0; v < x->variants.count; v++) {
    trials[v].status = BATCH_DONE;
    trials[v].counts.heap = trials[v].changes.heap = a->heap;
    trials[v].samples = ARENA_RAW(a, sample, x->suite.metrics.count);
    trials[v].passes = ARENA_NEW(a, pass_tally, pass_count(x, v));
    for (uint32_t m = 0; m < x->suite.metrics.count; m++)
      trials[v].samples[m] = (sample){NAN, NAN, NAN};
  }
  return trials;
}

static void pack_text(text* out, const text* part) {
  text_append(out, (const char*)&part->length, sizeof part->length);
  text_append(out, part->bytes, part->length);
}

void trials_pack(const experiment* x, const trial* trials, text* out) {
  for (uint32_t v = 0; v < x->variants.count; v++) {
    const trial* t = &trials[v];
    text_append(out, (const char*)t->samples, x->suite.metrics.count * sizeof *t->samples);
    text_append(out, (const char*)t->passes, pass_count(x, v) * sizeof *t->passes);
    pack_text(out, &t->counts);
    pack_text(out, &t->changes);
    text_add_char(out, (char)t->chosen);
    text_add_char(out, (char)t->has_same_output);
    text_add_char(out, (char)t->status);
    text_append(out, t->error, strlen(t->error) + 1);
    text_add_char(out, (char)t->driver_status);
    text_append(out, t->driver_error, strlen(t->driver_error) + 1);
  }
}

static void take(void* to, const char** bytes, size_t size) {
  memcpy(to, *bytes, size);
  *bytes += size;
}

static void take_text(text* to, const char** bytes) {
  size_t length = to->length = 0;
  take(&length, bytes, sizeof length);
  text_append(to, *bytes, length);
  *bytes += length;
}

void trials_unpack(const experiment* x, trial* trials, const char* bytes) {
  for (uint32_t v = 0; v < x->variants.count; v++) {
    trial* t = &trials[v];
    take(t->samples, &bytes, x->suite.metrics.count * sizeof *t->samples);
    take(t->passes, &bytes, pass_count(x, v) * sizeof *t->passes);
    take_text(&t->counts, &bytes);
    take_text(&t->changes, &bytes);
    t->chosen = (unsigned char)*bytes++;
    t->has_same_output = *bytes++;
    t->status = (batch_status)*bytes++;
    take(t->error, &bytes, strlen(bytes) + 1);
    t->driver_status = (batch_status)*bytes++;
    take(t->driver_error, &bytes, strlen(bytes) + 1);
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

bool trials_have_same_output(const trial* a, const trial* b) {
  const measurement *left = &a->output, *right = &b->output;
  return !*a->error && !*b->error && left->word_count == right->word_count &&
         !memcmp(left->words, right->words, left->word_count * sizeof *left->words);
}

bool trials_mismatch(const experiment* x, const trial* trials) {
  bool any_compiled = false, any_failed = false;
  for (uint32_t v = 0; v < x->variants.count; v++) {
    any_compiled |= trials[v].driver_status == BATCH_DONE;
    any_failed |= *trials[v].driver_error != '\0';
  }
  return any_compiled && any_failed;
}

static const char* message_of(const trial* t, trial_message which) {
  if (which == TRIAL_DRIVER_ERROR) return t->driver_error;
  return which == TRIAL_ERROR ? t->error : t->warnings;
}

uint32_t trials_alike(const experiment* x, const trial* trials, uint32_t variant,
                      trial_message which) {
  const char* message = message_of(&trials[variant], which);
  uint32_t alike = 0;
  for (uint32_t v = 0; *message && v < x->variants.count; v++) {
    if (strcmp(message_of(&trials[v], which), message) != 0) continue;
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

void trials_report(const experiment* x, const trial* trials, heap* h, diag_sink* sink) {
  trial_message last = trials_mismatch(x, trials) ? TRIAL_DRIVER_ERROR : TRIAL_ERROR;
  for (trial_message which = TRIAL_WARNINGS; which <= last; which++) {
    for (uint32_t v = 0; v < x->variants.count; v++) {
      uint32_t alike = trials_alike(x, trials, v, which);
      if (!alike) continue;
      text labels = {.heap = h};
      ab_add_labels(&labels, x, alike);
      diag_report(sink, which == TRIAL_WARNINGS ? DIAG_WARNING : DIAG_ERROR, (diag_place){0},
                  "Under %s: %s", text_string(&labels), message_of(&trials[v], which));
    }
  }
}
