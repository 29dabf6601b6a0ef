// Links by copying every input into an empty module, merging what they have in common, and then
// replacing each import by its definition.
#include "core/host/analysis/analysis.h"
#include "core/host/codec/input.h"
#include "core/host/codec/write.h"
#include "core/host/ir/transaction.h"
#include "core/host/link/copy.h"
#include "core/host/link/linker.h"
#include "core/host/validate/validate.h"

// A client API's rules forbid linkage, and compilers link before they legalise. So inputs and
// output are held only to the universal rules, as loosely as front ends need.
static validate_options rules_for(const linker* l) {
  validate_options rules = validate_defaults();
  rules.grammar = l->options->grammar;
  rules.relax_logical_pointer = rules.relax_struct_store = rules.skip_block_layout = true;
  rules.before_hlsl_legalization = rules.unlegalized = true;
  return rules;
}

// NULL after reporting why the bytes are no valid module.
static ir_module* load(linker* l, const char* name, const void* bytes, size_t size) {
  input_options options = {.assembly = {.grammar = l->options->grammar,
                                        .environment = l->options->env,
                                        .prefer_stated_version = true,
                                        .keep_names = true}};
  validate_options rules = rules_for(l);
  const char* outer_file = l->sink->file;
  l->sink->file = name;
  input* in = ARENA_NEW(&l->arena, input, 1);
  bool is_module = input_load(in, l->arena.heap, bytes, size, &options, l->sink);
  ir_module* ir = is_module ? validate_and_lift(&in->binary, &rules, l->sink) : NULL;
  l->sink->file = outer_file;
  l->has_errors |= !ir;
  return ir;
}

static void copy_module(linker* l, linked_module* module) {
  spvp_inst first_new = l->ir->view.handle_bound;
  module->copies = ARENA_NEW(&l->arena, spvp_inst, module->ir->view.handle_bound);
  link_copy(l->ir, module->ir, NULL, module->copies);
  merge_duplicates(&l->merger, first_new);
}

// A module with entry points keeps its variables, with their names, to itself.
static void share_variables(linker* l, const linked_module* module) {
  const spvp_module* m = &module->ir->view;
  if (l->count == 1 || l->options->make_variants || spvp_first(m, SPVP_ENTRY_POINTS)) return;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) merge_shared_variable(&l->merger, module->copies[inst]);
}

// Ends a transaction. Tidying lists in each entry point the variables that it has come to reach.
static bool settle(linker* l) {
  if (l->has_errors) return false;
  ir_request_renumbering(l->ir, NULL);
  if (ir_settle(l->ir, true)) analysis_tidy(l->ir);
  if (l->ir->view.failed) {
    diag_error(l->sink, "The modules cannot be linked: %s.", l->ir->failure);
    return false;
  }
  ir_commit(l->ir);
  return true;
}

static bool join(linker* l) {
  ir_begin(l->ir);
  l->merger = merger_start(l->ir);
  for (uint32_t i = 0; i < l->count; i++) copy_module(l, &l->modules[i]);
  if (l->ir->view.failed) return settle(l);
  linker_join_headers(l);
  linker_resolve_symbols(l);
  for (uint32_t i = 0; i < l->count; i++) share_variables(l, &l->modules[i]);
  merge_duplicates(&l->merger, l->ir->view.handle_bound);
  if (l->options->make_variants) {
    if (!settle(l)) return false;
    ir_begin(l->ir);
    linker_make_variants(l);
  }
  if (!l->has_errors) linker_drop_linkage(l);
  merger_finish(&l->merger);
  return settle(l);
}

bool link_modules(heap* h, const link_input* inputs, uint32_t count, const link_options* options,
                  word_vec* words, diag_sink* sink) {
  linker l = {.options = options, .sink = sink, .arena.heap = h, .count = count};
  l.modules = ARENA_NEW(&l.arena, linked_module, count);
  for (uint32_t i = 0; i < count; i++) {
    l.modules[i].input = &inputs[i];
    l.modules[i].ir = load(&l, inputs[i].name, inputs[i].bytes, inputs[i].size);
  }
  if (l.has_errors) return false;
  l.ir = ir_create(h, options->grammar, 0, 0);
  l.ir->id_bound = 1;
  l.ir->generator = l.modules[0].ir->generator;
  linker_check_headers(&l);
  if (l.has_errors || !join(&l)) return false;
  write_module(l.ir, words);
  // Valid modules can make an invalid one, as when they call each other in a circle.
  return load(&l, "the linked module", words->items, words->count * sizeof *words->items) != NULL;
}
