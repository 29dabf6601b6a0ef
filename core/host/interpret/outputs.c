// Collects Output variables, payloads and side effects as observations.
#include "core/host/interpret/outputs.h"

#include "core/host/interpret/entry.h"
#include "core/host/interpret/memory.h"
#include "core/host/interpret/objects.h"

void output_add(machine* x, place where, scalar s) {
  vec_push(x->heap, &x->outputs, (observation){where, s});
}

place output_begin_effect(machine* x, place_kind kind, uint32_t code) {
  uint32_t* count = kind == PLACE_EFFECT ? &x->self->effects : &x->self->uninterpreted_effects;
  place effect = {kind, x->self->number, ++*count, code, 0};
  output_effect_operand(x, &effect, scalar_of(FORMAT_BOOL, true));
  return effect;
}

void output_effect_operand(machine* x, place* effect, scalar s) {
  if (!x->self->is_helper) output_add(x, *effect, s);
  effect->offset++;
}

// Nothing else records where an object of unknown size was written, so this looks at all pages.
static void output_stores(machine* x, place where, uint32_t index, uint32_t owner) {
  uint64_t first = where.offset;
  x->steps += x->pages.count / 8;
  for (uint32_t i = 0; i < x->pages.count; i++) {
    const page* p = x->pages.items[i];
    for (uint32_t at = 0; p->object == index && p->owner == owner && at < PAGE_BYTES; at++) {
      where.offset = first + p->offset + at;
      if (p->positions[at] == 1) output_add(x, where, p->scalars[at]);
    }
  }
}

void output_effect_memory(machine* x, place* effect, uint32_t index) {
  output_stores(x, *effect, index, x->self->number);
}

// `owner` supplies the invocation, and the element of a variable that is not arrayed.
static void output_varyings(machine* x, uint32_t index, place owner) {
  const interface_variable* v = x->objects.items[index].varyings;
  for (uint32_t element = 0; element < v->elements; element++) {
    for (const varying* s = v->scalars.items; s < v->scalars.items + v->scalars.count; s++) {
      scalar found = memory_peek(x, pointer_to(index, element * v->stride + s->offset), s->format);
      if (found.flags == VALUE_UNDEFINED && !found.bits) continue;
      place where = s->place;
      where.invocation = owner.invocation;
      where.element = v->stride ? element + 1 : owner.element;
      where.number |= (uint64_t)v->stream << 32;
      output_add(x, where, found);
    }
    x->steps += v->scalars.count;
  }
}

void output_vertex(machine* x, uint32_t stream) {
  invocation* self = x->self;
  place vertex = {PLACE_STREAM, self->number, ++self->emitted[stream], stream, 0};
  output_add(x, vertex, scalar_of(FORMAT_BOOL, !self->is_in_strip[stream]));
  self->is_in_strip[stream] =
      !entry_execution_mode(x->m, x->program->entry, SpvExecutionModeOutputPoints);
  spvp_foreach (x->program->outputs, variable) {
    uint32_t index = x->slots[variable].index;
    const interface_variable* v = x->objects.items[index].varyings;
    if (!v || v->is_input) continue;
    if (v->stream == stream) output_varyings(x, index, vertex);
    memory_forget(x, index);
  }
}

// A geometry shader passes on only what it emits, unless it has inputs that pass through.
static bool emits_vertices(const machine* x) {
  if (x->program->model != SpvExecutionModelGeometry) return false;
  spvp_foreach (x->program->outputs, variable) {
    if (spvp_operand(x->m, variable, 0) == SpvStorageClassInput) return false;
  }
  return true;
}

static void output_variables(machine* x, lifetime ending, uint32_t invocation_number) {
  spvp_foreach (x->program->outputs, variable) {
    uint32_t index = x->slots[variable].index;
    const object* o = &x->objects.items[index];
    if (o->lifetime != ending) continue;
    x->current = variable;
    if (!o->varyings) {
      place where = o->place;
      where.invocation = invocation_number;
      output_stores(x, where, index, ending == LIFETIME_WORKGROUP ? x->workgroup : x->self->number);
    } else if (o->varyings->is_input || !emits_vertices(x)) {
      output_varyings(x, index, (place){.invocation = invocation_number});
    }
  }
}

void output_invocation(machine* x) {
  const invocation* self = x->self;
  if (self->began_as_helper) return;
  if (x->program->model == SpvExecutionModelFragment) {
    place discard = {.kind = PLACE_DISCARD, .invocation = self->number};
    output_add(x, discard, scalar_of(FORMAT_BOOL, self->is_helper));
  }
  if (!self->is_helper) output_variables(x, LIFETIME_INVOCATION, self->number);
}

void output_workgroup(machine* x) { output_variables(x, LIFETIME_WORKGROUP, x->workgroup); }
