// Splits each combined image sampler into an image and a sampler. Every variable, parameter and
// instruction that carries a combination is replaced by those two halves, and OpSampledImage joins
// them again just where code samples.
//
//   %both = OpLoad %sampled_image %t     %i = OpLoad %image %t_image
//                                        %s = OpLoad %sampler %t_sampler
//                                        %both = OpSampledImage %sampled_image %i %s
#include "plugins/descriptors/descriptors.h"

enum { IMAGE, SAMPLER, HALVES };

typedef struct separator {
  spvp_module* m;
  spvp_map* half[HALVES];  // by type or value
  spvp_list types, values, calls, words;

} separator;

static bool has_halves(const separator* s, spvp_inst inst) {
  return spvp_get(s->half[IMAGE], inst) != 0;
}

// The result is 0 if the type carries no combination.
static spvp_type half_of_type(separator* s, spvp_type type, int which) {
  spvp_module* m = s->m;
  if (spvp_opcode(m, type) == SpvOpTypeSampledImage) {
    return which == IMAGE ? spvp_sampled_image_type(m, type) : spvp_intern(m, SpvOpTypeSampler, 0);
  }
  spvp_type inner = spvp_pointee(m, type) ? spvp_pointee(m, type) : spvp_element_type(m, type, 0);
  inner = spvp_get(s->half[which], inner);
  if (!inner) return 0;
  if (spvp_has_trait(m, type, SPVP_TRAIT_ARRAY_TYPE)) return spvp_array_like(m, type, inner);
  bool is_pointer = spvp_storage_class(m, type) == SpvStorageClassUniformConstant;
  return is_pointer ? spvp_pointer_type(m, SpvStorageClassUniformConstant, inner) : 0;
}

static void split_type(separator* s, spvp_type type) {
  for (int which = 0; which < HALVES; which++) {
    spvp_put(s->m, s->half[which], type, half_of_type(s, type, which));
  }
  if (has_halves(s, type)) spvp_push(s->m, &s->types, type);
}

static void split_signature(separator* s, spvp_type type) {
  spvp_module* m = s->m;
  s->words.count = 0;
  spvp_foreach_reference (m, type, i) {
    spvp_type part = spvp_operand(m, type, i);
    spvp_push(m, &s->words, i ? spvp_mapped(s->half[IMAGE], part) : part);
    if (i && has_halves(s, part)) spvp_push(m, &s->words, spvp_get(s->half[SAMPLER], part));
  }
  if (s->words.count == spvp_operand_count(m, type)) return;
  spvp_substitute(m, type, spvp_intern_span(m, SpvOpTypeFunction, 0, spvp_list_span(&s->words)));
}

// `source` is the first operand, if the value is derived from one.
static void split_value(separator* s, spvp_inst value, spvp_inst source) {
  static const char* const suffixes[HALVES] = {"_image", "_sampler"};
  spvp_module* m = s->m;
  for (int which = 0; which < HALVES; which++) {
    spvp_type type = spvp_get(s->half[which], spvp_type_of(m, value));
    spvp_inst half = spvp_get(s->half[which], source);
    if (spvp_opcode(m, value) != SpvOpCopyObject || spvp_is(m, value, SPVP_DECORATED)) {
      spvp_inst copy = retyped_copy(m, value, type);
      spvp_extend_name(m, copy, suffixes[which]);
      if (source) spvp_set_operand(m, copy, SPVP_SOURCE, half);
      half = copy;
    }
    spvp_put(m, s->half[which], value, half);
  }
  spvp_push(m, &s->values, value);
}

// Whether it may take an OpSampledImage: the instructions that sample, gather or query.
static bool samples(const spvp_module* m, spvp_inst user) {
  SpvOp opcode = spvp_opcode(m, user);
  return spvp_type_of(m, user) && opcode != SpvOpPhi && opcode != SpvOpSelect &&
         opcode != SpvOpCompositeConstruct && opcode != SpvOpCompositeInsert &&
         opcode != SpvOpExtInst;
}

static void refuse(separator* s, spvp_inst inst) {
  spvp_report(s->m, SPVP_ERROR, inst,
              "A combined image sampler cannot be followed through this. Inline and legalise "
              "first.");
}

static void split_users(separator* s, spvp_inst value) {
  spvp_module* m = s->m;
  bool is_single = spvp_opcode(m, spvp_type_of(m, value)) == SpvOpTypeSampledImage;
  spvp_foreach_user (m, value, user) {
    SpvOp opcode = spvp_opcode(m, user);
    if (spvp_is_chain_or_copy(m, user) || opcode == SpvOpLoad || opcode == SpvOpCompositeExtract) {
      split_value(s, user, value);
    } else if (opcode == SpvOpImage) {
      spvp_forward(m, user, spvp_get(s->half[IMAGE], value));
    } else if (opcode != SpvOpFunctionCall && !(is_single && samples(m, user))) {
      refuse(s, user);
    }
  }
}

static void split_arguments(separator* s, spvp_inst call) {
  spvp_module* m = s->m;
  s->words.count = 0;
  spvp_foreach_reference (m, call, i) {
    spvp_inst argument = spvp_operand(m, call, i);
    spvp_type type = i ? spvp_type_of(m, argument) : 0;
    if (!has_halves(s, type)) spvp_push(m, &s->words, argument);
    for (int which = 0; which < HALVES && has_halves(s, type); which++) {
      spvp_inst half = spvp_get(s->half[which], argument);
      SpvOp opcode = spvp_opcode(m, argument);
      if (opcode == SpvOpUndef) half = spvp_undef(m, spvp_get(s->half[which], type));
      if (opcode == SpvOpSampledImage) half = spvp_operand(m, argument, (uint32_t)which);
      if (!half) refuse(s, call);
      spvp_push(m, &s->words, half);
    }
  }
  spvp_rewrite_span(m, call, SpvOpFunctionCall, spvp_type_of(m, call), spvp_list_span(&s->words));
}

static void join_for_users(separator* s, spvp_inst value) {
  spvp_module* m = s->m;
  spvp_type type = spvp_type_of(m, value);
  spvp_inst image = spvp_get(s->half[IMAGE], value);
  spvp_inst sampler = spvp_get(s->half[SAMPLER], value);

  if (spvp_opcode(m, value) == SpvOpFunctionParameter) {
    spvp_cursor at = spvp_at_body(m, spvp_entry_block(m, spvp_parent(m, value)));
    spvp_inst joined = spvp_emit(m, at, SpvOpSampledImage, type, image, sampler);
    spvp_inherit(m, joined, value, SPVP_NON_UNIFORM);
    spvp_substitute(m, value, joined);
  } else {
    spvp_rewrite(m, value, SpvOpSampledImage, type, image, sampler);
  }
}

// Removes a combined value, or if code still samples with it, makes it from its halves. The values
// that are derived from it have had their turn.
static void remove_or_join(separator* s, spvp_inst value) {
  spvp_module* m = s->m;
  if (spvp_is_used(m, value)) {
    join_for_users(s, value);
    return;
  }
  bool is_code = spvp_opcode(m, spvp_parent(m, value)) == SpvOpLabel;
  bool owns_halves = spvp_opcode(m, value) != SpvOpCopyObject || spvp_is(m, value, SPVP_DECORATED);
  spvp_remove(m, value);
  for (int which = 0; which < HALVES && is_code && owns_halves; which++) {
    spvp_inst half = spvp_get(s->half[which], value);
    if (!spvp_is_used(m, half)) spvp_remove(m, half);
  }
}

static void split_globals(separator* s) {
  spvp_module* m = s->m;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_opcode(m, inst) == SpvOpTypeFunction) {
      split_signature(s, inst);
    } else if (spvp_is(m, inst, SPVP_TYPE)) {
      split_type(s, inst);
    } else if (spvp_opcode(m, inst) == SpvOpVariable && has_halves(s, spvp_type_of(m, inst)) &&
               may_change(m, inst)) {
      split_value(s, inst, 0);
    }
  }
}

spvp_status split_combined_samplers(spvp_module* m) {
  separator s = {m, {spvp_new_map(m), spvp_new_map(m)}, .types = {0}};
  split_globals(&s);
  if (!s.types.count) return SPVP_OK;
  spvp_foreach_function (m, function) {
    spvp_foreach_parameter (m, function, parameter) {
      if (has_halves(&s, spvp_type_of(m, parameter))) split_value(&s, parameter, 0);
    }
    spvp_foreach_inst (m, function, inst) {
      if (spvp_opcode(m, inst) == SpvOpFunctionCall) spvp_push(m, &s.calls, inst);
    }
  }
  spvp_foreach (s.values, value) split_users(&s, value);
  spvp_foreach (s.calls, call) split_arguments(&s, call);
  for (spvp_inst value; (value = spvp_pop(m, &s.values));) remove_or_join(&s, value);
  spvp_remove_unused(m, &s.types);
  return SPVP_OK;
}
