// Makes a query of each typing of each rule. It goes from narrow widths to wide ones, and spends
// nothing more on a rule once the solver has given up on it.
#include "core/cli/rules/prove.h"

#include <string.h>

#include "core/host/support/hash_map.h"
#include "core/host/support/vec.h"

// A rule with more ways to choose its types is only tested. Rules are taken in groups of about as
// many queries, which bounds the memory.
enum { MAX_TYPINGS = 1024 };

// One typing of a rule. Typings that give the same query, as real numbers do, share a task.
typedef struct obligation {
  uint32_t rule, typing, task;
} obligation;

typedef struct prover {
  const solver* solver;
  const spvp_rule_set* set;
  rule_proof* proofs;
  VEC(obligation) obligations;
  VEC(solver_task) tasks;
  hash_map task_numbers;  // from a query's assertions to its task's index plus 1
} prover;

static uint32_t main_width(const rule_instance* r) {
  for (uint32_t i = 0; i <= r->rule->pattern; i++) {
    if (r->types[i] != SPVP_RULE_BOOL) return rules_width_of(r->types[i]);
  }
  return 1;
}

static void add_obligation(prover* p, uint32_t rule, uint32_t typing, const rule_instance* r) {
  arena* a = p->solver->arena;
  smt_query query = smt_encode(a, r);
  uint32_t* number =
      hash_map_slot_bytes(&p->task_numbers, query.assertions, strlen(query.assertions));
  if (!*number) {
    vec_push(a->heap, &p->tasks, (solver_task){.query = query});
    *number = p->tasks.count;
  }
  vec_push(a->heap, &p->obligations, (obligation){rule, typing, *number - 1});
}

// The width counts as proved until one of its obligations is not met.
static void add_obligations(prover* p, uint32_t index, uint32_t width) {
  const spvp_rule* rule = &p->set->rules[index];
  rule_proof* proof = &p->proofs[index];
  uint32_t count = rule_typing_count(rule);
  if (rule_is_refuted(&proof->finding)) return;
  for (uint32_t typing = 0; typing < count; typing++) {
    rule_instance r;
    if (!rule_instantiate(p->set, rule, typing, &r) || main_width(&r) != width) continue;
    smt_theory theory = smt_theory_of(&r);
    bool has_given_up = (proof->widths[theory] ^ proof->proved_widths[theory]) != 0;
    proof->widths[theory] |= width;
    if (has_given_up || count > MAX_TYPINGS) continue;
    proof->proved_widths[theory] |= width;
    add_obligation(p, index, typing, &r);
  }
}

// The solver's values are computed again with the host's arithmetic. That shows what went wrong,
// and discards those that rest on a function which the solver does not know.
static void read_verdict(prover* p, obligation o, uint32_t width) {
  const solver_task* task = &p->tasks.items[o.task];
  rule_proof* proof = &p->proofs[o.rule];
  if (task->answer == SOLVER_UNSATISFIABLE) return;
  proof->proved_widths[task->query.theory] &= ~width;
  if (task->answer == SOLVER_UNKNOWN || rule_is_refuted(&proof->finding)) return;
  rule_finding f = {0};
  rule_instantiate(p->set, &p->set->rules[o.rule], o.typing, &f.instance);
  f.values = rule_first_case(&f.instance);
  if (smt_read_model(&f.instance, task->model, &f.values)) {
    f.outcome = rule_evaluate(&f.instance, &f.values);
  }
  if (rule_is_refuted(&f)) proof->finding = f;
  proof->is_disputed |= task->query.is_exact && !rule_is_refuted(&f);
}

// Proves rules from `*next` on, until it has enough queries for one group.
static bool prove_group(prover* p, uint32_t* next, uint32_t width) {
  arena mark = *p->solver->arena;
  p->task_numbers = (hash_map){.heap = mark.heap};
  p->obligations.count = p->tasks.count = 0;
  while (*next < p->set->rule_count && p->obligations.count < MAX_TYPINGS) {
    add_obligations(p, (*next)++, width);
  }
  bool is_solved = solver_solve(p->solver, p->tasks.items, p->tasks.count);
  for (uint32_t i = 0; is_solved && i < p->obligations.count; i++) {
    read_verdict(p, p->obligations.items[i], width);
  }
  hash_map_free(&p->task_numbers);
  arena_rewind(p->solver->arena, mark);
  return is_solved;
}

bool rules_prove(const solver* s, const spvp_rule_set* set, rule_proof* proofs) {
  static const uint8_t widths[] = {1, 8, 16, 32, 64};
  prover p = {.solver = s, .set = set, .proofs = proofs};
  bool is_usable = true;
  for (size_t i = 0; i < COUNT_OF(widths); i++) {
    for (uint32_t next = 0; is_usable && next < set->rule_count;) {
      is_usable = prove_group(&p, &next, widths[i]);
    }
  }
  vec_free(s->arena->heap, &p.obligations);
  vec_free(s->arena->heap, &p.tasks);
  return is_usable;
}
