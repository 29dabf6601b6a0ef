// Chooses the candidates that are worth a place in the buffer.
//
// Loading a value saves its own work, and its share of each input that the shader then no longer
// needs. A needed value that is not worth loading makes its inputs needed. That lowers the savings
// of their other users, so the choice is repeated until nothing more becomes needed.
#include <stdlib.h>

#include "plugins/uniforms/uniforms.h"

enum {
  MOST_ROUNDS = 16,
  // A shader that uses the buffer at all has to fetch its descriptor, and wait for that.
  WORK_OF_BINDING = 4 * OPERATION,
};

static uint32_t bytes_of(const spvp_module* m, const candidate* c) {
  spvp_type type = spvp_type_of(m, c->inst);
  uint32_t lanes = spvp_lanes(m, spvp_column_type(m, type));
  return columns_of(m, type) * (lanes == 3 ? 4 : lanes) * 4;
}

static bool may_be_stored(const spvp_module* m, spvp_type type) {
  spvp_type column = spvp_column_type(m, type);
  return spvp_opcode(m, type) == SpvOpTypeBool ||
         (spvp_width(m, column) == 32 && spvp_lanes(m, column) <= 4);
}

static int64_t gain_of(const spvp_module* m, const candidate* c) {
  return (int64_t)c->saving - work_of_loading(m, spvp_type_of(m, c->inst));
}

// What only rearranges values is left to the shader, so that no value is in the buffer twice.
static bool is_worth_loading(const spvp_module* m, const candidate* c) {
  return !c->is_barred && c->reads_memory && spvp_opcode(m, c->inst) != SpvOpLoad &&
         may_be_stored(m, spvp_type_of(m, c->inst)) && work_of(m, c->inst) && gain_of(m, c) > 0;
}

static void find_savings(const precomputation* p) {
  spvp_foreach_item (p->candidates, candidate, c) {
    c->saving = c->reads_memory ? work_of(p->m, c->inst) : 0;
    spvp_foreach_input (p->m, c->inst, input) {
      const candidate* earlier = candidate_of(p, input);
      if (earlier && !earlier->is_needed) c->saving += earlier->saving / earlier->use_count;
    }
  }
}

// Returns whether more has become needed.
static bool decide(const precomputation* p) {
  bool needs_more = false;
  for (uint32_t i = p->candidates.count; i--;) {
    candidate* c = &p->candidates.items[i];
    c->is_chosen = c->is_needed && is_worth_loading(p->m, c);
    if (!c->is_needed || c->is_chosen) continue;
    spvp_foreach_input (p->m, c->inst, input) {
      candidate* earlier = candidate_of(p, input);
      if (earlier && !earlier->is_needed) needs_more = earlier->is_needed = true;
    }
  }
  return needs_more;
}

static void settle(const precomputation* p) {
  uint32_t rounds = 0;
  do {
    find_savings(p);
  } while (decide(p) && ++rounds < MOST_ROUNDS);
}

typedef struct ranking {
  int64_t gain_per_byte;
  uint32_t index;
} ranking;

static int compare_rankings(const void* first, const void* second) {
  const ranking *a = first, *b = second;
  if (a->gain_per_byte != b->gain_per_byte) return a->gain_per_byte > b->gain_per_byte ? -1 : 1;
  return a->index < b->index ? -1 : a->index > b->index;
}

// Bars all but the best of the chosen values that fit.
static void fit_into(const precomputation* p, uint32_t room) {
  SPVP_VECTOR(ranking) chosen = {0};
  for (uint32_t i = 0; i < p->candidates.count; i++) {
    candidate* c = &p->candidates.items[i];
    c->is_barred = true;
    uint32_t bytes = c->is_chosen ? bytes_of(p->m, c) : 0;
    if (bytes) spvp_append(p->m, &chosen, (ranking){gain_of(p->m, c) / bytes, i});
  }
  if (chosen.count) qsort(chosen.items, chosen.count, sizeof *chosen.items, compare_rankings);
  spvp_foreach_item (chosen, ranking, r) {
    candidate* c = &p->candidates.items[r->index];
    c->is_barred = bytes_of(p->m, c) > room;
    if (!c->is_barred) room -= bytes_of(p->m, c);
  }
}

static void mark_what_the_fill_runs(const precomputation* p) {
  for (uint32_t i = p->candidates.count; i--;) {
    candidate* c = &p->candidates.items[i];
    c->is_in_fill |= c->is_chosen;
    spvp_foreach_input (p->m, c->inst, input) {
      candidate* earlier = candidate_of(p, input);
      if (earlier) earlier->is_in_fill |= c->is_in_fill;
    }
  }
}

void choose(precomputation* p) {
  spvp_module* m = p->m;
  if (m->failed) return;
  spvp_foreach_item (p->candidates, candidate, c) {
    spvp_foreach_user (m, c->inst, user) {
      c->use_count++;
      c->is_needed |= !candidate_of(p, user);
    }
  }
  settle(p);
  fit_into(p, (uint32_t)spvp_get_option(m, "max-size")->integer / 16 * 16);
  settle(p);
  int64_t gain = 0;
  spvp_foreach_item (p->candidates, candidate, c) gain += c->is_chosen ? gain_of(m, c) : 0;
  spvp_foreach_item (p->candidates, candidate, c) c->is_chosen &= gain > WORK_OF_BINDING;
  mark_what_the_fill_runs(p);
}
