// Makes every index into an array of descriptors constant. No phi may choose between resources, so
// the switch on the index goes around each consumer: an instruction that takes a resource or a
// pointer and yields plain data, or nothing. Each case repeats the path from the array to it.

#include "plugins/descriptors/descriptors.h"

// The second is what one OpSwitch can hold.
enum { LONGEST_PATH = 64, MOST_COPIES = 16383 };

typedef struct expander {
  spvp_module* m;
  spvp_list path;   // what depends on a variable index, operands first, and then the consumer
  spvp_list sites;  // each such index: the chain, the operand's number and the array's length
  spvp_list work, cases, results;
  spvp_map* visited;  // 2 if it is on the path, 1 if not
  spvp_map* copies;
} expander;

// Whether it yields a resource or a pointer, and would yield the same if it ran again later.
static bool is_step(const spvp_module* m, spvp_inst inst) {
  switch (spvp_opcode(m, inst)) {
    case SpvOpLoad:
      if (spvp_storage_class(m, spvp_type_of(m, spvp_operand(m, inst, 0))) !=
          SpvStorageClassUniformConstant) {
        return false;
      }
      break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpCopyObject:
    case SpvOpImage:
    case SpvOpImageTexelPointer:
    case SpvOpSampledImage:
      break;
    default:
      return false;
  }
  return !spvp_may_merge(m, spvp_type_of(m, inst));
}

static bool note_sites(expander* e, spvp_inst chain) {
  spvp_module* m = e->m;
  if (!spvp_is_access_chain(m, chain) || !is_descriptor(m, spvp_base_pointer(m, chain))) {
    return false;
  }
  uint32_t before = e->sites.count;
  spvp_type type = spvp_pointee(m, spvp_type_of(m, spvp_operand(m, chain, 0)));
  for (uint32_t at = 1; at < spvp_operand_count(m, chain); at++) {
    spvp_inst index = spvp_operand(m, chain, at);
    uint32_t length = spvp_opcode(m, type) == SpvOpTypeArray ? spvp_element_count(m, type) : 0;
    spvp_type element = spvp_without_arrays(m, type);
    bool holds_descriptors =
        spvp_storage_class(m, spvp_type_of(m, chain)) == SpvStorageClassUniformConstant ||
        spvp_decoration(m, element, SpvDecorationBlock) ||
        spvp_decoration(m, element, SpvDecorationBufferBlock);
    if (length && holds_descriptors && !spvp_is_scalar_constant(m, index)) {
      spvp_push_all(m, &e->sites, SPVP_WORDS(chain, at, length));
    }
    type = spvp_indexed_type(m, type, SPVP_WORDS(index));
  }
  return e->sites.count != before;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static bool gather_path(expander* e, spvp_inst inst, int depth) {
  spvp_module* m = e->m;
  if (!depth || !spvp_mark(m, e->visited, inst)) return spvp_get(e->visited, inst) == 2;
  bool varies = note_sites(e, inst);
  spvp_foreach_reference (m, inst, i) {
    spvp_inst operand = spvp_operand(m, inst, i);
    varies |= is_step(m, operand) && gather_path(e, operand, depth - 1);
  }
  if (!varies) return false;
  spvp_put(m, e->visited, inst, 2);
  spvp_push(m, &e->path, inst);
  return true;
}

static spvp_inst index_at_site(const expander* e, uint32_t site) {
  return spvp_operand(e->m, spvp_at(&e->sites, site), spvp_at(&e->sites, site + 1));
}

// How many values of `index` are within all of its arrays, taking it as signed.
static uint32_t count_cases(const expander* e, spvp_inst index) {
  uint32_t width = spvp_width(e->m, spvp_type_of(e->m, index));
  uint32_t count = width && width < 32 ? 1U << (width - 1) : UINT32_MAX;
  for (uint32_t site = 0; site < e->sites.count; site += 3) {
    uint32_t length = spvp_at(&e->sites, site + 2);
    if (index_at_site(e, site) == index && length < count) count = length;
  }
  return count;
}

// NULL if nothing stands in the way.
static const char* obstacle(expander* e, spvp_inst consumer) {
  spvp_module* m = e->m;
  spvp_type type = spvp_type_of(m, consumer);
  if (spvp_is_used(m, consumer) &&
      (!spvp_may_merge(m, type) || spvp_is_for_storage_only(m, type))) {
    return "no phi may merge this result";
  }
  SpvOp opcode = spvp_opcode(m, consumer);
  if (opcode == SpvOpPhi || spvp_is(m, consumer, SPVP_TERMINATOR) ||
      !spvp_may_split(m, spvp_parent(m, consumer))) {
    return "no switch can go around this";
  }
  uint64_t copies = 1;
  spvp_clear(e->copies);
  for (uint32_t site = 0; site < e->sites.count && copies <= MOST_COPIES; site += 3) {
    spvp_inst index = index_at_site(e, site);
    if (spvp_mark(m, e->copies, index)) copies *= count_cases(e, index);
  }
  return copies > MOST_COPIES ? "it would take too many cases" : NULL;
}

// Repeats the path with a constant for `index`, and returns the consumer's copy.
static spvp_inst repeat_path(expander* e, spvp_cursor at, spvp_inst index, uint32_t value) {
  spvp_module* m = e->m;
  spvp_clear(e->copies);
  spvp_clone(m, spvp_list_span(&e->path), at, e->copies, 0);
  for (uint32_t site = 0; site < e->sites.count; site += 3) {
    if (index_at_site(e, site) != index) continue;
    spvp_set_operand(m, spvp_get(e->copies, spvp_at(&e->sites, site)), spvp_at(&e->sites, site + 1),
                     spvp_constant(m, spvp_type_of(m, index), value));
  }
  spvp_inst copy = spvp_get(e->copies, spvp_at(&e->path, e->path.count - 1));
  spvp_push(m, &e->work, copy);
  return copy;
}

// The last element is the default. Returns the merged result, if one is needed.
static spvp_inst emit_switch(expander* e, spvp_inst consumer, spvp_inst index, uint32_t count) {
  spvp_module* m = e->m;
  spvp_empty_loop_header(m, spvp_parent(m, consumer));
  spvp_block head = spvp_parent(m, consumer);
  spvp_block rest = spvp_split_block(m, consumer);
  e->cases.count = e->results.count = 0;
  spvp_push_all(m, &e->cases, SPVP_WORDS(index, 0));
  spvp_block block = 0;
  for (uint32_t i = 0; i < count; i++) {
    block = spvp_emit(m, spvp_before(m, rest), SpvOpLabel, 0);
    spvp_cursor at = spvp_located(spvp_at_end(m, block), consumer);
    spvp_push_all(m, &e->results, SPVP_WORDS(repeat_path(e, at, index, i), block));
    spvp_emit(m, at, SpvOpBranch, 0, rest);
    if (i + 1 == count) break;
    spvp_push(m, &e->cases, i);
    if (spvp_width(m, spvp_type_of(m, index)) > 32) spvp_push(m, &e->cases, 0);
    spvp_push(m, &e->cases, block);
  }
  if (m->failed) return 0;
  e->cases.items[1] = block;
  spvp_cursor at = spvp_located(spvp_at_end(m, head), consumer);
  spvp_emit(m, at, SpvOpSelectionMerge, 0, rest, SpvSelectionControlMaskNone);
  spvp_emit_span(m, at, SpvOpSwitch, 0, spvp_list_span(&e->cases));
  if (!spvp_is_used(m, consumer)) return 0;
  spvp_inst phi = spvp_emit_span(m, spvp_before(m, consumer), SpvOpPhi, spvp_type_of(m, consumer),
                                 spvp_list_span(&e->results));
  if (spvp_is(m, consumer, SPVP_NON_UNIFORM)) spvp_decorate(m, phi, SpvDecorationNonUniform);
  return phi;
}

static bool expand(expander* e, spvp_inst consumer) {
  spvp_module* m = e->m;
  const char* why = obstacle(e, consumer);
  if (why) {
    spvp_report(m, SPVP_WARNING, consumer, "The index of a descriptor stays variable: %s.", why);
    return false;
  }
  spvp_inst index = index_at_site(e, 0);
  uint32_t count = count_cases(e, index);
  spvp_inst result = count == 1 ? repeat_path(e, spvp_before(m, consumer), index, 0)
                                : emit_switch(e, consumer, index, count);
  if (spvp_is_used(m, consumer)) spvp_redirect_uses(m, consumer, result);
  return true;
}

static bool visit(expander* e, spvp_inst inst) {
  spvp_module* m = e->m;
  if (spvp_is_removed(m, inst) || (is_step(m, inst) && spvp_is_used(m, inst))) return false;
  e->path.count = e->sites.count = 0;
  spvp_clear(e->visited);
  if (!gather_path(e, inst, LONGEST_PATH) || !(is_step(m, inst) || expand(e, inst))) return false;
  for (spvp_inst step; (step = spvp_pop(m, &e->path));) {
    if (!spvp_is_used(m, step)) spvp_remove(m, step);
  }
  return true;
}

spvp_status replace_variable_indices(spvp_module* m, spvp_function function) {
  expander e = {m, .visited = spvp_new_map(m), .copies = spvp_new_map(m)};
  spvp_foreach_inst (m, function, inst) spvp_push(m, &e.work, inst);
  // Last first, so that splitting moves each instruction once.
  bool has_split = false;
  for (spvp_inst inst; (inst = spvp_pop(m, &e.work));) has_split |= visit(&e, inst);
  spvp_foreach_inst (m, has_split ? function : 0, inst) {
    if (spvp_opcode(m, inst) == SpvOpSampledImage) spvp_rejoin_sampled_image(m, inst, e.copies);
  }
  return SPVP_OK;
}
