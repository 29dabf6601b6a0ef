// A barrier counts only where it orders something: as a release if its invocation has written since
// the last one, and as an acquire if the invocation goes on to read. So barriers in a row may be
// merged, but an access may not cross the only barrier that orders it.
#include "core/host/interpret/ordering.h"

// A strength is a set of these. A scope includes the bits of all narrower ones.
enum {
  STRENGTH_SUBGROUP = 0x1,
  STRENGTH_WORKGROUP = 0x3,
  STRENGTH_QUEUE_FAMILY = 0x7,
  STRENGTH_DEVICE = 0xF,
  STRENGTH_ATOMIC = 0x10,   // Of an access. Of a barrier: it is on the right side of an atomic.
  STRENGTH_FLUSHES = 0x20,  // The barrier has MakeAvailable or MakeVisible.
  STRENGTH_ALL = 0x3F,
};

typedef enum direction { RELEASE, ACQUIRE } direction;

// The bits by which memory semantics name each memory_class.
static const uint32_t class_masks[MEMORY_CLASS_COUNT] = {
    [MEMORY_BUFFER] =
        SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsCrossWorkgroupMemoryMask,
    [MEMORY_IMAGE] = SpvMemorySemanticsImageMemoryMask,
    [MEMORY_WORKGROUP] = SpvMemorySemanticsWorkgroupMemoryMask,
    [MEMORY_OUTPUT] = SpvMemorySemanticsOutputMemoryMask,
};

static const char lost_barrier[] = "has a memory barrier that the changed one lacks or weakens";
static const char lost_access[] =
    "makes an access atomic or coherent where the changed one does not";

// Outside Vulkan's memory model, Device means what QueueFamily means in it.
static uint8_t strength_of(const machine* x, SpvScope scope) {
  if (scope == SpvScopeInvocation) return 0;
  if (scope == SpvScopeSubgroup) return STRENGTH_SUBGROUP;
  if (scope == SpvScopeWorkgroup || scope == SpvScopeShaderCallKHR) return STRENGTH_WORKGROUP;
  bool is_device = x->program->has_vulkan_memory_model && scope != SpvScopeQueueFamily;
  return is_device ? STRENGTH_DEVICE : STRENGTH_QUEUE_FAMILY;
}

static guarantee* guarantee_at(machine* x, guarantee_set* set, uint64_t key, uint32_t initial) {
  uint32_t* index = hash_map_slot(&set->by_key, key);
  if (!*index) {
    vec_push(x->heap, &set->all, (guarantee){key, initial, x->current});
    *index = set->all.count;
  }
  return &set->all.items[*index - 1];
}

static void count_barrier(machine* x, memory_class memory, direction way, uint8_t strength,
                          spvp_inst barrier) {
  uint64_t owner = digest_mix(digest_mix(0, x->self->number), 2 * memory + way);
  for (uint32_t bit = 1; bit <= strength; bit <<= 1) {
    if (!(strength & bit)) continue;
    guarantee* counted = guarantee_at(x, &x->barriers, digest_mix(owner, bit), 0);
    if (!counted->amount++) counted->at = barrier;
  }
}

// A pass may remove a Workgroup variable with all its accesses, so the changed module's barriers
// for such memory always count. An access that crosses one shows in the order in which invocations
// run.
static bool always_counts(const machine* x, memory_class memory) {
  return x->original && memory >= MEMORY_WORKGROUP;
}

static void release(machine* x, memory_class memory, uint8_t strength) {
  pending_order* p = &x->self->pending[memory];
  if (always_counts(x, memory)) p->unreleased = STRENGTH_ALL;
  if (!(strength & p->unreleased)) return;
  count_barrier(x, memory, RELEASE, strength & p->unreleased, x->current);
  p->unreleased &= ~strength;
  p->unpublished = x->current;
}

static void acquire(machine* x, memory_class memory, uint8_t strength) {
  pending_order* p = &x->self->pending[memory];
  if (always_counts(x, memory)) {
    count_barrier(x, memory, ACQUIRE, strength | STRENGTH_ATOMIC, x->current);
    return;
  }
  p->acquired |= strength | (p->follows_atomic ? STRENGTH_ATOMIC : 0);
  p->acquirer = x->current;
  p->follows_atomic = false;
}

void ordering_barrier(machine* x, SpvScope scope, uint32_t semantics) {
  uint32_t both =
      SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask;
  for (memory_class memory = 0; memory < MEMORY_CLASS_COUNT; memory++) {
    uint8_t strength = strength_of(x, scope);
    if (memory >= MEMORY_WORKGROUP) strength &= STRENGTH_WORKGROUP;
    if (!strength || !(semantics & class_masks[memory]) || x->self->is_helper) continue;
    if (semantics & (both | SpvMemorySemanticsReleaseMask)) {
      bool flushes = semantics & SpvMemorySemanticsMakeAvailableMask;
      release(x, memory, strength | (flushes ? STRENGTH_FLUSHES : 0));
    }
    if (semantics & (both | SpvMemorySemanticsAcquireMask)) {
      bool flushes = semantics & SpvMemorySemanticsMakeVisibleMask;
      acquire(x, memory, strength | (flushes ? STRENGTH_FLUSHES : 0));
    }
  }
}

// Another invocation learns of a release through a later atomic, and an acquire waits for an
// earlier one.
void ordering_use_atomically(machine* x, SpvScope scope, uint32_t semantics) {
  pending_order* pending = x->self->pending;
  x->access_strength = STRENGTH_ATOMIC | strength_of(x, scope);
  for (memory_class memory = 0; memory < MEMORY_CLASS_COUNT; memory++) {
    pending[memory].follows_atomic = true;
  }
  ordering_barrier(x, scope, semantics);
  for (memory_class memory = 0; memory < MEMORY_CLASS_COUNT; memory++) {
    if (!pending[memory].unpublished) continue;
    count_barrier(x, memory, RELEASE, STRENGTH_ATOMIC, pending[memory].unpublished);
    pending[memory].unpublished = 0;
  }
}

void ordering_use_coherently(machine* x, SpvScope scope) {
  x->access_strength = strength_of(x, scope);
}

// MEMORY_CLASS_COUNT for memory that no other invocation can write.
static memory_class class_of(const object* o) {
  if (o->lifetime == LIFETIME_WORKGROUP) return o->varyings ? MEMORY_OUTPUT : MEMORY_WORKGROUP;
  place_kind kind = o->place.kind;
  if (kind == PLACE_STORAGE || kind == PLACE_ALIASED || kind == PLACE_DEVICE) return MEMORY_BUFFER;
  return kind == PLACE_IMAGE ? MEMORY_IMAGE : MEMORY_CLASS_COUNT;
}

// The reads of a place, and its writes, are each as strong as the weakest of them.
static void note_strength(machine* x, const object* o, scalar pointer, bool writes) {
  place where = o->place;
  where.offset = pointer.bits;
  uint64_t key = digest_mix(place_hash(where), writes);
  uint8_t strength = x->access_strength | (o->is_coherent ? STRENGTH_QUEUE_FAMILY : 0);
  guarantee_at(x, &x->accesses, key, strength)->amount &= strength;
}

void ordering_access(machine* x, scalar pointer, access_kind kind) {
  const object* o = &x->objects.items[pointer.object];
  // The descriptor of an image carries its Coherent, where the memory model has that decoration.
  if (o->place.kind == PLACE_DESCRIPTOR && !x->program->has_vulkan_memory_model) {
    note_strength(x, o, pointer, false);
  }
  memory_class memory = class_of(o);
  if (memory == MEMORY_CLASS_COUNT || x->self->is_helper) return;
  pending_order* p = &x->self->pending[memory];
  if (kind != ACCESS_READ) p->unreleased = STRENGTH_ALL;
  if (kind != ACCESS_WRITE && p->acquired) {
    count_barrier(x, memory, ACQUIRE, p->acquired, p->acquirer);
    p->acquired = 0;
  }
  if (memory < MEMORY_WORKGROUP) {
    note_strength(x, o, pointer, kind != ACCESS_READ);
  } else if (kind == ACCESS_ATOMIC && !x->workgroup_atomic) {
    x->workgroup_atomic = x->current;
  }
}

static const guarantee* find(const guarantee_set* set, uint64_t key) {
  uint32_t index = hash_map_get(&set->by_key, key);
  return index ? &set->all.items[index - 1] : NULL;
}

incident ordering_find_loss(const machine* original, const machine* changed) {
  for (uint32_t i = 0; i < original->barriers.all.count; i++) {
    guarantee wanted = original->barriers.all.items[i];
    const guarantee* kept = find(&changed->barriers, wanted.key);
    if (!kept || kept->amount < wanted.amount) return (incident){lost_barrier, wanted.at};
  }
  for (uint32_t i = 0; i < original->accesses.all.count; i++) {
    guarantee wanted = original->accesses.all.items[i];
    const guarantee* kept = wanted.amount ? find(&changed->accesses, wanted.key) : NULL;
    if (kept && wanted.amount & ~kept->amount) return (incident){lost_access, wanted.at};
  }
  // Workgroup memory has no places by which to match accesses, so only the loss of all atomics
  // shows.
  bool has_lost_all = original->workgroup_atomic && !changed->workgroup_atomic;
  return (incident){has_lost_all ? lost_access : NULL, original->workgroup_atomic};
}
