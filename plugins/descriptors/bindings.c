// Renumbers sets and bindings.
#include <stdlib.h>

#include "plugins/descriptors/descriptors.h"

typedef struct descriptor {
  uint64_t slot;
  uint32_t is_sampler, position;
  spvp_inst variable;
  spvp_list entries;  // the entry points that use it
} descriptor;

static int compare_descriptors(const void* left, const void* right) {
  const descriptor *a = left, *b = right;
  if (a->slot != b->slot) return a->slot < b->slot ? -1 : 1;
  if (a->is_sampler != b->is_sampler) return a->is_sampler ? 1 : -1;
  return (a->position > b->position) - (a->position < b->position);
}

// Moves a descriptor just past the earlier ones that share an entry point with it. For each entry
// point, `next_free` holds the slot after the last one that it uses.
static void assign_binding(spvp_module* m, const descriptor* d, uint64_t* next_free) {
  uint64_t chosen = d->slot;
  spvp_foreach (d->entries, entry) chosen = next_free[entry] > chosen ? next_free[entry] : chosen;
  spvp_foreach (d->entries, entry) next_free[entry] = chosen + 1;
  if (chosen == d->slot || !may_change(m, d->variable)) return;
  if ((chosen ^ d->slot) >> 32)
    spvp_report(m, SPVP_ERROR, d->variable, "No higher binding is left.");
  spvp_decorate_with(m, d->variable, SpvDecorationBinding, (uint32_t)chosen);
}

spvp_status resolve_binding_conflicts(spvp_module* m) {
  SPVP_VECTOR(descriptor) all = {0};
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (!is_descriptor(m, inst)) continue;
    SpvOp kind = spvp_opcode(m, spvp_without_arrays(m, spvp_data_type(m, inst)));
    spvp_append(m, &all,
                (descriptor){slot_of(m, inst), kind == SpvOpTypeSampler, all.count, inst, {0}});
  }
  if (!all.count) return SPVP_OK;
  qsort(all.items, all.count, sizeof *all.items, compare_descriptors);
  const spvp_call_graph* calls = spvp_get_call_graph(m);
  spvp_map* reached = spvp_new_map(m);
  uint32_t entries = 0;
  spvp_foreach_entry_point (m, entry) {
    spvp_mark_call_tree(m, calls, spvp_entry_function(m, entry), reached);
    spvp_foreach_item (all, descriptor, d) {
      if (spvp_is_used_in(m, d->variable, reached)) spvp_push(m, &d->entries, entries);
    }
    entries++;
  }
  uint64_t* next_free = spvp_alloc(m, uint64_t, entries + 1);
  if (!next_free) return SPVP_FAILED;
  spvp_foreach_item (all, descriptor, d) assign_binding(m, d, next_free);
  return SPVP_OK;
}

spvp_status switch_descriptor_set(spvp_module* m) {
  const char* text = spvp_get_option(m, "sets")->string;
  uint32_t sets[2];
  if (!parse_pair(m, text, strlen(text), sets)) {
    return spvp_fail(m, 0, "\"%s\" is not FROM:TO, such as 7:1.", text);
  }
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    uint32_t set = spvp_decorated_value(m, inst, SpvDecorationDescriptorSet, sets[1]);
    if (set == sets[0] && set != sets[1] && may_change(m, inst)) {
      spvp_decorate_with(m, inst, SpvDecorationDescriptorSet, sets[1]);
    }
  }
  return SPVP_OK;
}
