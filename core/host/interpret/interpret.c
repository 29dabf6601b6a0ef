// Runs two modules side by side on many inputs and gives a verdict, or one on a caller's buffers.
#include <stdio.h>
#include <string.h>

#include "core/host/interpret/machine.h"

enum {
  MEMORY_LIMIT = 768 << 20,  // bytes for one run of both modules
  RUN_BUDGET = 1 << 20,      // steps for the original
  WORKGROUP_BUDGET = 1 << 24,
  JOB_BUDGET = 1 << 30,
  SLOWDOWN = 16,           // the changed module may take this many times the original's steps
  ENOUGH_STEPS = 1 << 23,  // after which no further run starts, once one has been compared
  MOST_STEPS = 1 << 25,    // or even if none has
  MOST_RUNS = 4 * INTERPRET_DEFAULT_RUNS,
};

typedef struct trial {
  heap heap;  // of the current run
  const ir_module *original, *changed;
  const equiv_options* options;
  equiv_report* report;
  bool* reached;  // by the original's handles

  spvp_inst subject, counterpart;
  uint32_t subject_index, run, compared_runs;
  uint64_t steps;
  bool differs;
  bool is_suspect;                   // in some run, only the changed module ran out of steps
  char reason[INTERPRET_TEXT_SIZE];  // the difference, or why the first run gave no evidence
} trial;

static bool is_same_subject(const spvp_module* a, spvp_inst in_a, const spvp_module* b,
                            spvp_inst in_b) {
  return spvp_opcode(a, in_a) == spvp_opcode(b, in_b) &&
         (spvp_opcode(a, in_a) == SpvOpFunction ||
          spvp_operand(a, in_a, 0) == spvp_operand(b, in_b, 0)) &&
         !strcmp(subject_name(a, in_a), subject_name(b, in_b));
}

// Subjects mostly keep their order, so the search starts after the last match.
static spvp_inst find_counterpart(const trial* t) {
  const spvp_module* m = &t->changed->view;
  spvp_inst other = t->counterpart;
  do {
    other = subject_after(m, other);
    if (other && is_same_subject(&t->original->view, t->subject, m, other)) return other;
  } while (other != t->counterpart);
  return 0;
}

static void count_blocks(trial* t, const machine* original) {
  for (uint32_t i = 0; i < original->m->handle_bound; i++) {
    t->report->reached_blocks += original->slots[i].reached && !t->reached[i];
    t->reached[i] |= original->slots[i].reached;
  }
}

// Says in `out` what the run found, unless it found agreement.
static void judge(trial* t, machine* a, machine* b, text* out) {
  const char* name = subject_name(a->m, t->subject);
  if (a->stop) {
    text_format(out, "No run of '%s' could be compared. In the first, the original ", name);
    describe_stop(a, out);
    return;
  }
  b->budget = a->steps * SLOWDOWN + RUN_BUDGET;
  machine_run(b);
  t->differs = b->stop == STOP_UNDEFINED;
  if (b->stop) {
    text_format(out, "The original '%s' runs to its end, but the changed one ", name);
    describe_stop(b, out);
    return;
  }
  comparison c = compare_runs(a, b);
  t->differs = c.differs;
  if (c.differs) {
    text_format(out, "'%s' gives another result.", name);
    describe_difference(a, &c, out);
  } else if (c.unsure && !c.agreed) {
    text_format(out, "Rounding, infinities or NaNs could change every result of '%s'.", name);
  } else {
    t->compared_runs++;
    count_blocks(t, a);
  }
}

// NULL if there is no history, or no room in it for this run.
static uint8_t* wasted_by_run(const trial* t) {
  equiv_history* history = t->options->history;
  uint64_t index = (uint64_t)t->subject_index * MOST_RUNS + t->run;
  return history && index < sizeof history->wasted ? &history->wasted[index] : NULL;
}

static void run_both(void* data) {
  trial* t = data;
  uint8_t* wasted = wasted_by_run(t);
  if (wasted && *wasted) {
    t->steps += (uint64_t)*wasted * RUN_BUDGET;
    return;
  }
  stimulus inputs = {.seed = mix(t->options->seed, t->run),
                     .exact_floats = t->options->exact_floats,
                     .drawn_bytes = &(hash_map){.heap = &t->heap}};
  stimulus_choose(&inputs, &t->heap, &t->original->view, &t->changed->view, t->run,
                  t->options->may_specialise);
  if (inputs.aliases)
    inputs.aliased_arguments = subject_aliasable_arguments(&t->original->view, t->subject);
  machine a = {.heap = &t->heap, .ir = t->original, .inputs = &inputs, .subject = t->subject};
  machine b = {.heap = &t->heap, .ir = t->changed, .inputs = &inputs, .subject = t->counterpart};
  b.original = &a;
  a.budget = inputs.whole_workgroups ? WORKGROUP_BUDGET : RUN_BUDGET;
  machine_run(&a);
  if (wasted && a.stop == STOP_BUDGET) *wasted = a.budget / RUN_BUDGET;
  text out = {.heap = &t->heap};
  judge(t, &a, &b, &out);
  // An overrun counts only against an alarm, as many shaders measure an array and then trust an
  // index.
  if ((t->differs || b.stop == STOP_BUDGET) && memory_was_overrun(&a)) {
    t->differs = false;
    b.stop = STOP_NONE;
    out = (text){.heap = &t->heap};
    text_format(&out,
                "No run of '%s' could be compared. In the first, the original accesses a runtime "
                "array past its length.",
                subject_name(a.m, t->subject));
  }
  if (t->differs) count_blocks(t, &a);
  t->steps += a.steps + b.steps + a.m->handle_bound;
  bool is_telling = t->differs || b.stop == STOP_BUDGET;
  t->is_suspect |= b.stop == STOP_BUDGET;
  if (is_telling) describe_inputs(&a, &out);
  if (is_telling || !*t->reason) {
    snprintf(t->reason, sizeof t->reason, "%s", text_string(&out));
  }
}

static bool wants_another_run(const trial* t) {
  if (t->differs) return false;
  if (t->options->runs) return t->run < t->options->runs;
  if (t->compared_runs || t->is_suspect)
    return t->run < INTERPRET_DEFAULT_RUNS && t->steps < ENOUGH_STEPS;
  return t->run < MOST_RUNS && t->steps < MOST_STEPS;
}

static equiv_verdict try_subject(trial* t) {
  t->counterpart = find_counterpart(t);
  if (!t->counterpart) {
    snprintf(t->reason, sizeof t->reason, "The changed module lacks '%s'.",
             subject_name(&t->original->view, t->subject));
    return EQUIV_DIFFERENT;
  }
  t->run = t->compared_runs = 0;
  t->steps = 0;
  *t->reason = '\0';
  t->is_suspect = false;
  for (; wants_another_run(t); t->run++) {
    t->heap = (heap){.limit = MEMORY_LIMIT};
    if (!heap_guard(&t->heap, run_both, t)) {
      snprintf(t->reason, sizeof t->reason, "A run needs more memory than the interpreter allows.");
      t->steps += MOST_STEPS / 4;
    }
    t->steps += t->heap.peak / sizeof(uint32_t);  // filling large values is work too
    t->report->lacked_memory |= t->heap.system_has_refused;
    heap_release(&t->heap);
  }
  t->report->runs += t->run;
  t->report->compared_runs += t->compared_runs;
  if (t->differs) return EQUIV_DIFFERENT;
  if (!*t->reason) snprintf(t->reason, sizeof t->reason, "No run ends within the step budget.");
  return t->compared_runs && !t->is_suspect ? EQUIV_SAME : EQUIV_UNDECIDED;
}

static void conclude(equiv_report* report, equiv_verdict verdict, const char* reason) {
  report->verdict = verdict;
  snprintf(report->text, sizeof report->text, "%s", reason);
}

void interpret_equiv(const ir_module* original, const ir_module* changed,
                     const equiv_options* options, equiv_report* report) {
  const spvp_module* m = &original->view;
  *report = (equiv_report){0};
  spvp_foreach_function (m, function) {
    spvp_foreach_block (m, function, block) report->blocks++;
  }
  heap own = {0};
  trial t = {.original = original, .changed = changed, .options = options, .report = report};
  t.reached = heap_try_resize(&own, NULL, m->handle_bound * sizeof *t.reached);
  if (!t.reached) {
    conclude(report, EQUIV_UNDECIDED, "Out of memory.");
    report->lacked_memory = true;
    return;
  }
  memset(t.reached, 0, m->handle_bound * sizeof *t.reached);
  if (!subject_after(m, 0)) {
    conclude(report, EQUIV_UNDECIDED, "The original has no entry point or exported function.");
  }
  while (report->verdict != EQUIV_DIFFERENT && (t.subject = subject_after(m, t.subject))) {
    equiv_verdict verdict = try_subject(&t);
    bool may_hang = verdict == EQUIV_UNDECIDED && t.is_suspect;
    if (verdict == EQUIV_DIFFERENT || may_hang ||
        (verdict == EQUIV_UNDECIDED && !report->verdict)) {
      conclude(report, verdict, t.reason);
      report->may_hang = may_hang;
    }
    t.subject_index++;
  }
  heap_release(&own);
}

static void write_back(const machine* x) {
  for (uint32_t i = 0; i < x->pages.count; i++) {
    const page* p = x->pages.items[i];
    const given* buffer = x->objects.items[p->object].contents;
    for (uint32_t at = 0; buffer && at < PAGE_BYTES; at++) {
      scalar s = p->bytes[at];
      if (!s.form || s.doubt & DOUBT_UNDEFINED) continue;
      if ((p->offset + at) / sizeof(uint32_t) >= buffer->word_count) continue;
      ((uint8_t*)buffer->words)[p->offset + at] = s.bits >> 8 * p->positions[at];
    }
  }
  const given* target = input_given(x, GIVEN_TARGET, 0);
  for (uint32_t i = 0; target && i < x->outputs.count; i++) {
    observation o = x->outputs.items[i];
    uint64_t word = (o.place.invocation - 1) * UINT64_C(4) + o.place.offset;
    if (o.place.kind != PLACE_LOCATION || o.place.number || word >= target->word_count) continue;
    target->words[word] = o.value.bits;
  }
}

typedef struct single_run {
  machine machine;
  interpret_job* job;
} single_run;

static void run_job(void* data) {
  single_run* r = data;
  machine* x = &r->machine;
  machine_run(x);
  r->job->used_stand_ins = x->used_stand_ins;
  text out = {.heap = x->heap};
  if (x->stop) {
    text_add(&out, "The module ");
    describe_stop(x, &out);
  } else {
    write_back(x);
  }
  snprintf(r->job->reason, sizeof r->job->reason, "%s", text_string(&out));
}

bool interpret_run(const ir_module* ir, interpret_job* job) {
  heap own = {.limit = MEMORY_LIMIT};
  stimulus inputs = {.exact_floats = true, .drawn_bytes = &(hash_map){.heap = &own}, .job = job};
  spvp_inst subject = spvp_first(&ir->view, SPVP_ENTRY_POINTS);
  single_run r = {
      {.heap = &own, .ir = ir, .inputs = &inputs, .subject = subject, .budget = JOB_BUDGET}, job};
  snprintf(job->reason, sizeof job->reason, "%s",
           subject ? "Out of memory." : "The module has no entry point.");
  if (subject) heap_guard(&own, run_job, &r);
  heap_release(&own);
  return !*job->reason;
}
