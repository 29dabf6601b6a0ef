// Replaces the instructions of SPV_AMD_shader_ballot, SPV_AMD_gcn_shader and
// SPV_AMD_shader_trinary_minmax by standard ones. Each result takes over the old instruction.
#include "plugins/features/features.h"

enum { SWIZZLE = 1, SWIZZLE_MASKED, WRITE_INVOCATION, MBCNT };
enum { CUBE_FACE_INDEX = 1, CUBE_FACE_COORD, TIME };
enum { FIRST_MIN3 = 1, FIRST_MAX3 = 4, FIRST_MID3 = 7 };

static const char ballot_extension[] = "SPV_AMD_shader_ballot";

typedef struct builder {
  spvp_module* m;
  spvp_cursor at;
  spvp_inst inst;
  spvp_type type;
} builder;

#define EMIT(b, ...) spvp_emit((b)->m, (b)->at, __VA_ARGS__)
#define FINISH(b, opcode, ...) spvp_rewrite((b)->m, (b)->inst, opcode, (b)->type, __VA_ARGS__)

static spvp_inst argument(const builder* b, uint32_t i) { return spvp_argument(b->m, b->inst, i); }

static spvp_inst subgroup(const builder* b) { return spvp_uint(b->m, SpvScopeSubgroup); }

static spvp_type uints(const builder* b, uint32_t lanes) {
  return spvp_vector_type(b->m, spvp_int_type(b->m, 32, false), lanes);
}

// Both sets order their variants as float, unsigned, signed.
static void lower_trinary(const builder* b, uint32_t number) {
  uint32_t variant = (number - 1) % 3;
  uint32_t min = GLSLstd450FMin + variant;
  uint32_t max = GLSLstd450FMax + variant;
  spvp_inst x = argument(b, 0), y = argument(b, 1), z = argument(b, 2);
  spvp_inst set = spvp_import(b->m, "GLSL.std.450");
  uint32_t first = number >= FIRST_MAX3 && number < FIRST_MID3 ? max : min;
  spvp_inst pair = EMIT(b, SpvOpExtInst, b->type, set, first, x, y);
  if (number < FIRST_MID3) {
    FINISH(b, SpvOpExtInst, set, first, pair, z);
    return;
  }
  spvp_inst high = EMIT(b, SpvOpExtInst, b->type, set, max, x, y);
  FINISH(b, SpvOpExtInst, set, GLSLstd450FClamp + variant, z, pair, high);
}

// Counting bits gives what a built-in would, without a variable that some stages must make Flat.
static spvp_inst lane_index(const builder* b) {
  spvp_inst ones = spvp_uint(b->m, UINT32_MAX);
  spvp_inst all = spvp_splat(b->m, uints(b, 4), ones);
  return EMIT(b, SpvOpGroupNonUniformBallotBitCount, uints(b, 1), subgroup(b),
              SpvGroupOperationExclusiveScan, all);
}

static void finish_select(const builder* b, spvp_inst condition, spvp_inst yes, spvp_inst no) {
  FINISH(b, SpvOpSelect, spvp_condition_for(b->m, b->at, b->type, condition), yes, no);
}

// A lane that is not active gives zero.
static void finish_swizzle(const builder* b, spvp_inst lane) {
  spvp_module* m = b->m;
  spvp_add_capability(m, SpvCapabilityGroupNonUniformShuffle);
  spvp_inst scope = subgroup(b);
  spvp_inst active = EMIT(b, SpvOpGroupNonUniformBallot, uints(b, 4), scope, spvp_bool(m, true));
  spvp_inst is_active =
      EMIT(b, SpvOpGroupNonUniformBallotBitExtract, spvp_bool_type(m), scope, active, lane);
  spvp_inst value = EMIT(b, SpvOpGroupNonUniformShuffle, b->type, scope, argument(b, 0), lane);
  finish_select(b, is_active, value, spvp_zero(m, b->type));
}

static spvp_inst lane_in_quad(const builder* b, spvp_inst offsets) {
  spvp_type type = uints(b, 1);
  spvp_inst lane = lane_index(b);
  spvp_inst place = EMIT(b, SpvOpBitwiseAnd, type, lane, spvp_uint(b->m, 3));
  spvp_inst first = EMIT(b, SpvOpBitwiseXor, type, lane, place);
  spvp_type offset_type = spvp_scalar_type(b->m, spvp_type_of(b->m, offsets));
  spvp_inst offset = EMIT(b, SpvOpVectorExtractDynamic, offset_type, offsets, place);
  return EMIT(b, SpvOpIAdd, type, first, offset);
}

static spvp_inst component(const builder* b, spvp_inst vector, uint32_t index) {
  spvp_inst known = spvp_constant_element(b->m, vector, index);
  return known ? known : spvp_emit_extract(b->m, b->at, vector, index);
}

static spvp_inst masked_lane(const builder* b, spvp_inst masks) {
  spvp_type type = uints(b, 1);
  spvp_inst given = component(b, masks, 0);
  spvp_inst kept = EMIT(b, SpvOpBitwiseOr, type, given, spvp_uint(b->m, ~UINT32_C(31)));
  spvp_inst lane = EMIT(b, SpvOpBitwiseAnd, type, lane_index(b), kept);
  lane = EMIT(b, SpvOpBitwiseOr, type, lane, component(b, masks, 1));
  return EMIT(b, SpvOpBitwiseXor, type, lane, component(b, masks, 2));
}

// The specification's mask has 32 bits, and glslang's 64.
static void lower_mbcnt(const builder* b) {
  uint32_t words = spvp_width(b->m, spvp_type_of(b->m, argument(b, 0))) == 64 ? 2 : 1;
  spvp_inst mask = spvp_emit_bitcast(b->m, b->at, uints(b, words), argument(b, 0));
  spvp_inst zeros = spvp_zero(b->m, uints(b, 4 - words));
  spvp_inst ballot = EMIT(b, SpvOpCompositeConstruct, uints(b, 4), mask, zeros);
  FINISH(b, SpvOpGroupNonUniformBallotBitCount, subgroup(b), SpvGroupOperationExclusiveScan,
         ballot);
}

static void lower_ballot(const builder* b, uint32_t number) {
  spvp_add_capability(b->m, SpvCapabilityGroupNonUniformBallot);
  if (number == SWIZZLE) {
    finish_swizzle(b, lane_in_quad(b, argument(b, 1)));
  } else if (number == SWIZZLE_MASKED) {
    finish_swizzle(b, masked_lane(b, argument(b, 1)));
  } else if (number == WRITE_INVOCATION) {
    spvp_inst lane = lane_index(b);
    spvp_inst is_chosen = EMIT(b, SpvOpIEqual, spvp_bool_type(b->m), lane, argument(b, 2));
    finish_select(b, is_chosen, argument(b, 1), argument(b, 0));
  } else {
    lower_mbcnt(b);
  }
}

// A direction, and the axis along which it leaves the cube. Ties go to z, then to y.
typedef struct cube {
  spvp_type real;
  spvp_inst axes[3], is_negative[3];
  spvp_inst z_size, other_size, is_z, is_y;
} cube;

static cube find_major_axis(const builder* b) {
  spvp_module* m = b->m;
  cube c = {.real = spvp_scalar_type(m, b->type)};
  spvp_type boolean = spvp_bool_type(m);
  spvp_inst direction = argument(b, 0);
  if (spvp_pointee_of(m, direction)) direction = spvp_emit_load(m, b->at, direction);
  spvp_inst set = spvp_import(m, "GLSL.std.450");
  spvp_inst sizes[3];
  for (uint32_t i = 0; i < 3; i++) {
    c.axes[i] = component(b, direction, i);
    c.is_negative[i] = EMIT(b, SpvOpFOrdLessThan, boolean, c.axes[i], spvp_zero(m, c.real));
    sizes[i] = EMIT(b, SpvOpExtInst, c.real, set, GLSLstd450FAbs, c.axes[i]);
  }
  c.z_size = sizes[2];
  c.other_size = EMIT(b, SpvOpExtInst, c.real, set, GLSLstd450FMax, sizes[0], sizes[1]);
  c.is_z = EMIT(b, SpvOpFOrdGreaterThanEqual, boolean, c.z_size, c.other_size);
  c.is_y = EMIT(b, SpvOpFOrdGreaterThanEqual, boolean, sizes[1], sizes[0]);
  return c;
}

static spvp_inst by_sign(const builder* b, const cube* c, uint32_t axis, spvp_inst positive,
                         spvp_inst negative) {
  return EMIT(b, SpvOpSelect, c->real, c->is_negative[axis], negative, positive);
}

static void lower_face_index(const builder* b, const cube* c) {
  spvp_inst face[3];
  for (uint32_t i = 0; i < 3; i++) {
    spvp_inst positive = spvp_real_constant(b->m, c->real, 2 * i);
    face[i] = by_sign(b, c, i, positive, spvp_real_constant(b->m, c->real, 2 * i + 1));
  }
  FINISH(b, SpvOpSelect, c->is_z, face[2],
         EMIT(b, SpvOpSelect, c->real, c->is_y, face[1], face[0]));
}

// Follows the table of cube map face selection in Vulkan's specification.
static void lower_face_coordinates(const builder* b, const cube* c) {
  spvp_inst minus[3];
  for (uint32_t i = 0; i < 3; i++) minus[i] = EMIT(b, SpvOpFNegate, c->real, c->axes[i]);
  spvp_inst x = c->axes[0], z = c->axes[2];
  spvp_inst s = EMIT(b, SpvOpSelect, c->real, c->is_y, x, by_sign(b, c, 0, minus[2], z));
  s = EMIT(b, SpvOpSelect, c->real, c->is_z, by_sign(b, c, 2, x, minus[0]), s);
  spvp_inst t = EMIT(b, SpvOpSelect, c->real, c->is_y, by_sign(b, c, 1, z, minus[2]), minus[1]);
  t = EMIT(b, SpvOpSelect, c->real, c->is_z, minus[1], t);
  spvp_inst half = spvp_real_constant(b->m, c->real, 0.5);
  spvp_inst major = EMIT(b, SpvOpSelect, c->real, c->is_z, c->z_size, c->other_size);
  spvp_inst scale = EMIT(b, SpvOpFDiv, c->real, half, major);
  spvp_inst both = EMIT(b, SpvOpCompositeConstruct, b->type, s, t);
  spvp_inst centre = spvp_splat(b->m, b->type, half);
  FINISH(b, SpvOpFAdd, EMIT(b, SpvOpVectorTimesScalar, b->type, both, scale), centre);
}

static void lower_gcn(const builder* b, uint32_t number) {
  if (number == TIME) {
    spvp_add_capability(b->m, SpvCapabilityShaderClockKHR);
    spvp_add_extension(b->m, "SPV_KHR_shader_clock");
    FINISH(b, SpvOpReadClockKHR, subgroup(b));
    return;
  }
  cube c = find_major_axis(b);
  (number == CUBE_FACE_INDEX ? lower_face_index : lower_face_coordinates)(b, &c);
}

// Lowers the instructions of an extended set, and removes the set.
static void lower_set(spvp_module* m, const char* name, void (*lower)(const builder*, uint32_t)) {
  spvp_foreach_in (m, SPVP_IMPORTS, set) {
    if (strcmp(spvp_declared_name(m, set), name) != 0) continue;
    spvp_list users = spvp_list_users(m, set);
    for (spvp_inst inst; (inst = spvp_pop(m, &users));) {
      if (spvp_opcode(m, inst) != SpvOpExtInst || spvp_ext_set(m, inst) != set) continue;
      builder b = {m, spvp_before(m, inst), inst, spvp_type_of(m, inst)};
      lower(&b, spvp_ext_number(m, inst));
    }
    if (!spvp_is_used(m, set)) spvp_remove(m, set);
  }
}

// In the order of OpGroupIAdd and of OpGroupIAddNonUniformAMD.
static const SpvOp reductions[] = {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformFAdd,
                                   SpvOpGroupNonUniformFMin, SpvOpGroupNonUniformUMin,
                                   SpvOpGroupNonUniformSMin, SpvOpGroupNonUniformFMax,
                                   SpvOpGroupNonUniformUMax, SpvOpGroupNonUniformSMax};

// False if it is a group instruction that has to stay.
static bool lower_group(spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  uint32_t index =
      opcode - (opcode > SpvOpGroupSMax ? SpvOpGroupIAddNonUniformAMD : SpvOpGroupIAdd);
  if (index >= SPVP_COUNT(reductions))
    return opcode < SpvOpGroupAll || opcode > SpvOpGroupBroadcast;
  if (!spvp_is_splat_of(m, spvp_execution_scope(m, inst), SpvScopeSubgroup)) return false;
  spvp_add_capability(m, SpvCapabilityGroupNonUniformArithmetic);
  spvp_set_opcode(m, inst, reductions[index]);
  return true;
}

static void lower_ballot_extension(spvp_module* m, spvp_inst extension) {
  if (m->version < SPIRV_1_3) {
    spvp_report(m, SPVP_WARNING, extension,
                "This extension stays, as its replacements need SPIR-V 1.3.");
    return;
  }
  lower_set(m, ballot_extension, lower_ballot);
  spvp_inst stays = 0;
  spvp_foreach_inst_in_module (m, inst) stays = lower_group(m, inst) ? stays : inst;
  if (stays) {
    spvp_report(m, SPVP_WARNING, stays, "This has no standard form, so %s stays.",
                ballot_extension);
    return;
  }
  spvp_remove_extension(m, ballot_extension);
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) {
    if (spvp_capability_value(m, inst) == SpvCapabilityGroups) spvp_remove(m, inst);
  }
}

spvp_status replace_amd_extensions(spvp_module* m) {
  lower_set(m, "SPV_AMD_shader_trinary_minmax", lower_trinary);
  spvp_remove_extension(m, "SPV_AMD_shader_trinary_minmax");
  lower_set(m, "SPV_AMD_gcn_shader", lower_gcn);
  spvp_remove_extension(m, "SPV_AMD_gcn_shader");
  spvp_inst extension = spvp_find_extension(m, ballot_extension);
  if (extension) lower_ballot_extension(m, extension);
  return SPVP_OK;
}
