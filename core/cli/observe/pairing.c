// Pairs ids from the most certain evidence to the least:
//   1. Globals and functions that are alone on each side with their content, name or decorations.
//   2. The instructions of paired functions that line up.
//   3. What paired instructions have as the same operand, such as callees, variables and types.
//   4. Whatever is left and looks alike, in the order of the modules.
// Each new pair leads to more by steps 2 and 3, from a queue.
#include "core/cli/observe/pairing.h"

#include <stdlib.h>

#include "core/cli/observe/align.h"
#include "core/host/support/digest.h"
#include "core/host/support/vec.h"

// An instruction of each module, by index.
typedef struct pair {
  uint32_t at[2];
} pair;

typedef struct pairer {
  paired_module* sides;
  struct arena scratch;
  VEC(pair) queue;  // pairs of globals and of functions, whose operands and bodies are to be paired
} pairer;

static const binary_inst* inst_at(const pairer* p, int side, uint32_t at) {
  return &p->sides[side].b->insts[at];
}

static const fingerprint* fingerprint_at(const pairer* p, int side, uint32_t at) {
  return &p->sides[side].fingerprints[at];
}

// False unless both refer to an instruction in this word.
static bool operands_at(const pairer* p, pair users, uint32_t word, pair* operands) {
  for (int side = 0; side < 2; side++) {
    const binary_inst* user = inst_at(p, side, users.at[side]);
    uint32_t number = word < user->word_count ? referenced_number(p->sides[side].b, user, word) : 0;
    if (!number) return false;
    operands->at[side] = number - 1;
  }
  return true;
}

// Which pairs are allowed

static bool is_free(const pairer* p, pair x) {
  return !p->sides[0].partners[x.at[0]] && !p->sides[1].partners[x.at[1]];
}

// A listing names these by their operands, as in %v4float and %int_2. A pair is shown under one
// name, so they must be equal.
static bool is_named_by_value(uint32_t opcode) {
  return (opcode >= SpvOpTypeInt && opcode <= SpvOpTypeMatrix) || opcode == SpvOpConstant;
}

// These are named by their operands too, but those may be changed structs.
static bool is_named_by_parts(uint32_t opcode) {
  return opcode == SpvOpTypePointer || opcode == SpvOpTypeArray || opcode == SpvOpTypeRuntimeArray;
}

static bool are_of_a_kind(const pairer* p, pair x) {
  uint32_t opcode = inst_at(p, 0, x.at[0])->opcode;
  const fingerprint *a = fingerprint_at(p, 0, x.at[0]), *b = fingerprint_at(p, 1, x.at[1]);
  if (opcode != inst_at(p, 1, x.at[1])->opcode || a->is_local != b->is_local) return false;
  if (is_named_by_value(opcode)) return a->content == b->content;
  return !is_named_by_parts(opcode) || a->outline == b->outline;
}

static bool may_pair(const pairer* p, pair x) {
  const binary_inst* inst = inst_at(p, 0, x.at[0]);
  if (!inst->result || !is_free(p, x) || !are_of_a_kind(p, x)) return false;
  for (uint32_t word = 1; is_named_by_parts(inst->opcode) && word < inst->word_count; word++) {
    pair parts;
    if (!operands_at(p, x, word, &parts) || p->sides[0].partners[parts.at[0]] == parts.at[1] + 1)
      continue;
    if (!is_free(p, parts) || !are_of_a_kind(p, parts)) return false;
  }
  return true;
}

static void try_pair(pairer* p, pair x) {
  if (!may_pair(p, x)) return;
  p->sides[0].partners[x.at[0]] = x.at[1] + 1;
  p->sides[1].partners[x.at[1]] = x.at[0] + 1;
  if (!fingerprint_at(p, 0, x.at[0])->is_local) vec_push(p->scratch.heap, &p->queue, x);
}

// Keys. Instructions with the same key may be paired, and 0 is none.

typedef uint64_t key_function(const pairer* p, int side, uint32_t at);

static uint64_t by_opcode(const pairer* p, int side, uint32_t at) {
  return inst_at(p, side, at)->opcode + 1U;
}

static uint64_t by_content(const pairer* p, int side, uint32_t at) {
  return fingerprint_at(p, side, at)->content;
}

static uint64_t by_content_and_name(const pairer* p, int side, uint32_t at) {
  return digest_mix(by_content(p, side, at), fingerprint_at(p, side, at)->name);
}

static uint64_t by_name(const pairer* p, int side, uint32_t at) {
  uint64_t name = fingerprint_at(p, side, at)->name;
  return name ? digest_mix(name, by_opcode(p, side, at)) : 0;
}

static uint64_t by_attributes(const pairer* p, int side, uint32_t at) {
  uint64_t attributes = fingerprint_at(p, side, at)->attributes;
  return attributes ? digest_mix(attributes, by_opcode(p, side, at)) : 0;
}

// The line of a listing, as far as it is known. An operand without a partner counts by its opcode
// and its name.
static uint64_t by_line(const pairer* p, int side, uint32_t at) {
  const paired_module* own = &p->sides[side];
  const binary_inst* inst = inst_at(p, side, at);
  uint64_t digest = digest_mix(own->fingerprints[at].outline, own->fingerprints[at].name);
  for (uint32_t word = 1; word < inst->word_count; word++) {
    uint32_t number = referenced_number(own->b, inst, word);
    if (!number) continue;
    uint32_t partner = own->partners[number - 1];
    uint64_t look = digest_mix(by_opcode(p, side, number - 1), own->fingerprints[number - 1].name);
    digest = digest_mix(digest, !partner ? look : side ? partner : number);
  }
  return digest;
}

static uint64_t any_function(const pairer* p, int side, uint32_t at) {
  return inst_at(p, side, at)->opcode == SpvOpFunction;
}

// Bodies

typedef struct vote {
  pair operands;
  uint32_t count;
} vote;

static int compare_votes(const void* left, const void* right) {
  const vote *a = left, *b = right;
  if (a->count != b->count) return a->count > b->count ? -1 : 1;
  int side = a->operands.at[0] == b->operands.at[0];
  return a->operands.at[side] < b->operands.at[side] ? -1 : 1;
}

static bool are_namesakes(const pairer* p, pair x) {
  return fingerprint_at(p, 0, x.at[0])->name == fingerprint_at(p, 1, x.at[1])->name;
}

// Each use is a vote, so that one changed instruction cannot pair two variables wrongly.
static void pair_operands_by_vote(pairer* p, const pair* users, uint32_t count, bool may_rename) {
  heap* h = p->scratch.heap;
  VEC(vote) votes = {0};
  hash_map numbers = {.heap = h};  // from the operands to their index in `votes` plus one
  for (uint32_t i = 0; i < count; i++) {
    for (uint32_t word = 1; word < inst_at(p, 0, users[i].at[0])->word_count; word++) {
      pair operands;
      if (!operands_at(p, users[i], word, &operands) || !is_free(p, operands)) continue;
      uint32_t* number = hash_map_slot(&numbers, (uint64_t)operands.at[0] << 32 | operands.at[1]);
      if (!*number) {
        vec_push(h, &votes, (vote){operands, 0});
        *number = votes.count;
      }
      votes.items[*number - 1].count++;
    }
  }
  if (votes.count) qsort(votes.items, votes.count, sizeof *votes.items, compare_votes);
  for (uint32_t i = 0; i < votes.count; i++) {
    if (may_rename || are_namesakes(p, votes.items[i].operands))
      try_pair(p, votes.items[i].operands);
  }
  vec_free(h, &votes);
  hash_map_free(&numbers);
}

static symbol_lists keys_of_bodies(pairer* p, pair functions, key_function* key) {
  symbol_lists lists;
  for (int side = 0; side < 2; side++) {
    uint32_t first = functions.at[side], count = fingerprint_at(p, side, first)->end - first;
    uint64_t* keys = ARENA_RAW(&p->scratch, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) keys[i] = key(p, side, first + i);
    lists.of[side] = keys;
  }
  return lists;
}

static void pair_bodies(pairer* p, pair functions) {
  alignment a = {.arena = &p->scratch};
  for (int side = 0; side < 2; side++)
    a.count[side] = fingerprint_at(p, side, functions.at[side])->end - functions.at[side];
  symbol_lists lines = keys_of_bodies(p, functions, by_line);
  align(&a, lines, keys_of_bodies(p, functions, by_content_and_name));
  align_gaps(&a, keys_of_bodies(p, functions, by_opcode));
  pair* aligned = ARENA_RAW(&p->scratch, pair, a.count[0]);
  uint32_t count = 0;
  for (uint32_t i = 0; i < a.count[0]; i++) {
    if (a.partners[i])
      aligned[count++] = (pair){{functions.at[0] + i, functions.at[1] + a.partners[i] - 1}};
  }
  // Variables stand in a row and look alike, so their uses say more than their places.
  for (uint32_t i = 0; i < count; i++) {
    if (inst_at(p, 0, aligned[i].at[0])->opcode != SpvOpVariable) try_pair(p, aligned[i]);
  }
  // Only what finds no partner of its own name is taken to be renamed.
  for (int may_rename = 0; may_rename < 2; may_rename++) {
    pair_operands_by_vote(p, aligned, count, may_rename);
    for (uint32_t i = 0; i < count; i++) {
      if (may_rename || are_namesakes(p, aligned[i])) try_pair(p, aligned[i]);
    }
  }
  arena_reset(&p->scratch);
}

static void follow_queue(pairer* p) {
  for (uint32_t i = 0; i < p->queue.count; i++) {
    pair x = p->queue.items[i], operands;
    const binary_inst* inst = inst_at(p, 0, x.at[0]);
    for (uint32_t word = 1; word < inst->word_count; word++) {
      if (operands_at(p, x, word, &operands)) try_pair(p, operands);
    }
    if (inst->opcode == SpvOpFunction) pair_bodies(p, x);
  }
  p->queue.count = 0;
}

// Globals and functions

// The unpaired ones of a module, as a list for each key. Numbers are indices plus one.
typedef struct candidates {
  hash_map first;
  uint32_t* next;
  uint64_t* keys;
} candidates;

static candidates list_candidates(pairer* p, int side, key_function* key) {
  const paired_module* own = &p->sides[side];
  candidates c = {{.heap = p->scratch.heap},
                  ARENA_NEW(&p->scratch, uint32_t, own->b->inst_count),
                  ARENA_NEW(&p->scratch, uint64_t, own->b->inst_count)};
  for (uint32_t at = own->b->inst_count; at--;) {
    if (own->partners[at] || own->fingerprints[at].is_local || !own->b->insts[at].result) continue;
    c.keys[at] = key(p, side, at);
    if (!c.keys[at]) continue;
    uint32_t* first = hash_map_slot(&c.first, c.keys[at]);
    c.next[at] = *first;
    *first = at + 1;
  }
  return c;
}

typedef enum tie_rule { ONLY_UNIQUE, IN_ORDER } tie_rule;

static void pair_by_key(pairer* p, key_function* key, tie_rule ties) {
  candidates a = list_candidates(p, 0, key), b = list_candidates(p, 1, key);
  for (uint32_t at = 0; at < p->sides[0].b->inst_count; at++) {
    uint32_t other = a.keys[at] ? hash_map_get(&b.first, a.keys[at]) : 0;
    if (!other) continue;
    bool is_tie = a.next[at] || b.next[other - 1] || hash_map_get(&a.first, a.keys[at]) != at + 1;
    if (is_tie && ties == ONLY_UNIQUE) continue;
    try_pair(p, (pair){{at, other - 1}});
    *hash_map_slot(&b.first, a.keys[at]) = b.next[other - 1];
  }
  hash_map_free(&a.first);
  hash_map_free(&b.first);
  arena_reset(&p->scratch);
}

// Whether the modules differ in nothing but the numbers of their ids. No guess is needed then.
static bool are_renumbered(const pairer* p) {
  const binary *a = p->sides[0].b, *b = p->sides[1].b;
  if (a->inst_count != b->inst_count) return false;
  for (uint32_t at = 0; at < a->inst_count; at++) {
    if (fingerprint_at(p, 0, at)->outline != fingerprint_at(p, 1, at)->outline ||
        a->insts[at].word_count != b->insts[at].word_count)
      return false;
    for (uint32_t word = 1; word < a->insts[at].word_count; word++) {
      if (referenced_number(a, &a->insts[at], word) != referenced_number(b, &b->insts[at], word))
        return false;
    }
  }
  return true;
}

static bool has_names(const paired_module* side) {
  for (uint32_t at = 0; at < side->b->inst_count; at++) {
    if (side->fingerprints[at].name) return true;
  }
  return false;
}

// Beside a stripped module, names would only make equal instructions look different.
static void drop_one_sided_names(paired_module sides[2]) {
  for (int side = 0; side < 2; side++) {
    if (has_names(&sides[!side])) continue;
    for (uint32_t at = 0; at < sides[side].b->inst_count; at++)
      sides[side].fingerprints[at].name = 0;
  }
}

static void pair_by_evidence(pairer* p) {
  static key_function* const identifying[] = {by_content_and_name, by_name, by_content,
                                              by_attributes};
  static key_function* const resembling[] = {by_content_and_name, by_content, by_line,
                                             any_function};
  for (size_t i = 0; i < COUNT_OF(identifying); i++) pair_by_key(p, identifying[i], ONLY_UNIQUE);
  follow_queue(p);
  for (size_t i = 0; i < COUNT_OF(resembling); i++) {
    pair_by_key(p, resembling[i], resembling[i] == any_function ? ONLY_UNIQUE : IN_ORDER);
    follow_queue(p);
  }
}

void pair_ids(paired_module sides[2], arena* memory) {
  for (int side = 0; side < 2; side++) {
    sides[side].fingerprints = fingerprints_of(sides[side].b, memory);
    sides[side].partners = ARENA_NEW(memory, uint32_t, sides[side].b->inst_count);
  }
  pairer p = {.sides = sides, .scratch.heap = memory->heap};
  if (are_renumbered(&p)) {
    for (uint32_t at = 0; at < sides[0].b->inst_count; at++)
      sides[0].partners[at] = sides[1].partners[at] = at + 1;
    return;
  }
  drop_one_sided_names(sides);
  pair_by_evidence(&p);
  vec_free(memory->heap, &p.queue);
  arena_release(&p.scratch);
}
