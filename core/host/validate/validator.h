// What the validator's rule files share: the context, error reports, and facts about types and
// entry points.
//
// Rules run in phases, and may rely on what the earlier ones guarantee:
//   1. Form. Every instruction is where its opcode belongs, and has the operands that the grammar
//      gives it. Every id operand is a live instruction, global or of the same function (or a
//      function), and outside phis it is defined earlier. A result type is a type. In code, an id
//      operand has a type, and so is no type, label or string, except in the few opcodes that take
//      those and in extended instructions of the debug and non-semantic sets.
//   2. Types and constants. Afterwards their operands are of the right kind, and types form no
//      cycle except through a pointer.
//   3. Annotations, mode setting, variables and code, one instruction at a time and in no promised
//      order: the instructions that define a rule's operands may themselves be invalid.
//   4. Rules about the whole module. What stands outside functions is valid; code may not be.
// Missing capabilities and lost dominance are reported in phase 1, but do not stop the others.
// The SDK's accessors are safe on any handle, but a literal is no handle: look at an instruction's
// opcode before following its operands.
#ifndef CORE_HOST_VALIDATE_VALIDATOR_H
#define CORE_HOST_VALIDATE_VALIDATOR_H

#include "core/host/validate/validate.h"

// Sets of execution models. The NV and KHR ray-tracing models are the same.
enum {
  STAGE_VERTEX = 1 << 0,
  STAGE_TESS_CONTROL = 1 << 1,
  STAGE_TESS_EVALUATION = 1 << 2,
  STAGE_GEOMETRY = 1 << 3,
  STAGE_FRAGMENT = 1 << 4,
  STAGE_COMPUTE = 1 << 5,
  STAGE_KERNEL = 1 << 6,
  STAGE_TASK_NV = 1 << 7,
  STAGE_MESH_NV = 1 << 8,
  STAGE_RAY_GENERATION = 1 << 9,
  STAGE_INTERSECTION = 1 << 10,
  STAGE_ANY_HIT = 1 << 11,
  STAGE_CLOSEST_HIT = 1 << 12,
  STAGE_MISS = 1 << 13,
  STAGE_CALLABLE = 1 << 14,
  STAGE_TASK_EXT = 1 << 15,
  STAGE_MESH_EXT = 1 << 16,

  STAGES_ALL = (1 << 17) - 1,
  STAGES_TESSELLATION = STAGE_TESS_CONTROL | STAGE_TESS_EVALUATION,
  STAGES_TASK = STAGE_TASK_NV | STAGE_TASK_EXT,
  STAGES_MESH = STAGE_MESH_NV | STAGE_MESH_EXT,
  STAGES_RAY_TRACING = STAGE_RAY_GENERATION | STAGE_INTERSECTION | STAGE_ANY_HIT |
                       STAGE_CLOSEST_HIT | STAGE_MISS | STAGE_CALLABLE,
};

// One OpEntryPoint.
typedef struct entry_point {
  spvp_inst inst;
  spvp_function function;  // 0 if the operand is no function
  SpvExecutionModel model;
  uint32_t stage;       // one STAGE_ bit
  spvp_span interface;  // as listed
  spvp_span modes;      // the OpExecutionMode and OpExecutionModeId of its function
  spvp_span globals;    // read it through entry_globals
} entry_point;

typedef struct validator {
  const spvp_module* m;
  ir_module* ir;
  const struct grammar* grammar;
  const validate_options* options;
  const environment* env;  // never NULL
  bool vulkan, opencl, opengl;
  uint32_t version;             // the module's
  capability_set capabilities;  // with those implied
  extension_set extensions;
  SpvAddressingModel addressing;
  SpvMemoryModel memory_model;

  entry_point* entries;
  uint32_t entry_count;

  // While code is checked, its function and the stages that reach it. Otherwise 0.
  spvp_function function;
  uint32_t stages;

  // Both are freed when validation ends. A rule may rewind `scratch` to a mark of its own, but
  // never `memory`. They, and `ir->heap`, jump to the caller's guard when memory runs out.
  arena memory, scratch;

  // For the rule files' own caches: NULL at first, and allocated from `memory`.
  struct interface_state* interface_state;
  struct computation_state* computation_state;
  uint32_t* traits;  // by handle, and always there: 0, or traits_of a type

  // The driver's.
  uint32_t* facts;                 // by handle
  struct function_reach* reaches;  // by function row
  bool globals_known;
  struct finding* findings;
  uint32_t finding_count;
  bool only_essentials;        // other findings are dropped
  bool is_malformed;           // later phases must not run
  uint32_t storage_only;       // the HOLDS_ bits of the types that may only be stored
  bool has_logical_pointers;   // and their rules are not relaxed
  uint32_t* homes;             // by handle: the function or section in which a walk has passed it
  struct passed_inst* passed;  // by handle
  hash_map unique_types;
} validator;

static inline bool has_capability(const validator* v, SpvCapability capability) {
  return capability_set_has(&v->capabilities, capability);
}

static inline bool has_extension(const validator* v, extension known) {
  return extension_set_has(&v->extensions, known);
}

// Reports (report.c)

// Records that `inst` (0 for the module) breaks a rule, and returns false. The rule is a whole VUID
// or a short name such as "operand-type". The message is a lower-case clause with no full stop: the
// quoted instruction, its function and its lines are added. An instruction keeps its first report.
__attribute__((format(printf, 4, 5), cold)) bool invalid(validator* v, spvp_inst inst,
                                                         const char* rule, const char* format, ...);

// True if the condition holds; otherwise reports. The message's arguments cost nothing until then.
#define REQUIRE(v, inst, condition, rule, ...) \
  (__builtin_expect(!!(condition), 1) || (invalid(v, inst, rule, __VA_ARGS__), false))
// The same as a statement, which leaves a `bool` function on failure.
#define CHECK(v, inst, condition, rule, ...)                                           \
  do {                                                                                 \
    if (__builtin_expect(!(condition), 0)) return invalid(v, inst, rule, __VA_ARGS__); \
  } while (0)

// VUID(None, 04633) is "VUID-StandaloneSpirv-None-04633".
#define VUID(subject, number) "VUID-StandaloneSpirv-" #subject "-" #number

// Text for messages, which lasts until validation ends.
const char* name_of(validator* v, spvp_inst inst);         // "%color", "%v4float"
const char* type_name_of(validator* v, spvp_inst value);   // name_of its type
const char* opcode_name_of(validator* v, spvp_inst inst);  // "OpLoad"
const char* stage_names(validator* v, uint32_t stages);    // "Vertex, Geometry or Fragment"
const char* enumerant_name(validator* v, operand_kind kind, uint32_t value);
// Adds a name to "A, B or C". `rest` has a bit for this name and for each that will follow.
const char* add_choice(validator* v, const char* so_far, const char* name, uint32_t rest);

// Types and constants (facts.c)

// What a type is or holds, at any depth but not behind a pointer.
enum {
  HOLDS_BOOL = 1 << 0,
  HOLDS_INT8 = 1 << 1,
  HOLDS_INT16 = 1 << 2,
  HOLDS_INT32 = 1 << 3,
  HOLDS_INT64 = 1 << 4,
  HOLDS_FLOAT8 = 1 << 5,   // of any encoding
  HOLDS_FLOAT16 = 1 << 6,  // IEEE 754
  HOLDS_BFLOAT16 = 1 << 7,
  HOLDS_FLOAT32 = 1 << 8,
  HOLDS_FLOAT64 = 1 << 9,
  HOLDS_MATRIX = 1 << 10,
  HOLDS_RUNTIME_ARRAY = 1 << 11,
  HOLDS_BLOCK = 1 << 12,  // a struct decorated Block or BufferBlock
  HOLDS_LOGICAL_POINTER = 1 << 13,
  HOLDS_PHYSICAL_POINTER = 1 << 14,  // by its storage class and the addressing model
  HOLDS_IMAGE = 1 << 15,             // an image, sampler or sampled image
  HOLDS_OPAQUE = 1 << 16,            // those, or any other type with no defined size or bit pattern
  HOLDS_COOPERATIVE_MATRIX = 1 << 17,
  HOLDS_COOPERATIVE_VECTOR = 1 << 18,  // OpTypeVectorIdEXT
  HOLDS_LONG_VECTOR = 1 << 19,         // an OpTypeVector of more than 4 components
  HOLDS_NO_NULL = 1 << 20,             // something that OpConstantNull cannot give
  HOLDS_ACCELERATION_STRUCTURE = 1 << 21,
  HOLDS_FIXED_POINTER = 1 << 22,  // a logical pointer that may not be a variable pointer
  HOLDS_SUB_BYTE_FLOAT = 1 << 23,
  FACTS_KNOWN = 1 << 30,

  HOLDS_POINTER = HOLDS_LOGICAL_POINTER | HOLDS_PHYSICAL_POINTER,
  HOLDS_8_BIT = HOLDS_INT8 | HOLDS_FLOAT8,
  HOLDS_16_BIT = HOLDS_INT16 | HOLDS_FLOAT16 | HOLDS_BFLOAT16,
  HOLDS_64_BIT = HOLDS_INT64 | HOLDS_FLOAT64,
};

uint32_t compute_type_facts(validator* v, spvp_type type);

// Whether any of the facts holds; false for what is no type. Constant time, amortised.
static inline bool type_holds(validator* v, spvp_type type, uint32_t facts) {
  return ((v->facts[type] ? v->facts[type] : compute_type_facts(v, type)) & facts) != 0;
}

// Whether it holds an 8- or 16-bit type that the capabilities allow only for storage.
static inline bool type_is_storage_only(validator* v, spvp_type type) {
  return v->storage_only && type_holds(v, type, v->storage_only);
}

// Whether OpCopyLogical may turn one into the other. With `decorations`, each decoration of a part
// of `a` must also be on that part of `b`.
bool types_match_logically(validator* v, spvp_type a, spvp_type b, bool decorations);

// What is left after taking off every level of array, with or without a length.
spvp_type strip_arrays(const spvp_module* m, spvp_type type);

// A width of 0 means any.
static inline bool is_int_scalar(const spvp_module* m, spvp_type type, uint32_t width) {
  return spvp_opcode(m, type) == SpvOpTypeInt && (!width || spvp_operand(m, type, 0) == width);
}

static inline bool is_float_scalar(const spvp_module* m, spvp_type type, uint32_t width) {
  return spvp_opcode(m, type) == SpvOpTypeFloat && (!width || spvp_operand(m, type, 0) == width);
}

static inline bool is_uint_scalar(const spvp_module* m, spvp_type type, uint32_t width) {
  return is_int_scalar(m, type, width) && !spvp_operand(m, type, 1);
}

static inline bool is_array(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeArray || spvp_opcode(m, type) == SpvOpTypeRuntimeArray;
}

// Specialisation constants included.
static inline bool is_constant(const spvp_module* m, spvp_inst inst) {
  if (spvp_is(m, inst, SPVP_CONSTANT | SPVP_SPEC_CONSTANT)) return true;
  if (spvp_opcode(m, inst) <= SpvOpPtrDiff) return false;
  const grammar_entry* op = grammar_opcode(NULL, spvp_opcode(m, inst));
  return op && op->op_class == CLASS_Constant_Creation;
}

// Whether it is an integer OpConstant or OpConstantNull; if so, gives its zero-extended value.
static inline bool known_integer(const spvp_module* m, spvp_inst inst, uint64_t* value) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode != SpvOpConstant && opcode != SpvOpConstantNull) return false;
  *value = spvp_constant_bits(m, inst);
  return is_int_scalar(m, spvp_type_of(m, inst), 0);
}

static inline bool is_variable(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR;
}

// What a typed or untyped variable holds; 0 for an untyped one that does not say.
static inline spvp_type variable_data_type(const spvp_module* m, spvp_inst variable) {
  if (spvp_opcode(m, variable) == SpvOpUntypedVariableKHR) return spvp_operand(m, variable, 1);
  return spvp_pointee_of(m, variable);
}

// The type of an id operand; 0 past the end.
static inline spvp_type operand_type(const spvp_module* m, spvp_inst inst, uint32_t index) {
  return spvp_type_of(m, spvp_operand(m, inst, index));
}

// The variable or other pointer that access chains and copies start from.
spvp_inst pointer_root(const spvp_module* m, spvp_inst pointer);

// Entry points (reach.c)

uint32_t stage_of_model(SpvExecutionModel model);

// The entry points that reach a function, as indices into `entries`, and their stages.
spvp_span entries_reaching(validator* v, spvp_function function);
bool is_entry_function(const validator* v, spvp_function function);
uint32_t stages_reaching(const validator* v, spvp_function function);

// The global variables that its functions use, directly or through other globals, in module order.
spvp_span entry_globals(validator* v, const entry_point* entry);

// The instruction that gives it this execution mode, or 0.
spvp_inst entry_mode(const validator* v, const entry_point* entry, SpvExecutionMode mode);

// Reports "`what` is not allowed in stage S of entry point E; it needs ..." unless only these
// stages reach the function around `inst`.
bool require_stages(validator* v, spvp_inst inst, uint32_t stages, const char* rule,
                    const char* what);

// The families of rules that the driver calls.

// computation.c, phase 3. Every instruction in a block, other than those of memory.c, functions.c
// and flow.c (variables, OpLoad, OpStore, OpCopyMemory*, access chains, array lengths, pointer
// comparisons, OpFunctionCall, OpPhi, merges, branches, returns, OpKill, OpTerminateInvocation,
// OpUnreachable, OpLifetime*, OpUndef); every extended instruction, wherever it stands; and the
// graph instructions.
void check_computation(validator* v, spvp_inst inst);
// Phase 2 for a tensor that is given by its constituents.
bool check_tensor_constant(validator* v, spvp_inst constant);
// Phase 1 for the version number that ends the name of some imports.
bool check_import_version(validator* v, spvp_inst import);
// Phase 1 under the GraphARM capability.
bool check_graph_layout(validator* v);
void release_computation_state(validator* v);

// Phase 2. Image, cooperative, tensor and graph types.
bool check_computation_type(validator* v, spvp_type type);
// How many components a vector has, or 0 if specialisation decides that; 1 for other types.
uint32_t lanes_of(const spvp_module* m, spvp_type type);
bool check_execution_scope(validator* v, spvp_inst inst, uint32_t index);
// The Scope operand of an availability or visibility operation.
bool check_memory_scope(validator* v, spvp_inst inst, uint32_t index);
// memory.c. The memory operands at `index`, which may be absent, of a load or store whose pointer
// is operand 0.
bool check_memory_access(validator* v, spvp_inst inst, uint32_t index);

// annotations.c, phase 3. Each member of SPVP_DECORATIONS.
void check_annotation(validator* v, spvp_inst inst);
// modes.c, phase 3. Each member of SPVP_MEMORY_MODEL, SPVP_ENTRY_POINTS and SPVP_EXECUTION_MODES.
void check_mode_setting(validator* v, spvp_inst inst);
// interfaces.c, phase 3. Each instruction of memory.c, once it has passed there, where it has
// rules.
void check_memory_interface(validator* v, spvp_inst inst);
static inline bool has_memory_interface_rules(const validator* v) {
  return v->function && (v->vulkan || v->stages & STAGES_RAY_TRACING);
}
// heaps.c, phase 3. OpBufferPointerEXT.
bool check_buffer_pointer(validator* v, spvp_inst inst);
// interfaces.c, phase 4: layouts, locations, built-ins and all else about declarations and what
// each entry point uses. After a pass it runs again only if the pass touched mode setting, a global
// variable, a type or a global's decoration, or added a call or a use of a global variable.
void check_interfaces(validator* v);

#endif
