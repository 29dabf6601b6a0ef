// The passes that change how a module is divided into functions.
#include "plugins/inline/functions.h"
#include "plugins/inline/inliner.h"

static spvp_status merge_return(spvp_module* m, spvp_function function) {
  return_merger merger = new_return_merger(m);
  merge_returns(&merger, function, false);
  return SPVP_OK;
}

static bool is_called(const spvp_module* m, spvp_function function) {
  spvp_foreach_use (m, function, use) {
    if (spvp_is_callee_use(m, use)) return true;
  }
  return false;
}

// NULL if there are no calls.
static const spvp_call_graph* calls_of(spvp_module* m) {
  spvp_foreach_function (m, function) {
    if (is_called(m, function)) return spvp_get_call_graph(m);
  }
  return NULL;
}

// The set of the types that are, hold or point to an image or sampler, or mention such a type.
static const spvp_map* find_opaque_types(spvp_module* m) {
  spvp_map* opaque = spvp_new_map(m);
  spvp_foreach_in (m, SPVP_GLOBALS, type) {
    if (!spvp_is(m, type, SPVP_TYPE)) continue;
    bool holds =
        !spvp_is_pointer(m, type) && spvp_phi_support_of(m, type) == SPVP_PHI_UNTIL_LEGALIZED;
    spvp_foreach_input (m, type, part) holds |= spvp_get(opaque, part);
    if (holds) spvp_mark(m, opaque, type);
  }
  return opaque;
}

// Inlines the functions whose types are in a set, or for NULL all. If `registers` is not 0, the
// functions that would make a caller need more are left out.
static spvp_status inline_by_type(spvp_module* m, const spvp_map* types, uint32_t registers) {
  const spvp_call_graph* graph = calls_of(m);
  if (!graph) return SPVP_OK;
  spvp_map* chosen = spvp_new_map(m);
  bool is_legalizing = !types && spvp_get_option(m, "legalizing")->integer;
  const spvp_map* needed = is_legalizing ? choose_for_legalizing(m, graph) : NULL;
  spvp_foreach (graph->order, function) {
    if (needed && !spvp_get(needed, function)) continue;
    if (types && !spvp_get(types, spvp_function_signature(m, function))) continue;
    if (!is_called(m, function) || !is_inlinable(graph, function)) continue;
    if (!registers || !would_exceed_registers(m, function, registers))
      spvp_mark(m, chosen, function);
  }
  inline_chosen(m, graph, chosen, (uint64_t)spvp_get_option(m, "max-growth")->integer);
  return SPVP_OK;
}

static spvp_status inline_exhaustive(spvp_module* m) {
  bool fits = spvp_get_option(m, "fit-registers")->integer;
  return inline_by_type(m, NULL, fits ? spvp_get_target(m)->registers : 0);
}

static spvp_status inline_opaque(spvp_module* m) {
  return inline_by_type(m, find_opaque_types(m), 0);
}

static spvp_status inline_for_size(spvp_module* m) {
  const spvp_call_graph* graph = calls_of(m);
  if (graph) inline_chosen(m, graph, choose_for_size(m, graph), UINT32_MAX);
  return SPVP_OK;
}

static spvp_status eliminate_dead_arguments(spvp_module* m) {
  const spvp_call_graph* graph = calls_of(m);
  if (graph) simplify_signatures(m, graph);
  return SPVP_OK;
}

static spvp_status merge_functions(spvp_module* m) {
  const spvp_call_graph* graph = calls_of(m);
  if (graph) merge_duplicates(m, graph);
  return SPVP_OK;
}

#define LEGALIZING_OPTION                                                                  \
  {                                                                                        \
    .name = "legalizing",                                                                  \
    .summary = "Lets images and samplers pass through phis, for later passes to resolve.", \
    .type = SPVP_OPTION_BOOL, .default_value = "false"                                     \
  }

static const spvp_option return_options[] = {LEGALIZING_OPTION};

#define MAX_GROWTH_OPTION                                                                   \
  {                                                                                         \
    "max-growth", "How many instructions inlining may add to the module.", SPVP_OPTION_INT, \
        "250000", 0, 1 << 30                                                                \
  }

static const spvp_option inline_options[] = {MAX_GROWTH_OPTION, LEGALIZING_OPTION};

static const spvp_option exhaustive_options[] = {
    MAX_GROWTH_OPTION,
    LEGALIZING_OPTION,
    {"fit-registers",
     "Keeps the calls of a long function that would take a caller past `target.registers`.",
     SPVP_OPTION_BOOL, "false", 0, 0},
};

static const spvp_pass passes[] = {
    {.name = "merge-return",
     .summary = "Gives each function a single return, outside every construct.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = merge_return,
     .options = SPVP_ARRAY(return_options),
     .provides = "single-return",
     .invalidates = "ssa",
     .preferences =
         SPVP_PREFER({SPVP_BEFORE, "merge-blocks", "It leaves blocks that can be joined."})},
    {.name = "inline-entry-points-exhaustive",
     .summary = "Inlines every call under an entry point or an exported function.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run = inline_exhaustive,
     .options = SPVP_ARRAY(exhaustive_options),
     .provides = "inlined",
     .invalidates = "ssa kills-wrapped",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "kills-wrapped", "It cannot inline a discard into a continue construct."})},
    {.name = "inline-entry-points-opaque",
     .summary = "Inlines the calls that pass or return images, samplers and other opaque values.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run = inline_opaque,
     .options = SPVP_ARRAY(inline_options),
     .invalidates = "ssa kills-wrapped",
     .preferences = SPVP_PREFER(
         {SPVP_BEFORE, "ssa", "Arguments are passed in variables, which inlining frees."})},
    {.name = "inline-for-size",
     .summary = "Inlines the functions whose calls take more room than copies of them would.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run = inline_for_size,
     .options = SPVP_ARRAY(return_options),
     .invalidates = "ssa kills-wrapped",
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "merge-functions",
                      "It would inline each of two equal functions that are called once."})},
    {.name = "eliminate-dead-arguments",
     .summary = "Drops unused and constant parameters and unused results, and passes small "
                "variables by value.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run = eliminate_dead_arguments,
     .invalidates = "ssa inlined single-return",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "ssa", "A parameter that is only stored in a variable looks used."})},
    {.name = "merge-functions",
     .summary =
         "Keeps one of each set of functions that differ only in names and debug information.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run = merge_functions,
     .invalidates = "kills-wrapped",
     .preferences = SPVP_PREFER({SPVP_AFTER, "unify-const",
                                 "Copies of one constant make equal functions look different."})},
};

SPVP_PLUGIN(.name = "inline", .version = "1.0", .passes = SPVP_ARRAY(passes),
            .finished_by = "portable-loops");
