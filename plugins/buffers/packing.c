// Closes the gaps in a struct. The rule gives each member's alignment. Its size comes from the
// strides and offsets that its type already has, since other structs may share that type.
#include "plugins/buffers/buffers.h"

enum { REGISTER = 16, DEEPEST_TYPE = 64 };

typedef struct rule {
  const char* name;
  bool aligns_vectors;  // to their size, rather than to a component's
  bool pads;            // arrays, matrices and structs start at a register
  bool has_registers;   // nothing small straddles one, and members may fill an array's last
} rule;

static const rule rules[] = {
    {"std140", true, true, false},     {"std140EnhancedLayout", true, true, false},
    {"std430", true, false, false},    {"std430EnhancedLayout", true, false, false},
    {"scalar", false, false, false},   {"scalarEnhancedLayout", false, false, false},
    {"hlslCbuffer", true, true, true}, {"hlslCbufferPackOffset", true, true, true},
};

// A member's size, or an alignment of 0 if that is unknown.
typedef struct extent {
  uint64_t size;
  uint32_t alignment;
} extent;

typedef struct member_layout {
  spvp_inst offset;  // the decoration
  uint32_t matrix_stride;
  bool is_row_major;
} member_layout;

typedef struct packer {
  spvp_module* m;
  const rule* rule;
  extent* of_struct;  // by handle
} packer;

static uint64_t round_up(uint64_t value, uint32_t alignment) {
  return alignment ? (value + alignment - 1) / alignment * alignment : value;
}

static member_layout* layouts_of(spvp_module* m, spvp_type type) {
  member_layout* layouts = spvp_alloc(m, member_layout, spvp_operand_count(m, type) + 1);
  spvp_foreach_decoration (m, layouts ? type : 0, decoration) {
    uint32_t member = spvp_decoration_member(m, decoration);
    if (member >= spvp_operand_count(m, type)) continue;
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (kind == SpvDecorationOffset) layouts[member].offset = decoration;
    if (kind == SpvDecorationRowMajor) layouts[member].is_row_major = true;
    if (kind == SpvDecorationMatrixStride) {
      layouts[member].matrix_stride = spvp_decoration_value(m, decoration);
    }
  }
  return layouts;
}

static extent of_vector(const packer* p, spvp_type scalar, uint32_t lanes) {
  uint32_t bytes = spvp_is_pointer(p->m, scalar) ? 8 : spvp_width(p->m, scalar) / 8;
  uint32_t aligned_lanes = !p->rule->aligns_vectors ? 1 : lanes > 2 ? 4 : lanes;
  return (extent){(uint64_t)bytes * lanes, bytes * aligned_lanes};
}

static extent padded(const packer* p, extent e) {
  if (p->rule->pads) e.alignment = (uint32_t)round_up(e.alignment, REGISTER);
  return e;
}

// A count of 0 is that of a runtime array, which nothing follows.
static extent repeated(const packer* p, extent element, uint32_t count, uint32_t stride) {
  extent all = padded(p, element);
  if (!stride || element.size > UINT32_MAX) all.alignment = 0;
  all.size = (uint64_t)count * stride;
  if (count && p->rule->has_registers) all.size += element.size - stride;
  return all;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static extent extent_of(const packer* p, spvp_type type, const member_layout* layout, int depth) {
  const spvp_module* m = p->m;
  SpvOp opcode = spvp_opcode(m, type);
  spvp_type element = spvp_element_type(m, type, 0);
  uint32_t count = spvp_element_count(m, type);
  if (opcode == SpvOpTypeStruct) return p->of_struct[type];
  if (opcode == SpvOpTypeMatrix) {
    uint32_t rows = spvp_lanes(m, element);
    extent line = of_vector(p, spvp_scalar_type(m, element), layout->is_row_major ? count : rows);
    return repeated(p, line, layout->is_row_major ? rows : count, layout->matrix_stride);
  }
  if (opcode != SpvOpTypeArray && opcode != SpvOpTypeRuntimeArray) {
    return of_vector(p, spvp_scalar_type(m, type), spvp_lanes(m, type));
  }
  if (!depth || (opcode == SpvOpTypeArray && !count)) return (extent){0};
  return repeated(p, extent_of(p, element, layout, depth - 1), count,
                  spvp_decoration_value(m, spvp_decoration(m, type, SpvDecorationArrayStride)));
}

static extent measure_struct(const packer* p, spvp_type type) {
  spvp_module* m = p->m;
  const member_layout* layouts = layouts_of(m, type);
  extent whole = {0, 1};
  for (uint32_t i = 0; i < spvp_operand_count(m, type) && layouts; i++) {
    extent member = extent_of(p, spvp_operand(m, type, i), &layouts[i], DEEPEST_TYPE);
    if (!member.alignment || !layouts[i].offset) return (extent){0};
    uint64_t end = spvp_decoration_value(m, layouts[i].offset) + member.size;
    if (end > whole.size) whole.size = end;
    if (member.alignment > whole.alignment) whole.alignment = member.alignment;
  }
  whole = padded(p, whole);
  whole.size = round_up(whole.size, whole.alignment);
  return whole;
}

static spvp_status pack(const packer* p, spvp_type type) {
  spvp_module* m = p->m;
  const member_layout* layouts = layouts_of(m, type);
  uint64_t offset = 0;
  for (uint32_t i = 0; i < spvp_operand_count(m, type) && layouts; i++) {
    extent member = extent_of(p, spvp_operand(m, type, i), &layouts[i], DEEPEST_TYPE);
    if (!member.alignment || !layouts[i].offset) {
      return spvp_fail(m, type, "Member %u has no explicit layout, or no fixed size.", i);
    }
    uint32_t old = spvp_decoration_value(m, layouts[i].offset);
    // HLSL itself aligns a vector like its components, so one that lies lower may stay.
    bool stays =
        p->rule->has_registers && offset <= old && round_up(offset, member.alignment) > old;
    offset = stays ? old : round_up(offset, member.alignment);
    if (p->rule->has_registers && offset % REGISTER + member.size > REGISTER) {
      offset = round_up(offset, REGISTER);
    }
    if (offset > old) {
      return spvp_fail(m, layouts[i].offset,
                       "%s would move this member up, to %llu. Choose a tighter rule.",
                       p->rule->name, (unsigned long long)offset);
    }
    if (offset != old && spvp_has_setting(m, SPVP_PRESERVE_LAYOUT) && spvp_is_preserved(m, type)) {
      return spvp_fail(m, type, "This struct cannot be packed while layouts are preserved.");
    }
    spvp_set_operand(m, layouts[i].offset, 3, (uint32_t)offset);
    offset += member.size;
  }
  return SPVP_OK;
}

static const rule* find_rule(const char* name) {
  for (size_t i = 0; i < sizeof rules / sizeof rules[0]; i++) {
    if (!strcmp(rules[i].name, name)) return &rules[i];
  }
  return NULL;
}

static bool is_named(const spvp_module* m, spvp_type type, const char* name, size_t length) {
  const char* own = spvp_name(m, type);
  return own && strlen(own) == length && !memcmp(own, name, length);
}

spvp_status pack_struct(spvp_module* m) {
  const char* text = spvp_get_option(m, "struct")->string;
  const char* colon = strrchr(text, ':');
  packer p = {m, colon ? find_rule(colon + 1) : NULL, spvp_alloc(m, extent, m->handle_bound)};
  if (!p.rule) {
    return spvp_fail(m, 0, "\"%s\" is not NAME:RULE, with std140, std430, scalar or hlslCbuffer.",
                     text);
  }
  spvp_type bare = 0;
  bool has_packed = false;
  spvp_foreach_in (m, SPVP_GLOBALS, type) {
    if (spvp_opcode(m, type) != SpvOpTypeStruct || m->failed) continue;
    // A front end gives one name to the struct in a buffer and to its twin without a layout.
    if (is_named(m, type, text, (size_t)(colon - text))) {
      if (!spvp_member_decoration(m, type, 0, SpvDecorationOffset)) {
        bare = type;
        continue;
      }
      if (pack(&p, type) != SPVP_OK) return SPVP_FAILED;
      has_packed = true;
    }
    p.of_struct[type] = measure_struct(&p, type);
  }
  if (has_packed || bare) return SPVP_OK;
  return spvp_fail(m, 0, "No struct is named \"%.*s\". Pack before stripping names.",
                   (int)(colon - text), text);
}
