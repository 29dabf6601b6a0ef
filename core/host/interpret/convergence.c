// Keeps each invocation's stack of frames, and compares two stacks.
#include "core/host/interpret/convergence.h"

static uint64_t instance_of_level(const invocation* self) {
  return digest_mix(self->frames.count ? vec_last(&self->frames).instance : 0, self->clock);
}

void convergence_enter(machine* x, spvp_inst join, spvp_block choice) {
  invocation* self = x->self;
  self->clock++;
  vec_push(x->heap, &self->frames,
           (frame){join, choice, self->clock, digest_mix(instance_of_level(self), choice)});
  self->clock = 0;
}

static void leave_frames(invocation* self, uint32_t kept) {
  self->clock = self->frames.items[kept].clock + 1;
  self->frames.count = kept;
}

static bool is_call(const machine* x, const frame* f) {
  return spvp_opcode(x->m, f->join) == SpvOpFunctionCall;
}

void convergence_arrive(machine* x, spvp_block block) {
  invocation* self = x->self;
  uint32_t depth = x->slots[block].is_join ? self->frames.count : 0;
  for (; depth && !is_call(x, &self->frames.items[depth - 1]); depth--) {
    if (self->frames.items[depth - 1].join != block) continue;
    leave_frames(self, depth - 1);
    break;
  }
  self->clock++;
}

spvp_inst convergence_return(machine* x) {
  invocation* self = x->self;
  for (uint32_t depth = self->frames.count; depth; depth--) {
    const frame* f = &self->frames.items[depth - 1];
    if (!is_call(x, f)) continue;
    leave_frames(self, depth - 1);
    return f->join;
  }
  return 0;
}

// A kernel declares no constructs, so there only the same path proves the same instance.
uint64_t convergence_instance(const machine* x, spvp_inst inst) {
  uint64_t level = instance_of_level(x->self);
  return digest_mix(x->program->is_kernel ? digest_mix(level, x->self->path) : level, inst);
}

static uint32_t clock_at(const invocation* i, uint32_t level) {
  return level < i->frames.count ? i->frames.items[level].clock : i->clock;
}

bool convergence_is_behind(const invocation* a, const invocation* b) {
  for (uint32_t level = 0;; level++) {
    if (clock_at(a, level) != clock_at(b, level)) return clock_at(a, level) < clock_at(b, level);
    if (level == a->frames.count || level == b->frames.count) return false;
    if (a->frames.items[level].choice != b->frames.items[level].choice) return false;
  }
}

bool convergence_is_together(const machine* x, const invocation* a, const invocation* b) {
  if (a->next != b->next) return false;
  return x->program->is_kernel || instance_of_level(a) == instance_of_level(b);
}
