// Builds the stages before and after a shader. A driver links the stages of a pipeline: it drops an
// output that nothing reads, folds an input that is constant, and merges two that are equal. The
// partner allows none of that, so the whole shader is compiled. In GLSL, it would be:
//
//   // The vertex stage                         // The fragment stage
//   gl_Position = vec4(gl_VertexIndex);         float sum = gl_FragCoord.x;
//   uv.x = float(gl_VertexIndex * 3);           sum = fract(sum + uv.x);
//   uv.y = float(gl_VertexIndex * 5);           sum = fract(sum + uv.y);
//                                               colour = sum;
//
// Without `fract` the sum would be linear, and a driver could move it into the stage before.
#include "plugins/driver/partner.h"

typedef struct stage {
  spvp_module* m;
  spvp_function function;
  spvp_cursor at;
  spvp_list interface;
  uint32_t factor;  // the last one by which an index was multiplied for an output
  // Of a tessellation stage: the control points of a patch, and the index of the one that it uses.
  uint32_t points;
  spvp_inst point;
} stage;

static stage begin_stage(spvp_module* m) {
  spvp_function function = spvp_add_function(m, spvp_at_end(m, SPVP_FUNCTIONS), spvp_void_type(m));
  spvp_block block = spvp_emit(m, spvp_at_end(m, function), SpvOpLabel, 0);
  return (stage){.m = m, .function = function, .at = spvp_at_end(m, block), .factor = 1};
}

static void end_stage(stage* s, SpvExecutionModel model) {
  spvp_module* m = s->m;
  spvp_emit(m, s->at, SpvOpReturn, 0);
  spvp_list words = {0};
  spvp_push_all(m, &words, SPVP_WORDS(model, s->function));
  spvp_push_string(m, &words, PARTNER_ENTRY_POINT);
  spvp_push_all(m, &words, spvp_list_span(&s->interface));
  spvp_emit_span(m, spvp_at_end(m, SPVP_ENTRY_POINTS), SpvOpEntryPoint, 0, spvp_list_span(&words));
}

static spvp_inst add_variable(stage* s, SpvStorageClass storage, spvp_type type,
                              SpvDecoration decoration, uint32_t value) {
  spvp_module* m = s->m;
  spvp_type pointer = spvp_pointer_type(m, storage, type);
  spvp_inst variable = spvp_emit(m, spvp_at_end(m, SPVP_GLOBALS), SpvOpVariable, pointer, storage);
  spvp_decorate_with(m, variable, decoration, value);
  spvp_push(m, &s->interface, variable);
  return variable;
}

static spvp_type scalar_type_of(spvp_module* m, const varying* v) {
  bool is_float = v->kind == NUMBER_FLOAT;
  if (v->width == 64) spvp_add_capability(m, is_float ? SpvCapabilityFloat64 : SpvCapabilityInt64);
  if (v->width == 16) {
    spvp_add_capability(m, is_float ? SpvCapabilityFloat16 : SpvCapabilityInt16);
    spvp_add_capability(m, SpvCapabilityStorageInputOutput16);
  }
  return is_float ? spvp_float_type(m, v->width)
                  : spvp_int_type(m, v->width, v->kind == NUMBER_SIGNED);
}

static spvp_type array_of(spvp_module* m, spvp_type element, uint32_t length) {
  return spvp_intern(m, SpvOpTypeArray, 0, element, spvp_uint(m, length));
}

// In a tessellation stage, a varying that is not per patch has an element for each control point.
// This returns a pointer to the one that the stage works on.
static spvp_inst add_per_vertex(stage* s, SpvStorageClass storage, spvp_type type,
                                SpvDecoration decoration, uint32_t value, uint32_t component) {
  spvp_module* m = s->m;
  spvp_type whole = s->points ? array_of(m, type, s->points) : type;
  spvp_inst variable = add_variable(s, storage, whole, decoration, value);
  if (component) spvp_decorate_with(m, variable, SpvDecorationComponent, component);
  if (!s->points) return variable;
  return spvp_emit(m, s->at, SpvOpAccessChain, spvp_pointer_type(m, storage, type), variable,
                   s->point);
}

static spvp_inst declare_varying(stage* s, SpvStorageClass storage, const varying* v) {
  spvp_type type = spvp_vector_type(s->m, scalar_type_of(s->m, v), v->lanes);
  if (!v->is_per_patch)
    return add_per_vertex(s, storage, type, SpvDecorationLocation, v->location, v->component);
  spvp_inst variable = add_variable(s, storage, type, SpvDecorationLocation, v->location);
  if (v->component) spvp_decorate_with(s->m, variable, SpvDecorationComponent, v->component);
  spvp_decorate(s->m, variable, SpvDecorationPatch);
  return variable;
}

static spvp_inst declare_position(stage* s, SpvStorageClass storage) {
  spvp_type type = spvp_vector_type(s->m, spvp_float_type(s->m, 32), 4);
  return add_per_vertex(s, storage, type, SpvDecorationBuiltIn, SpvBuiltInPosition, 0);
}

static spvp_inst load_index(stage* s, SpvBuiltIn built_in) {
  spvp_type type = spvp_int_type(s->m, 32, false);
  return spvp_emit_load(
      s->m, s->at, add_variable(s, SpvStorageClassInput, type, SpvDecorationBuiltIn, built_in));
}

// Converts between a 32-bit integer or float and the scalar of a varying, in either direction.
static spvp_inst convert(stage* s, spvp_inst value, spvp_type to) {
  spvp_module* m = s->m;
  spvp_type from = spvp_type_of(m, value);
  if (spvp_is_float(m, from) == spvp_is_float(m, to) && spvp_width(m, from) == spvp_width(m, to))
    return spvp_emit_bitcast(m, s->at, to, value);
  SpvOp opcode = spvp_is_float(m, to) ? SpvOpConvertUToF : SpvOpSConvert;
  return spvp_emit(m, s->at, spvp_is_float(m, from) ? SpvOpFConvert : opcode, to, value);
}

// Stores a different odd multiple of `index` in each lane.
static void store_multiples(stage* s, spvp_inst variable, spvp_inst index) {
  spvp_module* m = s->m;
  spvp_type type = spvp_pointee_of(m, variable);
  spvp_list lanes = {0};
  spvp_foreach_index (m, spvp_lanes(m, type), i) {
    spvp_inst constant = spvp_uint(m, s->factor += 2);
    spvp_inst multiple = spvp_emit(m, s->at, SpvOpIMul, spvp_type_of(m, index), index, constant);
    spvp_push(m, &lanes, convert(s, multiple, spvp_scalar_type(m, type)));
  }
  spvp_inst value = spvp_at(&lanes, 0);
  if (lanes.count > 1)
    value = spvp_emit_span(m, s->at, SpvOpCompositeConstruct, type, spvp_list_span(&lanes));
  spvp_emit_store(m, s->at, variable, value);
}

static void write_outputs(stage* s, varying_list outputs, spvp_inst index) {
  store_multiples(s, declare_position(s, SpvStorageClassOutput), index);
  spvp_foreach_item (outputs, varying, v)
    store_multiples(s, declare_varying(s, SpvStorageClassOutput, v), index);
}

static void build_vertex_stage(spvp_module* m, varying_list outputs) {
  stage s = begin_stage(m);
  write_outputs(&s, outputs, load_index(&s, SpvBuiltInVertexIndex));
  end_stage(&s, SpvExecutionModelVertex);
}

static spvp_inst add_lanes(stage* s, spvp_inst sum, spvp_inst variable) {
  spvp_module* m = s->m;
  spvp_type real = spvp_type_of(m, sum);
  spvp_inst value = spvp_emit_load(m, s->at, variable);
  uint32_t lanes = spvp_lanes(m, spvp_type_of(m, value));
  spvp_foreach_index (m, lanes, i) {
    spvp_inst term = convert(s, lanes > 1 ? spvp_emit_extract(m, s->at, value, i) : value, real);
    sum = spvp_emit(m, s->at, SpvOpFAdd, real, sum, term);
    sum = spvp_emit_glsl(m, s->at, real, GLSLstd450Fract, sum);
  }
  return sum;
}

static void build_fragment_stage(spvp_module* m, varying_list inputs) {
  stage s = begin_stage(m);
  spvp_type real = spvp_float_type(m, 32);
  spvp_inst coordinate = add_variable(&s, SpvStorageClassInput, spvp_vector_type(m, real, 4),
                                      SpvDecorationBuiltIn, SpvBuiltInFragCoord);
  spvp_inst sum = spvp_emit_extract(m, s.at, spvp_emit_load(m, s.at, coordinate), 0);
  spvp_foreach_item (inputs, varying, v) {
    spvp_inst variable = declare_varying(&s, SpvStorageClassInput, v);
    if (v->kind != NUMBER_FLOAT || v->width == 64) spvp_decorate(m, variable, SpvDecorationFlat);
    sum = add_lanes(&s, sum, variable);
  }
  spvp_inst colour = add_variable(&s, SpvStorageClassOutput, real, SpvDecorationLocation, 0);
  spvp_emit_store(m, s.at, colour, sum);
  end_stage(&s, SpvExecutionModelFragment);
  spvp_emit(m, spvp_at_end(m, SPVP_EXECUTION_MODES), SpvOpExecutionMode, 0, s.function,
            SpvExecutionModeOriginUpperLeft);
}

// Tessellation

// Either tessellation stage may state each of these modes, and they must not disagree. So the
// partner states the first of a group only if the shader has none of it.
static void add_missing_modes(stage* s, const spvp_module* original, const shader* measured) {
  static const SpvExecutionMode groups[][3] = {
      {SpvExecutionModeTriangles, SpvExecutionModeQuads, SpvExecutionModeIsolines},
      {SpvExecutionModeSpacingEqual, SpvExecutionModeSpacingFractionalEven,
       SpvExecutionModeSpacingFractionalOdd},
      {SpvExecutionModeVertexOrderCcw, SpvExecutionModeVertexOrderCw,
       SpvExecutionModeVertexOrderCw}};
  spvp_module* m = s->m;
  spvp_add_capability(m, SpvCapabilityTessellation);
  spvp_cursor at = spvp_at_end(m, SPVP_EXECUTION_MODES);
  spvp_emit(m, at, SpvOpExecutionMode, 0, s->function, SpvExecutionModeOutputVertices, s->points);
  for (size_t i = 0; i < SPVP_COUNT(groups); i++) {
    bool is_stated = false;
    for (size_t j = 0; j < SPVP_COUNT(*groups); j++)
      is_stated |= find_mode(original, measured, groups[i][j]) != 0;
    if (!is_stated) spvp_emit(m, at, SpvOpExecutionMode, 0, s->function, groups[i][0]);
  }
}

static void write_levels(stage* s, SpvBuiltIn built_in, uint32_t count, spvp_inst index) {
  spvp_module* m = s->m;
  spvp_type real = spvp_float_type(m, 32),
            pointer = spvp_pointer_type(m, SpvStorageClassOutput, real);
  spvp_inst levels = add_variable(s, SpvStorageClassOutput, array_of(m, real, count),
                                  SpvDecorationBuiltIn, built_in);
  spvp_decorate(m, levels, SpvDecorationPatch);
  spvp_foreach_index (m, count, i)
    store_multiples(s, spvp_emit(m, s->at, SpvOpAccessChain, pointer, levels, spvp_uint(m, i)),
                    index);
}

static void build_control_stage(spvp_module* m, const spvp_module* original,
                                const shader* measured) {
  stage s = begin_stage(m);
  s.points = patch_size(original, measured);
  s.point = load_index(&s, SpvBuiltInInvocationId);
  spvp_inst patch = load_index(&s, SpvBuiltInPrimitiveId);
  write_outputs(&s, measured->inputs,
                spvp_emit(m, s.at, SpvOpIAdd, spvp_type_of(m, patch), patch, s.point));
  write_levels(&s, SpvBuiltInTessLevelOuter, 4, patch);
  write_levels(&s, SpvBuiltInTessLevelInner, 2, patch);
  add_missing_modes(&s, original, measured);
  end_stage(&s, SpvExecutionModelTessellationControl);
}

static void build_evaluation_stage(spvp_module* m, const spvp_module* original,
                                   const shader* measured) {
  stage s = begin_stage(m);
  s.points = patch_size(original, measured);
  s.point = spvp_uint(m, 0);
  spvp_type real = spvp_float_type(m, 32), vector = spvp_vector_type(m, real, 4);
  spvp_inst input = declare_position(&s, SpvStorageClassInput);
  spvp_inst sum = add_lanes(&s, spvp_real_constant(m, real, 0), input);
  spvp_foreach_item (measured->outputs, varying, v)
    sum = add_lanes(&s, sum, declare_varying(&s, SpvStorageClassInput, v));
  spvp_inst position =
      add_variable(&s, SpvStorageClassOutput, vector, SpvDecorationBuiltIn, SpvBuiltInPosition);
  spvp_emit_store(m, s.at, position,
                  spvp_emit(m, s.at, SpvOpCompositeConstruct, vector, sum, sum, sum, sum));
  add_missing_modes(&s, original, measured);
  end_stage(&s, SpvExecutionModelTessellationEvaluation);
}

VkShaderStageFlags partner_stages(const shader* s) {
  if (s->stage == VK_SHADER_STAGE_COMPUTE_BIT) return 0;
  VkShaderStageFlags all = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
  if (s->stage & TESSELLATION_STAGES) all |= TESSELLATION_STAGES;
  return all & ~(uint32_t)s->stage;
}

// If the shader cannot be reflected, the compilation that follows says why.
void build_partner(spvp_module* m, const spvp_module* original) {
  shader s;
  char problem[SPVP_PROBLEM_SIZE];
  if (!reflect_shader(m, original, &s, problem)) return;
  VkShaderStageFlags wanted = partner_stages(&s);
  // Only the stages next to the shader have its varyings.
  bool has_control = wanted & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
  bool has_evaluation = wanted & VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
  varying_list none = {0};
  if (wanted & VK_SHADER_STAGE_VERTEX_BIT) build_vertex_stage(m, has_control ? none : s.inputs);
  if (has_control) build_control_stage(m, original, &s);
  if (has_evaluation) build_evaluation_stage(m, original, &s);
  if (wanted & VK_SHADER_STAGE_FRAGMENT_BIT)
    build_fragment_stage(m, has_evaluation ? none : s.outputs);
}
