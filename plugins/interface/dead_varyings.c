// Removes the inputs that a stage does not use, and the outputs that the next stage does not read.
//
// A block or an array goes whole or not at all, because OpenGL wants both stages to declare it
// alike. Only the stores to its unread parts are removed. Built-ins always stay.
#include "plugins/interface/boundary.h"

static bool is_needed(const side* s, const varying* input) {
  return input->is_pinned || spvp_is_used(s->m, input->variable) ||
         spvp_matters_unused(s->m, input->variable);
}

static bool feeds_needed_input(const boundary* b, const varying* output) {
  for (uint32_t i = 0; i < output->leaf_count; i++) {
    const leaf* written = leaf_of(&b->out, output, i);
    for (uint32_t component = written->first; component < written->end; component++) {
      const leaf* read = leaf_at(&b->in, component, output->is_patch);
      if (read && is_needed(&b->in, &b->in.varyings.items[read->varying])) return true;
    }
  }
  return false;
}

static bool is_dead(const boundary* b, const varying* output) {
  return !output->is_pinned && !feeds_needed_input(b, output);
}

// Whether a dead output only serves the invocation as a variable. The invocations of a tessellation
// control or mesh shader share their outputs, and a struct's decorations may not suit other memory.
static bool is_used_as_variable(const side* s, const varying* output) {
  spvp_module* m = s->m;
  spvp_type element = spvp_without_arrays(m, output->type);
  spvp_list pointers = {0};
  return !(s->io.stages & (CONTROL | MESH)) && spvp_is_used(m, output->variable) &&
         spvp_width(m, spvp_column_type(m, element)) &&
         !spvp_is_for_storage_only(m, output->type) &&
         spvp_list_pointers(m, output->variable, &pointers);
}

// If a mesh shader declares a location and never writes it, lavapipe gives the fragment shader
// wrong values for the later locations. So an output of a mesh shader that stays keeps all its
// stores.
static bool keeps_all_stores(const boundary* b, const varying* output) {
  return output->is_pinned || (b->out.io.stages & MESH && !is_dead(b, output));
}

static void remove_unread_stores(const boundary* b) {
  liveness live = find_live_inputs(&b->in.io);
  live.built_ins = UINT32_MAX;
  spvp_foreach_item (b->out.varyings, varying, output) {
    if (keeps_all_stores(b, output))
      make_live(&b->out.io, place_of_variable(&b->out.io, output->variable), &live);
    add_reads(&b->out.io, output->variable, &live);
  }
  spvp_foreach_item (b->out.varyings, varying, output)
    remove_dead_stores_of(&b->out.io, output->variable, &live);
}

static void remove_outputs(spvp_module* m, const boundary* b) {
  remove_unread_stores(b);
  spvp_foreach_item (b->out.varyings, varying, output) {
    if (!is_dead(b, output)) continue;
    if (is_used_as_variable(&b->out, output)) make_private(m, output->variable);
    if (spvp_is_used(m, output->variable)) continue;
    if (!spvp_is_removed(m, output->variable)) spvp_remove(m, output->variable);
    spvp_add_to_counter(m, "outputs", 1);
  }
}

static void remove_inputs(spvp_module* m, const boundary* b) {
  spvp_foreach_item (b->in.varyings, varying, input) {
    if (!is_needed(&b->in, input)) spvp_remove(m, input->variable);
  }
}

spvp_status remove_dead_varyings(spvp_module* m) {
  boundary before = describe_boundary(m, spvp_previous_stage(m), m);
  boundary after = describe_boundary(m, m, spvp_next_stage(m));
  if (before.is_known) remove_inputs(m, &before);
  if (after.is_known) remove_outputs(m, &after);
  return SPVP_OK;
}
