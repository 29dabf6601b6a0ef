// The state of the interpreter: a module that is ready to run, and one run of it.
//
// Everything that works on a machine needs a heap_guard. After machine_stop the current instruction
// finishes harmlessly, and no other starts.
#ifndef CORE_HOST_INTERPRET_MACHINE_H
#define CORE_HOST_INTERPRET_MACHINE_H

#include "core/host/interpret/stimulus.h"
#include "core/host/support/arena.h"

// Types

enum { MAX_SCALARS = 1 << 18, UNUSABLE = MAX_SCALARS + 1 };

typedef struct member {
  uint64_t offset;
  uint32_t first;  // Its first scalar.
  uint16_t matrix;
  uint8_t flags;  // POINTER_VOLATILE and VALUE_HALF, which a pointer to it has.
} member;

typedef struct layout {
  uint64_t size, stride;
  uint64_t length;   // Its elements or members; 0 for a runtime array.
  uint32_t scalars;  // UNUSABLE if the interpreter cannot hold a value of it.
  uint32_t alignment;
  uint8_t format;    // Of a type that is one scalar, or of a vector's or matrix's; else 0.
  bool is_opaque;    // Its numbers are floats of an encoding that can be moved but not computed.
  bool has_relaxed;  // Some member of it is decorated RelaxedPrecision.
  member* members;
} layout;

// Memory

typedef enum lifetime { LIFETIME_RUN, LIFETIME_WORKGROUP, LIFETIME_INVOCATION } lifetime;

// One scalar of an Input or Output variable, or of its first element if it has one for each vertex.
typedef struct varying {
  uint64_t offset;
  struct place place;
  uint32_t member;  // Of its block, counted from 1; 0 if it is in none.
  uint8_t format;
  bool is_flat;
} varying;

typedef struct interface_variable {
  spvp_inst variable;
  spvp_type type;  // Of one vertex or primitive.
  VEC(varying) scalars;
  uint64_t stride;    // From one vertex or primitive to the next; 0 if it is not arrayed.
  uint32_t elements;  // 1 if it is not.
  uint32_t stream;
  bool is_input, is_per_primitive;
} interface_variable;

// A variable, a buffer, an image, or the device's address space.
typedef struct object {
  struct place place;
  enum lifetime lifetime;
  bool is_coherent;
  uint64_t size;  // 0 if it has no bound.
  const interpret_resource* contents;
  const interface_variable* varyings;
  struct page* recent;  // The page that was used last.
} object;

typedef VEC(object) object_vec;

// The buffers of a descriptor array have no stride, and must not move when their block shrinks.
#define DESCRIPTOR_STRIDE (UINT64_C(1) << 32)

// A buffer has no length until OpArrayLength is asked for one.
typedef struct extent {
  uint64_t reach;  // Past the last byte that was accessed.
  uint64_t end;    // Of the shortest array that was measured in it; 0 if none was.
} extent;

enum { PAGE_BYTES = 16 };

// Memory holds whole scalars, so that what is known about them survives a store and a load.
typedef struct page {
  uint64_t offset;
  uint32_t object, owner;
  uint8_t positions[PAGE_BYTES];  // Of each byte in its scalar, from 1; 0 if it was never written.
  scalar scalars[PAGE_BYTES];     // Each is at its first byte.
} page;

// Programs

// An operation's code is an opcode, or one of these of an extended instruction.
#define GLSL(name) ARITHMETIC_GLSL(GLSLstd450##name)
enum { CODE_OPENCL = 0x20000, CODE_OTHER_SET = 0x30000 };

// What the interpreter knows of an instruction.
typedef struct slot {
  uint32_t first, count;  // Its scalars, among the constants or the registers.
  uint32_t index;  // Of a type's layout, a variable's object, or a block among those reached.
  uint32_t code;
  uint8_t first_operand;
  uint8_t handler;     // The first in the table of operations.c that has not declined it.
  uint8_t rendezvous;  // enum rendezvous
  bool is_global : 1;
  bool is_join : 1;     // It is a merge block or a continue target.
  bool has_claims : 1;  // It has a decoration that checks.c looks at.
  bool is_precise : 1;  // No rewrite may change how it rounds.
} slot;

typedef enum stop_kind {
  STOP_NONE,
  STOP_UNDEFINED,
  STOP_BUDGET,
  STOP_UNSUPPORTED,
} stop_kind;

// Something that happened at an instruction. The reason completes "The module ...".
typedef struct incident {
  const char* reason;
  spvp_inst at;
} incident;

// One entry of a module, under one choice of specialisation constants. Runs can share it.
typedef struct program {
  struct arena arena;
  const ir_module* ir;
  spvp_inst entry;
  SpvExecutionModel model;
  bool is_changed;  // It is the second module of a comparison.
  bool is_kernel, reconverges_maximally, has_arithmetic_poison, has_vulkan_memory_model;
  bool has_low_precision;  // Something in the module is relaxed, or a float of under 32 bits.
  uint32_t group_size[3];

  slot* slots;  // By handle.
  VEC(layout) layouts;
  VEC(scalar) constants;
  uint32_t register_count;
  word_vec blocks;  // Of the functions that the entry can reach. No other code is loaded.
  object_vec objects;
  hash_map objects_by_place, varyings_by_address;
  word_vec initialised;  // The global variables with an initialiser that can be seen.
  word_vec outputs;      // The variables that the next stage reads.

  stop_kind failure;  // Why it cannot run.
  incident failed;
  incident fault, uninterpreted;  // As in a machine, from its specialisation constants.
} program;

// Runs

// A construct, an iteration or a call that an invocation is inside. See convergence.h.
typedef struct frame {
  spvp_inst join;     // The block at which it ends, or the call.
  spvp_block choice;  // Where its header branched to.
  uint32_t clock;     // The time of the frame around it when it began.
  uint64_t instance;  // A digest of this frame and all around it.
} frame;

// The kinds of memory that a barrier can order. Only a workgroup shares the last two.
typedef enum memory_class {
  MEMORY_BUFFER,
  MEMORY_IMAGE,
  MEMORY_WORKGROUP,
  MEMORY_OUTPUT,
  MEMORY_CLASS_COUNT,
} memory_class;

// What an invocation has done to one class of memory that ordering.c has yet to count.
typedef struct pending_order {
  uint8_t unreleased;     // The strengths with which its last write has not been released.
  uint8_t acquired;       // Those with which it has acquired since its last read,
  spvp_inst acquirer;     // and where.
  spvp_inst unpublished;  // A release that no atomic has followed yet.
  bool follows_atomic;    // It has made an atomic access since its last acquire.
} pending_order;

typedef struct guarantee {
  uint64_t key;
  uint32_t amount;  // How often a kind of barrier counted, or the strength of an access.
  spvp_inst at;     // The first instruction that gave it.
} guarantee;

typedef struct guarantee_set {
  VEC(guarantee) all;
  hash_map by_key;  // Counted from 1.
} guarantee_set;

enum { MAX_STREAMS = 4, RECENT_CONDITIONS = 4 };

typedef struct invocation {
  uint32_t number;   // Counted from 1 over the run.
  uint32_t context;  // Its index among those that are alive together.
  uint32_t local_index, subgroup, lane;
  uint32_t quad;    // The number of the first invocation of its quad.
  spvp_inst next;   // 0 once it has ended.
  bool is_waiting;  // It is at a rendezvous.
  bool began_as_helper, is_helper;
  scalar* registers;

  VEC(frame) frames;
  uint32_t clock;
  uint64_t path;  // A digest of its branches since its whole subgroup was last together.

  // In a run with probes, those of its latest branches, the last first.
  spvp_inst conditions[RECENT_CONDITIONS];

  pending_order pending[MEMORY_CLASS_COUNT];
  uint32_t effects, uninterpreted_effects;
  uint32_t emitted[MAX_STREAMS];
  bool is_in_strip[MAX_STREAMS];
} invocation;

typedef struct observation {
  struct place place;
  scalar value;
} observation;

typedef VEC(observation) observation_vec;

// Rules that an original may break without giving its results up. The changed module may break one
// only in a run in which the original does.
typedef enum breach {
  BREACH_ALIGNMENT = 1 << 0,
  BREACH_BARRIER = 1 << 1,  // Only a part of the workgroup reaches it.
  BREACH_DOMAIN = 1 << 2,   // A function of floats is undefined for its operands.
} breach;

typedef struct machine {
  struct heap* heap;
  struct arena arena;
  const spvp_module* m;
  struct program* program;
  slot* slots;  // The program's.
  stimulus* inputs;
  struct machine* original;  // For the changed module, the finished run that it is compared with.
  // The slower way to run: floats carry error bounds, and unstable decisions are noted.
  bool has_bounds;
  struct probes* probes;    // NULL unless the run looks for ways to steer the next.
  struct watcher* watcher;  // NULL unless every value is reported.

  object_vec objects;
  hash_map objects_by_place;  // Those that the program lacks.
  hash_map pages_by_address, extents_by_buffer;
  VEC(page*) pages;
  VEC(extent) extents;
  VEC(scalar) scratch;
  VEC(invocation*) lanes;  // Room for a tangle.

  uint32_t workgroup, group_id[3], group_count[3];
  uint32_t mesh_counts[2];  // The vertices and primitives that the workgroup has announced.
  bool interleaves;         // The invocations of a subgroup take turns between barriers.
  uint64_t epoch;           // Changes with the subgroup that runs, and at each barrier.
  hash_map accessors, uniform_values, volatile_accesses;
  guarantee_set barriers, accesses;
  uint8_t access_strength;     // Of the accesses that the current instruction makes.
  spvp_inst workgroup_atomic;  // The first atomic on Workgroup memory.
  invocation* self;
  spvp_inst current;
  uint64_t steps, budget;
  bool used_nudges[MOST_NUDGES];  // By their indices.
  bool* reached;                  // By the blocks' indices.

  observation_vec outputs;
  observation_vec read_inputs;  // All of them if the run steers, and else the first few.
  hash_map origins_by_place;

  incident fault;          // The first undefined behaviour.
  incident uninterpreted;  // The first operation that is not modelled.
  incident unstable;       // The first decision that could have gone the other way.
  incident added_store;    // The first store to memory that the original did not write.
  incident image_query;    // The first question for a size or a level of detail.
  bool has_sampled;
  bool is_near_fault;        // Other rounding could have led to undefined behaviour.
  uint8_t breaches;          // A set of enum breach.
  bool depends_on_schedule;  // Another order of the invocations' atomics gives other results.
  stop_kind stop;
  incident stopped;
} machine;

static inline void machine_stop(machine* x, stop_kind kind, const char* reason) {
  if (x->stop) return;
  x->stop = kind;
  x->stopped = (incident){reason, x->current};
}

static inline void machine_refuse(machine* x) {
  machine_stop(x, STOP_UNSUPPORTED, "uses something that the interpreter does not support");
}

// Notes undefined behaviour. The original goes on in some fixed way, as the run may still agree,
// and so does the changed module if the original had some too.
static inline void machine_fault(machine* x, const char* reason) {
  if (!x->fault.reason) x->fault = (incident){reason, x->current};
  if (x->original && !x->original->fault.reason) machine_stop(x, STOP_UNDEFINED, reason);
}

// Notes the breach, and returns whether it is one that the changed module has added.
static inline bool machine_adds_breach(machine* x, breach kind) {
  x->breaches |= kind;
  return x->original && !(x->original->breaches & kind);
}

// Whether this is the changed module, and any low precision in it is of its own making.
static inline bool machine_may_not_narrow(const machine* x) {
  return x->original && !x->original->program->has_low_precision;
}

// Call it before control flow or an access depends on the scalar. It is false if the run stops.
static inline bool machine_relies_on(machine* x, scalar s) {
  if (s.flags & VALUE_UNSTABLE && x->has_bounds) {
    if (!x->unstable.reason) {
      x->unstable =
          (incident){"takes a decision that rounding or the device could turn", x->current};
    }
  } else if (s.flags & VALUE_ARBITRARY) {
    machine_fault(x, s.flags & VALUE_POISON ? "depends on poison, or on an index out of range"
                                            : "depends on an undefined value");
  }
  return !x->stop;
}

static inline value value_in(const machine* x, const invocation* owner, spvp_inst inst) {
  const slot* s = &x->slots[inst];
  scalar* base = s->is_global ? x->program->constants.items : owner->registers;
  return (value){base + s->first, s->count};
}

static inline value value_of(const machine* x, spvp_inst inst) {
  return value_in(x, x->self, inst);
}

static inline scalar first_scalar(const machine* x, spvp_inst inst) {
  return scalar_at(value_of(x, inst), 0);
}

// It lasts until the next is asked for.
static inline value scratch_value(machine* x, uint32_t count) {
  vec_reserve(x->heap, &x->scratch, count + 1);
  return (value){x->scratch.items, count};
}

static inline const layout* layout_of(const machine* x, spvp_type type) {
  return &x->program->layouts.items[x->slots[type].index];
}

static inline bool is_variable(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpVariable || spvp_opcode(m, inst) == SpvOpUntypedVariableKHR;
}

static inline spvp_inst initialiser_of(const spvp_module* m, spvp_inst variable) {
  return spvp_operand(m, variable, spvp_opcode(m, variable) == SpvOpVariable ? 1 : 2);
}

// An instruction, or the operation inside an OpSpecConstantOp or an OpExtInst.
typedef struct operation {
  uint32_t code;
  spvp_inst inst;
  spvp_type type;
  spvp_span operands;
  value result;
} operation;

static inline operation operation_of(const machine* x, spvp_inst inst) {
  const slot* s = &x->slots[inst];
  return (operation){s->code, inst, spvp_type_of(x->m, inst),
                     spvp_operands(x->m, inst, s->first_operand), value_of(x, inst)};
}

static inline spvp_inst operand_at(const operation* op, uint32_t index) {
  return index < op->operands.count ? op->operands.items[index] : 0;
}

static inline value operand_value(const machine* x, const operation* op, uint32_t index) {
  return value_of(x, operand_at(op, index));
}

static inline scalar operand_scalar(const machine* x, const operation* op, uint32_t index) {
  return first_scalar(x, operand_at(op, index));
}

// The invocations that run an instruction together, by lane. An inactive one is NULL.
typedef struct tangle {
  invocation* const* lanes;
  uint32_t size;
} tangle;

#endif
