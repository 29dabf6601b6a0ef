// What the rules about decorations and interfaces share: each instruction's decorations, gathered
// once, and what has been worked out about each aggregate type.
#ifndef CORE_HOST_VALIDATE_DECLARATIONS_DECLARATIONS_H
#define CORE_HOST_VALIDATE_DECLARATIONS_DECLARATIONS_H

#include "core/host/analysis/locations.h"
#include "core/host/validate/validator.h"

// A set of decorations. The first 48 are their own bit, and a few later ones follow.
typedef uint64_t decoration_set;

#define DECORATION_BIT(kind)                                              \
  ((kind) < 48                               ? UINT64_C(1) << (kind) % 48 \
   : (kind) == SpvDecorationPerPrimitiveEXT  ? UINT64_C(1) << 48          \
   : (kind) == SpvDecorationPerVertexKHR     ? UINT64_C(1) << 49          \
   : (kind) == SpvDecorationRestrictPointer  ? UINT64_C(1) << 50          \
   : (kind) == SpvDecorationAliasedPointer   ? UINT64_C(1) << 51          \
   : (kind) == SpvDecorationOffsetIdEXT      ? UINT64_C(1) << 52          \
   : (kind) == SpvDecorationArrayStrideIdEXT ? UINT64_C(1) << 53          \
                                             : 0)
#define WITH(name) DECORATION_BIT(SpvDecoration##name)
#define WITH_ANY_BLOCK (WITH(Block) | WITH(BufferBlock))

// An offset or a stride that a specialisation constant gives.
#define LAYOUT_UNKNOWN UINT32_MAX

// Those of one instruction or one member.
typedef struct decorations {
  decoration_set kinds;
  uint32_t offset, stride;  // an array's stride, or a member's matrix stride
  uint32_t location, component;
  SpvBuiltIn builtin;
} decorations;

// Vulkan has the first three layout rules.
enum { LAYOUT_RULE_COUNT = SPVP_LAYOUT_STD140 + 1 };

// The room that a type takes under one layout rule.
typedef struct extent {
  uint64_t size;
  uint32_t alignment;  // 0 if the layout is broken, which has been reported
  uint16_t straddles;  // the offsets, modulo 16, at which one of its vectors would straddle
} extent;

// An array and the arrays in it. Their innermost element is left out, since a matrix's size depends
// on the member that holds it.
typedef struct array_nest {
  spvp_type element;
  spvp_type unstrided;  // an array among them with no stride, or a stride of 0
  uint64_t span;        // the offset of the last element
  int64_t room;         // the largest element that overlaps no other
  uint32_t divisor;     // of every stride; 0 if none is known
  uint16_t phases;      // the elements' offsets, modulo 16
  bool unsized;         // an array among them has no known size, and so counts as empty
} array_nest;

// The questions that visit_parts answers once for each type. The first are the layout rules.
enum { VISIT_LOCATIONS = LAYOUT_RULE_COUNT, VISIT_CONTENTS };

typedef struct declaration {
  decorations own;
  decorations* members;  // NULL if no member is decorated
  decoration_set member_kinds;
  spvp_inst listed_by;  // for a variable: the OpEntryPoint last found to list it

  // For a struct or an array.
  uint32_t visited;  // a bit for each question
  spvp_type parent;  // the stack of visit_parts
  uint32_t next_part;
  location_count locations;
  decoration_set deep_kinds;  // on it, its members and its parts
  bool holds_descriptor;
  spvp_type innermost;  // for an array
  union {
    extent extents[LAYOUT_RULE_COUNT];
    array_nest nest;
  };
} declaration;

typedef struct interface_state {
  declaration** declarations;  // by handle
  uint32_t* global_ranks;      // by handle, once a rule needs the order of globals
  uint32_t* users;             // by handle, once users_of is asked
} interface_state;

// declarations.c

interface_state* start_interface_state(validator* v);

static inline interface_state* interface_state_of(validator* v) {
  return v->interface_state ? v->interface_state : start_interface_state(v);
}

// Reports the decorations that repeat or exclude each other.
declaration* gather_declaration(validator* v, spvp_inst inst);

static inline declaration* declaration_of(validator* v, spvp_inst inst) {
  declaration* known = interface_state_of(v)->declarations[inst];
  return known ? known : gather_declaration(v, inst);
}

extern const declaration blank_declaration;

// For reading decorations alone: it makes no record for an instruction that has none.
static inline const declaration* decorations_of(validator* v, spvp_inst inst) {
  return spvp_is(v->m, inst, SPVP_DECORATED) ? declaration_of(v, inst) : &blank_declaration;
}

static inline bool is_decorated(validator* v, spvp_inst inst, decoration_set any) {
  return (decorations_of(v, inst)->own.kinds & any) != 0;
}

static inline const decorations* member_decorations(const declaration* d, uint32_t member) {
  return d->members ? &d->members[member] : &blank_declaration.own;
}

// The name of one decoration of a set that is not empty.
const char* decoration_name(validator* v, decoration_set set);

static inline bool is_aggregate(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeStruct || is_array(m, type);
}

// The element of an array; any other type itself.
static inline spvp_type strip_array(const spvp_module* m, spvp_type type) {
  return is_array(m, type) ? spvp_operand(m, type, 0) : type;
}

// The component of either kind of vector; any other type itself.
static inline spvp_type component_type(const spvp_module* m, spvp_type type) {
  bool is_long = spvp_opcode(m, type) == SpvOpTypeVectorIdEXT;
  return is_long ? spvp_operand(m, type, 0) : spvp_scalar_type(m, type);
}

static inline SpvStorageClass storage_of(const spvp_module* m, spvp_inst pointer) {
  return spvp_storage_class(m, spvp_type_of(m, pointer));
}

static inline bool is_stage_interface(SpvStorageClass storage) {
  return storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
}

static inline const char* entry_name(const validator* v, const entry_point* entry) {
  bool has_condition = spvp_opcode(v->m, entry->inst) == SpvOpConditionalEntryPointINTEL;
  return spvp_string(v->m, entry->inst, 2 + has_condition);
}

// Calls `answer` for each struct and array in an aggregate, parts first, unless that type has had
// this question before.
typedef void part_visitor(validator* v, spvp_type type, declaration* d, uint32_t question);
declaration* visit_parts(validator* v, spvp_type aggregate, uint32_t question,
                         part_visitor* answer);

// The decorations on a type, its members and its parts, but not behind a pointer.
decoration_set decorations_within(validator* v, spvp_type type);
bool holds_descriptor(validator* v, spvp_type type);
// strip_arrays in constant time, amortised.
spvp_type innermost_element(validator* v, spvp_type type);

// The stages whose code holds an instruction or uses a constant, directly or through other
// constants, and this bit if one of those entry points has the FPFastMathDefault mode.
enum { USERS_WITH_FAST_MATH_DEFAULT = STAGES_ALL + 1 };
uint32_t users_of(validator* v, spvp_inst inst);

// What the options say of a descriptor type, or NULL for any other type.
const descriptor_layout* descriptor_layout_of(const validator* v, spvp_type type);

// annotations.c
void check_fast_math_decorations(validator* v);

// block_layout.c
bool check_aggregate_decorations(validator* v, spvp_type type);
void check_variable_layout(validator* v, spvp_inst variable);
void check_physical_layout(validator* v, spvp_type pointer);
void require_layout(validator* v, spvp_inst user, SpvStorageClass storage, spvp_type type);
void check_untyped_layout(validator* v, spvp_inst inst);

// builtins.c
bool check_builtin_decoration(validator* v, spvp_inst decoration);
void check_builtin_storage(validator* v, spvp_inst variable);
void check_builtin_use(validator* v, const entry_point* entry, spvp_inst variable);
bool check_workgroup_size_use(validator* v, const entry_point* entry, spvp_inst constant);

// heaps.c
bool is_heap(validator* v, spvp_inst variable, SpvBuiltIn heap);
bool check_heap_decoration(validator* v, spvp_inst decoration);
bool check_buffer_storage(validator* v, spvp_inst inst, SpvStorageClass storage);
bool check_descriptor_load(validator* v, spvp_inst load);

// locations.c
void check_locations(validator* v, const entry_point* entry, spvp_span variables);

// modes.c. `workgroup_size` is the object decorated as that built-in, or 0.
void check_entry_modes(validator* v, const entry_point* entry, spvp_inst workgroup_size);
bool check_fast_math_mask(validator* v, spvp_inst inst, uint32_t mask);

// annotations.c. For input that is not validated; check_annotation does the same.
void keep_unfit_decorations_in_groups(validator* v);

#endif
