// Runs Z3 on a script of many queries, because starting it takes longer than most of them. Each
// query starts from a fresh state, and is limited by Z3's count of its own steps, so the answer
// depends neither on the other queries nor on the speed of the machine.
#include "core/cli/rules/solver.h"

#include <inttypes.h>
#include <string.h>

#include "core/cli/system/process.h"

enum {
  QUERIES_PER_RUN = 64,
  // Only for a Z3 that fails to count its steps. It is many times what a run of hard queries takes.
  SECONDS_PER_RUN = 600,
  MEGABYTES = 4096,
};

// Sums of products are put in a normal form first, since a circuit for a product defeats the
// solver.
#define NORMALISE "(using-params simplify :som true :hoist_mul false)"

#define SPLIT_CASES \
  "(using-params split-clause :split_largest_clause true) simplify propagate-values"

static const struct {
  const char* tactic;
  uint32_t steps;
} STRATEGIES[] = {
    [SMT_BIT_VECTORS] = {"(then " NORMALISE " qfbv)", 20000000},
    [SMT_FLOATS] = {"qffpbv", 10000000},
    [SMT_REALS] = {"default", 500000},
};

#define START_MARK "query\n"
#define END_MARK "\nend\n"

static void add_query(const solver* s, text* script, const smt_query* q) {
  uint64_t steps = (uint64_t)STRATEGIES[q->theory].steps * s->effort;
  text_format(script, "(echo \"query\")\n%s(set-option :rlimit %" PRIu64 ")\n", q->assertions,
              steps < UINT32_MAX ? steps : UINT32_MAX);
  text_format(script, "(check-sat-using (then %s %s))\n(set-option :rlimit 0)\n",
              q->has_cases ? SPLIT_CASES : "skip", STRATEGIES[q->theory].tactic);
  text_format(script, "%s(echo \"end\")\n(reset)\n", q->requests);
}

static bool skip_prefix(const char** at, const char* prefix) {
  bool has_prefix = !strncmp(*at, prefix, strlen(prefix));
  if (has_prefix) *at += strlen(prefix);
  return has_prefix;
}

// Z3 skips a command that it cannot read, so an answer counts only if nothing came before it.
static bool read_answer(const solver* s, const char* at, const char* end, solver_task* task) {
  bool has_started = skip_prefix(&at, START_MARK);
  if (has_started && skip_prefix(&at, "unsat\n")) {
    task->answer = SOLVER_UNSATISFIABLE;
  } else if (has_started && skip_prefix(&at, "sat\n")) {
    task->answer = SOLVER_SATISFIABLE;
    task->model = arena_string(s->arena, at, (size_t)(end - at));
  } else if (!has_started || !skip_prefix(&at, "unknown\n")) {
    diag_error(s->sink, "z3 gave no answer. It printed: %.*s", (int)strcspn(at, "\n"), at);
    return false;
  }
  return true;
}

static bool read_output(const solver* s, const char* path, file_contents* output) {
  if (!file_read(s->arena->heap, path, output, s->sink)) return false;
  size_t length = 0;
  for (size_t i = 0; i < output->size; i++) {
    if (output->bytes[i] != '\r') output->bytes[length++] = output->bytes[i];
  }
  output->bytes[length] = 0;
  return true;
}

// Returns how many tasks are done, or 0 after reporting an error.
static uint32_t read_answers(const solver* s, const char* output, const process_result* result,
                             solver_task* tasks, uint32_t count) {
  uint32_t done = 0;
  for (const char* end; done < count && (end = strstr(output, END_MARK)); done++) {
    end += strlen(END_MARK);
    if (!read_answer(s, output, end, &tasks[done])) return 0;
    output = end;
  }
  if (done == count) return done;
  // A query in which Z3 crashes, or runs out of time or memory, stays without an answer.
  if (skip_prefix(&output, START_MARK)) return done + 1;
  diag_error(s->sink, "z3 %s before it had answered. %s", process_describe(s->arena, result),
             result->output);
  return 0;
}

static uint32_t run_once(const solver* s, solver_task* tasks, uint32_t count) {
  heap* h = s->arena->heap;
  const char* script_path = arena_format(s->arena, "%s/queries.smt2", s->folder);
  const char* output_path = arena_format(s->arena, "%s/answers.txt", s->folder);
  text script = {.heap = h};
  for (uint32_t i = 0; i < count; i++) add_query(s, &script, &tasks[i].query);
  bool is_written = file_write(script_path, script.bytes, script.length, s->sink);
  text_free(&script);
  if (!is_written) return 0;
  const char* memory = arena_format(s->arena, "-memory:%d", MEGABYTES);
  const char* words[] = {"z3",        "-smt2", memory, "pp.decimal=true", "pp.decimal_precision=30",
                         script_path, NULL};
  process_result result;
  process_run(&result, &(process_launch){.words = words, .output_path = output_path},
              SECONDS_PER_RUN * s->effort);
  if (result.end == PROCESS_NOT_STARTED) {
    diag_error(s->sink, "Cannot start z3: %s. Install Z3 and put it on PATH, or leave out --prove.",
               strerror(result.code));
    return 0;
  }
  file_contents output;
  if (!read_output(s, output_path, &output)) return 0;
  uint32_t done = read_answers(s, output.bytes, &result, tasks, count);
  heap_free(h, output.bytes);
  return done;
}

static bool run_all(const solver* s, solver_task* tasks, uint32_t count) {
  while (count) {
    uint32_t done = run_once(s, tasks, count < QUERIES_PER_RUN ? count : QUERIES_PER_RUN);
    if (!done) return false;
    tasks += done;
    count -= done;
  }
  return true;
}

// Solves those of the tasks that are not yet known to be unsatisfiable, or else their abstractions.
static bool solve_open_tasks(const solver* s, solver_task* tasks, uint32_t count,
                             bool is_abstract) {
  solver_task* open = ARENA_NEW(s->arena, solver_task, count);
  uint32_t* origins = ARENA_NEW(s->arena, uint32_t, count);
  uint32_t open_count = 0;
  for (uint32_t i = 0; i < count; i++) {
    smt_query query = tasks[i].query;
    if (is_abstract) query.assertions = query.abstraction;
    if (!query.assertions || tasks[i].answer == SOLVER_UNSATISFIABLE) continue;
    origins[open_count] = i;
    open[open_count++].query = query;
  }
  if (!run_all(s, open, open_count)) return false;
  for (uint32_t i = 0; i < open_count; i++) {
    tasks[origins[i]].answer = open[i].answer;
    tasks[origins[i]].model = open[i].model;
  }
  return true;
}

bool solver_solve(const solver* s, solver_task* tasks, uint32_t count) {
  return solve_open_tasks(s, tasks, count, true) && solve_open_tasks(s, tasks, count, false);
}
