// Gathers an instruction's decorations, rejecting those that repeat or exclude each other, and
// walks the parts of aggregate types.
#include "core/host/validate/declarations/declarations.h"

#include "core/host/support/hash_map.h"

const declaration blank_declaration;

static const decoration_set exclusive_pairs[] = {
    WITH(Block) | WITH(BufferBlock),
    WITH(RowMajor) | WITH(ColMajor),
    WITH(Restrict) | WITH(Aliased),
    WITH(RestrictPointer) | WITH(AliasedPointer),
    WITH(Offset) | WITH(OffsetIdEXT),
    WITH(ArrayStride) | WITH(ArrayStrideIdEXT),
    WITH(FPFastMathMode) | WITH(NoContraction),
};

interface_state* start_interface_state(validator* v) {
  v->interface_state = ARENA_NEW(&v->memory, interface_state, 1);
  v->interface_state->declarations = ARENA_NEW(&v->memory, declaration*, v->m->handle_bound);
  return v->interface_state;
}

const char* decoration_name(validator* v, decoration_set set) {
  grammar_table all = grammar_enumerants(v->grammar, OPERAND_Decoration);
  uint32_t i = 0;
  while (i + 1 < all.count && !(DECORATION_BIT(all.entries[i].value) & set)) i++;
  return grammar_name(v->grammar, &all.entries[i]);
}

static uint32_t layout_constant(const validator* v, spvp_inst constant) {
  uint64_t value;
  if (known_integer(v->m, constant, &value)) return (uint32_t)value;
  if (spvp_opcode(v->m, constant) != SpvOpConstantSizeOfEXT) return LAYOUT_UNKNOWN;
  const descriptor_layout* given = descriptor_layout_of(v, spvp_operand(v->m, constant, 0));
  return given && given->size ? given->size : LAYOUT_UNKNOWN;
}

static void record_value(const validator* v, decorations* to, spvp_inst inst) {
  const spvp_module* m = v->m;
  uint32_t value = spvp_decoration_value(m, inst);
  switch (spvp_decoration_kind(m, inst)) {
    case SpvDecorationOffset:
      to->offset = value;
      break;
    case SpvDecorationOffsetIdEXT:
      to->offset = layout_constant(v, value);
      break;
    case SpvDecorationArrayStride:
    case SpvDecorationMatrixStride:
      to->stride = value;
      break;
    case SpvDecorationArrayStrideIdEXT:
      to->stride = layout_constant(v, value);
      break;
    case SpvDecorationLocation:
      to->location = value;
      break;
    case SpvDecorationComponent:
      to->component = value;
      break;
    case SpvDecorationBuiltIn:
      to->builtin = (SpvBuiltIn)value;
      break;
    default:
      break;
  }
}

static bool may_repeat(const spvp_module* m, spvp_inst inst) {
  SpvDecoration kind = spvp_decoration_kind(m, inst);
  return spvp_opcode(m, inst) == SpvOpDecorateId || kind == SpvDecorationUserSemantic ||
         kind == SpvDecorationFuncParamAttr;
}

// `rare` holds the decorations that have no bit.
static bool check_company(validator* v, spvp_inst inst, decoration_set earlier, hash_map* rare) {
  const spvp_module* m = v->m;
  SpvDecoration kind = spvp_decoration_kind(m, inst);
  decoration_set bit = DECORATION_BIT(kind);
  if (!may_repeat(m, inst)) {
    uint64_t key = (uint64_t)spvp_decoration_member(m, inst) << 32 | kind;
    bool repeats = bit ? (earlier & bit) != 0 : (*hash_map_slot(rare, key))++ != 0;
    CHECK(v, inst, !repeats, "repeated-decoration", "its target is decorated %s more than once",
          enumerant_name(v, OPERAND_Decoration, kind));
  }
  for (size_t i = 0; earlier && i < COUNT_OF(exclusive_pairs); i++) {
    decoration_set other = exclusive_pairs[i] & ~bit;
    CHECK(v, inst, other == exclusive_pairs[i] || !(earlier & other), "exclusive-decorations",
          "its target cannot be both %s and %s", decoration_name(v, bit),
          decoration_name(v, other));
  }
  return true;
}

declaration* gather_declaration(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  declaration* d = ARENA_NEW(&v->memory, declaration, 1);
  v->interface_state->declarations[inst] = d;
  if (!spvp_is(m, inst, SPVP_DECORATED)) return d;

  uint32_t member_count = spvp_opcode(m, inst) == SpvOpTypeStruct ? spvp_operand_count(m, inst) : 0;
  hash_map rare = {.heap = v->ir->heap};
  spvp_foreach_decoration (m, inst, decoration) {
    decoration_set bit = DECORATION_BIT(spvp_decoration_kind(m, decoration));
    decorations* to = &d->own;
    if (spvp_decorates_member_(m, decoration)) {
      uint32_t member = spvp_decoration_member(m, decoration);
      if (member >= member_count) continue;
      if (!d->members) d->members = ARENA_NEW(&v->memory, decorations, member_count);
      to = &d->members[member];
      d->member_kinds |= bit;
    }
    if (!bit || to->kinds) check_company(v, decoration, to->kinds, &rare);
    to->kinds |= bit;
    record_value(v, to, decoration);
  }
  if (rare.count) hash_map_free(&rare);
  return d;
}

static uint32_t part_count(const spvp_module* m, spvp_type aggregate) {
  return is_array(m, aggregate) ? 1 : spvp_operand_count(m, aggregate);
}

// False if the type has had the question.
static bool start_visit(declaration* d, spvp_type parent, uint32_t question) {
  if (d->visited >> question & 1) return false;
  d->visited |= 1U << question;
  d->parent = parent;
  d->next_part = 0;
  return true;
}

declaration* visit_parts(validator* v, spvp_type aggregate, uint32_t question,
                         part_visitor* answer) {
  const spvp_module* m = v->m;
  declaration* root = declaration_of(v, aggregate);
  if (!start_visit(root, 0, question)) return root;
  for (spvp_type type = aggregate; type;) {
    declaration* d = declaration_of(v, type);
    if (d->next_part == part_count(m, type)) {
      answer(v, type, d, question);
      type = d->parent;
      continue;
    }
    spvp_type part = spvp_operand(m, type, d->next_part++);
    if (is_aggregate(m, part) && start_visit(declaration_of(v, part), type, question)) type = part;
  }
  return root;
}

static void gather_contents(validator* v, spvp_type type, declaration* d, uint32_t question) {
  (void)question;
  d->deep_kinds = d->own.kinds | d->member_kinds;
  for (uint32_t i = 0, count = part_count(v->m, type); i < count; i++) {
    spvp_type part = spvp_operand(v->m, type, i);
    const declaration* inner = is_aggregate(v->m, part) ? declaration_of(v, part) : NULL;
    d->innermost = inner && is_array(v->m, part) ? inner->innermost : part;
    d->deep_kinds |= inner ? inner->deep_kinds : 0;
    d->holds_descriptor |= inner ? inner->holds_descriptor : descriptor_layout_of(v, part) != NULL;
  }
}

decoration_set decorations_within(validator* v, spvp_type type) {
  if (!is_aggregate(v->m, type)) return 0;
  return visit_parts(v, type, VISIT_CONTENTS, gather_contents)->deep_kinds;
}

spvp_type innermost_element(validator* v, spvp_type type) {
  if (!is_array(v->m, type)) return type;
  return visit_parts(v, type, VISIT_CONTENTS, gather_contents)->innermost;
}

bool holds_descriptor(validator* v, spvp_type type) {
  if (!is_aggregate(v->m, type)) return descriptor_layout_of(v, type);
  return visit_parts(v, type, VISIT_CONTENTS, gather_contents)->holds_descriptor;
}

static uint32_t function_users(validator* v, spvp_function function) {
  uint32_t users = stages_reaching(v, function);
  if (!has_capability(v, SpvCapabilityFloatControls2)) return users;
  spvp_span entries = entries_reaching(v, function);
  spvp_foreach (entries, index) {
    if (entry_mode(v, &v->entries[index], SpvExecutionModeFPFastMathDefault)) {
      return users | USERS_WITH_FAST_MATH_DEFAULT;
    }
  }
  return users;
}

// A global comes before the globals that use it, so one backward sweep settles them all.
static uint32_t* find_users(validator* v) {
  const spvp_module* m = v->m;
  uint32_t* users = ARENA_NEW(&v->memory, uint32_t, m->handle_bound);
  spvp_foreach_function (m, function) users[function] = function_users(v, function);
  for (spvp_inst global = spvp_last(m, SPVP_GLOBALS); global; global = spvp_prev(m, global)) {
    if (!is_constant(m, global)) continue;
    spvp_foreach_use (m, global, use) {
      spvp_inst user = spvp_user(m, use);
      users[global] |= users[spvp_is_global(m, user) ? user : spvp_function_of(m, user)];
    }
  }
  return users;
}

uint32_t users_of(validator* v, spvp_inst inst) {
  interface_state* state = interface_state_of(v);
  if (!state->users) state->users = find_users(v);
  return state->users[spvp_is_global(v->m, inst) ? inst : spvp_function_of(v->m, inst)];
}

const descriptor_layout* descriptor_layout_of(const validator* v, spvp_type type) {
  switch (spvp_opcode(v->m, type)) {
    case SpvOpTypeSampler:
      return &v->options->sampler_descriptor_layout;
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage:
      return &v->options->image_descriptor_layout;
    case SpvOpTypeBufferEXT:
    case SpvOpTypeAccelerationStructureKHR:
      return &v->options->buffer_descriptor_layout;
    case SpvOpTypeTensorARM:
      return &v->options->tensor_descriptor_layout;
    default:
      return NULL;
  }
}
