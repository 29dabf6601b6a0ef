// Makes every index into an array of descriptors constant.
//
//   colour = texture(textures[i], uv)     switch (i) {
//                                           case 0:  a = texture(textures[0], uv); break;
//                                           default: b = texture(textures[1], uv); break;
//                                         }
//                                         colour = phi(a, b)
//
// No phi may choose between resources, so the switch goes around each consumer, which is an
// instruction that takes a resource or a pointer and yields plain data, or nothing. Each case
// repeats the path of instructions from the array to the consumer.
#include "plugins/descriptors/descriptors.h"

// MOST_COPIES is the number of cases that one OpSwitch can hold.
enum { LONGEST_PATH = 64, MOST_COPIES = 16383, ON_PATH = 2 };

// An index that is not constant, as an operand of an access chain.
typedef struct site {
  spvp_inst chain, index;
  uint32_t at, length;  // the operand's number, and the length of the array
} site;

typedef struct expander {
  spvp_module* m;
  spvp_list path;  // what depends on a variable index, operands first, and then the consumer
  SPVP_VECTOR(site) sites;  // in the path
  spvp_list work;
  spvp_map* visited;  // ON_PATH, or 1 for any other instruction
  spvp_map* copies;
} expander;

// Whether it yields a resource or a pointer, and would yield the same if it ran again later.
static bool is_repeatable(const spvp_module* m, spvp_inst inst) {
  return spvp_derives_resource(m, inst) &&
         (spvp_opcode(m, inst) != SpvOpLoad ||
          spvp_storage_of(m, spvp_load_pointer(m, inst)) == SpvStorageClassUniformConstant);
}

// Returns whether the instruction has any.
static bool note_sites(expander* e, spvp_inst chain) {
  spvp_module* m = e->m;
  if (!spvp_is_access_chain(m, chain) || !is_descriptor(m, spvp_base_pointer(m, chain)))
    return false;
  uint32_t before = e->sites.count;
  spvp_foreach_step (m, chain, step) {
    uint32_t length = spvp_element_count(m, step.type);
    if (length && !spvp_is_scalar_constant(m, step.index) &&
        spvp_selects_descriptor(m, chain, step.at)) {
      spvp_append(m, &e->sites, (site){chain, step.index, step.at, length});
    }
  }
  return e->sites.count != before;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static bool gather_path(expander* e, spvp_inst inst, int depth) {
  spvp_module* m = e->m;
  if (!depth || !spvp_mark(m, e->visited, inst)) return spvp_get(e->visited, inst) == ON_PATH;
  bool varies = note_sites(e, inst);
  spvp_foreach_input (m, inst, operand) {
    varies |= is_repeatable(m, operand) && gather_path(e, operand, depth - 1);
  }
  if (!varies) return false;
  spvp_put(m, e->visited, inst, ON_PATH);
  spvp_push(m, &e->path, inst);
  return true;
}

// How many values of `index` are within all of its arrays, taking it as signed.
static uint32_t count_cases(const expander* e, spvp_inst index) {
  uint32_t width = spvp_width(e->m, spvp_type_of(e->m, index));
  uint32_t count = width && width < 32 ? 1U << (width - 1) : UINT32_MAX;
  spvp_foreach_item (e->sites, site, s) {
    if (s->index == index && s->length < count) count = s->length;
  }
  return count;
}

// Why no switch can be made, or NULL if one can.
static const char* obstacle(expander* e, spvp_inst consumer) {
  spvp_module* m = e->m;
  if (spvp_is_used(m, consumer) && !spvp_may_pass_phi(m, consumer))
    return "no phi may merge this result";
  if (spvp_opcode(m, consumer) == SpvOpPhi || spvp_is(m, consumer, SPVP_TERMINATOR) ||
      !spvp_may_split(m, spvp_parent(m, consumer))) {
    return "no switch can go around this";
  }
  uint64_t copies = 1;
  spvp_clear(e->copies);
  spvp_foreach_item (e->sites, site, s) {
    if (spvp_mark(m, e->copies, s->index)) copies *= count_cases(e, s->index);
    if (copies > MOST_COPIES) return "it would take too many cases";
  }
  return NULL;
}

// Repeats the path with a constant for `index`, and returns the consumer's copy.
static spvp_inst repeat_path(expander* e, spvp_cursor at, spvp_inst index, uint32_t value) {
  spvp_module* m = e->m;
  spvp_clear(e->copies);
  spvp_clone(m, spvp_list_span(&e->path), at, e->copies, 0);
  spvp_inst constant = spvp_constant(m, spvp_type_of(m, index), value);
  spvp_foreach_item (e->sites, site, s) {
    if (s->index == index) spvp_set_operand(m, spvp_get(e->copies, s->chain), s->at, constant);
  }
  spvp_inst copy = spvp_get(e->copies, spvp_at(&e->path, e->path.count - 1));
  spvp_push(m, &e->work, copy);
  return copy;
}

// The last element is the default. Returns the merged result, if one is needed.
static spvp_inst emit_switch(expander* e, spvp_inst consumer, spvp_inst index, uint32_t count) {
  spvp_builder b = spvp_builder_at(e->m, spvp_before(e->m, consumer));
  spvp_list results = {0};
  spvp_push_switch(&b, index);
  spvp_foreach_index (e->m, count, i) {
    if (i + 1 < count)
      spvp_push_case(&b, i);
    else
      spvp_push_default(&b);
    spvp_push(e->m, &results, repeat_path(e, b.at, index, i));
  }
  spvp_pop_switch(&b);
  return spvp_is_used(e->m, consumer) ? spvp_merge_phi(&b, consumer, spvp_list_span(&results)) : 0;
}

static bool expand(expander* e, spvp_inst consumer) {
  spvp_module* m = e->m;
  const char* why = obstacle(e, consumer);
  if (why) {
    spvp_report(m, SPVP_WARNING, consumer, "The index of a descriptor stays variable: %s.", why);
    return false;
  }
  spvp_inst index = e->sites.items[0].index;
  uint32_t count = count_cases(e, index);
  spvp_inst result = count == 1 ? repeat_path(e, spvp_before(m, consumer), index, 0)
                                : emit_switch(e, consumer, index, count);
  if (spvp_is_used(m, consumer)) spvp_redirect_uses(m, consumer, result);
  return true;
}

static void visit(expander* e, spvp_inst inst) {
  spvp_module* m = e->m;
  if (spvp_is_removed(m, inst) || (is_repeatable(m, inst) && spvp_is_used(m, inst))) return;
  e->path.count = e->sites.count = 0;
  spvp_clear(e->visited);
  if (!gather_path(e, inst, LONGEST_PATH)) return;
  if (is_repeatable(m, inst) || expand(e, inst)) spvp_remove_unused(m, &e->path);
}

spvp_status replace_variable_indices(spvp_module* m, spvp_function function) {
  expander e = {m, .visited = spvp_new_map(m), .copies = spvp_new_map(m)};
  spvp_foreach_inst (m, function, inst) spvp_push(m, &e.work, inst);
  // The last goes first, so that splitting blocks moves each instruction only once.
  for (spvp_inst inst; (inst = spvp_pop(m, &e.work));) visit(&e, inst);
  return SPVP_OK;
}
