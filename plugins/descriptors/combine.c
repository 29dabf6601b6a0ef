// Turns the images at chosen bindings into combined image samplers. Where code samples one with the
// sampler of the same binding it takes the combination, and elsewhere the image inside.
#include "plugins/descriptors/descriptors.h"

enum { DEEPEST_ARRAY = 16, IMAGE_DIM = 1, IMAGE_SAMPLED = 5 };

typedef struct combiner {
  spvp_module* m;
  spvp_list images, samplers;  // at one binding
  spvp_list work;
  spvp_map* scratch;
} combiner;

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static spvp_type combined_type(spvp_module* m, spvp_type type, int depth) {
  SpvOp opcode = spvp_opcode(m, type);
  if (opcode == SpvOpTypeImage || !depth) return spvp_intern(m, SpvOpTypeSampledImage, 0, type);
  spvp_type element = combined_type(m, spvp_operand(m, type, 0), depth - 1);
  if (opcode == SpvOpTypeRuntimeArray) return spvp_intern(m, opcode, 0, element);
  return spvp_intern(m, opcode, 0, element, spvp_operand(m, type, 1));
}

static spvp_inst without_copies(const spvp_module* m, spvp_inst value) {
  for (int i = 0; i < DEEPEST_ARRAY && spvp_opcode(m, value) == SpvOpCopyObject; i++) {
    value = spvp_operand(m, value, 0);
  }
  return value;
}

// Whether a sampler comes from the descriptor that the pointer `image` selects.
static bool is_partner(spvp_module* m, spvp_inst sampler, spvp_inst image) {
  sampler = without_copies(m, sampler);
  if (spvp_opcode(m, sampler) != SpvOpLoad) return false;
  spvp_inst pointer = without_copies(m, spvp_operand(m, sampler, 0));
  spvp_inst own = spvp_base_pointer(m, pointer);
  spvp_inst other = spvp_base_pointer(m, image);
  if (!is_descriptor(m, own) || set_of(m, own) != set_of(m, other) ||
      binding_of(m, own) != binding_of(m, other)) {
    return false;
  }
  image = without_copies(m, image);
  return pointer == own ||
         (spvp_operand_count(m, pointer) == 2 && spvp_operand_count(m, image) == 2 &&
          spvp_operand(m, pointer, 0) == own && spvp_operand(m, image, 0) == other &&
          spvp_same_value(m, spvp_operand(m, pointer, 1), spvp_operand(m, image, 1)));
}

// Removes an unused load or copy, and then what only it used.
static void remove_unused(spvp_module* m, spvp_inst inst) {
  while (!spvp_is_removed(m, inst) && !spvp_is_global(m, inst) && !spvp_is_used(m, inst) &&
         !spvp_may_merge(m, spvp_type_of(m, inst))) {
    spvp_inst source = spvp_operand(m, inst, 0);
    spvp_remove(m, inst);
    if (m->failed) return;
    inst = source;
  }
}

// The two types may differ in Depth, which only a user that yields a resource can tell.
static bool may_stand_for(const spvp_module* m, spvp_inst combined, spvp_inst pairing) {
  if (spvp_type_of(m, combined) == spvp_type_of(m, pairing)) return true;
  spvp_foreach_use (m, pairing, use) {
    if (!spvp_may_merge(m, spvp_type_of(m, spvp_user(m, use)))) return false;
  }
  return true;
}

static void convert_load(combiner* c, spvp_inst load) {
  spvp_module* m = c->m;
  spvp_inst pointer = spvp_operand(m, load, 0);
  spvp_inst combined = retyped_copy(m, load, spvp_data_type(m, pointer), "", c->scratch);
  spvp_rewrite(m, load, SpvOpImage, spvp_type_of(m, load), combined);
  spvp_list values = {0};
  spvp_push(m, &values, load);
  spvp_foreach (values, value) {
    spvp_foreach_use (m, value, use) {
      spvp_inst user = spvp_user(m, use);
      if (spvp_opcode(m, user) == SpvOpCopyObject) spvp_push(m, &values, user);
      spvp_inst sampler = spvp_opcode(m, user) == SpvOpSampledImage ? spvp_operand(m, user, 1) : 0;
      if (!is_partner(m, sampler, pointer) || !may_stand_for(m, combined, user)) continue;
      if (spvp_is(m, user, SPVP_NON_UNIFORM)) spvp_decorate(m, combined, SpvDecorationNonUniform);
      spvp_redirect_uses(m, user, combined);
      spvp_remove(m, user);
      remove_unused(m, sampler);
    }
  }
  for (spvp_inst value; (value = spvp_pop(m, &values));) {
    if (!spvp_is_used(m, value)) spvp_remove(m, value);
  }
}

static void convert_image(combiner* c, spvp_inst variable) {
  spvp_module* m = c->m;
  spvp_type image = spvp_without_arrays(m, spvp_data_type(m, variable));
  uint32_t dim = spvp_operand(m, image, IMAGE_DIM);
  if (spvp_operand(m, image, IMAGE_SAMPLED) == 2 ||
      (dim == SpvDimBuffer && m->version >= 0x10600)) {
    spvp_report(m, SPVP_ERROR, variable, "This image cannot be sampled. Leave its binding out.");
  }
  c->work.count = 0;
  spvp_push(m, &c->work, variable);
  spvp_foreach (c->work, inst) {
    if (spvp_opcode(m, inst) == SpvOpLoad) {
      convert_load(c, inst);
      continue;
    }
    spvp_type type = combined_type(m, spvp_data_type(m, inst), DEEPEST_ARRAY);
    spvp_set_operand(m, inst, SPVP_RESULT_TYPE,
                     spvp_pointer_type(m, SpvStorageClassUniformConstant, type));
    spvp_foreach_use (m, inst, use) {
      spvp_inst user = spvp_user(m, use);
      if (spvp_is_access_chain(m, user) || spvp_opcode(m, user) == SpvOpCopyObject ||
          (spvp_opcode(m, user) == SpvOpLoad && spvp_type_of(m, user) == image)) {
        spvp_push(m, &c->work, user);
      } else {
        spvp_report(m, SPVP_ERROR, user,
                    "An image cannot be converted, as this does more than load it. Inline and "
                    "legalise first.");
      }
    }
  }
}

static void convert_binding(combiner* c, uint32_t set, uint32_t binding) {
  spvp_module* m = c->m;
  c->images.count = c->samplers.count = 0;
  bool has_image = false;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_opcode(m, inst) != SpvOpVariable || !is_descriptor(m, inst) ||
        set_of(m, inst) != set || binding_of(m, inst) != binding) {
      continue;
    }
    SpvOp kind = spvp_opcode(m, spvp_without_arrays(m, spvp_data_type(m, inst)));
    if (kind == SpvOpTypeImage) spvp_push(m, &c->images, inst);
    if (kind == SpvOpTypeSampler) spvp_push(m, &c->samplers, inst);
    has_image |= kind == SpvOpTypeImage || kind == SpvOpTypeSampledImage;
  }
  spvp_foreach (c->images, image) {
    if (may_change(m, image)) convert_image(c, image);
  }
  spvp_foreach (c->samplers, sampler) {
    if (!has_image) {
      spvp_report(m, SPVP_ERROR, sampler,
                  "No image shares this sampler's set and binding. Leave %u:%u out.", set, binding);
    } else if (!spvp_is_used(m, sampler) && !spvp_is_preserved(m, sampler)) {
      spvp_remove(m, sampler);
    }
  }
}

spvp_status combine_images_and_samplers(spvp_module* m) {
  combiner c = {m, .scratch = spvp_new_map(m)};
  const char* all = spvp_get_option(m, "bindings")->string;
  for (const char* text = all; *(text += strspn(text, " \t\r\n")) && !m->failed;) {
    uint32_t pair[2];
    if (!parse_pair(m, &text, pair)) {
      return spvp_fail(m, 0, "\"%s\" is no list of SET:BINDING, such as \"0:1 0:2\".", all);
    }
    convert_binding(&c, pair[0], pair[1]);
  }
  return SPVP_OK;
}
