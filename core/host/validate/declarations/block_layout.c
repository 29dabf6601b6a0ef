// Explicit layouts: where Vulkan needs and forbids them, and the rules of its "Offset and Stride
// Assignment". Each struct is measured once for each rule, however often it is used.
#include <stdlib.h>

#include "core/host/analysis/layout.h"
#include "core/host/validate/declarations/declarations.h"

#define LAYOUT_DECORATIONS                                                 \
  (WITH_ANY_BLOCK | WITH(Offset) | WITH(OffsetIdEXT) | WITH(ArrayStride) | \
   WITH(ArrayStrideIdEXT) | WITH(MatrixStride) | WITH(RowMajor) | WITH(ColMajor))

static const char layout_rule_id[] = "block-layout";
static const char* const rule_names[] = {"scalar", "base (std430)", "extended (std140)"};
static const extent broken = {0, 0, 0};

// Where a type is being laid out.
typedef struct placement {
  spvp_layout_rule rule;
  spvp_inst owner;  // a struct, or an instruction that accesses the type
  uint32_t member;
  const decorations* decorations;  // the member's, or NULL
} placement;

static const char* describe(validator* v, const placement* at) {
  return at->decorations ? arena_format(&v->memory, "member %u", at->member) : "the data";
}

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b) {
  while (b) {
    uint32_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

// Adds to each of a set of offsets modulo 16.
static uint16_t shift_phases(uint16_t phases, uint32_t by) {
  uint32_t wide = (uint32_t)phases << by % 16;
  return (uint16_t)(wide | wide >> 16);
}

// Leaves

// Its size is unknown, and so 0, unless an option gives it or it is a bindless handle.
static extent descriptor_extent(const validator* v, spvp_type type, descriptor_layout given) {
  SpvOp opcode = spvp_opcode(v->m, type);
  bool is_texture = opcode >= SpvOpTypeImage && opcode <= SpvOpTypeSampledImage;
  if (is_texture && !given.size && has_capability(v, SpvCapabilityBindlessTextureNV)) {
    spvp_inst mode =
        spvp_find(v->m, spvp_first(v->m, SPVP_MEMORY_MODEL), SpvOpSamplerImageAddressingModeNV);
    given.size = given.alignment = spvp_operand(v->m, mode, 0) / 8;
  }
  return (extent){given.size, given.alignment ? given.alignment : 1, 0};
}

static extent extent_from(spvp_layout layout) { return (extent){layout.size, layout.alignment, 0}; }

// A type that has no size, such as a boolean, is reported elsewhere, and takes one byte here.
static uint32_t scalar_size(const spvp_module* m, spvp_type type) {
  uint32_t bytes = layout_scalar_size(m, type);
  return bytes ? bytes : 1;
}

static bool check_matrix_stride(validator* v, const placement* at, spvp_layout line) {
  const decorations* d = at->decorations;
  CHECK(v, at->owner, d->kinds & (WITH(RowMajor) | WITH(ColMajor)), layout_rule_id,
        "member %u holds a matrix, so it needs RowMajor or ColMajor", at->member);
  CHECK(v, at->owner, d->stride, layout_rule_id,
        "member %u holds a matrix, so it needs a MatrixStride", at->member);
  CHECK(v, at->owner, d->stride % line.alignment == 0, layout_rule_id,
        "member %u has matrix stride %u, but %s alignment needs a multiple of %u", at->member,
        d->stride, rule_names[at->rule], line.alignment);
  return REQUIRE(v, at->owner, d->stride >= line.size, layout_rule_id,
                 "member %u has matrix stride %u, less than the %u bytes of a row or column",
                 at->member, d->stride, (uint32_t)line.size);
}

static extent matrix_extent(validator* v, spvp_type type, const placement* at) {
  bool is_row_major = at->decorations && at->decorations->kinds & WITH(RowMajor);
  spvp_layout line = layout_of_matrix_line(v->m, type, is_row_major, at->rule);
  if (!at->decorations || !line.alignment) return (extent){0, line.alignment, 0};
  if (!check_matrix_stride(v, at, line)) return broken;
  member_placement given = {.matrix_stride = at->decorations->stride, .is_row_major = is_row_major};
  return extent_from(layout_of_matrix(v->m, type, given, at->rule));
}

static extent element_extent(validator* v, spvp_type type, const placement* at) {
  const spvp_module* m = v->m;
  switch (spvp_opcode(m, type)) {
    case SpvOpTypeStruct:
      return declaration_of(v, type)->extents[at->rule];
    case SpvOpTypeMatrix:
      return matrix_extent(v, type, at);
    case SpvOpTypeVector:
    case SpvOpTypeVectorIdEXT:
      if (!REQUIRE(v, at->owner, lanes_of(m, type), VUID(Function, 12294),
                   "%s is a vector of specialised length, which has no layout", describe(v, at))) {
        return broken;
      }
      return extent_from(
          layout_of_vector(scalar_size(m, spvp_operand(m, type, 0)), lanes_of(m, type), at->rule));
    default:
      break;
  }
  const descriptor_layout* given = descriptor_layout_of(v, type);
  return given ? descriptor_extent(v, type, *given)
               : extent_from(layout_of_vector(scalar_size(m, type), 1, at->rule));
}

// Arrays

static void measure_nest(validator* v, spvp_type type, declaration* d) {
  const spvp_module* m = v->m;
  spvp_type element = spvp_operand(m, type, 0);
  array_nest nest = {.element = element, .room = INT64_MAX, .phases = 1};
  if (is_array(m, element)) nest = declaration_of(v, element)->nest;

  uint32_t stride = d->own.stride;
  uint64_t length = 0;
  bool is_sized = spvp_opcode(m, type) == SpvOpTypeArray &&
                  known_integer(m, spvp_operand(m, type, 1), &length) && length;
  if (!stride && !is_decorated(v, nest.element, WITH_ANY_BLOCK)) nest.unstrided = type;
  if (stride && stride != LAYOUT_UNKNOWN) {
    int64_t room = (int64_t)stride - (int64_t)nest.span;
    if (!nest.unsized && room < nest.room) nest.room = room;
    nest.divisor = greatest_common_divisor(nest.divisor, stride);
    // The last element starts where an array of empty elements ends.
    nest.span =
        layout_of_array((spvp_layout){.size = nest.span}, length, stride, SPVP_LAYOUT_SCALAR).size;
    uint16_t inner = nest.phases;
    for (uint32_t i = 1; i < length && i < 16; i++) nest.phases |= shift_phases(inner, i * stride);
  }
  if (!is_sized || stride == LAYOUT_UNKNOWN) {
    nest.unsized = true;
    nest.span = 0;
  }
  d->nest = nest;
}

static bool check_strides(validator* v, const array_nest* nest, extent element,
                          const placement* at) {
  CHECK(v, nest->unstrided, !nest->unstrided, layout_rule_id,
        "this array is explicitly laid out, so it needs an ArrayStride above 0");
  CHECK(v, at->owner, nest->divisor % element.alignment == 0, layout_rule_id,
        "%s has an array stride that is no multiple of %u, its %s alignment", describe(v, at),
        element.alignment, rule_names[at->rule]);
  return REQUIRE(v, at->owner, (int64_t)element.size <= nest->room, layout_rule_id,
                 "%s has an array stride so small that its elements overlap", describe(v, at));
}

static extent extent_of(validator* v, spvp_type type, const placement* at) {
  if (!is_array(v->m, type)) return element_extent(v, type, at);
  const array_nest* nest = &declaration_of(v, type)->nest;
  extent element = element_extent(v, nest->element, at);
  if (!element.alignment) return broken;
  element.alignment = layout_aggregate_alignment(element.alignment, at->rule);
  if (!check_strides(v, nest, element, at)) return broken;
  extent array = {nest->span + (nest->unsized ? 0 : element.size), element.alignment, 0};
  for (uint32_t rest = element.straddles ? nest->phases : 0; rest; rest &= rest - 1) {
    array.straddles |= shift_phases(element.straddles, 16 - __builtin_ctz(rest));
  }
  return array;
}

// Structs

static bool is_relaxed(const validator* v) {
  return v->options->relax_block_layout || v->env->family_version >= SPIRV_VERSION(1, 1);
}

// The members of a struct that have been checked so far.
typedef struct placed_members {
  spvp_layout layout;
  uint64_t end;  // with the padding in which no other member may start
  uint16_t straddles;
} placed_members;

// Checks a member and adds it to its struct.
static bool place_member(validator* v, const placement* at, placed_members* whole) {
  const spvp_module* m = v->m;
  spvp_type type = spvp_operand(m, at->owner, at->member);
  CHECK(v, at->owner, at->decorations->kinds & (WITH(Offset) | WITH(OffsetIdEXT)), layout_rule_id,
        "this struct is explicitly laid out, so member %u needs an Offset", at->member);
  uint32_t offset = at->decorations->offset;
  if (offset == LAYOUT_UNKNOWN && at->decorations->kinds & WITH(OffsetIdEXT)) return true;
  extent part = extent_of(v, type, at);
  if (!part.alignment) return false;
  if (component_type(m, type) != type && at->rule != SPVP_LAYOUT_SCALAR && is_relaxed(v)) {
    part.alignment = scalar_size(m, component_type(m, type));
    part.straddles = part.size >= 16 ? 0xFFFE : (uint16_t)(0xFFFFU << (17 - part.size));
  }

  CHECK(v, at->owner, offset % part.alignment == 0, layout_rule_id,
        "member %u is at offset %u, but %s alignment needs a multiple of %u", at->member, offset,
        rule_names[at->rule], part.alignment);
  CHECK(v, at->owner, whole->end != UINT64_MAX, VUID(OpTypeRuntimeArray, 04680),
        "member %u is at a larger offset than the runtime array", at->member);
  CHECK(v, at->owner, offset >= whole->end, layout_rule_id,
        "member %u at offset %u overlaps the member before it, or its padding, up to offset %llu",
        at->member, offset, (unsigned long long)whole->end);

  spvp_layout member = {.size = part.size, .alignment = part.alignment};
  whole->end =
      layout_add_member(&whole->layout, member, (member_placement){offset, .has_offset = true}) +
      part.size;
  if (at->rule != SPVP_LAYOUT_SCALAR && is_aggregate(m, type))
    whole->end = layout_round_up(whole->end, part.alignment);
  if (spvp_opcode(m, type) == SpvOpTypeRuntimeArray) whole->end = UINT64_MAX;
  whole->straddles |= shift_phases(part.straddles, 16 - offset % 16);
  return true;
}

static int compare_keys(const void* a, const void* b) {
  uint64_t left = *(const uint64_t*)a, right = *(const uint64_t*)b;
  return (left > right) - (left < right);
}

// Offsets above member indices, ascending; NULL if the members are in that order already.
static const uint64_t* members_by_offset(validator* v, const declaration* d, uint32_t count) {
  uint32_t sorted = 1;
  if (!d->members) return NULL;
  while (sorted < count && d->members[sorted - 1].offset <= d->members[sorted].offset) sorted++;
  if (sorted >= count) return NULL;
  uint64_t* keys = ARENA_RAW(&v->memory, uint64_t, count);
  for (uint32_t i = 0; i < count; i++) keys[i] = (uint64_t)d->members[i].offset << 32 | i;
  qsort(keys, count, sizeof *keys, compare_keys);
  return keys;
}

static extent measure_struct(validator* v, spvp_type type, const declaration* d,
                             spvp_layout_rule rule) {
  uint32_t count = spvp_operand_count(v->m, type);
  const uint64_t* order = members_by_offset(v, d, count);
  placed_members whole = {.layout = LAYOUT_EMPTY_STRUCT};
  for (uint32_t i = 0; i < count; i++) {
    uint32_t member = order ? (uint32_t)order[i] : i;
    placement at = {rule, type, member, member_decorations(d, member)};
    if (!place_member(v, &at, &whole)) return broken;
  }
  // spirv-val lets an empty struct lie anywhere.
  if (count) layout_finish_struct(&whole.layout, rule);
  return (extent){whole.layout.size, whole.layout.alignment, whole.straddles};
}

static void measure(validator* v, spvp_type type, declaration* d, uint32_t rule) {
  if (is_array(v->m, type)) {
    measure_nest(v, type, d);
  } else {
    d->extents[rule] = measure_struct(v, type, d, (spvp_layout_rule)rule);
  }
}

// Where layouts are needed

static spvp_layout_rule rule_for(validator* v, SpvStorageClass storage, spvp_type type) {
  const validate_options* options = v->options;
  bool is_workgroup = storage == SpvStorageClassWorkgroup;
  if (is_workgroup ? options->workgroup_scalar_block_layout : options->scalar_block_layout) {
    return SPVP_LAYOUT_SCALAR;
  }
  bool is_extended = storage == SpvStorageClassUniform &&
                     !options->uniform_buffer_standard_layout &&
                     !is_decorated(v, strip_array(v->m, type), WITH(BufferBlock));
  return is_extended ? SPVP_LAYOUT_STD140 : SPVP_LAYOUT_STD430;
}

void require_layout(validator* v, spvp_inst user, SpvStorageClass storage, spvp_type type) {
  if (v->options->skip_block_layout || !is_aggregate(v->m, type)) return;
  placement at = {rule_for(v, storage, type), user, 0, NULL};
  visit_parts(v, type, at.rule, measure);
  if (extent_of(v, type, &at).straddles & 1) {
    invalid(v, type, layout_rule_id,
            "a vector in this type straddles a 16-byte boundary, which only scalar layout allows");
  }
}

static bool always_has_layout(SpvStorageClass storage) {
  return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
         storage == SpvStorageClassPushConstant || storage == SpvStorageClassPhysicalStorageBuffer;
}

static bool forbids_layout(const validator* v, SpvStorageClass storage) {
  if (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) {
    return v->version > SPIRV_VERSION(1, 4);
  }
  return storage == SpvStorageClassWorkgroup || storage == SpvStorageClassUniformConstant;
}

void check_variable_layout(validator* v, spvp_inst variable) {
  const spvp_module* m = v->m;
  spvp_type type = variable_data_type(m, variable);
  if (!is_aggregate(m, type)) return;
  SpvStorageClass storage = storage_of(m, variable);
  if (always_has_layout(storage) ||
      (storage == SpvStorageClassWorkgroup && is_decorated(v, type, WITH(Block)))) {
    require_layout(v, variable, storage, strip_array(m, type));
  } else if (forbids_layout(v, storage)) {
    decoration_set found = decorations_within(v, type) & LAYOUT_DECORATIONS;
    if (found) {
      invalid(v, variable, VUID(None, 10684),
              "the %s storage class has no explicit layout, but %s or a part of it has %s",
              enumerant_name(v, OPERAND_StorageClass, storage), name_of(v, type),
              decoration_name(v, found));
    }
  }
}

void check_physical_layout(validator* v, spvp_type pointer) {
  const spvp_module* m = v->m;
  spvp_foreach_use (m, pointer, use) {
    if (spvp_use_index(m, use) != SPVP_RESULT_TYPE) continue;
    require_layout(v, spvp_user(m, use), SpvStorageClassPhysicalStorageBuffer,
                   spvp_pointee(m, pointer));
    return;
  }
}

void check_untyped_layout(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_inst pointer = spvp_operand(m, inst, 0);
  spvp_type type;
  switch (spvp_opcode(m, inst)) {
    case SpvOpLoad:
    case SpvOpStore:
      if (spvp_pointee_of(m, pointer)) return;
      type = spvp_opcode(m, inst) == SpvOpLoad ? spvp_type_of(m, inst) : operand_type(m, inst, 1);
      break;
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR:
    case SpvOpUntypedArrayLengthKHR:
      type = spvp_operand(m, inst, 0);
      pointer = spvp_operand(m, inst, 1);
      break;
    default:
      return;
  }
  SpvStorageClass storage = storage_of(m, pointer);
  bool is_heap = storage == SpvStorageClassUniformConstant &&
                 is_decorated(v, pointer_root(m, pointer), WITH(BuiltIn));
  if (always_has_layout(storage) || storage == SpvStorageClassWorkgroup || is_heap) {
    require_layout(v, inst, storage, type);
  }
}

// In every environment

bool check_aggregate_decorations(validator* v, spvp_type type) {
  const spvp_module* m = v->m;
  const declaration* d = decorations_of(v, type);
  if (is_array(m, type)) {
    return REQUIRE(v, type,
                   !(d->own.kinds & (WITH(ArrayStride) | WITH(ArrayStrideIdEXT))) ||
                       !is_decorated(v, spvp_operand(m, type, 0), WITH_ANY_BLOCK),
                   layout_rule_id, "an array of blocks cannot have a stride");
  }
  for (uint32_t i = 0; i < spvp_operand_count(m, type); i++) {
    spvp_type part = spvp_operand(m, type, i);
    CHECK(v, type, !(d->member_kinds & ~member_decorations(d, i)->kinds & WITH(BuiltIn)),
          "builtin-struct", "member %u is no built-in, but another member is", i);
    if (!is_aggregate(m, part)) continue;
    CHECK(v, type, !(decorations_of(v, part)->member_kinds & WITH(BuiltIn)), "builtin-struct",
          "member %u is a struct of built-ins, which no other struct may hold", i);
    CHECK(v, type, !(d->own.kinds & WITH_ANY_BLOCK) || !type_holds(v, part, HOLDS_BLOCK),
          "nested-block", "member %u of this block holds another Block or BufferBlock", i);
  }
  return true;
}
