// The entry points, the functions that each reaches and the global variables that it uses.
#include <string.h>

#include "core/host/support/digest.h"
#include "core/host/validate/rules.h"

// A list in the validator's arena.
typedef struct handle_list {
  uint32_t* items;
  uint32_t count;
} handle_list;

typedef struct function_reach {
  handle_list callees, entries;
  uint32_t stages;
  uint32_t next_callee;  // while it is on the path of a search
  bool on_path, is_entry;
} function_reach;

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
      append_once(v, &reach_of(v, spvp_function_of(m, user))->callees, callee);
    }
  }
}

// A depth-first search from one entry point. `path` has room for every function.
static void search_calls(validator* v, uint32_t index, spvp_function* path) {
  entry_point* entry = &v->entries[index];
  handle_list found = {0};
  uint32_t depth = 0;
  spvp_function next = entry->function;
  reach_of(v, next)->is_entry = true;
  while (next || depth) {
    function_reach* reach = reach_of(v, next ? next : path[depth - 1]);
    if (!next) {
      reach->on_path = reach->next_callee < reach->callees.count;
      next = reach->on_path ? reach->callees.items[reach->next_callee++] : 0;
      depth -= !reach->on_path;
      continue;
    }
    if (append_once(v, &reach->entries, index)) {
      reach->stages |= entry->stage;
      reach->next_callee = 0;
      append(v, &found, next);
      path[depth++] = next;
    } else if (reach->on_path && v->vulkan) {
      invalid(v, next, VUID(None, 04634),
              "entry point %s reaches this function, which is recursive",
              name_of(v, entry->function));
    }
    next = 0;
  }
  entry->functions = span_of(found);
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
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, inst) {
    v->entries[v->entry_count] = read_entry_point(v, inst);
    search_calls(v, v->entry_count++, path);
  }
}

spvp_span entries_reaching(const validator* v, spvp_function function) {
  return span_of(reach_of(v, function)->entries);
}

uint32_t stages_reaching(const validator* v, spvp_function function) {
  return reach_of(v, function)->stages;
}

bool is_entry_function(const validator* v, spvp_function function) {
  return reach_of(v, function)->is_entry;
}

uint64_t reach_signature(const validator* v, spvp_function function) {
  uint64_t signature = digest_mix(0, 1);
  spvp_span entries = entries_reaching(v, function);
  spvp_foreach (entries, index) signature = digest_mix(signature, v->entries[index].inst);
  return signature;
}

void remember_reach(const validator* v) {
  spvp_foreach_function (v->m, function) {
    ir_function_of(v->ir, function)->validated_reach = reach_signature(v, function);
  }
}

// `visits` holds, for each global and function, the variable that last led to it.
static void credit_users(validator* v, spvp_inst variable, handle_list* globals, word_vec* pending,
                         uint32_t* visits) {
  const spvp_module* m = v->m;
  uint32_t uncredited = v->entry_count;
  pending->count = 0;
  for (spvp_inst held = variable; held; held = pending->count ? vec_pop(pending) : 0) {
    spvp_foreach_use (m, held, use) {
      spvp_inst user = spvp_user(m, use);
      spvp_function function = spvp_function_of(m, user);
      spvp_inst home = function ? function : user;
      if (visits[home] == variable || (!function && is_commentary(m, user))) continue;
      visits[home] = variable;
      if (!function) vec_push(v->ir->heap, pending, user);
      spvp_span entries = entries_reaching(v, function);
      spvp_foreach (entries, index) uncredited -= append_once(v, &globals[index], variable);
      if (!uncredited) return;
    }
  }
}

// A debug record keeps nothing alive, but its function still counts as using the variable.
static void credit_records(validator* v, spvp_inst variable, handle_list* globals) {
  spvp_foreach_attachment (v->m, variable, use) {
    spvp_inst user = spvp_user(v->m, use);
    if (!spvp_is(v->m, user, IR_DEBUG_RECORD)) continue;
    spvp_span entries = entries_reaching(v, spvp_function_of(v->m, user));
    spvp_foreach (entries, index) append_once(v, &globals[index], variable);
  }
}

static void find_globals(validator* v) {
  handle_list* globals = ARENA_NEW(&v->memory, handle_list, v->entry_count);
  uint32_t* visits = heap_zeroed(v->ir->heap, v->m->handle_bound, sizeof(uint32_t));
  word_vec pending = {0};
  spvp_foreach_in (v->m, SPVP_GLOBALS, inst) {
    if (!is_variable(v->m, inst)) continue;
    credit_users(v, inst, globals, &pending, visits);
    if (v->ir->has_debug_records) credit_records(v, inst, globals);
  }
  for (uint32_t i = 0; i < v->entry_count; i++) v->entries[i].globals = span_of(globals[i]);
  vec_free(v->ir->heap, &pending);
  heap_free(v->ir->heap, visits);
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
