// Edits whole words and instructions, mostly in ways that keep a module valid or nearly so. Edits
// of bytes seldom get past the reader.
#include <string.h>

#include "core/host/support/random.h"
#include "tests/libfuzzer/target.h"

size_t LLVMFuzzerMutate(uint8_t* bytes, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t size, size_t max_size, unsigned seed);

enum { TRIES = 64, GENERATOR = 2, BOUND = 3, NEARBY = 12 };

typedef struct mutation {
  uint8_t* bytes;
  size_t size, max_size;
  uint64_t random;
  struct heap heap;
  const binary* b;
  word_vec out;
  bool is_done;
} mutation;

static uint32_t below(mutation* m, uint32_t bound) { return random_below(&m->random, bound); }

static const binary_inst* any_inst(mutation* m) { return &m->b->insts[below(m, m->b->inst_count)]; }

static const binary_inst* near_inst(mutation* m, const binary_inst* inst) {
  uint32_t at = (uint32_t)(inst - m->b->insts) + below(m, 2 * NEARBY) - NEARBY;
  return at < m->b->inst_count ? &m->b->insts[at] : inst;
}

// The offset of one of the instruction's words, other than the first; 0 if it has no others.
static uint32_t any_word(mutation* m, const binary_inst* inst) {
  return inst->word_count > 1 ? inst->offset + 1 + below(m, inst->word_count - 1U) : 0;
}

static void splice(mutation* m, uint32_t at, uint32_t removed, const uint32_t* words,
                   uint32_t count) {
  vec_reserve(&m->heap, &m->out, count);
  uint32_t* place = m->out.items + at;
  memmove(place + count, place + removed, (m->out.count - at - removed) * sizeof *place);
  memcpy(place, words, count * sizeof *place);
  m->out.count += count - removed;
}

// Each edit is false if it does not apply to the instruction.

static bool use_like_id(mutation* m, const binary_inst* inst) {
  uint32_t at = any_word(m, inst);
  const binary_inst* old = binary_definition(m->b, m->out.items[at]);
  if (!operand_is_id(m->b->kinds[at]) || !old) return false;
  for (int i = 0; i < TRIES; i++) {
    const binary_inst* other = i % 2 ? any_inst(m) : near_inst(m, inst);
    bool is_alike = old->type ? other->type == old->type : other->opcode == old->opcode;
    if (other == old || !is_alike || (other >= inst && old < inst && old->type)) continue;
    m->out.items[at] = other->result;
    return true;
  }
  return false;
}

static bool use_any_id(mutation* m, const binary_inst* inst) {
  uint32_t at = any_word(m, inst), id = any_inst(m)->result;
  if (!operand_is_id(m->b->kinds[at]) || !id) return false;
  m->out.items[at] = id;
  return true;
}

static bool change_literal(mutation* m, const binary_inst* inst) {
  static const uint32_t edges[] = {0,          1,          2,          31,         32,
                                   64,         0xFFFF,     0x3F800000, 0x7F800000, 0x7FC00000,
                                   0x7FFFFFFF, 0x80000000, 0xBF800000, 0xFFFFFFFF};
  uint32_t at = any_word(m, inst), *word = &m->out.items[at];
  uint8_t kind = m->b->kinds[at];
  if (!at || operand_is_id(kind) || kind == OPERAND_RESULT_ID || inst->opcode == SpvOpName) {
    return false;
  }
  const uint32_t choices[] = {edges[below(m, COUNT_OF(edges))], *word + below(m, 9) - 4,
                              *word ^ 1U << below(m, 32), below(m, 48), 4400 + below(m, 2200)};
  *word = choices[below(m, COUNT_OF(choices))];
  return true;
}

static bool change_opcode(mutation* m, const binary_inst* inst) {
  uint32_t opcode = below(m, 4) ? inst->opcode + below(m, 17) - 8 : below(m, 6600);
  const grammar_entry* op = grammar_opcode(NULL, opcode);
  if (!op || op->has_type != !!inst->type || op->has_result != !!inst->result) return false;
  m->out.items[inst->offset] = (uint32_t)inst->word_count << 16 | opcode;
  return true;
}

static bool drop_or_repeat_word(mutation* m, const binary_inst* inst) {
  uint32_t at = any_word(m, inst), drops = below(m, 2);
  if (!at) return false;
  m->out.items[inst->offset] += drops ? -(1U << 16) : 1U << 16;
  splice(m, at, drops, &m->b->words[at], !drops);
  return true;
}

// Its users get an earlier value of the same type.
static bool drop_inst(mutation* m, const binary_inst* inst) {
  const binary_inst* other = near_inst(m, inst);
  if (inst->result && (other >= inst || other->type != inst->type || !other->result)) return false;
  for (uint32_t at = BINARY_HEADER_WORDS; at < m->out.count; at++) {
    uint32_t* word = &m->out.items[at];
    if (operand_is_id(m->b->kinds[at]) && *word == inst->result) *word = other->result;
  }
  splice(m, inst->offset, inst->word_count, m->b->words, 0);
  return true;
}

static bool copy_inst(mutation* m, const binary_inst* inst) {
  uint32_t at = near_inst(m, inst)->offset;
  splice(m, at, 0, binary_words(m->b, inst), inst->word_count);
  if (inst->result) m->out.items[at + 1 + !!inst->type] = m->out.items[BOUND]++;
  return true;
}

static bool move_inst(mutation* m, const binary_inst* inst) {
  uint32_t at = near_inst(m, inst)->offset;
  splice(m, inst->offset, inst->word_count, m->b->words, 0);
  splice(m, at > inst->offset ? at - inst->word_count : at, 0, binary_words(m->b, inst),
         inst->word_count);
  return at != inst->offset;
}

static bool change_selector(mutation* m, const binary_inst* inst) {
  (void)inst;
  m->out.items[GENERATOR] = below(m, UINT32_MAX);
  return true;
}

static bool (*const edits[])(mutation*, const binary_inst*) = {
    use_like_id,   use_like_id,         use_like_id, use_any_id, change_literal, change_literal,
    change_opcode, drop_or_repeat_word, drop_inst,   copy_inst,  move_inst,      change_selector};

static void mutate(void* data) {
  mutation* m = data;
  input in;
  if (!input_load(&in, &m->heap, m->bytes, m->size, NULL, &(diag_sink){0})) return;
  m->b = &in.binary;
  splice(m, 0, 0, m->b->words, m->b->word_count);
  bool (*edit)(mutation*, const binary_inst*) = edits[below(m, COUNT_OF(edits))];
  for (int i = 0; i < TRIES && m->b->inst_count && !m->is_done; i++) {
    m->is_done = edit(m, any_inst(m));
  }
  m->is_done &= m->out.count * sizeof(uint32_t) <= m->max_size;
  if (!m->is_done) return;
  m->size = m->out.count * sizeof(uint32_t);
  memcpy(m->bytes, m->out.items, m->size);
}

size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t size, size_t max_size, unsigned seed) {
  mutation m = {.bytes = bytes, .size = size, .max_size = max_size, .random = seed};
  if (below(&m, 16)) heap_guard(&m.heap, mutate, &m);
  heap_release(&m.heap);
  return m.is_done ? m.size : LLVMFuzzerMutate(bytes, size, max_size);
}
