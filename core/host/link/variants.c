// Makes one module for several devices, with SPV_INTEL_function_variants. The first input is the
// base, and each later one holds variants of its functions, matched by their exported or
// entry-point names. Each input gets a condition, and the driver removes what that makes false.
//
//   %r = OpFunctionCall %float %f     becomes     %a = OpFunctionCall %float %f       if %base
//                                                 %b = OpFunctionCall %float %f_fast  if %fast
//                                                 %r = OpConditionalCopyObjectINTEL %float
//                                                          %base %a %fast %b
#include <string.h>

#include "core/host/ir/edit.h"
#include "core/host/link/linkage.h"
#include "core/host/link/linker.h"

// Bit N stands for input N. What the base has is there on every device.
typedef uint64_t module_set;
enum { BASE = 1 };

typedef struct variants {
  linker* l;
  ir_module* ir;
  spvp_type boolean;
  spvp_inst conditions[LINK_MAX_VARIANTS];
  hash_map unions;  // from a module_set to the condition that one of them is used
  word_vec words;
} variants;

static spvp_inst add(variants* v, spvp_inst section, SpvOp opcode, spvp_type type,
                     spvp_span words) {
  return ir_emit(v->ir, spvp_at_end(&v->ir->view, section), opcode, type, words);
}

// Some operands and then others, in memory that edits do not move.
static spvp_span joined(variants* v, spvp_span first, spvp_span second) {
  v->words.count = 0;
  spvp_foreach (first, word) vec_push(v->ir->heap, &v->words, word);
  spvp_foreach (second, word) vec_push(v->ir->heap, &v->words, word);
  return spvp_span_of(v->words.items, v->words.count);
}

static spvp_span string_words(variants* v, const char* string) {
  uint32_t count = (uint32_t)(strlen(string) / 4 + 1);
  uint32_t* words = ARENA_NEW(&v->l->arena, uint32_t, count);
  memcpy(words, string, strlen(string) + 1);
  return spvp_span_of(words, count);
}

// Either operand may be 0 for none.
static spvp_inst combine(variants* v, SpvOp opcode, spvp_inst a, spvp_inst b) {
  if (!a || !b) return a | b;
  return add(v, SPVP_GLOBALS, SpvOpSpecConstantOp, v->boolean, SPVP_WORDS(opcode, a, b));
}

static bool test_one_family(const link_condition* a, const link_condition* b) {
  return a->opcode == SpvOpSpecConstantArchitectureINTEL && b->opcode == a->opcode &&
         !memcmp(a->operands.items, b->operands.items, 2 * sizeof(uint32_t));
}

// One of the tests must hold, but those of one category and family all must, to make a range.
static spvp_inst any_test(variants* v, const link_input* input, SpvOp opcode) {
  spvp_inst* groups = ARENA_NEW(&v->l->arena, spvp_inst, input->condition_count);
  for (uint32_t i = 0; i < input->condition_count; i++) {
    const link_condition* test = &input->conditions[i];
    if (test->opcode != opcode) continue;
    uint32_t first = 0;
    while (first < i && !test_one_family(&input->conditions[first], test)) first++;
    spvp_inst result = add(v, SPVP_GLOBALS, opcode, v->boolean, test->operands);
    groups[first] = combine(v, SpvOpLogicalAnd, groups[first], result);
  }
  spvp_inst any = 0;
  for (uint32_t i = 0; i < input->condition_count; i++)
    any = combine(v, SpvOpLogicalOr, any, groups[i]);
  return any;
}

static spvp_inst test_capabilities(variants* v, const spvp_module* m) {
  v->words.count = 0;
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) {
    vec_push(v->ir->heap, &v->words, spvp_capability_value(m, inst));
  }
  return add(v, SPVP_GLOBALS, SpvOpSpecConstantCapabilitiesINTEL, v->boolean,
             spvp_span_of(v->words.items, v->words.count));
}

static spvp_inst condition_of(variants* v, const linked_module* module) {
  spvp_inst all = any_test(v, module->input, SpvOpSpecConstantArchitectureINTEL);
  all = combine(v, SpvOpLogicalAnd, all, any_test(v, module->input, SpvOpSpecConstantTargetINTEL));
  if (v->l->options->variants_test_capabilities)
    all = combine(v, SpvOpLogicalAnd, all, test_capabilities(v, &module->ir->view));
  return all ? all : add(v, SPVP_GLOBALS, SpvOpSpecConstantTrue, v->boolean, (spvp_span){0});
}

static spvp_inst any_of(variants* v, module_set set) {
  spvp_inst known = hash_map_get(&v->unions, set);
  if (known) return known;
  for (uint32_t i = 0; i < v->l->count; i++) {
    if (set >> i & 1) known = combine(v, SpvOpLogicalOr, known, v->conditions[i]);
  }
  return *hash_map_slot(&v->unions, set) = known;
}

static void make_conditional(variants* v, spvp_inst inst, spvp_inst condition) {
  const spvp_module* m = &v->ir->view;
  SpvOp opcode = spvp_opcode(m, inst);
  if (spvp_is(m, inst, SPVP_RESULT)) {
    add(v, SPVP_DECORATIONS, SpvOpDecorate, 0,
        SPVP_WORDS(inst, SpvDecorationConditionalINTEL, condition));
  } else if (opcode == SpvOpCapability || opcode == SpvOpExtension || opcode == SpvOpEntryPoint) {
    SpvOp conditional = opcode == SpvOpCapability  ? SpvOpConditionalCapabilityINTEL
                        : opcode == SpvOpExtension ? SpvOpConditionalExtensionINTEL
                                                   : SpvOpConditionalEntryPointINTEL;
    ir_rewrite(v->ir, inst, conditional, 0,
               joined(v, SPVP_WORDS(condition), spvp_operands(m, inst, 0)));
  }
}

// What only variants have is conditional on one of them being used.
static void restrict_to_owners(variants* v) {
  static const spvp_inst sections[] = {SPVP_CAPABILITIES, SPVP_EXTENSIONS, SPVP_IMPORTS,
                                       SPVP_ENTRY_POINTS, SPVP_GLOBALS,    SPVP_FUNCTIONS};
  linker* l = v->l;
  spvp_inst bound = v->ir->view.handle_bound;
  module_set* owners = ARENA_NEW(&l->arena, module_set, bound);
  owners[v->boolean] = BASE;
  for (uint32_t i = 0; i < l->count; i++) {
    for (size_t s = 0; s < COUNT_OF(sections); s++) {
      spvp_foreach_in (&l->modules[i].ir->view, sections[s], inst) {
        owners[linker_copy_of(l, &l->modules[i], inst)] |= (module_set)1 << i;
      }
    }
  }
  for (spvp_inst inst = IR_FIRST_HANDLE; inst < bound; inst++) {
    if (owners[inst] && !(owners[inst] & BASE) && !spvp_is_removed(&v->ir->view, inst))
      make_conditional(v, inst, any_of(v, owners[inst]));
  }
}

// The name by which a function with a body is known outside its module, or NULL.
static const char* public_name(const spvp_module* m, spvp_function function) {
  if (!spvp_entry_block(m, function)) return NULL;
  spvp_foreach_user (m, function, user) {
    if (spvp_opcode(m, user) == SpvOpEntryPoint) return spvp_string(m, user, 2);
  }
  return linkage_of(m, function) ? linkage_name(m, linkage_of(m, function)) : NULL;
}

// The result's copy of a module's function of this name, or 0.
static spvp_function find_variant(variants* v, const linked_module* module, const char* name,
                                  spvp_function base) {
  const spvp_module* m = &v->ir->view;
  spvp_foreach_function (&module->ir->view, function) {
    const char* own = public_name(&module->ir->view, function);
    if (!own || strcmp(own, name)) continue;
    spvp_function variant = linker_copy_of(v->l, module, function);
    merge_types(&v->l->merger, spvp_operand(m, base, 1), spvp_operand(m, variant, 1));
    if (spvp_operand(m, base, 1) == spvp_operand(m, variant, 1)) return variant;
    LINKER_ERROR(v->l, module, "The variant of '%s' has another type than it has in '%s'.", name,
                 v->l->modules[0].input->name);
  }
  return 0;
}

// `choices` holds pairs of a condition and a function.
static void split_call(variants* v, spvp_inst call, word_vec choices) {
  const spvp_module* m = &v->ir->view;
  uint32_t* results = ARENA_RAW(&v->l->arena, uint32_t, choices.count);
  spvp_type type = spvp_type_of(m, call);
  for (uint32_t i = 0; i < choices.count; i += 2) {
    spvp_span words = joined(v, SPVP_WORDS(choices.items[i + 1]), spvp_operands(m, call, 1));
    results[i] = choices.items[i];
    results[i + 1] = ir_emit(v->ir, spvp_before(m, call), SpvOpFunctionCall, type, words);
    make_conditional(v, results[i + 1], results[i]);
  }
  if (spvp_opcode(m, type) == SpvOpTypeVoid) {
    ir_remove(v->ir, call);
  } else {
    ir_rewrite(v->ir, call, SpvOpConditionalCopyObjectINTEL, type,
               spvp_span_of(results, choices.count));
  }
}

// The base's function is used where the base fits and none of the function's variants does.
static void choose_variant(variants* v, spvp_function base, const char* name) {
  const spvp_module* m = &v->ir->view;
  heap* h = v->ir->heap;
  word_vec choices = {0}, users = {0};
  vec_push(h, &choices, 0);
  vec_push(h, &choices, base);
  module_set owners = 0;
  for (uint32_t i = 1; i < v->l->count; i++) {
    spvp_function variant = find_variant(v, &v->l->modules[i], name, base);
    if (!variant) continue;
    owners |= (module_set)1 << i;
    vec_push(h, &choices, v->conditions[i]);
    vec_push(h, &choices, variant);
  }
  if (!owners) return;
  spvp_inst no_variant = add(v, SPVP_GLOBALS, SpvOpSpecConstantOp, v->boolean,
                             SPVP_WORDS(SpvOpLogicalNot, any_of(v, owners)));
  choices.items[0] = combine(v, SpvOpLogicalAnd, v->conditions[0], no_variant);
  make_conditional(v, base, choices.items[0]);
  spvp_foreach_user (m, base, user) vec_push(h, &users, user);
  spvp_foreach (users, user) {
    if (spvp_opcode(m, user) == SpvOpFunctionCall) split_call(v, user, choices);
    if (spvp_opcode(m, user) == SpvOpEntryPoint) make_conditional(v, user, choices.items[0]);
  }
}

// These come first, because spirv-val wants them before a conditional capability or extension.
static void declare_extension(variants* v) {
  const spvp_module* m = &v->ir->view;
  spvp_cursor at = spvp_at_start(m, SPVP_CAPABILITIES);
  ir_emit(v->ir, at, SpvOpCapability, 0, SPVP_WORDS(SpvCapabilitySpecConditionalINTEL));
  ir_emit(v->ir, at, SpvOpCapability, 0, SPVP_WORDS(SpvCapabilityFunctionVariantsINTEL));
  ir_emit(v->ir, spvp_at_start(m, SPVP_EXTENSIONS), SpvOpExtension, 0,
          string_words(v, "SPV_INTEL_function_variants"));
}

void linker_make_variants(linker* l) {
  variants v = {.l = l, .ir = l->ir, .unions.heap = l->ir->heap};
  v.boolean = ir_intern(l->ir, SpvOpTypeBool, 0, (spvp_span){0});
  declare_extension(&v);
  for (uint32_t i = 0; i < l->count; i++) {
    v.conditions[i] = condition_of(&v, &l->modules[i]);
    spvp_span name = string_words(&v, l->modules[i].input->name);
    add(&v, SPVP_NAMES, SpvOpName, 0, joined(&v, SPVP_WORDS(v.conditions[i]), name));
  }
  const spvp_module* base = &l->modules[0].ir->view;
  spvp_foreach_function (base, function) {
    const char* name = public_name(base, function);
    if (name) choose_variant(&v, linker_copy_of(l, &l->modules[0], function), name);
  }
  merge_duplicates(&l->merger, l->ir->view.handle_bound);
  restrict_to_owners(&v);
}
