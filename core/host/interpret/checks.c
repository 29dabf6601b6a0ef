// Checks uniformity, precision, alignment and the order of accesses.
#include "core/host/interpret/checks.h"

#include "core/host/interpret/convergence.h"

static void check_uniform_in(machine* x, SpvScope scope, uint32_t index, scalar s,
                             const char* reason) {
  if (s.flags & VALUE_ARBITRARY || (x->has_bounds && s.flags & VALUE_UNSTABLE)) return;
  uint64_t group =
      (uint64_t)x->workgroup << 32 | (scope == SpvScopeSubgroup ? x->self->subgroup : UINT32_MAX);
  uint64_t key = digest_mix(digest_mix(convergence_instance(x, x->current), group), index);
  uint32_t seen = (uint32_t)digest_mix(0, s.bits) | 1;
  uint32_t* first = hash_map_slot(&x->uniform_values, key);
  if (*first && *first != seen) machine_fault(x, reason);
  *first = seen;
}

void check_uniform(machine* x, uint32_t index, scalar s, const char* reason) {
  check_uniform_in(x, SpvScopeSubgroup, index, s, reason);
}

void check_resource(machine* x, spvp_inst operand) {
  scalar s = first_scalar(x, operand);
  if (x->program->is_kernel || !(s.flags & POINTER_INDEXED)) return;
  if (s.format == FORMAT_POINTER) {
    place where = x->objects.items[s.object].place;
    if (where.kind == PLACE_PUSH_CONSTANTS) {
      check_uniform(x, 0, s, "indexes an array of push constants with a divergent index");
    }
    bool is_buffer = where.kind == PLACE_STORAGE || where.kind == PLACE_UNIFORM;
    if (where.kind != PLACE_IMAGE && !is_buffer) return;
    s.bits = is_buffer ? s.bits / DESCRIPTOR_STRIDE : where.number;
  }
  if (!spvp_is(x->m, operand, SPVP_NON_UNIFORM)) {
    check_uniform(x, operand, s, "uses a divergent descriptor that is not decorated NonUniform");
  }
}

// Drawn integers that become pointers are seldom aligned, so a breach by the original only excuses
// one by the changed module.
void check_alignment(machine* x, scalar pointer, uint32_t alignment) {
  if (pointer.object || !alignment || pointer.bits % alignment == 0) return;
  if (machine_adds_breach(x, BREACH_ALIGNMENT)) {
    machine_fault(x, "accesses memory that is less aligned than it claims");
  }
}

void check_mesh_output(machine* x, scalar pointer) {
  const interface_variable* v = x->objects.items[pointer.object].varyings;
  if (!v || !v->stride || is_variable(x->m, x->current)) return;
  if (pointer.bits / v->stride >= x->mesh_counts[v->is_per_primitive]) {
    machine_fault(x, "writes a vertex or primitive that OpSetMeshOutputsEXT has not announced");
  }
}

// The scope over which its value is claimed to be uniform.
static SpvScope claimed_scope(const machine* x, spvp_inst inst) {
  spvp_inst with_scope = spvp_decoration(x->m, inst, SpvDecorationUniformId);
  if (with_scope) return first_scalar(x, spvp_decoration_value(x->m, with_scope)).bits;
  return spvp_decoration(x->m, inst, SpvDecorationUniform) ? SpvScopeSubgroup : SpvScopeInvocation;
}

// The original is taken to relax all of a struct value that has one relaxed member, and the result
// of a relaxed function. That can only excuse the changed module.
static bool is_relaxed(const machine* x, spvp_inst inst) {
  const spvp_module* m = x->m;
  if (spvp_is(m, inst, SPVP_RELAXED_PRECISION)) return true;
  if (x->program->is_changed) return false;
  return layout_of(x, spvp_type_of(m, inst))->has_relaxed ||
         (spvp_opcode(m, inst) == SpvOpFunctionCall &&
          spvp_is(m, spvp_operand(m, inst, 0), SPVP_RELAXED_PRECISION));
}

bool has_claims(const machine* x, spvp_inst inst) {
  return is_relaxed(x, inst) || claimed_scope(x, inst) != SpvScopeInvocation;
}

static bool fits_relaxed_precision(scalar s) {
  if (!format_is_float(s.format)) return signed_of(s) >= INT16_MIN && signed_of(s) <= UINT16_MAX;
  scalar half = scalar_of_real(FORMAT_FLOAT | 16, real_of(s));
  return scalar_of_real(s.format, real_of(half)).bits == s.bits;
}

void relax_precision(const machine* x, scalar* s) {
  if (s->format == FORMAT_BOOL) return;
  bool loses_bits = format_width(s->format) == 32 && !fits_relaxed_precision(*s);
  if (!x->original || loses_bits) s->flags |= VALUE_HALF;
  // A device may keep only 16 bits of such an integer.
  if (!x->original && loses_bits && !format_is_float(s->format)) s->flags |= VALUE_UNSTABLE;
}

void check_claims(machine* x, spvp_inst inst) {
  value v = value_of(x, inst);
  if (is_relaxed(x, inst)) {
    for (uint32_t i = 0; i < v.count; i++) relax_precision(x, &v.at[i]);
  }
  SpvScope scope = claimed_scope(x, inst);
  if (scope == SpvScopeInvocation) return;
  x->current = inst;
  for (uint32_t i = 0; i < v.count; i++) {
    check_uniform_in(x, scope, ~i, v.at[i], "has a divergent value that is decorated Uniform");
  }
}

bool is_out_of_order(machine* x, scalar pointer, access_kind kind) {
  const object* o = &x->objects.items[pointer.object];
  if (o->lifetime == LIFETIME_INVOCATION || o->place.kind == PLACE_UNIFORM ||
      o->place.kind == PLACE_PUSH_CONSTANTS || o->place.kind == PLACE_DESCRIPTOR) {
    return false;
  }
  // Each byte of the entry holds the latest lane that made one kind of access.
  uint64_t key = digest_mix(digest_mix(digest_mix(0, x->epoch), pointer.object), pointer.bits);
  uint32_t* latest = hash_map_slot(&x->accessors, key);
  uint32_t lane = x->self->lane;
  bool conflicts = false;
  for (access_kind other = ACCESS_READ; other <= ACCESS_ATOMIC; other++) {
    bool is_later = (*latest >> 8 * other & 0xFF) > lane;
    conflicts |= is_later && (kind != ACCESS_READ || other != ACCESS_READ);
    if (other == kind && !is_later) *latest = (*latest & ~(0xFFU << 8 * kind)) | lane << 8 * kind;
  }
  return conflicts;
}
