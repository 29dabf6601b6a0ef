// Reconciles what each module says about itself as a whole: its version, its memory model, its
// entry points and its workgroup size.
#include <string.h>

#include "core/host/ir/edit.h"
#include "core/host/link/linker.h"

#define VERSION_PARTS(version) (version) >> 16, (version) >> 8 & 0xFF

static void check_version(linker* l, const linked_module* module) {
  uint32_t version = module->ir->view.version;
  uint32_t first = l->modules[0].ir->view.version;
  const environment* env = l->options->env;
  if (env && version > env->spirv_version) {
    LINKER_ERROR(l, module, "This is SPIR-V %u.%u, and %s takes nothing newer than %u.%u.",
                 VERSION_PARTS(version), env->name, VERSION_PARTS(env->spirv_version));
  } else if (version != first && !l->options->use_highest_version) {
    LINKER_ERROR(l, module,
                 "This is SPIR-V %u.%u, but '%s' is %u.%u. Compile both for one version, or give "
                 "--use-highest-version.",
                 VERSION_PARTS(version), l->modules[0].input->name, VERSION_PARTS(first));
  }
  if (version > l->ir->view.version) l->ir->view.version = version;
}

static uint32_t model_of(const linked_module* module, uint32_t operand) {
  const spvp_module* m = &module->ir->view;
  return spvp_operand(m, spvp_first(m, SPVP_MEMORY_MODEL), operand);
}

// Buffer addresses only add to what logical addressing allows.
static bool is_logical(uint32_t addressing) {
  return addressing == SpvAddressingModelLogical ||
         addressing == SpvAddressingModelPhysicalStorageBuffer64;
}

static void check_models(linker* l, const linked_module* module) {
  static const operand_kind kinds[] = {OPERAND_AddressingModel, OPERAND_MemoryModel};
  for (uint32_t i = 0; i < COUNT_OF(kinds); i++) {
    uint32_t own = model_of(module, i);
    uint32_t first = model_of(&l->modules[0], i);
    if (own == first || (i == 0 && is_logical(own) && is_logical(first))) continue;
    LINKER_ERROR(l, module, "This has the %s model %s, but '%s' has %s. They must be the same.",
                 i ? "memory" : "addressing", grammar_enumerant_name(l->ir->grammar, kinds[i], own),
                 l->modules[0].input->name,
                 grammar_enumerant_name(l->ir->grammar, kinds[i], first));
  }
}

// `owners` maps a stage and a name to the index of the module that has them, plus one.
static void check_entry_points(linker* l, uint32_t index, hash_map* owners) {
  const spvp_module* m = &l->modules[index].ir->view;
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry) {
    if (spvp_opcode(m, entry) != SpvOpEntryPoint) continue;
    const char* stage =
        grammar_enumerant_name(l->ir->grammar, OPERAND_ExecutionModel, spvp_entry_model(m, entry));
    const char* key =
        arena_format(&l->arena, "%s entry point '%s'", stage, spvp_string(m, entry, 2));
    uint32_t* owner = hash_map_slot_bytes(owners, key, strlen(key));
    if (*owner) {
      LINKER_ERROR(l, &l->modules[index], "The %s is also defined in '%s'. Rename one of them.",
                   key, l->modules[*owner - 1].input->name);
    }
    *owner = index + 1;
  }
}

static void check_variant(linker* l, const linked_module* module) {
  if (spvp_has_capability(&module->ir->view, SpvCapabilitySpecConditionalINTEL) ||
      spvp_has_capability(&module->ir->view, SpvCapabilityFunctionVariantsINTEL)) {
    LINKER_ERROR(l, module, "This has function variants already. Link the modules it was made of.");
  } else if (module == l->modules + LINK_MAX_VARIANTS) {
    LINKER_ERROR(l, module, "At most %d modules can be linked as variants.", LINK_MAX_VARIANTS);
  }
}

void linker_check_headers(linker* l) {
  hash_map owners = {.heap = l->arena.heap};
  for (uint32_t i = 0; i < l->count; i++) {
    check_version(l, &l->modules[i]);
    check_models(l, &l->modules[i]);
    if (l->options->make_variants) {
      check_variant(l, &l->modules[i]);
    } else {
      check_entry_points(l, i, &owners);
    }
  }
  hash_map_free(&owners);
}

static void join_memory_models(ir_module* ir) {
  const spvp_module* m = &ir->view;
  spvp_inst first = spvp_first(m, SPVP_MEMORY_MODEL);
  spvp_foreach_in (m, SPVP_MEMORY_MODEL, inst) {
    spvp_inst kept = spvp_find(m, first, spvp_opcode(m, inst));
    if (kept == inst) continue;
    if (kept == first && spvp_operand(m, inst, 0) != SpvAddressingModelLogical)
      ir_set_operand(ir, first, 0, spvp_operand(m, inst, 0));
    ir_remove(ir, inst);
  }
}

// The decoration that makes a constant the module's workgroup size, or 0.
static spvp_inst workgroup_size_decoration(const spvp_module* m) {
  spvp_foreach_in (m, SPVP_DECORATIONS, inst) {
    if (spvp_decoration_kind(m, inst) == SpvDecorationBuiltIn &&
        spvp_decoration_value(m, inst) == SpvBuiltInWorkgroupSize &&
        spvp_is(m, spvp_operand(m, inst, 0), SPVP_CONSTANT | SPVP_SPEC_CONSTANT)) {
      return inst;
    }
  }
  return 0;
}

static bool has_workgroups(const spvp_module* m, spvp_inst entry) {
  uint32_t model = spvp_entry_model(m, entry);
  return model == SpvExecutionModelGLCompute || model == SpvExecutionModelKernel ||
         model == SpvExecutionModelTaskNV || model == SpvExecutionModelMeshNV ||
         model == SpvExecutionModelTaskEXT || model == SpvExecutionModelMeshEXT;
}

static bool has_workgroup_size(const spvp_module* m) {
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry) {
    if (has_workgroups(m, entry)) return true;
  }
  return workgroup_size_decoration(m);
}

static void set_local_size(ir_module* ir, spvp_function function, spvp_inst size) {
  const spvp_module* m = &ir->view;
  spvp_foreach_in (m, SPVP_EXECUTION_MODES, mode) {
    uint32_t kind = spvp_operand(m, mode, 1);
    if (spvp_operand(m, mode, 0) == function &&
        (kind == SpvExecutionModeLocalSize || kind == SpvExecutionModeLocalSizeId)) {
      ir_remove(ir, mode);
    }
  }
  uint32_t words[5] = {function, SpvExecutionModeLocalSize};
  for (uint32_t lane = 0; lane < 3; lane++) {
    uint64_t bits = 0;
    spvp_lane_bits(m, size, lane, &bits);
    words[2 + lane] = (uint32_t)bits;
  }
  ir_emit(ir, spvp_at_end(m, SPVP_EXECUTION_MODES), SpvOpExecutionMode, 0,
          spvp_span_of(words, COUNT_OF(words)));
}

// A WorkgroupSize constant would override the size of every entry point in the result, so it
// becomes an execution mode of those that it was meant for.
static void localize_workgroup_size(linker* l, const linked_module* module) {
  const spvp_module* m = &module->ir->view;
  spvp_inst decoration = workgroup_size_decoration(m);
  if (!decoration) return;
  spvp_inst size = spvp_operand(m, decoration, 0);
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry) {
    if (!has_workgroups(m, entry)) continue;
    if (spvp_is(m, size, SPVP_SPEC_CONSTANT)) {
      LINKER_ERROR(l, module,
                   "The WorkgroupSize of '%s' is a specialisation constant, which would also set "
                   "that of the other modules. Compile it for Vulkan 1.3, which has LocalSizeId.",
                   spvp_string(m, entry, 2));
      return;
    }
    set_local_size(l->ir, module->copies[spvp_entry_function(m, entry)],
                   linker_copy_of(l, module, size));
  }
}

void linker_join_headers(linker* l) {
  join_memory_models(l->ir);
  uint32_t sizes = 0;
  for (uint32_t i = 0; i < l->count; i++) sizes += has_workgroup_size(&l->modules[i].ir->view);
  if (sizes < 2) return;
  for (uint32_t i = 0; i < l->count; i++) localize_workgroup_size(l, &l->modules[i]);
  for (spvp_inst decoration;
       !l->ir->view.failed && (decoration = workgroup_size_decoration(&l->ir->view));) {
    ir_remove(l->ir, decoration);
  }
}
