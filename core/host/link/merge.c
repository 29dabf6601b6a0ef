// Finds equal types and constants by hashing, and compares them part by part. A type may lead back
// to itself through a pointer, so a pair of parts counts as equal while it is being compared
// (Amadio and Cardelli, "Subtyping recursive types").
#include "core/host/link/merge.h"

#include "core/host/ir/edit.h"
#include "core/host/link/copy.h"
#include "core/host/support/digest.h"

merger merger_start(ir_module* ir) { return (merger){.ir = ir, .replacements.heap = ir->heap}; }

spvp_inst merger_survivor(const merger* g, spvp_inst inst) {
  for (spvp_inst next; (next = hash_map_get(&g->replacements, inst));) inst = next;
  return inst;
}

void merger_replace(merger* g, spvp_inst inst, spvp_inst survivor) {
  *hash_map_slot(&g->replacements, inst) = survivor;
  ir_redirect_uses(g->ir, inst, survivor);
  ir_remove(g->ir, inst);
}

// Comparing

// SPIR-V forbids a second declaration of such a type, whatever its decorations.
static bool is_unique_type(const spvp_module* m, spvp_inst inst) {
  return spvp_is(m, inst, SPVP_TYPE) && spvp_is(m, inst, SPVP_RESULT) &&
         !spvp_is_pointer(m, inst) && !spvp_has_trait(m, inst, SPVP_TRAIT_AGGREGATE_TYPE) &&
         spvp_opcode(m, inst) != SpvOpTypeNodePayloadArrayAMDX;
}

static bool has_no_identity(const ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  if (spvp_parent(m, inst) != SPVP_GLOBALS) {
    return spvp_parent(m, inst) <= SPVP_IMPORTS || spvp_opcode(m, inst) == SpvOpString ||
           spvp_opcode(m, inst) == SpvOpSourceExtension;
  }
  bool is_value = spvp_is(m, inst, SPVP_TYPE | SPVP_CONSTANT | SPVP_SPEC_CONSTANT) ||
                  spvp_opcode(m, inst) == SpvOpUndef;
  return is_value && spvp_is(m, inst, SPVP_RESULT) && !link_is_continuation(ir, spvp_next(m, inst));
}

static uint64_t digest_attachment(const spvp_module* m, spvp_inst attachment) {
  spvp_span words = spvp_operands(m, attachment, 1);
  return digest_bytes(spvp_opcode(m, attachment), words.items, words.count * sizeof *words.items);
}

// The digests are added, so that their order does not matter.
static uint64_t digest_annotations(const spvp_module* m, spvp_inst inst, bool with_names) {
  if (is_unique_type(m, inst)) return 0;
  with_names &= spvp_opcode(m, inst) == SpvOpTypeStruct || spvp_is(m, inst, SPVP_SPEC_CONSTANT);
  uint64_t sum = 0;
  spvp_foreach_attachment (m, inst, use) {
    spvp_inst section = spvp_parent(m, spvp_user(m, use));
    if (section == SPVP_DECORATIONS || (with_names && section == SPVP_NAMES))
      sum += digest_attachment(m, spvp_user(m, use));
  }
  return sum;
}

static uint64_t digest_binding_decorations(const spvp_module* m, spvp_inst inst) {
  uint64_t sum = 0;
  spvp_foreach_decoration (m, inst, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (kind != SpvDecorationLinkageAttributes && kind != SpvDecorationFuncParamAttr &&
        kind != SpvDecorationRelaxedPrecision) {
      sum += digest_attachment(m, decoration);
    }
  }
  return sum;
}

bool link_decorations_match(const spvp_module* m, spvp_inst a, spvp_inst b) {
  return digest_binding_decorations(m, a) == digest_binding_decorations(m, b);
}

static bool match_but_for_parts(const ir_module* ir, inst_pair pair, bool with_names) {
  const spvp_module* m = &ir->view;
  if (spvp_opcode(m, pair.a) != spvp_opcode(m, pair.b) ||
      spvp_operand_count(m, pair.a) != spvp_operand_count(m, pair.b) ||
      !has_no_identity(ir, pair.a) || !has_no_identity(ir, pair.b)) {
    return false;
  }
  for (uint32_t i = 0; i < spvp_operand_count(m, pair.a); i++) {
    bool are_parts = spvp_is_reference(m, pair.a, i) && spvp_is_reference(m, pair.b, i);
    if (!are_parts && spvp_operand(m, pair.a, i) != spvp_operand(m, pair.b, i)) return false;
  }
  return digest_annotations(m, pair.a, with_names) == digest_annotations(m, pair.b, with_names);
}

static void add_pair(merger* g, hash_map* seen, spvp_inst a, spvp_inst b) {
  if (a == b || (*hash_map_slot(seen, (uint64_t)a << 32 | b))++) return;
  vec_push(g->ir->heap, &g->pairs, (inst_pair){a, b});
}

// Fills `pairs` with the two and with all their parts that are not one instruction already.
static bool compare(merger* g, spvp_inst a, spvp_inst b, bool with_names) {
  const spvp_module* m = &g->ir->view;
  hash_map seen = {.heap = g->ir->heap};
  g->pairs.count = 0;
  add_pair(g, &seen, a, b);
  bool is_equal = true;
  for (uint32_t at = 0; at < g->pairs.count; at++) {
    inst_pair pair = g->pairs.items[at];
    is_equal = match_but_for_parts(g->ir, pair, with_names);
    if (!is_equal) break;
    add_pair(g, &seen, spvp_type_of(m, pair.a), spvp_type_of(m, pair.b));
    spvp_foreach_reference (m, pair.a, i) {
      add_pair(g, &seen, spvp_operand(m, pair.a, i), spvp_operand(m, pair.b, i));
    }
  }
  hash_map_free(&seen);
  return is_equal;
}

bool merger_types_match(merger* g, spvp_type a, spvp_type b) {
  return compare(g, merger_survivor(g, a), merger_survivor(g, b), false);
}

// Merging

static void merge_pairs(merger* g) {
  for (uint32_t at = 0; at < g->pairs.count; at++) {
    spvp_inst a = merger_survivor(g, g->pairs.items[at].a);
    spvp_inst b = merger_survivor(g, g->pairs.items[at].b);
    if (a != b) merger_replace(g, a > b ? a : b, a > b ? b : a);
  }
}

void merge_types(merger* g, spvp_type a, spvp_type b) {
  if (merger_types_match(g, a, b)) merge_pairs(g);
}

// A part that comes earlier has been merged already, and so is known by its handle. A pointer may
// come later, and is left to the comparison.
static uint64_t digest_of(const spvp_module* m, spvp_inst inst) {
  uint64_t digest = digest_mix(spvp_opcode(m, inst), spvp_type_of(m, inst));
  for (uint32_t i = 0; i < spvp_operand_count(m, inst); i++) {
    uint32_t word = spvp_operand(m, inst, i);
    bool may_come_later = spvp_is_reference(m, inst, i) && spvp_is_pointer(m, word) &&
                          spvp_has_trait(m, inst, SPVP_TRAIT_AGGREGATE_TYPE);
    digest = digest_mix(digest, may_come_later ? spvp_storage_class(m, word) : word);
  }
  return digest_mix(digest, digest_annotations(m, inst, true));
}

// Different instructions may share a digest, so each takes the first free key from its own on.
static void merge_or_enter(merger* g, hash_map* known, spvp_inst inst, spvp_inst first_new) {
  const spvp_module* m = &g->ir->view;
  bool must_merge = is_unique_type(m, inst);
  uint64_t key = digest_of(m, inst);
  for (spvp_inst other; (other = hash_map_get(known, key)); key++) {
    if (!compare(g, merger_survivor(g, other), inst, true)) continue;
    if (must_merge || inst >= first_new) merge_pairs(g);
    return;
  }
  if (must_merge || inst < first_new) *hash_map_slot(known, key) = inst;
}

void merge_duplicates(merger* g, spvp_inst first_new) {
  static const spvp_inst sections[] = {SPVP_CAPABILITIES, SPVP_EXTENSIONS, SPVP_IMPORTS,
                                       SPVP_SOURCES, SPVP_GLOBALS};
  const spvp_module* m = &g->ir->view;
  hash_map known = {.heap = g->ir->heap};
  for (size_t i = 0; i < COUNT_OF(sections); i++) {
    spvp_foreach_in (m, sections[i], inst) {
      if (!m->failed && has_no_identity(g->ir, inst)) merge_or_enter(g, &known, inst, first_new);
    }
  }
  hash_map_free(&known);
}

static bool have_same(const spvp_module* m, spvp_inst a, spvp_inst b, SpvDecoration kind) {
  spvp_inst decoration = spvp_decoration(m, a, kind);
  return decoration && spvp_decoration(m, b, kind) &&
         spvp_decorated_value(m, b, kind, 0) == spvp_decoration_value(m, decoration);
}

// A built-in needs other decorations in some stages, such as Flat, which a library cannot know.
static bool stand_for_the_same(const spvp_module* m, spvp_inst a, spvp_inst b) {
  if (spvp_initializer(m, a) != spvp_initializer(m, b)) return false;
  if (have_same(m, a, b, SpvDecorationBuiltIn)) return true;
  spvp_type block = spvp_without_arrays(m, spvp_pointee_of(m, a));
  bool is_placed = spvp_storage_of(m, a) == SpvStorageClassPushConstant ||
                   spvp_member_decoration(m, block, 0, SpvDecorationBuiltIn) ||
                   have_same(m, a, b, SpvDecorationBinding) ||
                   have_same(m, a, b, SpvDecorationLocation);
  return is_placed && link_decorations_match(m, a, b);
}

void merge_shared_variable(merger* g, spvp_inst variable) {
  const spvp_module* m = &g->ir->view;
  if (spvp_opcode(m, variable) != SpvOpVariable || spvp_parent(m, variable) != SPVP_GLOBALS) return;
  spvp_foreach_in (m, SPVP_GLOBALS, other) {
    if (other == variable || spvp_opcode(m, other) != SpvOpVariable ||
        !stand_for_the_same(m, variable, other) ||
        !merger_types_match(g, spvp_type_of(m, variable), spvp_type_of(m, other))) {
      continue;
    }
    merge_pairs(g);
    merger_replace(g, variable, other);
    return;
  }
}

// OpCopyLogical needs two types that differ.
static void mend_logical_copies(merger* g) {
  const spvp_module* m = &g->ir->view;
  spvp_foreach_inst_in_module (m, inst) {
    if (spvp_opcode(m, inst) != SpvOpCopyLogical) continue;
    spvp_inst source = spvp_operand(m, inst, 0);
    if (spvp_type_of(m, source) == spvp_type_of(m, inst))
      ir_rewrite(g->ir, inst, SpvOpCopyObject, spvp_type_of(m, inst), SPVP_WORDS(source));
  }
}

void merger_finish(merger* g) {
  if (g->replacements.count) mend_logical_copies(g);
  hash_map_free(&g->replacements);
  heap_free(g->ir->heap, g->pairs.items);
}
