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
} stage;

static stage begin_stage(spvp_module* m) {
  spvp_function function = spvp_add_function(m, spvp_at_end(m, SPVP_FUNCTIONS), spvp_void_type(m));
  spvp_block block = spvp_emit(m, spvp_at_end(m, function), SpvOpLabel, 0);
  return (stage){m, function, spvp_at_end(m, block), {0}};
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

static spvp_inst declare_varying(stage* s, SpvStorageClass storage, const varying* v) {
  spvp_type type = spvp_vector_type(s->m, scalar_type_of(s->m, v), v->lanes);
  spvp_inst variable = add_variable(s, storage, type, SpvDecorationLocation, v->location);
  if (v->component) spvp_decorate_with(s->m, variable, SpvDecorationComponent, v->component);
  return variable;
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

// Stores a different odd multiple of `index` in each lane. `factor` is the last one that was used.
static void store_multiples(stage* s, spvp_inst variable, spvp_inst index, uint32_t* factor) {
  spvp_module* m = s->m;
  spvp_type type = spvp_pointee_of(m, variable);
  spvp_list lanes = {0};
  spvp_foreach_index (m, spvp_lanes(m, type), i) {
    spvp_inst constant = spvp_uint(m, *factor += 2);
    spvp_inst multiple = spvp_emit(m, s->at, SpvOpIMul, spvp_type_of(m, index), index, constant);
    spvp_push(m, &lanes, convert(s, multiple, spvp_scalar_type(m, type)));
  }
  spvp_inst value = spvp_at(&lanes, 0);
  if (lanes.count > 1)
    value = spvp_emit_span(m, s->at, SpvOpCompositeConstruct, type, spvp_list_span(&lanes));
  spvp_emit_store(m, s->at, variable, value);
}

static void build_vertex_stage(spvp_module* m, varying_list outputs) {
  stage s = begin_stage(m);
  spvp_inst built_in = add_variable(&s, SpvStorageClassInput, spvp_int_type(m, 32, false),
                                    SpvDecorationBuiltIn, SpvBuiltInVertexIndex);
  spvp_inst index = spvp_emit_load(m, s.at, built_in);
  spvp_inst position =
      add_variable(&s, SpvStorageClassOutput, spvp_vector_type(m, spvp_float_type(m, 32), 4),
                   SpvDecorationBuiltIn, SpvBuiltInPosition);
  uint32_t factor = 1;
  store_multiples(&s, position, index, &factor);
  spvp_foreach_item (outputs, varying, v)
    store_multiples(&s, declare_varying(&s, SpvStorageClassOutput, v), index, &factor);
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

VkShaderStageFlags partner_stages(const shader* s) {
  if (s->stage == VK_SHADER_STAGE_COMPUTE_BIT) return 0;
  return (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT) & ~(uint32_t)s->stage;
}

// If the shader cannot be reflected, the compilation that follows says why.
void build_partner(spvp_module* m, const spvp_module* original) {
  shader s;
  char problem[SPVP_PROBLEM_SIZE];
  if (!reflect_shader(m, original, &s, problem)) return;
  if (partner_stages(&s) & VK_SHADER_STAGE_VERTEX_BIT) build_vertex_stage(m, s.inputs);
  if (partner_stages(&s) & VK_SHADER_STAGE_FRAGMENT_BIT) build_fragment_stage(m, s.outputs);
}
