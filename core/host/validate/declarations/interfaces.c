// Rules about a module's declarations as a whole, and about what each entry point lists and uses.
#include <string.h>

#include "core/host/support/hash_map.h"
#include "core/host/validate/declarations/declarations.h"

#define WITH_INTERPOLATION (WITH(Flat) | WITH(NoPerspective) | WITH(Sample) | WITH(Centroid))

// Storage classes and stages

typedef struct storage_rule {
  uint32_t stages;
  const char* rule;
  const char* single_rule;  // if an entry point may list only one such variable
} storage_rule;

static bool has_one_push_bank(const validator* v) {
  return v->vulkan && !has_capability(v, SpvCapabilityPushConstantBanksNV);
}

static storage_rule rule_for(const validator* v, SpvStorageClass storage) {
  const uint32_t tracing = STAGE_RAY_GENERATION | STAGE_CLOSEST_HIT | STAGE_MISS;
  const uint32_t hit = STAGE_ANY_HIT | STAGE_CLOSEST_HIT;
  const uint32_t unless_vulkan = v->vulkan ? 0 : STAGES_ALL;
// NOLINTBEGIN(bugprone-branch-clone): a table, with one row for each value.
#define RULE(name, ...)       \
  case SpvStorageClass##name: \
    return (storage_rule) { __VA_ARGS__ }
  switch (storage) {
    RULE(Output, unless_vulkan | (STAGES_ALL & ~(STAGE_COMPUTE | STAGES_RAY_TRACING)),
         VUID(None, 04644), NULL);
    RULE(Workgroup, unless_vulkan | STAGE_COMPUTE | STAGES_TASK | STAGES_MESH, VUID(None, 04645),
         NULL);
    RULE(TileImageEXT, unless_vulkan | STAGE_FRAGMENT, VUID(None, 08720), NULL);
    RULE(PushConstant, STAGES_ALL, NULL, has_one_push_bank(v) ? VUID(OpVariable, 06673) : NULL);
    RULE(RayPayloadKHR, tracing, VUID(RayPayloadKHR, 04698), NULL);
    RULE(IncomingRayPayloadKHR, hit | STAGE_MISS, VUID(IncomingRayPayloadKHR, 04699),
         v->vulkan ? VUID(IncomingRayPayloadKHR, 04700) : NULL);
    RULE(HitAttributeKHR, hit | STAGE_INTERSECTION, VUID(HitAttributeKHR, 04701),
         v->vulkan ? VUID(HitAttributeKHR, 04702) : NULL);
    RULE(CallableDataKHR, tracing | STAGE_CALLABLE, VUID(CallableDataKHR, 04704), NULL);
    RULE(IncomingCallableDataKHR, STAGE_CALLABLE, VUID(IncomingCallableDataKHR, 04705),
         v->vulkan ? VUID(IncomingCallableDataKHR, 04706) : NULL);
    RULE(ShaderRecordBufferKHR, STAGES_RAY_TRACING, VUID(ShaderRecordBufferKHR, 07119), NULL);
    RULE(HitObjectAttributeNV, tracing, "storage-stage", NULL);
    RULE(HitObjectAttributeEXT, tracing, "storage-stage", NULL);
    RULE(TaskPayloadWorkgroupEXT, STAGE_TASK_EXT | STAGE_MESH_EXT, "storage-stage", "task-payload");
    default:
      return (storage_rule){STAGES_ALL, NULL, NULL};
  }
#undef RULE
  // NOLINTEND(bugprone-branch-clone)
}

static const char* storage_name(validator* v, SpvStorageClass storage) {
  return enumerant_name(v, OPERAND_StorageClass, storage);
}

// Variables, whoever uses them

static bool is_imported(const spvp_module* m, spvp_inst inst) {
  spvp_inst linkage = spvp_decoration(m, inst, SpvDecorationLinkageAttributes);
  return linkage &&
         spvp_operand(m, linkage, spvp_operand_count(m, linkage) - 1) == SpvLinkageTypeImport;
}

static bool check_binding(validator* v, spvp_inst variable, const char* rule) {
  decoration_set missing =
      (WITH(DescriptorSet) | WITH(Binding)) & ~decorations_of(v, variable)->own.kinds;
  return REQUIRE(v, variable,
                 !missing || is_heap(v, variable, SpvBuiltInResourceHeapEXT) ||
                     is_heap(v, variable, SpvBuiltInSamplerHeapEXT),
                 rule, "a %s variable needs a %s decoration",
                 storage_name(v, storage_of(v->m, variable)), decoration_name(v, missing));
}

// As in spirv-val, the decoration may also be on a struct further in.
static bool holds_block(validator* v, spvp_type type, decoration_set kinds) {
  return is_decorated(v, type, kinds) || decorations_within(v, type) & kinds;
}

static bool check_vulkan_storage(validator* v, spvp_inst variable) {
  const spvp_module* m = v->m;
  SpvStorageClass storage = storage_of(m, variable);
  spvp_type type = variable_data_type(m, variable), block = strip_array(m, type);
  bool is_struct = spvp_opcode(m, block) == SpvOpTypeStruct;
  CHECK(v, variable,
        is_stage_interface(storage) || !(decorations_of(v, type)->member_kinds & WITH(Invariant)),
        VUID(Invariant, 04677), "only an Input or Output variable can have an Invariant member");
  switch (storage) {
    case SpvStorageClassUniform:
      CHECK(v, variable, !is_struct || holds_block(v, block, WITH_ANY_BLOCK), VUID(Uniform, 06676),
            "%s needs a Block or BufferBlock decoration to be in Uniform", name_of(v, block));
      return check_binding(v, variable, VUID(UniformConstant, 06677));
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
      CHECK(v, variable, !is_struct || holds_block(v, block, WITH(Block)),
            VUID(PushConstant, 06675), "%s needs a Block decoration to be in %s", name_of(v, block),
            storage_name(v, storage));
      return storage == SpvStorageClassPushConstant ||
             check_binding(v, variable, VUID(UniformConstant, 06677));
    case SpvStorageClassUniformConstant:
      return check_binding(v, variable, VUID(UniformConstant, 06677));
    case SpvStorageClassTileAttachmentQCOM:
      CHECK(v, variable,
            spvp_opcode(m, type) != SpvOpTypeImage || spvp_operand(m, type, 1) == SpvDim2D,
            VUID(OpTypeImage, 10693), "a tile attachment must be a 2D image");
      return check_binding(v, variable, VUID(TileAttachmentQCOM, 10695));
    case SpvStorageClassTileImageEXT:
      return REQUIRE(v, variable, is_decorated(v, variable, WITH(Location)),
                     VUID(TileImageEXT, 08723), "a TileImageEXT variable needs a Location");
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
      CHECK(v, variable, !type_holds(v, type, HOLDS_BFLOAT16 | HOLDS_FLOAT8),
            type_holds(v, type, HOLDS_FLOAT8) ? VUID(OpTypeFloat, 10823) : VUID(OpTypeFloat, 10370),
            "bfloat16 and 8-bit floats cannot pass between stages");
      return REQUIRE(v, variable, !type_holds(v, type, HOLDS_PHYSICAL_POINTER), VUID(Input, 09557),
                     "a pointer cannot pass between stages; convert it to an integer");
    default:
      return true;
  }
}

static void check_declared(validator* v, spvp_inst variable) {
  const spvp_module* m = v->m;
  uint32_t initializer = spvp_opcode(m, variable) == SpvOpVariable ? 1 : 2;
  if (spvp_operand(m, variable, initializer) && is_imported(m, variable)) {
    invalid(v, variable, "linkage", "an imported variable cannot have an initializer");
  }
  if (!v->vulkan || !check_vulkan_storage(v, variable)) return;
  check_builtin_storage(v, variable);
  check_variable_layout(v, variable);
}

// Returns the object that is decorated WorkgroupSize, or 0.
static spvp_inst check_globals(validator* v) {
  const spvp_module* m = v->m;
  spvp_inst workgroup_size = 0;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (is_variable(m, inst)) {
      check_declared(v, inst);
    } else if (is_aggregate(m, inst)) {
      check_aggregate_decorations(v, inst);
    } else if (spvp_storage_class(m, inst) == SpvStorageClassPhysicalStorageBuffer) {
      if (v->vulkan) check_physical_layout(v, inst);
    } else if (spvp_opcode(m, inst) == SpvOpTypeBufferEXT) {
      check_buffer_storage(v, inst, (SpvStorageClass)spvp_operand(m, inst, 0));
    }
    const decorations* own = &decorations_of(v, inst)->own;
    if (own->kinds & WITH(BuiltIn) && own->builtin == SpvBuiltInWorkgroupSize) {
      workgroup_size = inst;
    }
  }
  return workgroup_size;
}

static bool check_linkage(validator* v, spvp_function function) {
  bool has_body = spvp_entry_block(v->m, function);
  return REQUIRE(v, function, has_body != is_imported(v->m, function), "linkage", "%s",
                 has_body ? "an imported function cannot have a body"
                          : "a function without a body needs Import linkage");
}

// What an entry point lists

// What has been met so far in one entry point's interface.
typedef struct listing {
  const entry_point* entry;
  spvp_inst builtin_blocks[2];  // for Input and for Output
  uint64_t core_builtins[2];
  hash_map further;  // the other built-ins, and the storage classes that allow one variable
  uint32_t workgroup_count, workgroup_blocks, workgroup_aliased;
} listing;

static bool is_first_builtin(listing* list, bool is_output, SpvBuiltIn builtin) {
  if (builtin >= 64)
    return !(*hash_map_slot(&list->further, (uint64_t)(1 + is_output) << 32 | builtin))++;
  bool is_first = !(list->core_builtins[is_output] >> builtin & 1);
  list->core_builtins[is_output] |= UINT64_C(1) << builtin;
  return is_first;
}

static bool list_builtin(validator* v, listing* list, spvp_inst variable, const decorations* d) {
  bool is_output = storage_of(v->m, variable) == SpvStorageClassOutput;
  return REQUIRE(v, variable,
                 !(d->kinds & WITH(BuiltIn)) || is_first_builtin(list, is_output, d->builtin),
                 is_output ? VUID(OpEntryPoint, 09659) : VUID(OpEntryPoint, 09658),
                 "entry point '%s' has %s twice", entry_name(v, list->entry),
                 enumerant_name(v, OPERAND_BuiltIn, d->builtin));
}

static bool check_listed_builtins(validator* v, listing* list, spvp_inst variable) {
  const spvp_module* m = v->m;
  const decorations* own = &decorations_of(v, variable)->own;
  spvp_type type = variable_data_type(m, variable);
  const declaration* block = decorations_of(v, type);
  if (block->member_kinds & WITH(BuiltIn)) {
    CHECK(v, variable, block->own.kinds & WITH(Block),
          v->vulkan ? VUID(Location, 04919) : "builtin-struct",
          "%s holds built-ins, so it needs a Block decoration", name_of(v, type));
    for (uint32_t i = 0; v->vulkan && i < spvp_operand_count(m, type); i++) {
      if (!list_builtin(v, list, variable, &block->members[i])) return false;
    }
    spvp_inst* earlier = &list->builtin_blocks[storage_of(m, variable) == SpvStorageClassOutput];
    CHECK(v, variable, !*earlier, "builtin-struct", "'%s' already has a block of built-ins, %s",
          entry_name(v, list->entry), name_of(v, *earlier));
    *earlier = variable;
  } else if (!(own->kinds & WITH(BuiltIn)) ||
             (v->vulkan && !list_builtin(v, list, variable, own))) {
    return true;
  }
  return REQUIRE(v, variable, !v->vulkan || !(own->kinds & (WITH(Location) | WITH(Component))),
                 VUID(Location, 04915), "a built-in cannot have a Location or a Component");
}

static bool check_interpolation(validator* v, const entry_point* entry, spvp_inst variable) {
  const spvp_module* m = v->m;
  decoration_set kinds = decorations_of(v, variable)->own.kinds;
  spvp_type type = variable_data_type(m, variable);
  bool is_input = storage_of(m, variable) == SpvStorageClassInput;
  if (kinds & WITH(PerVertexKHR)) {
    CHECK(v, variable, entry->stage == STAGE_FRAGMENT, VUID(PerVertexKHR, 06777),
          "PerVertexKHR is only for a fragment shader's inputs");
    CHECK(v, variable, is_array(m, type), VUID(Input, 06778),
          "a PerVertexKHR input must be an array");
  }
  CHECK(v, variable,
        !(kinds & WITH_INTERPOLATION) || entry->stage != (is_input ? STAGE_VERTEX : STAGE_FRAGMENT),
        is_input ? VUID(Flat, 06202) : VUID(Flat, 06201), "%s does not apply to a %s",
        decoration_name(v, kinds & WITH_INTERPOLATION),
        is_input ? "vertex input" : "fragment output");
  if (!is_input || entry->stage != STAGE_FRAGMENT || kinds & WITH(Flat)) return true;
  return REQUIRE(v, variable,
                 !is_int_scalar(m, component_type(m, type), 0) && !is_float_scalar(m, type, 64),
                 VUID(Flat, 04744), "a fragment input of type %s must be Flat", name_of(v, type));
}

static bool check_stage_variable(validator* v, listing* list, spvp_inst variable) {
  const spvp_module* m = v->m;
  uint32_t stage = list->entry->stage;
  spvp_type type = variable_data_type(m, variable);
  bool is_input = storage_of(m, variable) == SpvStorageClassInput;
  // The memory that an NV task shader shares with its mesh shaders is laid out.
  if (decorations_of(v, type)->member_kinds & WITH(Offset) &&
      !has_capability(v, SpvCapabilityMeshShadingNV)) {
    CHECK(v, variable, !is_input && has_capability(v, SpvCapabilityTransformFeedback),
          !v->vulkan ? "interface-offset"
          : is_input ? VUID(Offset, 12509)
                     : VUID(Offset, 04716),
          "members of %s have an Offset, which only outputs for transform feedback can",
          name_of(v, type));
  }
  CHECK(v, variable,
        is_input || stage != STAGE_MESH_EXT || is_array(m, type) ||
            is_decorated(v, variable, WITH(BuiltIn)),
        "mesh-output", "a MeshEXT shader's outputs must be arrays");
  CHECK(v, variable,
        !is_decorated(v, variable, WITH(PerPrimitiveEXT)) ||
            stage != (is_input ? STAGE_MESH_EXT : STAGE_FRAGMENT),
        "decoration-stage", "PerPrimitiveEXT is for mesh outputs and fragment inputs");
  return check_listed_builtins(v, list, variable) &&
         (!v->vulkan || check_interpolation(v, list->entry, variable));
}

static bool list_workgroup_variable(validator* v, listing* list, spvp_inst variable) {
  bool is_block = is_decorated(v, variable_data_type(v->m, variable), WITH(Block));
  list->workgroup_count++;
  list->workgroup_blocks += is_block;
  list->workgroup_aliased += is_block && is_decorated(v, variable, WITH(Aliased));
  CHECK(v, variable, !is_block || has_capability(v, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR),
        "workgroup-block",
        "a Workgroup block needs the WorkgroupMemoryExplicitLayoutKHR capability");
  return REQUIRE(v, variable,
                 is_block || spvp_opcode(v->m, variable) == SpvOpVariable ||
                     !has_capability(v, SpvCapabilityShader),
                 "workgroup-block", "an untyped Workgroup variable must hold a Block");
}

static bool check_workgroup_blocks(validator* v, const listing* list) {
  if (!list->workgroup_blocks || has_capability(v, SpvCapabilityUntypedPointersKHR)) return true;
  CHECK(v, list->entry->inst, list->workgroup_blocks == list->workgroup_count, "workgroup-block",
        "either all of its Workgroup variables are blocks, or none is");
  return REQUIRE(v, list->entry->inst,
                 list->workgroup_blocks == 1 || list->workgroup_aliased == list->workgroup_blocks,
                 "workgroup-block", "it has several Workgroup blocks, so each must be Aliased");
}

static bool check_listed(validator* v, listing* list, spvp_inst variable) {
  SpvStorageClass storage = storage_of(v->m, variable);
  if (is_stage_interface(storage)) return check_stage_variable(v, list, variable);
  CHECK(v, list->entry->inst, v->version >= SPIRV_VERSION(1, 4), "interface-list",
        "before SPIR-V 1.4 an interface lists only Input and Output variables, and %s is %s",
        name_of(v, variable), storage_name(v, storage));
  if (storage == SpvStorageClassWorkgroup) return list_workgroup_variable(v, list, variable);
  const char* rule = rule_for(v, storage).single_rule;
  return REQUIRE(v, list->entry->inst, !rule || !(*hash_map_slot(&list->further, storage))++, rule,
                 "it lists more than one %s variable", storage_name(v, storage));
}

// Checks and marks what the entry point lists. Fills `variables` with each once, and counts them.
static uint32_t check_listing(validator* v, const entry_point* entry, spvp_inst* variables) {
  const spvp_module* m = v->m;
  listing list = {.entry = entry, .further = {.heap = v->ir->heap}};
  uint32_t count = 0;
  spvp_foreach (entry->interface, variable) {
    if (!is_variable(m, variable) || !spvp_is_global(m, variable)) {
      invalid(v, entry->inst, "interface-list", "%s is not a global variable",
              name_of(v, variable));
      continue;
    }
    declaration* d = declaration_of(v, variable);
    if (d->listed_by != entry->inst) {
      d->listed_by = entry->inst;
      variables[count++] = variable;
      check_listed(v, &list, variable);
    } else if (v->version >= SPIRV_VERSION(1, 4)) {
      invalid(v, entry->inst, "interface-list", "it lists %s twice", name_of(v, variable));
    } else {
      check_listed_builtins(v, &list, variable);
    }
  }
  hash_map_free(&list.further);
  check_workgroup_blocks(v, &list);
  return count;
}

// What an entry point uses

static bool check_used(validator* v, const entry_point* entry, spvp_inst variable) {
  SpvStorageClass storage = storage_of(v->m, variable);
  bool must_list = v->version >= SPIRV_VERSION(1, 4) || is_stage_interface(storage);
  CHECK(v, variable, !must_list || declaration_of(v, variable)->listed_by == entry->inst,
        "interface-list", "entry point '%s' uses this variable, so its interface must list it",
        entry_name(v, entry));
  if (v->vulkan && is_stage_interface(storage)) check_builtin_use(v, entry, variable);
  storage_rule rule = rule_for(v, storage);
  return REQUIRE(v, variable, rule.stages & entry->stage, rule.rule,
                 "the %s storage class is for %s, but %s entry point '%s' uses this variable",
                 storage_name(v, storage), stage_names(v, rule.stages),
                 stage_names(v, entry->stage), entry_name(v, entry));
}

static void check_entry_interface(validator* v, const entry_point* entry) {
  spvp_inst* variables = ARENA_RAW(&v->memory, spvp_inst, entry->interface.count);
  spvp_span listed = {variables, check_listing(v, entry, variables)};
  if (v->vulkan) check_locations(v, entry, listed);

  spvp_span used = entry_globals(v, entry);
  uint32_t push_constants = 0;
  spvp_foreach (used, variable) {
    check_used(v, entry, variable);
    push_constants += storage_of(v->m, variable) == SpvStorageClassPushConstant;
  }
  if (push_constants > 1 && has_one_push_bank(v)) {
    invalid(v, entry->inst, VUID(OpEntryPoint, 06674),
            "it uses more than one PushConstant variable");
  }
}

// `names` gives the stages that have each name so far, and `stages` is all of those.
static bool check_entry_identity(validator* v, const entry_point* entry, hash_map* names,
                                 uint32_t stages) {
  const char* name = entry_name(v, entry);
  if (v->entry_count > 1 && spvp_opcode(v->m, entry->inst) == SpvOpEntryPoint) {
    uint32_t* namesakes = hash_map_slot_bytes(names, name, strlen(name));
    CHECK(v, entry->inst, !(*namesakes & entry->stage), "entry-point",
          "another %s entry point is named '%s'", stage_names(v, entry->stage), name);
    *namesakes |= entry->stage;
  }
  CHECK(v, entry->inst,
        !(stages & (STAGE_TASK_NV | STAGE_MESH_NV)) ||
            !(stages & (STAGE_TASK_EXT | STAGE_MESH_EXT)) ||
            !(entry->stage & (STAGES_TASK | STAGES_MESH)),
        VUID(MeshEXT, 07102), "a module cannot mix the NV and EXT task and mesh stages");
  CHECK(v, entry->inst,
        !v->vulkan || entry->stage & (STAGE_FRAGMENT | STAGE_COMPUTE) ||
            !has_capability(v, SpvCapabilityTileShadingQCOM),
        VUID(TileShadingQCOM, 10686), "TileShadingQCOM is only for Fragment and GLCompute");
  return REQUIRE(v, entry->inst, !is_decorated(v, entry->function, WITH(LinkageAttributes)),
                 "linkage", "an entry point's function cannot have LinkageAttributes");
}

void check_interfaces(validator* v) {
  spvp_inst workgroup_size = check_globals(v);
  spvp_foreach_function (v->m, function) check_linkage(v, function);
  check_fast_math_decorations(v);

  hash_map names = {.heap = v->ir->heap};
  uint32_t stages = 0;
  for (const entry_point* entry = v->entries; entry < v->entries + v->entry_count; entry++) {
    stages |= entry->stage;
    check_entry_identity(v, entry, &names, stages);
    check_entry_modes(v, entry, workgroup_size);
    check_entry_interface(v, entry);
    if (v->vulkan && workgroup_size) check_workgroup_size_use(v, entry, workgroup_size);
  }
  hash_map_free(&names);
}

// Accesses

void check_memory_interface(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpStore && v->stages & (STAGE_ANY_HIT | STAGE_CLOSEST_HIT) &&
      storage_of(m, spvp_operand(m, inst, 0)) == SpvStorageClassHitAttributeKHR) {
    require_stages(v, inst, STAGE_INTERSECTION, VUID(HitAttributeKHR, 04703),
                   "writing a hit attribute");
  }
  if (!v->vulkan) return;
  if (is_variable(m, inst)) {
    if (is_aggregate(m, variable_data_type(m, inst)) || is_decorated(v, inst, WITH(BuiltIn)))
      check_declared(v, inst);
    return;
  }
  if (opcode == SpvOpLoad && v->stages & STAGE_MESH_EXT &&
      storage_of(m, spvp_operand(m, inst, 0)) == SpvStorageClassOutput) {
    require_stages(v, inst, STAGES_ALL & ~STAGE_MESH_EXT, VUID(MeshEXT, 07107),
                   "reading an output");
  }
  if (!has_capability(v, SpvCapabilityUntypedPointersKHR)) return;
  if (opcode == SpvOpLoad) check_descriptor_load(v, inst);
  check_untyped_layout(v, inst);
}
