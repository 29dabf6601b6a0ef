// Lays out the buffer, and makes the shader read it.
//
// Its members are scalars and vectors, which every API lays out alike. So a matrix is kept as its
// columns, and a boolean as an integer.
#include "plugins/uniforms/uniforms.h"

static spvp_type member_type(spvp_module* m, const candidate* c) {
  spvp_type type = spvp_column_type(m, spvp_type_of(m, c->inst));
  return spvp_is_bool(m, type) ? spvp_int_type(m, 32, false) : type;
}

// The widest members come first, so that only a vector of three leaves a gap.
void lay_out_buffer(precomputation* p) {
  spvp_module* m = p->m;
  for (uint32_t lanes = 4; lanes; lanes--) {
    spvp_foreach_item (p->candidates, candidate, c) {
      if (!c->is_chosen || spvp_lanes(m, member_type(m, c)) != lanes) continue;
      c->first_member = p->members.count;
      spvp_push_all(
          m, &p->members,
          spvp_repeat_item(m, member_type(m, c), columns_of(m, spvp_type_of(m, c->inst))));
    }
  }
}

spvp_inst declare_buffer(precomputation* p, SpvStorageClass storage, SpvDecoration kind) {
  spvp_module* m = p->m;
  spvp_member_layout* layouts = spvp_alloc(m, spvp_member_layout, p->members.count);
  if (!layouts) return 0;
  spvp_cursor globals = spvp_at_end(m, SPVP_GLOBALS);
  spvp_type block = spvp_emit_span(m, globals, SpvOpTypeStruct, 0, spvp_list_span(&p->members));
  p->size = (uint32_t)spvp_layout_of(m, block, SPVP_LAYOUT_STD140, layouts).padded_size;
  spvp_decorate(m, block, kind);
  spvp_foreach_index (m, p->members.count, i) {
    spvp_emit(m, spvp_at_end(m, SPVP_DECORATIONS), SpvOpMemberDecorate, 0, block, i,
              SpvDecorationOffset, (uint32_t)layouts[i].offset);
  }
  spvp_inst buffer =
      spvp_emit(m, globals, SpvOpVariable, spvp_pointer_type(m, storage, block), storage);
  spvp_decorate_with(m, buffer, SpvDecorationDescriptorSet, p->set);
  spvp_decorate_with(m, buffer, SpvDecorationBinding, p->binding);
  return buffer;
}

static spvp_inst load_value(spvp_module* m, spvp_inst buffer, const candidate* c) {
  spvp_cursor at = spvp_before(m, c->inst);
  spvp_type type = spvp_type_of(m, c->inst);
  spvp_list columns = {0};
  spvp_foreach_index (m, columns_of(m, type), i) {
    spvp_inst pointer = spvp_emit_constant_chain(m, at, buffer, SPVP_WORDS(c->first_member + i));
    spvp_push(m, &columns, spvp_emit_load(m, at, pointer));
  }
  if (columns.count > 1)
    return spvp_emit_span(m, at, SpvOpCompositeConstruct, type, spvp_list_span(&columns));
  if (!spvp_is_bool(m, type)) return spvp_at(&columns, 0);
  return spvp_emit(m, at, SpvOpINotEqual, type, spvp_at(&columns, 0), spvp_uint(m, 0));
}

void load_from_buffer(precomputation* p) {
  spvp_module* m = p->m;
  spvp_inst buffer = declare_buffer(p, SpvStorageClassUniform, SpvDecorationBlock);
  if (spvp_first(m, SPVP_NAMES)) {
    spvp_add_name(m, spvp_pointee_of(m, buffer), "PrecomputedUniforms");
    spvp_add_name(m, buffer, "precomputed_uniforms");
  }
  spvp_list moved = {0};
  spvp_foreach_item (p->candidates, candidate, c) {
    if (c->is_chosen) {
      spvp_inst value = load_value(m, buffer, c);
      if (!spvp_is_bool(m, spvp_type_of(m, value)))
        spvp_inherit(m, value, c->inst, SPVP_RELAXED_PRECISION);
      spvp_substitute(m, c->inst, value);
      spvp_add_to_counter(m, "values", 1);
    } else if (c->is_in_fill) {
      spvp_push(m, &moved, c->inst);
    }
  }
  spvp_remove_unused(m, &moved);
  spvp_add_to_counter(m, "bytes", p->size);
}
