// Renumbers sets and bindings.
#include <stdlib.h>

#include "plugins/descriptors/descriptors.h"

typedef struct slot {
  uint32_t set, binding, is_sampler, position;
  spvp_inst variable;
  spvp_list entries;  // the numbers of the entry points that use it
} slot;

static int compare_slots(const void* left, const void* right) {
  const slot* a = left;
  const slot* b = right;
  if (a->set != b->set) return a->set < b->set ? -1 : 1;
  if (a->binding != b->binding) return a->binding < b->binding ? -1 : 1;
  if (a->is_sampler != b->is_sampler) return a->is_sampler ? 1 : -1;
  return (a->position > b->position) - (a->position < b->position);
}

// Returns the number of entry points.
static uint32_t find_users(spvp_module* m, slot* slots, uint32_t count) {
  const spvp_call_graph* calls = spvp_get_call_graph(m);
  spvp_map* reached = spvp_new_map(m);
  uint32_t entries = 0;
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry) {
    if (spvp_opcode(m, entry) != SpvOpEntryPoint) continue;
    spvp_mark_call_tree(m, calls, spvp_operand(m, entry, 1), reached);
    for (uint32_t i = 0; i < count; i++) {
      if (spvp_is_used_in(m, slots[i].variable, reached)) spvp_push(m, &slots[i].entries, entries);
    }
    entries++;
  }
  return entries;
}

// In order of set and binding, each descriptor moves just past those that share an entry point
// with it. `taken` holds each entry point's last set and binding, plus 1.
static void place(spvp_module* m, const slot* s, uint64_t* taken) {
  uint64_t own = (uint64_t)s->set << 32 | s->binding;
  uint64_t chosen = own;
  spvp_foreach (s->entries, entry) chosen = taken[entry] > chosen ? taken[entry] : chosen;
  spvp_foreach (s->entries, entry) taken[entry] = chosen + 1;
  if (chosen == own || !may_change(m, s->variable)) return;
  if (chosen >> 32 != s->set) spvp_report(m, SPVP_ERROR, s->variable, "No higher binding is left.");
  renumber(m, s->variable, SpvDecorationBinding, (uint32_t)chosen);
}

spvp_status resolve_binding_conflicts(spvp_module* m) {
  spvp_list variables = {0};
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (is_descriptor(m, inst)) spvp_push(m, &variables, inst);
  }
  slot* slots = variables.count ? spvp_alloc(m, slot, variables.count) : NULL;
  if (!slots) return SPVP_OK;
  for (uint32_t i = 0; i < variables.count; i++) {
    spvp_inst variable = variables.items[i];
    bool is_sampler =
        spvp_opcode(m, spvp_without_arrays(m, spvp_data_type(m, variable))) == SpvOpTypeSampler;
    slots[i] = (slot){set_of(m, variable), binding_of(m, variable), is_sampler, i, variable, {0}};
  }
  qsort(slots, variables.count, sizeof *slots, compare_slots);
  uint64_t* taken = spvp_alloc(m, uint64_t, find_users(m, slots, variables.count) + 1);
  for (uint32_t i = 0; i < variables.count && taken; i++) place(m, &slots[i], taken);
  return SPVP_OK;
}

spvp_status switch_descriptor_set(spvp_module* m) {
  const char* all = spvp_get_option(m, "sets")->string;
  const char* text = all;
  uint32_t sets[2];
  if (!parse_pair(m, &text, sets) || *text) {
    return spvp_fail(m, 0, "\"%s\" is not FROM:TO, such as 7:1.", all);
  }
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_decoration(m, inst, SpvDecorationDescriptorSet) && set_of(m, inst) == sets[0] &&
        sets[0] != sets[1] && may_change(m, inst)) {
      renumber(m, inst, SpvDecorationDescriptorSet, sets[1]);
    }
  }
  return SPVP_OK;
}
