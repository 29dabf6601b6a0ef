// For each kind of edit in turn, delta debugging finds the fewest places that must be spared. A
// candidate is made afresh from the module as it was when that search began, so nothing is undone.
#include "core/cli/reduce/reduce.h"

#include <string.h>

#include "core/host/codec/write.h"
#include "core/host/plugin/reduction.h"

// Code and struct members count for more than the rest, so that trading one for a constant is a
// gain. Every accepted module costs less than the last, so the search ends.
enum { CODE_WEIGHT = 4, MEMBER_WEIGHT = 8 };

// A search gives up after this many uninteresting modules in a row, as another edit may do better
// for now. The limit grows whenever a round gains little, until no search meets it.
enum { FIRST_PATIENCE = 16, PATIENCE_GROWTH = 4 };

typedef struct reducer {
  const reduction* job;
  heap* heap;
  word_vec best;
  uint64_t best_cost;
  arena rejected_words;
  hash_map uninteresting;
  uint64_t patience;
  bool gave_up;  // in this round

  // Of the present search.
  const plugin_export* edit;
  word_vec base;
  reduction_site_vec sites;
  uint64_t rejected_in_a_row;

  // Of the present candidate.
  heap scratch;
  const word_vec* spared;
  delta_verdict verdict;
} reducer;

static void assign(heap* h, word_vec* to, spvp_span words) {
  to->count = 0;
  vec_reserve(h, to, words.count);
  for (; to->count < words.count; to->count++) to->items[to->count] = words.items[to->count];
}

static spvp_span span_of(const word_vec* words) { return spvp_span_of(words->items, words->count); }

static uint64_t cost_of(spvp_span words) {
  uint64_t weight = 0;
  bool is_code = false;
  for (uint32_t at = BINARY_HEADER_WORDS, length; at < words.count; at += length) {
    uint32_t opcode = words.items[at] & SpvOpCodeMask;
    length = words.items[at] >> SpvWordCountShift;
    is_code |= opcode == SpvOpFunction;
    weight += (uint64_t)length * (is_code                     ? CODE_WEIGHT
                                  : opcode == SpvOpTypeStruct ? MEMBER_WEIGHT
                                                              : 1);
  }
  return weight << 32 | words.items[3];
}

// NULL if the words are no module, or with `in_full` no valid one.
static ir_module* lift(reducer* r, const word_vec* words, bool in_full) {
  diag_sink quiet = {0};
  binary* b = heap_zeroed(&r->scratch, 1, sizeof *b);
  binary_options reading = {.grammar = r->job->rules->grammar};
  if (!binary_decode(b, &r->scratch, words->items, words->count, &reading, &quiet)) return NULL;
  return (in_full ? validate_and_lift : validate_binary)(b, r->job->rules, &quiet);
}

static void find_sites(void* data) {
  reducer* r = data;
  ir_module* ir = lift(r, &r->base, false);
  if (ir) reduction_list_sites(ir, r->edit, r->heap, &r->sites);
}

static reduction_site_vec unspared_sites(reducer* r) {
  reduction_site_vec sites = {0};
  for (uint32_t i = 0, spared = 0; i < r->sites.count; i++) {
    if (spared < r->spared->count && r->spared->items[spared] == i) {
      spared++;
    } else {
      vec_push(&r->scratch, &sites, r->sites.items[i]);
    }
  }
  return sites;
}

static bool make_candidate(reducer* r, word_vec* words) {
  ir_module* ir = lift(r, &r->base, false);
  if (!ir) return false;
  ir->max_id_bound = r->job->rules->max_id_bound;
  reduction_site_vec sites = unspared_sites(r);
  pass_outcome outcome = reduction_apply(ir, r->edit, &sites);
  if (outcome == PASS_CHANGED) write_module(ir, words);
  if (outcome == PASS_UNCHANGED) assign(&r->scratch, words, span_of(&r->base));
  return words->items != NULL;
}

static delta_verdict judge(reducer* r, const word_vec* words) {
  size_t size = words->count * sizeof(uint32_t);
  if (words->count == r->best.count && !memcmp(words->items, r->best.items, size))
    return DELTA_INTERESTING;
  uint64_t cost = cost_of(span_of(words));
  if (cost >= r->best_cost || hash_map_get_bytes(&r->uninteresting, words->items, size) ||
      !lift(r, words, true))
    return DELTA_UNINTERESTING;
  delta_verdict verdict = r->job->judge(r->job->user, span_of(words), r->edit->name);
  r->rejected_in_a_row = verdict == DELTA_UNINTERESTING ? r->rejected_in_a_row + 1 : 0;
  if (verdict == DELTA_INTERESTING) {
    assign(r->heap, &r->best, span_of(words));
    r->best_cost = cost;
    // Later candidates are made from this one, so those remembered will hardly come up again.
    hash_map_free(&r->uninteresting);
    r->uninteresting = (hash_map){.heap = r->heap};
    arena_reset(&r->rejected_words);
  } else {
    const char* key = arena_string(&r->rejected_words, (const char*)words->items, size);
    *hash_map_slot_bytes(&r->uninteresting, key, size) = 1;
  }
  return verdict;
}

static void try_candidate(void* data) {
  reducer* r = data;
  word_vec words = {0};
  r->verdict = make_candidate(r, &words) ? judge(r, &words) : DELTA_UNINTERESTING;
}

typedef struct errand {
  reducer* r;
  void (*body)(void* r);
  bool finished;
} errand;

static void run_errand(void* data) {
  errand* e = data;
  e->finished = heap_guard(&e->r->scratch, e->body, e->r) && !e->r->scratch.has_refused;
}

// Frees the scratch heap afterwards, whichever of the two heaps runs out.
static void with_scratch(reducer* r, void (*body)(void* r)) {
  errand e = {r, body, false};
  heap_guard(r->heap, run_errand, &e);
  heap_release(&r->scratch);
  r->scratch = (heap){0};
  if (!e.finished) heap_exhausted(r->heap);
}

static delta_verdict test_spared(void* user, word_vec* spared) {
  reducer* r = user;
  if (r->rejected_in_a_row == r->patience) return DELTA_STOP;
  r->spared = spared;
  with_scratch(r, try_candidate);
  return r->verdict;
}

static bool search(reducer* r) {
  assign(r->heap, &r->base, span_of(&r->best));
  r->sites.count = 0;
  r->rejected_in_a_row = 0;
  with_scratch(r, find_sites);
  word_vec spared = {0};
  for (uint32_t i = 0; i < r->sites.count; i++) vec_push(r->heap, &spared, i);
  r->gave_up |= !delta_minimise(&spared, r->heap, test_spared, r);
  vec_free(r->heap, &spared);
  return r->verdict != DELTA_STOP;
}

bool reduce_module(const reduction* job, spvp_span words, heap* h) {
  reducer r = {.job = job,
               .heap = h,
               .best_cost = cost_of(words),
               .patience = FIRST_PATIENCE,
               .rejected_words = {.heap = h},
               .uninteresting = {.heap = h}};
  assign(h, &r.best, words);
  for (uint64_t before = 0; r.best_cost != before || r.gave_up;) {
    if (r.best_cost > before - before / 8 && r.gave_up) r.patience *= PATIENCE_GROWTH;
    r.gave_up = false;
    before = r.best_cost;
    for (uint32_t i = 0; i < job->edits.count; i++) {
      r.edit = job->edits.items[i];
      if (!search(&r)) return false;
    }
  }
  return true;
}
