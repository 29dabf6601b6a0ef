// Sets a fuzzer up for its module: the rules that variants must keep, and the values by id.
#include <string.h>

#include "core/host/fuzz/state.h"
#include "core/host/plugin/state.h"

static void keep_errors(void* user, const diagnostic* d) {
  fuzzer* f = user;
  if (d->severity == DIAG_ERROR) {
    fuzzer_refuse(f, "%s", d->message);
  } else {
    diag_report(f->owner.sink, d->severity, d->place, "%s", d->message);
  }
}

fuzzer* fuzzer_create(ir_module* ir, const fuzz_owner* owner) {
  fuzzer* f = heap_zeroed(ir->heap, 1, sizeof *f);
  f->ir = f->facts.ir = ir;
  f->owner = *owner;
  f->epoch = UINT64_MAX;
  f->handles.heap = f->claims.heap = f->memory.heap = ir->heap;
  f->messages = (diag_sink){.report = keep_errors, .user = f};
  fuzzer_fill_table(f);
  return f;
}

bool fuzzer_refuse(fuzzer* f, const char* format, ...) {
  if (*f->why) strncat(f->why, "\n  ", sizeof f->why - strlen(f->why) - 1);
  size_t used = strlen(f->why);
  va_list list;
  va_start(list, format);
  vsnprintf(f->why + used, sizeof f->why - used, format, list);
  va_end(list);
  return false;
}

spvp_inst fuzzer_find(const fuzzer* f, uint32_t id) {
  spvp_inst inst = hash_map_get(&f->handles, id);
  if (inst >= f->ir->view.handle_bound || spvp_is_removed(&f->ir->view, inst)) return 0;
  return id && ir_id(f->ir, inst) == id ? inst : 0;
}

bool fuzzer_claim_id(fuzzer* f, uint32_t id, const char* field) {
  const char* fault = NULL;
  uint32_t* claim = hash_map_slot(&f->claims, id);
  if (!id) {
    fault = "zero";
  } else if (id >= f->ir->max_id_bound) {
    fault = "beyond the limit on ids";
  } else if (fuzzer_find(f, id)) {
    fault = "taken";
  } else if (*claim == f->transaction) {
    fault = "repeated";
  }
  *claim = f->transaction;
  return !fault || fuzzer_refuse(f, "`%s` must be a fresh id, but %u is %s", field, id, fault);
}

static bool adopt_rules(fuzzer* f, validate_options rules, const environment* env) {
  rules.env = env;
  if (env && env->spirv_version < f->ir->view.version) return false;
  if (!validate_module(f->ir, &rules, NULL, &(diag_sink){0})) return false;
  f->rules = rules;
  return true;
}

// A client's rules include the universal ones, and its later versions only allow more. The table
// has Vulkan, whose rules include OpenGL's, first, and an embedded profile after its full one.
static bool adopt_oldest_client(fuzzer* f, validate_options rules) {
  const spvp_module* m = &f->ir->view;
  bool is_kernel = spvp_operand(m, spvp_first(m, SPVP_MEMORY_MODEL), 1) == SpvMemoryModelOpenCL;
  for (const environment* env = environments; env < environments + ENVIRONMENT_COUNT; env++) {
    if (env->family == FAMILY_UNIVERSAL || is_kernel != (env->family == FAMILY_OPENCL)) continue;
    if (!adopt_rules(f, rules, env)) continue;
    if (is_kernel && !env->embedded) adopt_rules(f, rules, env + 1);
    return true;
  }
  return false;
}

// Relaxations that the module does not need are dropped, and limits are kept.
static bool adopt_strictest_rules(fuzzer* f) {
  validate_options given = *f->owner.rules, strict = given;
  strict.relax_logical_pointer = strict.relax_struct_store = false;
  strict.allow_offset_texture_operand = strict.allow_vulkan_32_bit_bitwise = false;
  strict.before_hlsl_legalization = false;
  if (!adopt_oldest_client(f, given) && !adopt_rules(f, given, NULL) &&
      !adopt_rules(f, given, given.env)) {
    return false;
  }
  adopt_rules(f, strict, f->rules.env);
  return true;
}

static bool learn_module(fuzzer* f) {
  const spvp_module* m = &f->ir->view;
  if (!adopt_strictest_rules(f)) {
    diag_error(f->owner.sink,
               "Only a valid module can be fuzzed. `--verify each` shows the fault.");
    return false;
  }
  facts_clear(&f->facts);
  hash_map_free(&f->handles);
  f->handles = (hash_map){.heap = f->ir->heap};
  for (spvp_inst inst = IR_FIRST_HANDLE; inst < m->handle_bound; inst++) {
    if (spvp_is(m, inst, SPVP_RESULT) && !spvp_is_removed(m, inst))
      *hash_map_slot(&f->handles, ir_id(f->ir, inst)) = inst;
  }
  return true;
}

bool fuzzer_start(fuzzer* f) {
  ir_module* ir = f->ir;
  if (f->epoch != ir->changed_epoch && !learn_module(f)) return false;
  f->next_id = ir->id_bound;
  // A replay must not depend on the pipeline, so a kind sees settings that follow from the module.
  f->outer_settings = ir->settings;
  ir->settings = SPVP_FLOAT_EXACT | plugin_target_setting(f->rules.env);
  return true;
}

void fuzzer_stop(fuzzer* f) {
  f->ir->settings = f->outer_settings;
  f->ir->view.host = &host_table;
  f->epoch = f->ir->changed_epoch;
}
