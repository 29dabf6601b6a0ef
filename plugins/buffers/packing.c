// Closes the gaps in a struct. The rule gives each member's alignment. Its size comes from the
// strides and offsets that its type already has, since other structs may share that type.
#include "plugins/buffers/buffers.h"

enum { REGISTER = 16 };

typedef struct rule {
  const char* name;
  spvp_layout_rule layout;
} rule;

static const rule rules[] = {
    {"std140", SPVP_LAYOUT_STD140},       {"std140EnhancedLayout", SPVP_LAYOUT_STD140},
    {"std430", SPVP_LAYOUT_STD430},       {"std430EnhancedLayout", SPVP_LAYOUT_STD430},
    {"scalar", SPVP_LAYOUT_SCALAR},       {"scalarEnhancedLayout", SPVP_LAYOUT_SCALAR},
    {"hlslCbuffer", SPVP_LAYOUT_CBUFFER}, {"hlslCbufferPackOffset", SPVP_LAYOUT_CBUFFER},
};

static uint64_t round_up(uint64_t value, uint32_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

// The lowest offset for a member, when those before it end at `end`.
static uint64_t lowest_offset(const rule* r, spvp_member_layout member, uint64_t end) {
  uint64_t offset = round_up(end, member.layout.alignment);
  if (r->layout != SPVP_LAYOUT_CBUFFER) return offset;
  // HLSL itself aligns a vector like its components, so one that lies lower may stay.
  if (end <= member.offset && member.offset < offset) offset = member.offset;
  bool straddles = offset % REGISTER + member.layout.padded_size > REGISTER;
  return straddles ? round_up(offset, REGISTER) : offset;
}

static spvp_status pack(spvp_module* m, const rule* r, spvp_type type) {
  spvp_member_layout* members = spvp_alloc(m, spvp_member_layout, spvp_operand_count(m, type));
  if (!members) return SPVP_FAILED;
  spvp_layout_of(m, type, r->layout, members);
  uint64_t end = 0;
  for (uint32_t i = 0; i < spvp_operand_count(m, type); i++) {
    if (!members[i].layout.is_explicit) {
      return spvp_fail(m, type, "Member %u has no explicit layout, or no fixed size.", i);
    }
    uint64_t offset = lowest_offset(r, members[i], end);
    if (offset > members[i].offset) {
      return spvp_fail(m, spvp_member_decoration(m, type, i, SpvDecorationOffset),
                       "%s would move this member up, to %llu. Choose a tighter rule.", r->name,
                       (unsigned long long)offset);
    }
    if (offset != members[i].offset && spvp_has_setting(m, SPVP_PRESERVE_LAYOUT) &&
        spvp_is_preserved(m, type)) {
      return spvp_fail(m, type, "This struct cannot be packed while layouts are preserved.");
    }
    members[i].offset = offset;
    end = offset + members[i].layout.padded_size;
  }
  // Looking up each member's decoration instead would take quadratic time.
  spvp_foreach_decoration (m, type, decoration) {
    uint32_t member = spvp_decoration_member(m, decoration);
    if (spvp_decoration_kind(m, decoration) == SpvDecorationOffset &&
        member < spvp_operand_count(m, type)) {
      spvp_set_operand(m, decoration, SPVP_MEMBER_DECORATION_KIND + 1,
                       (uint32_t)members[member].offset);
    }
  }
  return SPVP_OK;
}

static const rule* find_rule(const char* name) {
  for (size_t i = 0; i < SPVP_COUNT(rules); i++) {
    if (!strcmp(rules[i].name, name)) return &rules[i];
  }
  return NULL;
}

spvp_status pack_struct(spvp_module* m) {
  const char* text = spvp_get_option(m, "struct")->string;
  const char* colon = strrchr(text, ':');
  const rule* r = colon ? find_rule(colon + 1) : NULL;
  if (!r) {
    return spvp_fail(m, 0, "\"%s\" is not NAME:RULE, with std140, std430, scalar or hlslCbuffer.",
                     text);
  }
  bool is_found = false;
  spvp_foreach_in (m, SPVP_GLOBALS, type) {
    const char* own = spvp_opcode(m, type) == SpvOpTypeStruct ? spvp_name(m, type) : NULL;
    if (!own || !spvp_token_is((spvp_token){text, (size_t)(colon - text)}, own)) continue;
    is_found = true;
    // A front end gives one name to the struct in a buffer and to its counterpart without a layout.
    if (!spvp_member_decoration(m, type, 0, SpvDecorationOffset)) continue;
    if (pack(m, r, type) != SPVP_OK) return SPVP_FAILED;
  }
  if (is_found) return SPVP_OK;
  return spvp_fail(m, 0, "No struct is named \"%.*s\". Pack before stripping names.",
                   (int)(colon - text), text);
}
