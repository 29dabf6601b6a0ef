// Rules for taking composites apart and building them. An extract looks back through the inserts
// and constructs that made its composite, a chain of inserts becomes one construct, and a construct
// of all the elements of another composite becomes that composite:
//
//   %a = OpCompositeExtract %float %s 0                  %a = OpCompositeExtract %float %s 0
//   %b = OpCompositeExtract %int %s 1
//   %t = OpCompositeInsert %pair %a %undef 0       ==>
//   %u = OpCompositeInsert %pair %b %t 1
//   %c = OpCompositeExtract %float %u 0
//        OpStore %p %u                                        OpStore %p %s
//        OpStore %q %c                                        OpStore %q %a
//
// vectors.c has the rules that follow the components of a vector one by one.
#include <string.h>

#include "plugins/simplify/simplifier.h"

// The limits keep the time for one instruction bounded.
enum { MAX_PATH = 16, MAX_STEPS = 256, MAX_PARTS = 64 };

// A composite, and the indices of a part of it. The words are the operands of an extract of that
// part.
typedef struct path {
  uint32_t words[1 + MAX_PATH];
  uint32_t depth;
} path;

static spvp_span path_span(const path* p) { return spvp_span_of(p->words, 1 + p->depth); }

static spvp_span indices_of(const path* p) { return spvp_span_of(p->words + 1, p->depth); }

// Makes the path start from `whole`, and replaces its first `count` indices by `prefix`.
static bool rebase(path* p, spvp_inst whole, uint32_t count, spvp_span prefix) {
  if (p->depth - count + prefix.count > MAX_PATH) return false;
  p->words[0] = whole;
  p->depth -= count;
  memmove(p->words + 1 + prefix.count, p->words + 1 + count, p->depth * sizeof *p->words);
  for (uint32_t i = 0; i < prefix.count; i++) p->words[1 + i] = prefix.items[i];
  p->depth += prefix.count;
  return true;
}

// Goes on in `part`, which the first `count` indices lead to.
static bool enter(path* p, spvp_inst part, uint32_t count) {
  return rebase(p, part, count, (spvp_span){0});
}

static bool read_path(const spvp_module* m, spvp_inst extract, path* p) {
  spvp_span words = spvp_operands(m, extract, 0);
  if (words.count < 2 || words.count > SPVP_COUNT(p->words)) return false;
  for (uint32_t i = 0; i < words.count; i++) p->words[i] = words.items[i];
  p->depth = words.count - 1;
  return true;
}

static uint32_t common_prefix(spvp_span a, spvp_span b) {
  uint32_t count = 0;
  while (count < a.count && count < b.count && a.items[count] == b.items[count]) count++;
  return count;
}

// Whether the part that `inner` leads to is, or lies within, the one that `outer` leads to.
static bool lies_within(spvp_span inner, spvp_span outer) {
  return common_prefix(inner, outer) == outer.count;
}

static bool step_through_insert(const spvp_module* m, spvp_inst insert, path* p) {
  spvp_span written = spvp_insert_indices(m, insert);
  uint32_t shared = common_prefix(written, indices_of(p));
  if (shared == written.count) return enter(p, spvp_insert_object(m, insert), shared);
  return shared < p->depth && enter(p, spvp_insert_composite(m, insert), 0);
}

static bool step_through_vector(const spvp_module* m, path* p) {
  copy_chain t;
  trace_component(m, p->words[0], p->words[1], &t);
  if (!t.count) return false;
  p->words[1] = t.places[0].index;
  return enter(p, t.places[0].value, t.places[0].index == SCALAR);
}

// Whether an extract goes once those that read it take their parts from its composite. A vector
// with several readers stays, as the rules for components look for it.
static bool may_be_skipped(const spvp_module* m, spvp_inst extract) {
  if (size_of(m, extract) && !spvp_only_user(m, extract)) return false;
  return is_only_for_kind(m, extract, SpvOpCompositeExtract);
}

// Finds the same part in an earlier value.
static bool step(const spvp_module* m, path* p) {
  spvp_inst whole = p->words[0];
  spvp_type type = spvp_type_of(m, whole);
  switch (operation_of(m, whole)) {
    case SpvOpCompositeInsert:
      return step_through_insert(m, whole, p);
    case SpvOpCompositeConstruct:
      if (spvp_opcode(m, type) == SpvOpTypeVector) return step_through_vector(m, p);
      return p->words[1] < spvp_element_count(m, type) &&
             enter(p, spvp_operand(m, whole, p->words[1]), 1);
    case SpvOpCompositeConstructReplicateEXT:
      return p->words[1] < spvp_element_count(m, type) && enter(p, spvp_source(m, whole), 1);
    case SpvOpVectorShuffle:
      return step_through_vector(m, p);
    case SpvOpTranspose:
      return p->depth == 2 &&
             rebase(p, spvp_source(m, whole), 2, SPVP_WORDS(p->words[2], p->words[1]));
    case SpvOpCompositeExtract:
      return may_be_skipped(m, whole) &&
             rebase(p, spvp_extract_composite(m, whole), 0, spvp_extract_indices(m, whole));
    default:
      return false;
  }
}

static spvp_type type_at(const spvp_module* m, const path* p) {
  spvp_type type = spvp_type_of(m, p->words[0]);
  spvp_foreach (indices_of(p), index) type = spvp_element_type(m, type, index);
  return type;
}

bool simplify_extract(simplifier* s) {
  spvp_module* m = s->m;
  path p;
  if (!read_path(m, s->inst, &p)) return false;
  uint32_t steps = 0;
  while (p.depth && step(m, &p)) {
    if (++steps == MAX_STEPS) return false;
  }
  if (!p.depth) return become(s, p.words[0]);
  if (is_undefined(m, p.words[0])) {
    return !spvp_is_pointer(m, s->type) && become(s, spvp_undef(m, s->type));
  }
  if (operation_of(m, p.words[0]) == SpvOpCopyLogical) {
    path original = p;
    original.words[0] = spvp_source(m, p.words[0]);
    if (type_at(m, &original) == s->type) {
      return rewrite_span(s, SpvOpCompositeExtract, path_span(&original));
    }
  }
  return steps && rewrite_span(s, SpvOpCompositeExtract, path_span(&p));
}

// The part that a chain of inserts leaves as it was in `base`, if that needs no instruction.
static spvp_inst part_of_base(simplifier* s, spvp_inst base, uint32_t index) {
  spvp_module* m = s->m;
  spvp_type type = spvp_element_type(m, s->type, index);
  if (operation_of(m, base) == SpvOpCompositeConstruct) return spvp_operand(m, base, index);
  if (!is_undefined(m, base)) return spvp_constant_element(m, base, index);
  return spvp_is_pointer(m, type) ? 0 : spvp_undef(m, type);
}

// Whether it is an insert of a whole element, rather than of a part of one.
static bool inserts_element(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpCompositeInsert && spvp_insert_indices(m, inst).count == 1;
}

// Turns the last insert of a chain into a construct, if the rest of the chain then dies.
static bool gather_inserts(simplifier* s) {
  spvp_module* m = s->m;
  uint32_t count = spvp_element_count(m, s->type);
  spvp_inst next = spvp_only_user(m, s->inst);
  if (!count || count > MAX_PARTS || spvp_opcode(m, s->type) == SpvOpTypeVector) return false;
  if (inserts_element(m, next) && spvp_insert_composite(m, next) == s->inst) return false;
  spvp_inst parts[MAX_PARTS] = {0};
  uint32_t found = 0;
  spvp_inst link = s->inst;
  for (uint32_t steps = 0; found < count && steps < MAX_STEPS; steps++) {
    if (!inserts_element(m, link) || !operation_of(m, link)) break;
    uint32_t index = spvp_operand(m, link, SPVP_INSERT_INDICES);
    if (index >= count) return false;
    found += !parts[index];
    if (!parts[index]) parts[index] = spvp_insert_object(m, link);
    link = spvp_insert_composite(m, link);
  }
  spvp_inst before = spvp_insert_composite(m, s->inst);
  bool chain_dies =
      found == count || (!spvp_is_global(m, before) && is_only_for(m, before, s->inst));
  if (!found || !chain_dies) return false;
  for (uint32_t i = 0; i < count; i++) {
    if (!parts[i] && !(parts[i] = part_of_base(s, link, i))) return false;
  }
  return rewrite_span(s, SpvOpCompositeConstruct, spvp_span_of(parts, count));
}

// An insert deep into a construct becomes one into that constituent, where it can meet others.
static bool insert_into_constituent(simplifier* s, spvp_inst object, spvp_inst whole) {
  spvp_module* m = s->m;
  spvp_span indices = spvp_insert_indices(m, s->inst);
  uint32_t count = spvp_operand_count(m, whole);
  if (indices.count < 2 || indices.count > MAX_PATH || count > MAX_PARTS) return false;
  if (!absorbs(s, whole, SpvOpCompositeConstruct, 0) || indices.items[0] >= count) return false;
  uint32_t index = indices.items[0];
  spvp_inst part = spvp_operand(m, whole, index);
  spvp_span operands = spvp_concat(m, SPVP_WORDS(object, part), spvp_slice(indices, 1, MAX_PATH));
  part = emit_move(s, SpvOpCompositeInsert, spvp_type_of(m, part), operands);
  return rewrite_span(s, SpvOpCompositeConstruct, spliced(m, whole, index, 1, part));
}

// An insert is not needed if it puts back what is there, or if the next one overwrites its part.
bool simplify_insert(simplifier* s) {
  const spvp_module* m = s->m;
  spvp_inst object = spvp_insert_object(m, s->inst);
  spvp_inst whole = spvp_insert_composite(m, s->inst);
  spvp_span indices = spvp_insert_indices(m, s->inst);
  if (is_undefined(m, object)) return become(s, whole);
  if (operation_of(m, object) == SpvOpCompositeExtract &&
      spvp_extract_composite(m, object) == whole &&
      spvp_extract_indices(m, object).count == indices.count &&
      lies_within(spvp_extract_indices(m, object), indices)) {
    return become(s, whole);
  }
  if (operation_of(m, whole) == SpvOpCompositeInsert &&
      lies_within(spvp_insert_indices(m, whole), indices)) {
    return set_operand(s, SPVP_INSERT_COMPOSITE, spvp_insert_composite(m, whole));
  }
  return gather_inserts(s) || insert_into_constituent(s, object, whole);
}

// Whether an extract reads an element of the same composite as another.
static bool are_siblings(const spvp_module* m, spvp_inst a, spvp_inst b) {
  spvp_span first = spvp_operands(m, a, 0);
  spvp_span second = spvp_operands(m, b, 0);
  return operation_of(m, b) == SpvOpCompositeExtract && first.count == second.count &&
         common_prefix(first, second) + 1 >= first.count;
}

static uint32_t last_index(const spvp_module* m, spvp_inst extract) {
  return spvp_operand(m, extract, spvp_operand_count(m, extract) - 1);
}

// The path to the composite that an extract reads an element of.
static bool read_parent(const spvp_module* m, spvp_inst extract, path* p) {
  if (operation_of(m, extract) != SpvOpCompositeExtract || !read_path(m, extract, p)) return false;
  p->depth--;
  return true;
}

static spvp_inst emit_path(simplifier* s, const path* p) {
  if (!p->depth) return p->words[0];
  return emit_move(s, SpvOpCompositeExtract, type_at(s->m, p), path_span(p));
}

static spvp_inst uncopied(const spvp_module* m, spvp_inst value) {
  return operation_of(m, value) == SpvOpCopyLogical ? spvp_source(m, value) : value;
}

// A composite built from all the elements of another, in order, is that one or a logical copy.
static bool find_original(simplifier* s) {
  const spvp_module* m = s->m;
  spvp_inst first = uncopied(m, s->lhs);
  uint32_t count = spvp_operand_count(m, s->inst);
  path p;
  if (!read_parent(m, first, &p) || count != spvp_element_count(m, s->type)) return false;
  for (uint32_t i = 0; i < count; i++) {
    spvp_inst part = uncopied(m, spvp_operand(m, s->inst, i));
    if (!are_siblings(m, first, part) || last_index(m, part) != i) return false;
  }
  spvp_type type = type_at(m, &p);
  if (type == s->type) {
    return p.depth ? rewrite_span(s, SpvOpCompositeExtract, path_span(&p)) : become(s, p.words[0]);
  }
  SpvOp kind = spvp_opcode(m, type);
  bool is_alike =
      kind == spvp_opcode(m, s->type) && spvp_element_count(m, type) == count &&
      (kind == SpvOpTypeStruct ||
       (kind == SpvOpTypeArray && spvp_array_length(m, type) == spvp_array_length(m, s->type)));
  if (!is_alike || m->version < 0x10400 || !is_only_for(m, s->lhs, s->inst)) {
    return false;
  }
  return rewrite(s, SpvOpCopyLogical, emit_path(s, &p));
}

// In a vector's construct, one shuffle can do for a run of extracts from one vector.
static bool shuffle_run(simplifier* s, uint32_t start) {
  spvp_module* m = s->m;
  uint32_t count = spvp_operand_count(m, s->inst);
  spvp_inst first = spvp_operand(m, s->inst, start);
  path p;
  if (!read_parent(m, first, &p) || !vector_size(m, type_at(m, &p))) return false;
  uint32_t picks[2 + 4];
  uint32_t length = 0;
  uint32_t saved = 0;
  for (; length < 4 && are_siblings(m, first, spvp_operand(m, s->inst, start + length)); length++) {
    spvp_inst part = spvp_operand(m, s->inst, start + length);
    picks[2 + length] = last_index(m, part);
    saved += spvp_only_user(m, part) == s->inst;
  }
  if (saved <= (uint32_t)(p.depth != 0) + (length != count)) return false;
  picks[0] = picks[1] = emit_path(s, &p);
  if (length == count) return rewrite_span(s, SpvOpVectorShuffle, spvp_span_of(picks, 2 + length));
  spvp_type type = spvp_vector_type(m, spvp_scalar_type(m, s->type), length);
  spvp_inst run = emit_move(s, SpvOpVectorShuffle, type, spvp_span_of(picks, 2 + length));
  return rewrite_span(s, SpvOpCompositeConstruct, spliced(m, s->inst, start, length, run));
}

bool simplify_construct(simplifier* s) {
  if (find_original(s)) return true;
  uint32_t count = vector_size(s->m, s->type) ? spvp_operand_count(s->m, s->inst) : 0;
  for (uint32_t i = 0; i + 1 < count; i++) {
    if (shuffle_run(s, i)) return true;
  }
  return false;
}

bool simplify_dynamic_index(simplifier* s) {
  const spvp_module* m = s->m;
  bool inserts = s->operation == SpvOpVectorInsertDynamic;
  spvp_inst vector = spvp_dynamic_vector(m, s->inst);
  spvp_inst index =
      spvp_operand(m, s->inst, inserts ? SPVP_DYNAMIC_INSERT_INDEX : SPVP_DYNAMIC_EXTRACT_INDEX);
  if (!inserts && splat_source(m, vector)) return become(s, splat_source(m, vector));
  if (!spvp_is_scalar_constant(m, index)) return false;
  uint64_t at = spvp_constant_bits(m, index);
  if (at >= size_of(m, vector)) return false;
  if (!inserts) return rewrite(s, SpvOpCompositeExtract, vector, (uint32_t)at);
  return rewrite(s, SpvOpCompositeInsert, spvp_dynamic_insert_component(m, s->inst), vector,
                 (uint32_t)at);
}
