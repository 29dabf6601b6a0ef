// Vulkan's "Built-In Variables": the type of each, and the stages that may read and write it.
// Types and storage classes are checked where a built-in is declared, and stages where it is used.
#include "core/host/validate/declarations/declarations.h"

enum {
  VERTEX = STAGE_VERTEX,
  CONTROL = STAGE_TESS_CONTROL,
  EVALUATION = STAGE_TESS_EVALUATION,
  GEOMETRY = STAGE_GEOMETRY,
  FRAGMENT = STAGE_FRAGMENT,
  MESH = STAGES_MESH,
  PER_VERTEX = CONTROL | EVALUATION | GEOMETRY,
  LAYERED = VERTEX | EVALUATION | GEOMETRY | MESH,
  WORKGROUP = STAGE_COMPUTE | STAGES_TASK | MESH,
  HIT = STAGE_ANY_HIT | STAGE_CLOSEST_HIT,
  OBJECT = HIT | STAGE_INTERSECTION,
  RAY = OBJECT | STAGE_MISS,
};

typedef enum scalar_kind { BOOL, INT, UINT, FLOAT, ANY_INT } scalar_kind;
static const char scalar_names[][24] = {"bool", "32-bit integer", "32-bit unsigned integer",
                                        "32-bit float", "scalar integer"};

// What surrounds the scalar or vector. A positive number is an array of that length.
enum { PLAIN = 0, ANY_LENGTH = -1, FOUR_COLUMNS = -2 };

enum {
  ARRAYED = 1 << 0,        // a variable may hold one for each vertex
  PER_PRIMITIVE = 1 << 1,  // or for each primitive
  NO_MEMBER = 1 << 2,
};

typedef struct builtin_rule {
  uint16_t builtin;
  uint8_t scalar, lanes;
  int8_t shape;
  uint8_t traits;
  uint32_t input_stages, output_stages;
  // The numbers of its VUIDs, or 0.
  uint16_t stage_id, storage_id, type_id;
  uint16_t not_input_id, not_output_id;  // where these differ from storage_id
} builtin_rule;

// Most are inputs with three VUIDs in a row, or two if every stage has them.
#define INPUT(name, scalar, lanes, shape, stages, id) \
  { SpvBuiltIn##name, scalar, lanes, shape, 0, stages, 0, id, id + 1, id + 2, 0, 0 }
#define OUTPUT(name, scalar, lanes, shape, stages, id, type_id) \
  { SpvBuiltIn##name, scalar, lanes, shape, 0, 0, stages, id, id + 1, type_id, 0, 0 }
#define SUBGROUP(name, lanes, stages, stage_id, id) \
  { SpvBuiltIn##name, INT, lanes, PLAIN, NO_MEMBER, stages, 0, stage_id, id, id + 1, 0, 0 }
#define HARDWARE(name) \
  { SpvBuiltIn##name, INT, 1, PLAIN, 0, STAGES_ALL, 0, 0, 0, 0, 0, 0 }

// In order of value.
// clang-format off
static const builtin_rule rules[] = {
  {SpvBuiltInPosition, FLOAT, 4, PLAIN, ARRAYED, PER_VERTEX, VERTEX | PER_VERTEX | MESH,
   4318, 4320, 4321, 4319, 0},
  {SpvBuiltInPointSize, FLOAT, 1, PLAIN, ARRAYED, PER_VERTEX | MESH, VERTEX | PER_VERTEX | MESH,
   4314, 4316, 4317, 4315, 0},
  {SpvBuiltInClipDistance, FLOAT, 1, ANY_LENGTH, ARRAYED, PER_VERTEX | FRAGMENT,
   VERTEX | PER_VERTEX | MESH, 4187, 4190, 4191, 4188, 4189},
  {SpvBuiltInCullDistance, FLOAT, 1, ANY_LENGTH, ARRAYED, PER_VERTEX | FRAGMENT,
   VERTEX | PER_VERTEX | MESH, 4196, 4199, 4200, 4197, 4198},
  INPUT(InstanceId, INT, 1, PLAIN, OBJECT, 4254),
  {SpvBuiltInPrimitiveId, INT, 1, PLAIN, PER_PRIMITIVE, PER_VERTEX | FRAGMENT | MESH | OBJECT,
   GEOMETRY | MESH, 4330, 4335, 4337, 4336, 4334},
  INPUT(InvocationId, INT, 1, PLAIN, CONTROL | GEOMETRY, 4257),
  {SpvBuiltInLayer, INT, 1, PLAIN, PER_PRIMITIVE, FRAGMENT, LAYERED, 4272, 4274, 4276, 0, 4275},
  {SpvBuiltInViewportIndex, INT, 1, PLAIN, PER_PRIMITIVE, FRAGMENT, LAYERED,
   4404, 4406, 4408, 0, 4407},
  {SpvBuiltInTessLevelOuter, FLOAT, 1, 4, 0, EVALUATION, CONTROL, 4390, 4391, 4393, 0, 4392},
  {SpvBuiltInTessLevelInner, FLOAT, 1, 2, 0, EVALUATION, CONTROL, 4394, 4395, 4397, 0, 4396},
  INPUT(TessCoord, FLOAT, 3, PLAIN, EVALUATION, 4387),
  INPUT(PatchVertices, INT, 1, PLAIN, CONTROL | EVALUATION, 4308),
  INPUT(FragCoord, FLOAT, 4, PLAIN, FRAGMENT, 4210),
  INPUT(PointCoord, FLOAT, 2, PLAIN, FRAGMENT, 4311),
  INPUT(FrontFacing, BOOL, 1, PLAIN, FRAGMENT, 4229),
  INPUT(SampleId, INT, 1, PLAIN, FRAGMENT, 4354),
  INPUT(SamplePosition, FLOAT, 2, PLAIN, FRAGMENT, 4360),
  {SpvBuiltInSampleMask, INT, 1, ANY_LENGTH, 0, FRAGMENT, FRAGMENT, 4357, 4358, 4359, 0, 0},
  OUTPUT(FragDepth, FLOAT, 1, PLAIN, FRAGMENT, 4213, 4215),
  INPUT(HelperInvocation, BOOL, 1, PLAIN, FRAGMENT, 4239),
  INPUT(NumWorkgroups, INT, 3, PLAIN, WORKGROUP, 4296),
  INPUT(WorkgroupSize, INT, 3, PLAIN, WORKGROUP, 4425),
  INPUT(WorkgroupId, INT, 3, PLAIN, WORKGROUP, 4422),
  INPUT(LocalInvocationId, INT, 3, PLAIN, WORKGROUP, 4281),
  INPUT(GlobalInvocationId, INT, 3, PLAIN, WORKGROUP, 4236),
  INPUT(LocalInvocationIndex, INT, 1, PLAIN, WORKGROUP, 4284),
  SUBGROUP(SubgroupSize, 1, STAGES_ALL, 0, 4382),
  SUBGROUP(NumSubgroups, 1, WORKGROUP, 4293, 4294),
  SUBGROUP(SubgroupId, 1, WORKGROUP, 4367, 4368),
  SUBGROUP(SubgroupLocalInvocationId, 1, STAGES_ALL, 0, 4380),
  INPUT(VertexIndex, INT, 1, PLAIN, VERTEX, 4398),
  INPUT(InstanceIndex, INT, 1, PLAIN, VERTEX, 4263),
  HARDWARE(CoreIDARM),
  HARDWARE(CoreCountARM),
  HARDWARE(CoreMaxIDARM),
  HARDWARE(WarpIDARM),
  HARDWARE(WarpMaxIDARM),
  SUBGROUP(SubgroupEqMask, 4, STAGES_ALL, 0, 4370),
  SUBGROUP(SubgroupGeMask, 4, STAGES_ALL, 0, 4372),
  SUBGROUP(SubgroupGtMask, 4, STAGES_ALL, 0, 4374),
  SUBGROUP(SubgroupLeMask, 4, STAGES_ALL, 0, 4376),
  SUBGROUP(SubgroupLtMask, 4, STAGES_ALL, 0, 4378),
  INPUT(BaseVertex, INT, 1, PLAIN, VERTEX, 4184),
  INPUT(BaseInstance, INT, 1, PLAIN, VERTEX, 4181),
  INPUT(DrawIndex, INT, 1, PLAIN, VERTEX | STAGES_TASK | MESH, 4207),
  {SpvBuiltInPrimitiveShadingRateKHR, INT, 1, PLAIN, PER_PRIMITIVE, 0, VERTEX | GEOMETRY | MESH,
   4484, 4485, 4486, 0, 0},
  {SpvBuiltInDeviceIndex, INT, 1, PLAIN, 0, STAGES_ALL, 0, 0, 4205, 4206, 0, 0},
  INPUT(ViewIndex, INT, 1, PLAIN, STAGES_ALL & ~STAGE_COMPUTE, 4401),
  INPUT(ShadingRateKHR, INT, 1, PLAIN, FRAGMENT, 4490),
  INPUT(TileOffsetQCOM, UINT, 2, PLAIN, FRAGMENT | STAGE_COMPUTE, 10626),
  INPUT(TileDimensionQCOM, UINT, 3, PLAIN, FRAGMENT | STAGE_COMPUTE, 10629),
  INPUT(TileApronSizeQCOM, UINT, 2, PLAIN, FRAGMENT | STAGE_COMPUTE, 10632),
  OUTPUT(FragStencilRefEXT, ANY_INT, 1, PLAIN, FRAGMENT, 4223, 4225),
  INPUT(FullyCoveredEXT, BOOL, 1, PLAIN, FRAGMENT, 4232),
  INPUT(BaryCoordKHR, FLOAT, 3, PLAIN, FRAGMENT, 4154),
  INPUT(BaryCoordNoPerspKHR, FLOAT, 3, PLAIN, FRAGMENT, 4160),
  INPUT(FragSizeEXT, INT, 2, PLAIN, FRAGMENT, 4220),
  INPUT(FragInvocationCountEXT, INT, 1, PLAIN, FRAGMENT, 4217),
  {SpvBuiltInPrimitivePointIndicesEXT, INT, 1, ANY_LENGTH, 0, 0, STAGE_MESH_EXT,
   7041, 7043, 7044, 0, 0},
  {SpvBuiltInPrimitiveLineIndicesEXT, INT, 2, ANY_LENGTH, 0, 0, STAGE_MESH_EXT,
   7047, 7049, 7050, 0, 0},
  {SpvBuiltInPrimitiveTriangleIndicesEXT, INT, 3, ANY_LENGTH, 0, 0, STAGE_MESH_EXT,
   7053, 7055, 7056, 0, 0},
  {SpvBuiltInCullPrimitiveEXT, BOOL, 1, PLAIN, PER_PRIMITIVE, 0, STAGE_MESH_EXT,
   7034, 7035, 7036, 0, 0},
  INPUT(LaunchIdKHR, INT, 3, PLAIN, STAGES_RAY_TRACING, 4266),
  INPUT(LaunchSizeKHR, INT, 3, PLAIN, STAGES_RAY_TRACING, 4269),
  INPUT(WorldRayOriginKHR, FLOAT, 3, PLAIN, RAY, 4431),
  INPUT(WorldRayDirectionKHR, FLOAT, 3, PLAIN, RAY, 4428),
  INPUT(ObjectRayOriginKHR, FLOAT, 3, PLAIN, OBJECT, 4302),
  INPUT(ObjectRayDirectionKHR, FLOAT, 3, PLAIN, OBJECT, 4299),
  INPUT(RayTminKHR, FLOAT, 1, PLAIN, RAY, 4351),
  INPUT(RayTmaxKHR, FLOAT, 1, PLAIN, RAY, 4348),
  INPUT(InstanceCustomIndexKHR, INT, 1, PLAIN, OBJECT, 4251),
  INPUT(ObjectToWorldKHR, FLOAT, 3, FOUR_COLUMNS, OBJECT, 4305),
  INPUT(WorldToObjectKHR, FLOAT, 3, FOUR_COLUMNS, OBJECT, 4434),
  INPUT(HitTNV, FLOAT, 1, PLAIN, HIT, 4245),
  INPUT(HitKindKHR, INT, 1, PLAIN, HIT, 4242),
  INPUT(HitTriangleVertexPositionsKHR, FLOAT, 3, 3, HIT, 8747),
  INPUT(IncomingRayFlagsKHR, INT, 1, PLAIN, RAY, 4248),
  INPUT(RayGeometryIndexKHR, INT, 1, PLAIN, OBJECT, 4345),
  HARDWARE(WarpsPerSMNV),
  HARDWARE(SMCountNV),
  HARDWARE(WarpIDNV),
  HARDWARE(SMIDNV),
  INPUT(CullMaskKHR, INT, 1, PLAIN, RAY, 6735),
};
// clang-format on

// The outputs of a MeshEXT shader that have an element for each primitive.
typedef struct primitive_rule {
  SpvBuiltIn builtin;
  SpvExecutionMode topology;  // for indices; otherwise 0, and PerPrimitiveEXT is needed
  uint16_t need_id, array_id, length_id, block_length_id;
} primitive_rule;

static const primitive_rule primitive_rules[] = {
    {SpvBuiltInPrimitiveId, 0, 7040, 10595, 10596, 10597},
    {SpvBuiltInLayer, 0, 7039, 10592, 10593, 10594},
    {SpvBuiltInViewportIndex, 0, 7060, 10601, 10602, 10603},
    {SpvBuiltInPrimitiveShadingRateKHR, 0, 7059, 10598, 10599, 10600},
    {SpvBuiltInCullPrimitiveEXT, 0, 7038, 7036, 10589, 10590},
    {SpvBuiltInPrimitivePointIndicesEXT, SpvExecutionModeOutputPoints, 7042, 7044, 7046, 7046},
    {SpvBuiltInPrimitiveLineIndicesEXT, SpvExecutionModeOutputLinesEXT, 7048, 7050, 7052, 7052},
    {SpvBuiltInPrimitiveTriangleIndicesEXT, SpvExecutionModeOutputTrianglesEXT, 7054, 7056, 7058,
     7058},
};

// A variable, or a member of the struct that it holds, that is a built-in with a rule.
typedef struct builtin_object {
  const builtin_rule* rule;
  spvp_inst inst;
  spvp_type type;
  spvp_type block;           // 0 unless it is a member
  const entry_point* entry;  // NULL where it is declared
} builtin_object;

static const builtin_rule* rule_for(uint32_t builtin) {
  const builtin_rule* rule = rules;
  for (size_t count = COUNT_OF(rules); count > 1; count -= count / 2) {
    if (rule[count / 2].builtin <= builtin) rule += count / 2;
  }
  return rule->builtin == builtin ? rule : NULL;
}

static const char* builtin_name(validator* v, const builtin_rule* rule) {
  return enumerant_name(v, OPERAND_BuiltIn, rule->builtin);
}

static const char* vuid(validator* v, const builtin_rule* rule, uint32_t number) {
  const char* name = builtin_name(v, rule);
  return number ? arena_format(&v->memory, "VUID-%s-%s-%05u", name, name, number) : "built-in";
}

// Types

static bool has_type(const spvp_module* m, const builtin_rule* rule, spvp_type type) {
  if (rule->shape != PLAIN) {
    bool is_matrix = rule->shape == FOUR_COLUMNS;
    if (spvp_opcode(m, type) != (is_matrix ? SpvOpTypeMatrix : SpvOpTypeArray)) return false;
    uint32_t length = is_matrix ? 4 : (uint32_t)rule->shape;
    if (rule->shape != ANY_LENGTH && spvp_element_count(m, type) != length) return false;
    type = spvp_operand(m, type, 0);
  }
  if (lanes_of(m, type) != rule->lanes) return false;
  type = component_type(m, type);
  if (rule->scalar == BOOL) return spvp_opcode(m, type) == SpvOpTypeBool;
  if (rule->scalar == FLOAT) return is_float_scalar(m, type, 32);
  if (rule->scalar == UINT) return is_uint_scalar(m, type, 32);
  return is_int_scalar(m, type, rule->scalar == INT ? 32 : 0);
}

static const char* describe_type(validator* v, const builtin_rule* rule) {
  const char* text = scalar_names[rule->scalar];
  if (rule->lanes > 1) text = arena_format(&v->memory, "%u-vector of %s", rule->lanes, text);
  if (rule->shape == PLAIN) return arena_format(&v->memory, "a %s", text);
  if (rule->shape == ANY_LENGTH) return arena_format(&v->memory, "an array of %s", text);
  if (rule->shape == FOUR_COLUMNS) return arena_format(&v->memory, "4 columns, each a %s", text);
  return arena_format(&v->memory, "an array of %d, each a %s", rule->shape, text);
}

static bool check_type(validator* v, const builtin_object* object, bool may_be_array) {
  const spvp_module* m = v->m;
  const builtin_rule* rule = object->rule;
  return REQUIRE(v, object->inst,
                 has_type(m, rule, object->type) ||
                     (may_be_array && has_type(m, rule, strip_array(m, object->type))),
                 vuid(v, rule, rule->type_id), "%s must be %s, not %s", builtin_name(v, rule),
                 describe_type(v, rule), name_of(v, object->type));
}

// Declarations

bool check_builtin_decoration(validator* v, spvp_inst decoration) {
  if (!v->vulkan) return true;
  const spvp_module* m = v->m;
  spvp_inst target = spvp_operand(m, decoration, 0);
  uint32_t builtin = spvp_decoration_value(m, decoration);
  if (builtin == SpvBuiltInSamplerHeapEXT || builtin == SpvBuiltInResourceHeapEXT) {
    return check_heap_decoration(v, decoration);
  }
  CHECK(v, decoration, builtin != SpvBuiltInVertexId, VUID(BuiltIn, 04668),
        "Vulkan has no VertexId; use VertexIndex");
  builtin_object object = {.rule = rule_for(builtin), .inst = decoration};
  if (!object.rule) return true;
  if (spvp_decorates_member_(m, decoration)) {
    CHECK(v, decoration, !(object.rule->traits & NO_MEMBER), "built-in",
          "%s cannot be a struct member", builtin_name(v, object.rule));
    object.type = spvp_operand(m, target, spvp_decoration_member(m, decoration));
  } else {
    object.type = is_variable(m, target) ? variable_data_type(m, target) : spvp_type_of(m, target);
  }
  // Whether these may be arrays depends on the stage that uses them.
  return object.rule->traits & (ARRAYED | PER_PRIMITIVE) || check_type(v, &object, false);
}

static bool check_storage(validator* v, const builtin_object* object) {
  const builtin_rule* rule = object->rule;
  SpvStorageClass storage = storage_of(v->m, object->inst);
  bool fits = storage == SpvStorageClassInput
                  ? rule->input_stages != 0
                  : storage == SpvStorageClassOutput && rule->output_stages;
  CHECK(v, object->inst, fits, vuid(v, rule, rule->storage_id), "%s must be %s",
        builtin_name(v, rule),
        !rule->output_stages  ? "an Input"
        : !rule->input_stages ? "an Output"
                              : "an Input or an Output");
  if (rule->builtin != SpvBuiltInTessLevelOuter && rule->builtin != SpvBuiltInTessLevelInner) {
    return true;
  }
  return REQUIRE(v, object->inst,
                 object->block ? decorations_of(v, object->block)->member_kinds & WITH(Patch)
                               : is_decorated(v, object->inst, WITH(Patch)),
                 VUID(TessLevelInner, 10880), "%s must also be decorated Patch",
                 builtin_name(v, rule));
}

// Uses

static bool check_primitive_output(validator* v, const builtin_object* object,
                                   const primitive_rule* primitive) {
  const spvp_module* m = v->m;
  const builtin_rule* rule = object->rule;
  spvp_type array = variable_data_type(m, object->inst);
  CHECK(v, object->inst,
        object->block ? is_decorated(v, object->block, WITH(Block)) : is_array(m, array),
        vuid(v, rule, primitive->array_id), "in MeshEXT, %s must be an array or a block's member",
        builtin_name(v, rule));
  if (primitive->topology) {
    CHECK(v, object->inst, entry_mode(v, object->entry, primitive->topology),
          vuid(v, rule, primitive->need_id), "%s needs the %s execution mode",
          builtin_name(v, rule), enumerant_name(v, OPERAND_ExecutionMode, primitive->topology));
  } else {
    decoration_set kinds = object->block ? decorations_of(v, object->block)->member_kinds
                                         : decorations_of(v, object->inst)->own.kinds;
    CHECK(v, object->inst, kinds & WITH(PerPrimitiveEXT), vuid(v, rule, primitive->need_id),
          "in MeshEXT, %s must also be decorated PerPrimitiveEXT", builtin_name(v, rule));
  }
  spvp_inst mode = entry_mode(v, object->entry, SpvExecutionModeOutputPrimitivesEXT);
  uint32_t length = is_array(m, array) ? spvp_element_count(m, array) : 0;
  return REQUIRE(v, object->inst, !length || length == spvp_operand(m, mode, 2),
                 vuid(v, rule, object->block ? primitive->block_length_id : primitive->length_id),
                 "%s has %u elements, but OutputPrimitivesEXT is %u", builtin_name(v, rule), length,
                 spvp_operand(m, mode, 2));
}

static bool check_needs(validator* v, const builtin_object* object) {
  const builtin_rule* rule = object->rule;
  uint32_t stage = object->entry->stage;
  bool is_layer = rule->builtin == SpvBuiltInLayer;
  switch (rule->builtin) {
    case SpvBuiltInFragDepth:
      return REQUIRE(v, object->inst, entry_mode(v, object->entry, SpvExecutionModeDepthReplacing),
                     vuid(v, rule, 4216), "FragDepth needs the DepthReplacing execution mode");
    case SpvBuiltInLayer:
    case SpvBuiltInViewportIndex:
      return REQUIRE(
          v, object->inst,
          !(stage & (VERTEX | EVALUATION)) ||
              has_capability(v, SpvCapabilityShaderViewportIndexLayerEXT) ||
              has_capability(
                  v, is_layer ? SpvCapabilityShaderLayer : SpvCapabilityShaderViewportIndex),
          vuid(v, rule, rule->stage_id + 1),
          "in this stage %s needs the capability Shader%s or ShaderViewportIndexLayerEXT",
          builtin_name(v, rule), builtin_name(v, rule));
    case SpvBuiltInPrimitiveId:
      return REQUIRE(v, object->inst,
                     stage != FRAGMENT || has_capability(v, SpvCapabilityGeometry) ||
                         has_capability(v, SpvCapabilityTessellation) ||
                         has_capability(v, SpvCapabilityMeshShadingEXT) ||
                         has_capability(v, SpvCapabilityMeshShadingNV),
                     "VUID-PrimitiveId-Fragment-04333",
                     "in Fragment, PrimitiveId needs a geometry, tessellation or mesh capability");
    default:
      return true;
  }
}

static bool check_use(validator* v, const builtin_object* object) {
  const builtin_rule* rule = object->rule;
  uint32_t stage = object->entry->stage, stages = rule->input_stages | rule->output_stages;
  CHECK(v, object->inst, stage & stages, vuid(v, rule, rule->stage_id),
        "%s is for %s, but %s entry point '%s' uses it", builtin_name(v, rule),
        stage_names(v, stages), stage_names(v, stage), entry_name(v, object->entry));
  bool is_input = storage_of(v->m, object->inst) == SpvStorageClassInput;
  uint32_t id = is_input ? rule->not_input_id : rule->not_output_id;
  CHECK(v, object->inst, stage & (is_input ? rule->input_stages : rule->output_stages),
        vuid(v, rule, id ? id : rule->storage_id), "in %s, %s must be an %s", stage_names(v, stage),
        builtin_name(v, rule), is_input ? "Output" : "Input");

  bool may_be_array =
      stage & (PER_VERTEX | MESH) ||
      (rule->traits & PER_PRIMITIVE && rule->builtin != SpvBuiltInPrimitiveShadingRateKHR);
  if (rule->traits & (ARRAYED | PER_PRIMITIVE) &&
      !check_type(v, object, may_be_array && !object->block)) {
    return false;
  }
  for (size_t i = 0; stage == STAGE_MESH_EXT && i < COUNT_OF(primitive_rules); i++) {
    if (primitive_rules[i].builtin == rule->builtin) {
      return check_primitive_output(v, object, &primitive_rules[i]);
    }
  }
  return check_needs(v, object);
}

static void check_each_builtin(validator* v, spvp_inst variable, const entry_point* entry,
                               bool (*check)(validator* v, const builtin_object* object)) {
  const spvp_module* m = v->m;
  builtin_object object = {NULL, variable, variable_data_type(m, variable), 0, entry};
  const decorations* own = &decorations_of(v, variable)->own;
  if (own->kinds & WITH(BuiltIn)) {
    object.rule = rule_for(own->builtin);
    if (object.rule) check(v, &object);
    return;
  }
  object.block = strip_array(m, object.type);
  const declaration* block = decorations_of(v, object.block);
  if (!(block->member_kinds & WITH(BuiltIn))) return;
  for (uint32_t i = 0; i < spvp_operand_count(m, object.block); i++) {
    object.rule =
        block->members[i].kinds & WITH(BuiltIn) ? rule_for(block->members[i].builtin) : NULL;
    object.type = spvp_operand(m, object.block, i);
    if (object.rule && !check(v, &object)) return;
  }
}

void check_builtin_storage(validator* v, spvp_inst variable) {
  check_each_builtin(v, variable, NULL, check_storage);
}

void check_builtin_use(validator* v, const entry_point* entry, spvp_inst variable) {
  check_each_builtin(v, variable, entry, check_use);
}

bool check_workgroup_size_use(validator* v, const entry_point* entry, spvp_inst constant) {
  return REQUIRE(v, constant, entry->stage & WORKGROUP || !(users_of(v, constant) & entry->stage),
                 "VUID-WorkgroupSize-WorkgroupSize-04425",
                 "WorkgroupSize is for %s, but %s code uses it", stage_names(v, WORKGROUP),
                 stage_names(v, entry->stage));
}
