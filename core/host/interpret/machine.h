// One run of one module on one set of inputs.
//
// A value is a flat array of scalars. Memory is sparse and addressed by object and byte; what was
// never written is undefined, or for the world outside is drawn from a hash of its place, so that
// two modules see the same inputs whatever they declare. Everything here needs a heap_guard. After
// machine_stop the current instruction finishes harmlessly, and no other starts.
#ifndef CORE_HOST_INTERPRET_MACHINE_H
#define CORE_HOST_INTERPRET_MACHINE_H

#include "core/host/analysis/arithmetic.h"
#include "core/host/interpret/interpret.h"
#include "core/host/support/hash_map.h"
#include "core/host/support/random.h"
#include "core/host/support/text.h"

// Values

// A form is a number's width in bits, perhaps with FORM_FLOAT, or one of the others.
enum { FORM_BOOL = 1, FORM_HANDLE = 126, FORM_POINTER = 127, FORM_FLOAT = 128 };

enum {
  DOUBT_UNDEFINED = 1 << 0,  // SPIR-V allows any value
  DOUBT_UNSURE = 1 << 1,     // a legal rewrite of floats could change it beyond any bound
  DOUBT_ANY = DOUBT_UNDEFINED | DOUBT_UNSURE,
  DOUBT_ZERO_SIGN = 1 << 2,  // a float zero that may have either sign
};

enum { ROW_MAJOR = 1 << 15, MAX_SCALARS = 1 << 18, UNUSABLE = MAX_SCALARS + 1 };

typedef struct scalar {
  uint64_t bits;  // for a pointer, the byte offset
  union {
    float error;      // how far a float may be from the result of real arithmetic
    uint32_t object;  // what a pointer points into; 0 is the device's address space
  };
  uint16_t matrix;  // the MatrixStride and ROW_MAJOR that apply behind a pointer
  uint8_t form, doubt;
} scalar;

typedef struct value {
  scalar* at;
  uint32_t count;
} value;

static inline bool form_is_float(uint8_t form) { return form & FORM_FLOAT; }
static inline bool form_is_number(uint8_t form) { return form && (form & ~FORM_FLOAT) <= 64; }
static inline uint32_t form_width(uint8_t form) {
  return form_is_number(form) ? form & ~FORM_FLOAT : 64;
}
static inline uint32_t form_size(uint8_t form) { return (form_width(form) + 7) / 8; }

static inline scalar scalar_of(uint8_t form, uint64_t bits) {
  return (scalar){.bits = spvp_truncate(bits, form_width(form)), .form = form};
}
static inline scalar scalar_of_real(uint8_t form, double real) {
  return scalar_of(form, arithmetic_encode(real, form_width(form)));
}
static inline double real_of(scalar s) { return arithmetic_decode(s.bits, form_width(s.form)); }
static inline int64_t signed_of(scalar s) { return spvp_sign_extend(s.bits, form_width(s.form)); }

// Derives a made-up value from two others. A seed must give the same inputs in every release.
static inline uint64_t mix(uint64_t a, uint64_t b) { return random_at(a, b); }

// Types

typedef struct member {
  uint64_t offset;
  uint32_t first;  // its first scalar
  uint16_t matrix;
} member;

typedef struct layout {
  uint64_t size, stride;
  uint64_t length;   // its elements or members; 0 for a runtime array
  uint32_t scalars;  // UNUSABLE if the interpreter cannot hold a value of it
  uint32_t alignment;
  uint8_t form;  // of a type that is one scalar, or of a vector's or matrix's; else 0
  member* members;
} layout;

// A part of a value, and where it lies in memory.
typedef struct part {
  spvp_type type;
  uint32_t first;
  uint64_t offset;
  uint16_t matrix;
} part;

// Places that two modules can agree on

typedef enum place_kind {
  PLACE_NONE,  // memory that the module keeps to itself
  PLACE_DEVICE,
  PLACE_STORAGE,  // these three have the set and binding as their number
  PLACE_UNIFORM,
  PLACE_DESCRIPTOR,
  PLACE_ALIASED,
  PLACE_PUSH_CONSTANTS,
  PLACE_LINKED,
  PLACE_SPEC_CONSTANT,
  PLACE_ARGUMENT,
  PLACE_LOCATION,  // these two have the component as their offset
  PLACE_BUILT_IN,
  PLACE_RESULT,
  PLACE_DISCARD,
  PLACE_EFFECT,  // an opcode; the offset counts the scalars of its operands
} place_kind;

typedef struct place {
  place_kind kind;
  uint32_t invocation;  // counted from 1; 0 for what all share
  uint64_t number, offset;
} place;

static inline uint64_t place_hash(place p) {
  return mix(mix(mix(p.kind, p.invocation), p.number), p.offset);
}

typedef struct observation {
  struct place place;
  scalar value;
} observation;

typedef VEC(observation) observation_vec;

// Memory

typedef enum lifetime { LIFETIME_RUN, LIFETIME_WORKGROUP, LIFETIME_INVOCATION } lifetime;

typedef struct object {
  struct place place;
  enum lifetime lifetime;
  uint64_t size;  // 0 if it has no bound
  const given* contents;
} object;

// The buffers of a descriptor array have no stride, and must not move when their block shrinks.
#define DESCRIPTOR_STRIDE (UINT64_C(1) << 32)

// A buffer has no length until OpArrayLength is asked for one.
typedef struct extent {
  uint64_t reach;  // past the last byte that was accessed
  uint64_t end;    // of the shortest array that was measured in it; 0 if none was
} extent;

enum { PAGE_BYTES = 8 };

// Each byte holds the whole scalar that it is a part of, or form 0 if it was never written.
typedef struct page {
  uint64_t offset;
  uint32_t object, owner;
  uint8_t positions[PAGE_BYTES];
  scalar bytes[PAGE_BYTES];
} page;

// Runs

// What both modules are run on.
typedef struct stimulus {
  uint64_t seed;
  uint32_t style;  // chooses the ranges that inputs are drawn from
  bool exact_floats, aliases, whole_workgroups;
  uint64_t aliased_arguments;  // a set of pointers, by number, that are equal in this run
  observation_vec spec_values;
  VEC(uint64_t) notable;       // integers that the original compares with
  VEC(double) notable_floats;  // and floats
  hash_map* drawn_bytes;       // of the memory outside, by place; both modules add to it
  const interpret_job* job;
} stimulus;

typedef enum stop_kind {
  STOP_NONE,
  STOP_UNDEFINED,
  STOP_UNSURE,
  STOP_BUDGET,
  STOP_UNSUPPORTED,
} stop_kind;

typedef struct invocation_state {
  uint32_t number;  // counted from 1 over the run
  uint32_t seat;    // among those that are alive together
  uint32_t local_index;
  uint32_t effect_count;
  spvp_inst next;  // 0 once it has ended
  bool discarded;
  scalar* registers;
  word_vec calls;
} invocation_state;

typedef struct slot {
  uint32_t first, count;  // in the constants or the registers
  uint32_t index;         // of a type's layout or a variable's object
  bool reached;           // a block
} slot;

enum { MAX_NOTED_INPUTS = 24 };

typedef struct machine {
  struct heap* heap;
  struct arena arena;
  const ir_module* ir;
  const spvp_module* m;
  const stimulus* inputs;
  spvp_inst subject;         // an OpEntryPoint, or an exported function
  struct machine* original;  // for the changed module, the finished run that it is compared with

  slot* slots;  // by handle
  VEC(layout) layouts;
  VEC(scalar) constants, scratch;
  uint32_t register_count;
  word_vec variables;  // the global ones

  VEC(object) objects;
  hash_map objects_by_place, pages_by_address;
  VEC(page*) pages;
  VEC(extent) extents;
  hash_map extents_by_buffer;
  hash_map texel_writes;    // how many there were, by image and coordinate
  bool has_doubtful_write;  // to a texel that is not known

  uint32_t workgroup, group_id[3], group_count[3], group_size[3];
  invocation_state* self;
  spvp_inst current;
  uint64_t steps, budget;

  observation_vec outputs, effects;
  observation_vec noted_inputs;  // the first few that were read
  bool has_more_inputs, used_stand_ins;

  stop_kind stop;
  const char* stop_reason;  // completes "The module ..."
  spvp_inst stop_at;
} machine;

static inline void machine_stop(machine* x, stop_kind kind, const char* reason) {
  if (x->stop) return;
  x->stop = kind;
  x->stop_reason = reason;
  x->stop_at = x->current;
}

static inline void machine_refuse(machine* x) {
  machine_stop(x, STOP_UNSUPPORTED, "uses something that the interpreter does not support");
}

// Whether control flow or an access may depend on the scalar. If not, the run stops.
static inline bool machine_relies_on(machine* x, scalar s) {
  if (s.doubt & DOUBT_UNSURE) {
    machine_stop(x, STOP_UNSURE, "takes a decision that rounding, an infinity or a NaN could turn");
  } else if (s.doubt & DOUBT_UNDEFINED) {
    machine_stop(x, STOP_UNDEFINED, "depends on an undefined value or an index out of range");
  }
  return !x->stop;
}

static inline value value_of(const machine* x, spvp_inst inst) {
  scalar* base = spvp_is_global(x->m, inst) || !x->self ? x->constants.items : x->self->registers;
  return (value){base + x->slots[inst].first, x->slots[inst].count};
}

// Undefined past the end.
static inline scalar scalar_at(value v, uint64_t index) {
  return index < v.count ? v.at[index] : (scalar){.form = 32, .doubt = DOUBT_UNDEFINED};
}

static inline scalar first_scalar(const machine* x, spvp_inst inst) {
  return scalar_at(value_of(x, inst), 0);
}

static inline const layout* layout_of(const machine* x, spvp_type type) {
  return &x->layouts.items[x->slots[type].index];
}

#define GLSL(name) ARITHMETIC_GLSL(GLSLstd450##name)

// An instruction, or the operation inside an OpSpecConstantOp or a GLSL.std.450 instruction.
typedef struct operation {
  uint32_t code;  // as arithmetic.h numbers them
  spvp_inst inst;
  spvp_type type;
  spvp_span operands;
  value result;
} operation;

static inline spvp_inst operand_at(const operation* op, uint32_t index) {
  return index < op->operands.count ? op->operands.items[index] : 0;
}

// layout.c
void layout_declare(machine* x, spvp_type type);
part part_element(const machine* x, part whole, uint64_t index);
// The scalar of that number in `whole`.
part part_scalar(const machine* x, part whole, uint32_t index);
// Gives every scalar its form, zero bits and that doubt.
void value_clear(const machine* x, value v, spvp_type type, uint8_t doubt);

// inputs.c
scalar input_draw(const stimulus* inputs, uint64_t hash, uint8_t form);
// The input at a place, which is noted for the report.
scalar input_read(machine* x, place where, uint8_t form);
// The same for memory, whose bytes keep what their first reader drew, whatever type reads them
// next.
scalar input_read_memory(machine* x, place where, uint8_t form);
void input_note(machine* x, place where, scalar s);
const given* input_given(const machine* x, given_kind kind, uint32_t number);
// Needs `seed` and `exact_floats` set.
void stimulus_choose(stimulus* inputs, heap* h, const spvp_module* original,
                     const spvp_module* changed, uint32_t run, bool may_specialise);

// memory.c
uint32_t memory_object_at(machine* x, place where);
uint32_t memory_declare(machine* x, spvp_inst variable);
void memory_forget(machine* x, uint32_t index);
// The original's use of the buffer that the pointer leads into.
extent* memory_extent(machine* x, scalar pointer);
// Whether the run accessed a runtime array past the length that it was told.
bool memory_was_overrun(const machine* x);
// Whether one store wrote all of the scalar of that form.
bool memory_is_whole(machine* x, scalar pointer, uint8_t form);
scalar memory_read(machine* x, scalar pointer, uint8_t form);
void memory_write(machine* x, scalar pointer, scalar s);
void memory_load(machine* x, scalar pointer, spvp_type type, value out);
void memory_store(machine* x, scalar pointer, spvp_type type, value v);

// Each of these is false for an operation that is not of its kind.
bool run_composite(machine* x, const operation* op);
bool run_access(machine* x, const operation* op);
bool run_arithmetic(machine* x, const operation* op);
// Identifies a texel by its bits, and holds any doubt about which it is.
scalar texel_of(const machine* x, scalar image, spvp_inst coordinate);
void run_stand_in(machine* x, const operation* op);

// compute.c: one operation on scalars, with a result of the first one's form.
scalar compute_pair(machine* x, uint32_t code, scalar a, scalar b);

// rounding.c. An operation's scalars, as arithmetic.h has them and as the interpreter does.
typedef struct calculation {
  uint32_t code, operand_count, result_count;
  numbers operands[ARITHMETIC_MAX_OPERANDS], results[2];
  const scalar* in[ARITHMETIC_MAX_OPERANDS];
  scalar* out[2];
  uint32_t caveats;
} calculation;

// Sets the error and doubt of the results of a float operation whose operands are not in doubt.
void rounding_bound(machine* x, const calculation* c);
// The relative error of one rounding, generously.
double rounding_unit(uint8_t form);

// execute.c
value scratch_value(machine* x, uint32_t count);
void execute_operation(machine* x, spvp_inst inst);
void execute_enter(machine* x, spvp_function function);
// Runs `self` until it ends or has passed a barrier.
void execute(machine* x);

// interface.c
void interface_fill(machine* x, spvp_inst variable);
void interface_collect(machine* x, spvp_inst variable);

// dispatch.c. Set `heap`, `ir`, `inputs`, `subject` and `budget`, and zero the rest.
void machine_run(machine* x);

// subject.c
// The entry points and exported functions in turn, from 0 to 0.
spvp_inst subject_after(const spvp_module* m, spvp_inst subject);
// Those of its first 64 arguments that OpenCL lets point to the same global memory, as a set.
uint64_t subject_aliasable_arguments(const spvp_module* m, spvp_inst subject);
spvp_function subject_function(const spvp_module* m, spvp_inst subject);
const char* subject_name(const spvp_module* m, spvp_inst subject);

// compare.c
typedef struct comparison {
  uint32_t agreed, unsure;  // scalars
  bool differs;
  observation expected, found;  // one of form 0 is absent
} comparison;

comparison compare_runs(machine* original, machine* changed);

// describe.c
void describe_stop(const machine* x, text* out);
void describe_difference(const machine* original, const comparison* c, text* out);
void describe_inputs(const machine* x, text* out);

#endif
