// Turns the images at chosen bindings into combined image samplers. Where code samples one with the
// sampler of the same binding it takes the combination, and elsewhere the image inside.
//
//   %i = OpLoad %image %texture                    %both = OpLoad %sampled_image %texture
//   %s = OpLoad %sampler %filter
//   %both = OpSampledImage %sampled_image %i %s
#include "plugins/descriptors/descriptors.h"

enum { DEEPEST_ARRAY = 16, MOST_COPIES = 16, STORAGE_IMAGE = 2 };

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static spvp_type combined_type(spvp_module* m, spvp_type type, int depth) {
  if (spvp_opcode(m, type) == SpvOpTypeImage || !depth)
    return spvp_intern(m, SpvOpTypeSampledImage, 0, type);
  return spvp_array_like(m, type, combined_type(m, spvp_array_element(m, type), depth - 1));
}

static spvp_inst without_copies(const spvp_module* m, spvp_inst value) {
  for (int i = 0; i < MOST_COPIES && spvp_opcode(m, value) == SpvOpCopyObject; i++) {
    value = spvp_source(m, value);
  }
  return value;
}

// Whether a sampler is loaded from the same binding and element as the pointer `image` selects.
static bool shares_descriptor(spvp_module* m, spvp_inst sampler, spvp_inst image) {
  sampler = without_copies(m, sampler);
  if (spvp_opcode(m, sampler) != SpvOpLoad) return false;
  spvp_inst pointer = without_copies(m, spvp_load_pointer(m, sampler));
  spvp_inst own = spvp_base_pointer(m, pointer), other = spvp_base_pointer(m, image);
  if (!is_descriptor(m, own) || slot_of(m, own) != slot_of(m, other)) return false;
  image = without_copies(m, image);
  return pointer == own ||
         (spvp_chain_indices(m, pointer).count == 1 && spvp_chain_indices(m, image).count == 1 &&
          spvp_chain_base(m, pointer) == own && spvp_chain_base(m, image) == other &&
          spvp_same_value(m, spvp_first_step(m, pointer).index, spvp_first_step(m, image).index));
}

// Removes an unused load or copy, and then what only it used.
static void remove_unused(spvp_module* m, spvp_inst inst) {
  spvp_while (m, !spvp_is_removed(m, inst) && !spvp_is_global(m, inst) && !spvp_is_used(m, inst) &&
                     !spvp_may_merge(m, spvp_type_of(m, inst))) {
    spvp_inst source = spvp_source(m, inst);
    spvp_remove(m, inst);
    inst = source;
  }
}

// The two types may differ in Depth, which only a user that yields a resource can tell.
static bool may_stand_for(const spvp_module* m, spvp_inst combined, spvp_inst pairing) {
  if (spvp_type_of(m, combined) == spvp_type_of(m, pairing)) return true;
  spvp_foreach_user (m, pairing, user) {
    if (!spvp_may_merge(m, spvp_type_of(m, user))) return false;
  }
  return true;
}

static void convert_load(spvp_module* m, spvp_inst load) {
  spvp_inst pointer = spvp_load_pointer(m, load);
  spvp_inst combined = retyped_copy(m, load, spvp_data_type(m, pointer));
  spvp_rewrite(m, load, SpvOpImage, spvp_type_of(m, load), combined);
  spvp_list values = {0};
  spvp_push(m, &values, load);
  spvp_foreach (values, value) {
    spvp_foreach_user (m, value, user) {
      if (spvp_opcode(m, user) == SpvOpCopyObject) spvp_push(m, &values, user);
      spvp_inst sampler =
          spvp_opcode(m, user) == SpvOpSampledImage ? spvp_sampler_operand(m, user) : 0;
      if (!shares_descriptor(m, sampler, pointer) || !may_stand_for(m, combined, user)) continue;
      spvp_inherit(m, combined, user, SPVP_NON_UNIFORM);
      spvp_substitute(m, user, combined);
      remove_unused(m, sampler);
    }
  }
  spvp_remove_unused(m, &values);
}

static void convert_image(spvp_module* m, spvp_inst variable) {
  spvp_type type = spvp_data_type(m, variable), image = spvp_without_arrays(m, type);
  if (spvp_image_sampled(m, image) == STORAGE_IMAGE ||
      (spvp_image_dim(m, image) == SpvDimBuffer && m->version >= 0x10600)) {
    spvp_report(m, SPVP_ERROR, variable, "This image cannot be sampled. Leave its binding out.");
  }
  spvp_retype_variable(m, variable, SpvStorageClassUniformConstant,
                       combined_type(m, type, DEEPEST_ARRAY));
  spvp_list pointers = {0};
  spvp_list_pointers(m, variable, &pointers);
  spvp_foreach (pointers, pointer) {
    spvp_list users = spvp_list_users(m, pointer);
    spvp_foreach (users, user) {
      if (spvp_opcode(m, user) == SpvOpLoad && spvp_type_of(m, user) == image) {
        convert_load(m, user);
      } else if (!spvp_is_chain_or_copy(m, user)) {
        spvp_report(m, SPVP_ERROR, user,
                    "An image cannot be converted, as this does more than load it. Inline and "
                    "legalise first.");
      }
    }
  }
}

static void convert_binding(spvp_module* m, uint32_t set, uint32_t binding) {
  spvp_list images = {0}, samplers = {0};
  bool has_image = false;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_opcode(m, inst) != SpvOpVariable || !is_descriptor(m, inst)) continue;
    if (slot_of(m, inst) != ((uint64_t)set << 32 | binding)) continue;
    SpvOp kind = spvp_opcode(m, spvp_without_arrays(m, spvp_data_type(m, inst)));
    if (kind == SpvOpTypeImage) spvp_push(m, &images, inst);
    if (kind == SpvOpTypeSampler) spvp_push(m, &samplers, inst);
    has_image |= kind == SpvOpTypeImage || kind == SpvOpTypeSampledImage;
  }
  spvp_foreach (images, image) {
    if (may_change(m, image)) convert_image(m, image);
  }
  spvp_foreach (samplers, sampler) {
    if (!has_image) {
      spvp_report(m, SPVP_ERROR, sampler,
                  "No image shares this sampler's set and binding. Leave %u:%u out.", set, binding);
    } else if (!spvp_is_used(m, sampler) && !spvp_is_preserved(m, sampler)) {
      spvp_remove(m, sampler);
    }
  }
}

spvp_status combine_images_and_samplers(spvp_module* m) {
  const char* all = spvp_get_option(m, "bindings")->string;
  spvp_foreach_token (all, SPVP_WHITE_SPACE, word) {
    uint32_t pair[2];
    if (!parse_pair(m, word.text, word.length, pair)) {
      return spvp_fail(m, 0, "\"%s\" is no list of SET:BINDING, such as \"0:1 0:2\".", all);
    }
    convert_binding(m, pair[0], pair[1]);
  }
  return SPVP_OK;
}
