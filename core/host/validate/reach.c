// The entry points, the functions that each reaches and the global variables that it uses.
//
// Thousands of entry points may share hundreds of functions, so the pairs are listed only for a
// rule that asks for them. Most rules need just the stages, which flow down the calls.
#include <string.h>

#include "core/host/support/digest.h"
#include "core/host/validate/rules.h"

// A list in the validator's arena.
typedef struct handle_list {
  uint32_t* items;
  uint32_t count;
} handle_list;

typedef struct function_reach {
  handle_list callees, callers;
  handle_list own_entries;  // those whose function it is
  handle_list entries;      // all that reach it; see list_entries
  uint32_t stages;
  uint32_t sole_entry;   // one more than the index of the only one that reaches it, or SEVERAL
  uint64_t signature;    // changes when the entry points that reach it do
  uint32_t next_callee;  // while it is on the path of a search
  bool is_found, on_path;
} function_reach;

#define SEVERAL UINT32_MAX

// The capacity is the count rounded up to a power of two.
static void append(validator* v, handle_list* list, uint32_t item) {
  if (!(list->count & (list->count - 1))) {
    uint32_t* items = ARENA_RAW(&v->memory, uint32_t, list->count ? 2 * list->count : 1);
    if (list->count) memcpy(items, list->items, list->count * sizeof(uint32_t));
    list->items = items;
  }
  list->items[list->count++] = item;
}

// False if it is the last item already.
static bool append_once(validator* v, handle_list* list, uint32_t item) {
  if (list->count && list->items[list->count - 1] == item) return false;
  append(v, list, item);
  return true;
}

static spvp_span span_of(handle_list list) { return spvp_span_of(list.items, list.count); }

static function_reach* reach_of(const validator* v, spvp_function function) {
  return &v->reaches[function ? ir_row(v->ir, function) : 0];
}

// In the order of the STAGE_ bits.
static const SpvExecutionModel models[] = {
    SpvExecutionModelVertex,
    SpvExecutionModelTessellationControl,
    SpvExecutionModelTessellationEvaluation,
    SpvExecutionModelGeometry,
    SpvExecutionModelFragment,
    SpvExecutionModelGLCompute,
    SpvExecutionModelKernel,
    SpvExecutionModelTaskNV,
    SpvExecutionModelMeshNV,
    SpvExecutionModelRayGenerationKHR,
    SpvExecutionModelIntersectionKHR,
    SpvExecutionModelAnyHitKHR,
    SpvExecutionModelClosestHitKHR,
    SpvExecutionModelMissKHR,
    SpvExecutionModelCallableKHR,
    SpvExecutionModelTaskEXT,
    SpvExecutionModelMeshEXT,
};

uint32_t stage_of_model(SpvExecutionModel model) {
  for (uint32_t i = 0; i < COUNT_OF(models); i++) {
    if (models[i] == model) return 1U << i;
  }
  return 0;
}

const char* stage_names(validator* v, uint32_t stages) {
  const char* names = "";
  for (stages &= STAGES_ALL; stages; stages &= stages - 1) {
    SpvExecutionModel model = models[__builtin_ctz(stages)];
    names = add_choice(v, names, enumerant_name(v, OPERAND_ExecutionModel, model), stages);
  }
  return names;
}

static void find_calls(validator* v) {
  const spvp_module* m = v->m;
  spvp_foreach_function (m, callee) {
    spvp_foreach_use (m, callee, use) {
      spvp_inst user = spvp_user(m, use);
      if (spvp_opcode(m, user) != SpvOpFunctionCall) continue;
      spvp_function caller = spvp_function_of(m, user);
      if (append_once(v, &reach_of(v, caller)->callees, callee))
        append(v, &reach_of(v, callee)->callers, caller);
    }
  }
}

// A depth-first search from one entry point, which adds the functions that are new to `postorder`.
// `path` has room for every function. True if it met a recursive call.
static bool search_calls(validator* v, const entry_point* entry, spvp_function* path,
                         handle_list* postorder) {
  bool is_recursive = false;
  uint32_t depth = 0;
  spvp_function next = entry->function;
  while (next || depth) {
    function_reach* reach = reach_of(v, next ? next : path[depth - 1]);
    if (!next) {
      reach->on_path = reach->next_callee < reach->callees.count;
      next = reach->on_path ? reach->callees.items[reach->next_callee++] : 0;
      if (!reach->on_path) append(v, postorder, path[--depth]);
      continue;
    }
    is_recursive |= reach->on_path;
    if (!reach->is_found) {
      reach->is_found = true;
      path[depth++] = next;
    } else if (reach->on_path && v->vulkan) {
      invalid(v, next, VUID(None, 04634),
              "entry point %s reaches this function, which is recursive",
              name_of(v, entry->function));
    }
    next = 0;
  }
  return is_recursive;
}

// Fills `entries` for every function, in the order of the entry points.
static void list_entries(validator* v) {
  word_vec pending = {0};
  for (uint32_t index = 0; index < v->entry_count; index++) {
    for (spvp_function function = v->entries[index].function; function;
         function = pending.count ? vec_pop(&pending) : 0) {
      function_reach* reach = reach_of(v, function);
      if (!append_once(v, &reach->entries, index)) continue;
      spvp_span callees = span_of(reach->callees);
      spvp_foreach (callees, callee) vec_push(v->ir->heap, &pending, callee);
    }
  }
  vec_free(v->ir->heap, &pending);
}

static void add_reach(function_reach* to, uint32_t stages, uint32_t sole_entry,
                      uint64_t signature) {
  to->stages |= stages;
  to->sole_entry = !to->sole_entry || to->sole_entry == sole_entry ? sole_entry : SEVERAL;
  // Calls come and go under one entry point without changing what reaches a function.
  to->signature = to->sole_entry == SEVERAL ? to->signature + digest_mix(1, signature) : signature;
}

static void add_entries(const validator* v, function_reach* to, spvp_span indices) {
  spvp_foreach (indices, index)
    add_reach(to, v->entries[index].stage, index + 1, digest_mix(1, v->entries[index].inst));
}

// Callers come before their callees in reverse postorder, unless there is recursion.
static void spread_reach(validator* v, handle_list postorder, bool is_recursive) {
  if (is_recursive) list_entries(v);
  for (uint32_t i = postorder.count; i--;) {
    function_reach* reach = reach_of(v, postorder.items[i]);
    add_entries(v, reach, span_of(is_recursive ? reach->entries : reach->own_entries));
    spvp_span callees = span_of(is_recursive ? (handle_list){0} : reach->callees);
    spvp_foreach (callees, callee)
      add_reach(reach_of(v, callee), reach->stages, reach->sole_entry, reach->signature);
  }
}

static spvp_span modes_of(validator* v, spvp_function function) {
  const spvp_module* m = v->m;
  handle_list modes = {0};
  spvp_foreach_attachment (m, function, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_parent(m, user) == SPVP_EXECUTION_MODES) append(v, &modes, user);
  }
  // Attachments come newest first.
  for (uint32_t i = 0, j = modes.count; i + 1 < j; i++, j--) {
    spvp_inst swapped = modes.items[i];
    modes.items[i] = modes.items[j - 1];
    modes.items[j - 1] = swapped;
  }
  return span_of(modes);
}

static entry_point read_entry_point(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  uint32_t first = spvp_opcode(m, inst) == SpvOpConditionalEntryPointINTEL;
  entry_point entry = {.inst = inst, .model = spvp_operand(m, inst, first)};
  entry.stage = stage_of_model(entry.model);
  entry.function = spvp_while_(m, spvp_operand(m, inst, first + 1), SpvOpFunction);
  entry.interface = spvp_operands(m, inst, next_reference(m, inst, first + 2));
  entry.modes = modes_of(v, entry.function);
  return entry;
}

void find_entry_points(validator* v) {
  const spvp_module* m = v->m;
  uint32_t rows = v->ir->functions.count;
  v->reaches = ARENA_NEW(&v->memory, function_reach, rows);
  find_calls(v);
  uint32_t count = 0;
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, inst) count++;
  v->entries = ARENA_RAW(&v->memory, entry_point, count);
  spvp_function* path = ARENA_RAW(&v->memory, spvp_function, rows);
  handle_list postorder = {0};
  bool is_recursive = false;
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, inst) {
    entry_point* entry = &v->entries[v->entry_count];
    *entry = read_entry_point(v, inst);
    if (entry->function) append(v, &reach_of(v, entry->function)->own_entries, v->entry_count);
    v->entry_count++;
    is_recursive |= search_calls(v, entry, path, &postorder);
  }
  spread_reach(v, postorder, is_recursive);
}

spvp_span entries_reaching(validator* v, spvp_function function) {
  const function_reach* reach = reach_of(v, function);
  if (reach->is_found && !reach->entries.count) list_entries(v);
  return span_of(reach->entries);
}

uint32_t stages_reaching(const validator* v, spvp_function function) {
  return reach_of(v, function)->stages;
}

bool is_entry_function(const validator* v, spvp_function function) {
  return reach_of(v, function)->own_entries.count;
}

uint64_t reach_signature(const validator* v, spvp_function function) {
  return digest_mix(1, reach_of(v, function)->signature);
}

void remember_reach(const validator* v) {
  spvp_foreach_function (v->m, function) {
    ir_function_of(v->ir, function)->validated_reach = reach_signature(v, function);
  }
}

// The search for the entry points that use one variable.
typedef struct credit {
  spvp_inst variable;
  handle_list* globals;  // by entry point
  uint32_t uncredited;   // how many entry points do not have the variable yet
  uint32_t* visits;      // for each global and function, the variable that last led to it
  word_vec pending;
} credit;

static void visit(validator* v, credit* c, spvp_inst inst) {
  if (c->visits[inst] == c->variable) return;
  c->visits[inst] = c->variable;
  vec_push(v->ir->heap, &c->pending, inst);
}

static void credit_function(validator* v, credit* c, spvp_function function) {
  const function_reach* reach = reach_of(v, function);
  if (!reach->is_found) return;
  if (reach->sole_entry != SEVERAL) {
    c->uncredited -= append_once(v, &c->globals[reach->sole_entry - 1], c->variable);
    return;
  }
  spvp_span entries = span_of(reach->own_entries), callers = span_of(reach->callers);
  spvp_foreach (entries, index) c->uncredited -= append_once(v, &c->globals[index], c->variable);
  spvp_foreach (callers, caller) {
    if (caller) visit(v, c, caller);
  }
}

static void visit_users(validator* v, credit* c, spvp_inst global) {
  spvp_foreach_use (v->m, global, use) {
    spvp_inst user = spvp_user(v->m, use);
    spvp_function function = spvp_function_of(v->m, user);
    if (function || !is_commentary(v->m, user)) visit(v, c, function ? function : user);
    if (function && v->entry_count == 1 && reach_of(v, function)->is_found) return;
  }
}

static void credit_users(validator* v, credit* c, spvp_inst variable) {
  const spvp_module* m = v->m;
  c->variable = variable;
  c->uncredited = v->entry_count;
  c->pending.count = 0;
  // A debug record keeps nothing alive, but its function still counts as using the variable.
  spvp_foreach_attachment (m, variable, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_is(m, user, IR_DEBUG_RECORD) && spvp_function_of(m, user))
      visit(v, c, spvp_function_of(m, user));
  }
  visit(v, c, variable);
  while (c->pending.count && c->uncredited) {
    spvp_inst next = vec_pop(&c->pending);
    if (spvp_opcode(m, next) == SpvOpFunction) {
      credit_function(v, c, next);
    } else {
      visit_users(v, c, next);
    }
  }
}

static void find_globals(validator* v) {
  credit c = {.globals = ARENA_NEW(&v->memory, handle_list, v->entry_count),
              .visits = heap_zeroed(v->ir->heap, v->m->handle_bound, sizeof(uint32_t))};
  spvp_foreach_in (v->m, SPVP_GLOBALS, inst) {
    if (is_variable(v->m, inst)) credit_users(v, &c, inst);
  }
  for (uint32_t i = 0; i < v->entry_count; i++) v->entries[i].globals = span_of(c.globals[i]);
  vec_free(v->ir->heap, &c.pending);
  heap_free(v->ir->heap, c.visits);
  v->globals_known = true;
}

spvp_span entry_globals(validator* v, const entry_point* entry) {
  if (!v->globals_known) find_globals(v);
  return v->entries[entry - v->entries].globals;
}

spvp_inst entry_mode(const validator* v, const entry_point* entry, SpvExecutionMode mode) {
  spvp_foreach (entry->modes, inst) {
    if (spvp_operand(v->m, inst, 1) == mode) return inst;
  }
  return 0;
}

bool require_stages(validator* v, spvp_inst inst, uint32_t stages, const char* rule,
                    const char* what) {
  spvp_function function = spvp_function_of(v->m, inst);
  if (!(stages_reaching(v, function) & ~stages)) return true;
  spvp_span entries = entries_reaching(v, function);
  spvp_foreach (entries, index) {
    const entry_point* entry = &v->entries[index];
    CHECK(v, inst, entry->stage & stages, rule,
          "%s is not allowed in the %s entry point %s; it needs %s", what,
          stage_names(v, entry->stage), name_of(v, entry->function), stage_names(v, stages));
  }
  return true;
}
