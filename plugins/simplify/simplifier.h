// What the rules of simplify-instructions see and may do.
//
// A rule looks at `inst` and returns true if it changed it. Rules go one way only: each leaves
// fewer instructions, or moves an operand nearer to the inputs, so the worklist comes to an end.
#ifndef PLUGINS_SIMPLIFY_SIMPLIFIER_H
#define PLUGINS_SIMPLIFY_SIMPLIFIER_H

#include <spvpass/spvpass.h>

enum { MAX_LANES = 16, MAX_LOOP = 16 };

// The fast-math flags that a rule needs if it is applied to floats. Under `float: relaxed` the host
// grants more than NO_NAN only to arithmetic with a constant, and never grants TRANSFORM. A rule
// that can change a result and depends on how often a value is used must need TRANSFORM.
enum {
  NO_NAN = SpvFPFastMathModeNotNaNMask,
  FINITE = NO_NAN | SpvFPFastMathModeNotInfMask,
  ANY_ZERO = NO_NAN | SpvFPFastMathModeNSZMask,
  REASSOCIATES = SpvFPFastMathModeAllowReassocMask,
  RECIPROCAL = SpvFPFastMathModeAllowRecipMask,
  TRANSFORMS = SpvFPFastMathModeAllowTransformMask,
  CHANGES_ROUNDING = REASSOCIATES | TRANSFORMS | RECIPROCAL | SpvFPFastMathModeAllowContractMask,
  REGROUP = ANY_ZERO | REASSOCIATES,
  TRANSFORM = REGROUP | FINITE | RECIPROCAL | TRANSFORMS,
};

// An operation is an SpvOp, or this of a GLSL.std.450 name. Its arguments count from 0 either way.
#define GLSL(name) SPVP_GLSL(GLSLstd450##name)

// What a step has been given. It is all zeros in a pass without options.
typedef struct simplify_options {
  const spvp_rule_set* private_rules;  // or NULL
  const spvp_value* disabled;          // a list of names, or NULL
  uint32_t withheld_flags;             // fast-math flags that no instruction has here
  bool applies_rule_files;             // Only such a pass counts the rules that it applies.
} simplify_options;

typedef struct simplifier {
  spvp_module* m;
  spvp_function function;
  spvp_inst inst;  // the instruction at hand, with its operation and type
  uint32_t operation;
  spvp_type type;
  uint32_t lhs, rhs;  // its first two arguments, or 0

  simplify_options options;
  bool is_lowering;

  // The attempt to apply one rule.
  spvp_list added;  // the instructions that it has emitted
  bool is_refused;  // one of those is an operation to avoid
  spvp_list candidates;

  uint64_t applied, limit;  // how many rules have been applied, and how many show a loop
  const char* recent[MAX_LOOP];
  spvp_list new_imports;
  spvp_map* states;
  bool is_sweeping;  // instructions that have not been seen yet will be, without being queued
  spvp_list queue, waiting, scratch;
  spvp_list released;           // values that have lost a use, and so may be dead
  int64_t growth;               // instructions added, less those removed
  const spvp_tree* dominators;  // once asked for; no rule changes an edge
} simplifier;

// The driver: simplifier.c.

simplifier start_simplifier(spvp_module* m, spvp_function function);
void simplify_all(simplifier* s);
void simplify_queued(simplifier* s);
// Removes what the edits below have left unused. The two above do that themselves.
void remove_released(simplifier* s);

// Removes the instructions of the attempt at hand, but for the first `count`.
void take_back(simplifier* s, uint32_t count);
// Counts a rule that has been applied, and fails the pass if the rules loop.
void note_applied(simplifier* s, const char* name);

static inline bool end_attempt(simplifier* s, const char* name, bool is_applied) {
  if (is_applied) note_applied(s, name);
  if (!is_applied && s->added.count) take_back(s, 0);
  return is_applied;
}

static inline bool is_disabled(const simplify_options* options, const char* name) {
  for (uint32_t i = 0; options->disabled && i < options->disabled->count; i++) {
    if (!strcmp(options->disabled->items[i]->string, name)) return true;
  }
  return false;
}

// Whether no rule may introduce the operation, as the target lacks it or a lowering removes it.
bool is_avoided(const simplifier* s, uint32_t operation);
// The module's import of a set, or 0. One that is added here is removed again if nothing uses it.
spvp_inst find_import(simplifier* s, const char* name, bool may_add);

static inline uint32_t own_operation(const spvp_module* m, spvp_inst inst) {
  return spvp_rule_operation(m, NULL, inst);
}

static inline simplifier* focus_on(simplifier* s, spvp_inst inst) {
  s->inst = inst;
  s->operation = own_operation(s->m, inst);
  s->type = spvp_type_of(s->m, inst);
  spvp_span arguments = spvp_arguments(s->m, inst);
  s->lhs = arguments.count ? arguments.items[0] : 0;
  s->rhs = arguments.count > 1 ? arguments.items[1] : 0;
  return s;
}

// Replaces the instruction by a value, through a bitcast if only their signedness differs.
bool become(simplifier* s, spvp_inst value);
// Makes it another operation of the same type. False if that needs an import that the module lacks,
// if its integer types would not agree with it (spvp_signs_agree), or if it or an instruction that
// the rule has emitted is to be avoided.
bool rewrite_span(simplifier* s, uint32_t operation, spvp_span arguments);
bool set_operand(simplifier* s, uint32_t index, spvp_inst value);
bool erase(simplifier* s);
// Adds an instruction before it, with the decorations of `model`.
spvp_inst emit_like(simplifier* s, spvp_inst model, uint32_t operation, spvp_type type,
                    spvp_span arguments);
// Adds one without decorations, which only moves components about.
#define emit_move(s, opcode, type, operands) emit_like(s, 0, opcode, type, operands)
spvp_inst emit_extract(simplifier* s, spvp_inst composite, uint32_t index);
// Adds a phi of its type beside another.
spvp_inst emit_phi(simplifier* s, spvp_inst neighbour, spvp_span operands);

#define rewrite(s, operation, ...) rewrite_span(s, operation, SPVP_WORDS(__VA_ARGS__))
#define emit(s, operation, type, ...) \
  emit_like(s, (s)->inst, operation, type, SPVP_WORDS(__VA_ARGS__))

// Matching: match.c.

// Whether all its decorations are ones that the rules know how to treat.
bool has_plain_decorations(const spvp_module* m, spvp_inst inst, bool may_be_non_uniform);

// OpNop for a value that rules must not look through, because of its decorations.
static inline uint32_t operation_of(const spvp_module* m, spvp_inst value) {
  if (spvp_is(m, value, SPVP_DECORATED) && !has_plain_decorations(m, value, false)) return SpvOpNop;
  return own_operation(m, value);
}

static inline bool is_constant(const spvp_module* m, spvp_inst value) {
  return spvp_is(m, value, SPVP_CONSTANT);
}

static inline bool is_undefined(const spvp_module* m, spvp_inst value) {
  return spvp_opcode(m, value) == SpvOpUndef;
}

// Whether they are one value or equal constants.
static inline bool same(const simplifier* s, spvp_inst a, spvp_inst b) {
  return a == b || (is_constant(s->m, a) && is_constant(s->m, b) && spvp_same_value(s->m, a, b));
}

// 0 for any type but a vector of at most MAX_LANES.
static inline uint32_t vector_size(const spvp_module* m, spvp_type type) {
  uint32_t lanes = spvp_opcode(m, type) == SpvOpTypeVector ? spvp_lanes(m, type) : 0;
  return lanes <= MAX_LANES ? lanes : 0;
}

// The same of a value's type.
static inline uint32_t size_of(const spvp_module* m, spvp_inst value) {
  return vector_size(m, spvp_type_of(m, value));
}

// An instruction's operands, with `word` in place of `count` of them from `first` on.
spvp_span spliced(spvp_module* m, spvp_inst inst, uint32_t first, uint32_t count, uint32_t word);

// Whether `user` has all the uses of the value, so that it goes when `user` lets go of it.
bool is_only_for(const spvp_module* m, spvp_inst value, spvp_inst user);

// Whether the value has only a few uses, all by instructions with this opcode.
bool is_only_for_kind(const spvp_module* m, spvp_inst value, SpvOp opcode);

// Whether the float rules of an instruction grant the fast-math flags.
static inline bool grants(const simplifier* s, spvp_inst inst, uint32_t flags) {
  return !flags || (!(flags & s->options.withheld_flags) && !(flags & ~spvp_fast_math(s->m, inst)));
}

// The same, but an operation on integers grants all.
bool allows(const simplifier* s, spvp_inst inst, uint32_t fast_math);

// Whether `inner` is that operation, and may be merged into the instruction at hand.
bool merges(const simplifier* s, spvp_inst inner, uint32_t operation, uint32_t fast_math);

// The same, and nothing else uses it.
bool absorbs(const simplifier* s, spvp_inst inner, uint32_t operation, uint32_t fast_math);

// Whether it is a float constant with that value in every component. Either zero counts as 0.
static inline bool is_real(const spvp_module* m, spvp_inst value, double wanted) {
  double real = 0;
  return spvp_splat_real(m, value, &real) && real == wanted;
}

// The scalar that a vector is built from in every component, or 0. Constants do not count.
spvp_inst splat_source(const spvp_module* m, spvp_inst vector);

// Whether each component of the result comes from the same component of the vector operands, and
// no value of them can make the behaviour undefined. For a bitcast, the caller compares the sizes.
static inline bool is_componentwise(const spvp_module* m, uint32_t operation) {
  if (operation > GLSL(Bad))
    return spvp_glsl_has_trait(m, operation - GLSL(Bad), SPVP_TRAIT_LANEWISE);
  return spvp_opcode_has_trait(m, operation, SPVP_TRAIT_LANEWISE) &&
         !spvp_opcode_has_trait(m, operation, SPVP_TRAIT_PARTIAL);
}

// Whether the type's components are booleans or at least 32 bits wide. A module may be allowed to
// do no more with narrower ones than load, store and convert them.
bool is_ordinary(const spvp_module* m, spvp_type type);

// Whether both are integer types of one width and one number of lanes.
bool differ_in_sign_only(const spvp_module* m, spvp_type a, spvp_type b);

// Rounding that must not depend on how often a value is used: rounding.c.

// Whether it is float arithmetic that a rule which counts uses must not bring nearer to a constant.
bool must_round_alike(const simplifier* s, spvp_inst inst);

// Whether doing a scalar operation on a whole vector could let its constant meet another.
bool would_regroup_as_vector(const simplifier* s, spvp_inst scalar);

// Components: vectors.c.

enum { SCALAR = UINT32_MAX, ANY_LANE = SCALAR - 1, MAX_CHAIN = 8 };

// The places that one component of a vector was copied from, nearest first. Each is a lane of a
// vector, or a scalar with the index SCALAR.
typedef struct copy_chain {
  spvp_lane places[MAX_CHAIN];
  uint32_t count;
  uint32_t removable;  // how many of the first places are copies that may die once they are skipped
  bool is_constant, is_undefined;  // what the chain ends in
} copy_chain;

void trace_component(const spvp_module* m, spvp_inst vector, uint32_t index, copy_chain* t);

// How far along the chain the place is; `count` if it is not in it. The index may be ANY_LANE.
uint32_t find_place(const copy_chain* t, spvp_inst value, uint32_t index);

// live_components.c. Makes a shuffle do without a vector that gives none of the `live` components.
bool drop_dead_picks(simplifier* s, uint32_t live);

// Applies the first rule that fits: dispatch.c.
bool apply_rules(simplifier* s, spvp_inst inst);
extern const char* const names_of_c_rules[];  // ends with NULL

// The build generates this from the files in rules/.
extern const spvp_rule_set shipped_rules;

// The `prepare` of simplify-instructions, and of vectorize: options.c.
const void* read_options(spvp_module* m);
const void* read_vectorize_options(spvp_module* m);

// engine.c
void apply_lowerings(simplifier* s);

// The rules that are written in C, with the names by which they are counted and disabled.
#define FOREACH_RULE(X)                                          \
  X(BITCAST, "bitcast", simplify_bitcast)                        \
  X(BRANCH, "negated-branch", simplify_branch)                   \
  X(CHOICE, "fold-choice", simplify_constant_choice)             \
  X(CONSTRUCT, "construct", simplify_construct)                  \
  X(COPY, "copy", simplify_copy)                                 \
  X(DOT, "dot-with-constant", simplify_dot)                      \
  X(DYNAMIC_INDEX, "dynamic-index", simplify_dynamic_index)      \
  X(EXTRACT, "extract", simplify_extract)                        \
  X(FOLD, "fold", simplify_constants)                            \
  X(GEOMETRY, "geometry", simplify_geometry)                     \
  X(IMAGE, "image-offset", simplify_image)                       \
  X(INSERT, "insert", simplify_insert)                           \
  X(LANE, "extract-of-operation", simplify_extract_of_operation) \
  X(MATRIX, "find-transpose", simplify_matrix_construct)         \
  X(MATRIX_SCALE, "matrix-times-one", simplify_matrix_scale)     \
  X(PHI, "phi", simplify_phi)                                    \
  X(SELECT, "select", simplify_select)                           \
  X(SIGNEDNESS, "signedness", simplify_signedness)               \
  X(SPLATS, "splats", simplify_splats)                           \
  X(STORE, "undefined-store", simplify_store)                    \
  X(SUM, "find-product", simplify_sum)                           \
  X(TRANSPOSES, "transposes", simplify_transposes)               \
  X(VECTOR, "rebuild-vector", simplify_vector)

#define AS_DECLARATION(rule, name, function) bool function(simplifier* s);
FOREACH_RULE(AS_DECLARATION)

// The other passes.

spvp_status remove_dead_components(spvp_module* m, spvp_function function);
spvp_status remove_dead_inserts(spvp_module* m, spvp_function function);
spvp_status vectorize(spvp_module* m, spvp_function function);

#endif
