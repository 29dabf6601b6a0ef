// Reads a shader's descriptors and interface, as Vulkan's "Shader Interfaces" chapter defines them.
#include "plugins/driver/reflect.h"

#include <limits.h>

// The number of descriptors in an array that has no fixed length.
enum { UNSIZED_COUNT = 1024, MAX_DESCRIPTORS = 1 << 20 };
// This bounds the walk over an interface, whose arrays may claim any length.
enum { MAX_PARTS = 4096 };
#define NO_LOCATION UINT32_MAX

// For a tessellation shader that leaves this to the other one.
enum { DEFAULT_PATCH_SIZE = 4 };

// A module with several entry points is measured by the first of those that have the lowest rank.
static const struct {
  SpvExecutionModel model;
  VkShaderStageFlagBits stage;
  int rank;
} stages[] = {
    {SpvExecutionModelGLCompute, VK_SHADER_STAGE_COMPUTE_BIT, 0},
    {SpvExecutionModelVertex, VK_SHADER_STAGE_VERTEX_BIT, 0},
    {SpvExecutionModelFragment, VK_SHADER_STAGE_FRAGMENT_BIT, 0},
    {SpvExecutionModelGeometry, VK_SHADER_STAGE_GEOMETRY_BIT, 1},
    {SpvExecutionModelTessellationControl, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, 1},
    {SpvExecutionModelTessellationEvaluation, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, 1}};

static bool choose_entry_point(const spvp_module* source, shader* s) {
  int best = INT_MAX;
  spvp_foreach_entry_point (source, entry) {
    for (size_t i = 0; i < SPVP_COUNT(stages); i++) {
      if (stages[i].model != spvp_entry_model(source, entry) || stages[i].rank >= best) continue;
      *s = (shader){.entry = entry, .model = stages[i].model, .stage = stages[i].stage};
      best = stages[i].rank;
    }
  }
  return best != INT_MAX;
}

spvp_inst find_mode(const spvp_module* source, const shader* s, SpvExecutionMode kind) {
  spvp_foreach_in (source, SPVP_EXECUTION_MODES, mode) {
    if (spvp_mode_function(source, mode) == spvp_entry_function(source, s->entry) &&
        spvp_mode_kind(source, mode) == kind)
      return mode;
  }
  return 0;
}

uint32_t patch_size(const spvp_module* source, const shader* s) {
  spvp_inst mode = find_mode(source, s, SpvExecutionModeOutputVertices);
  uint32_t size = mode ? spvp_operand(source, mode, 2) : 0;
  return size ? size : DEFAULT_PATCH_SIZE;
}

// The pipeline specialises nothing, so a specialisation constant has its default. 0 if unknown.
static uint32_t default_count(const spvp_module* source, spvp_type composite) {
  uint32_t count = spvp_element_count(source, composite);
  if (count || spvp_opcode(source, composite) != SpvOpTypeArray) return count;
  spvp_inst length = spvp_array_length(source, composite);
  return spvp_opcode(source, length) == SpvOpSpecConstant ? spvp_operand(source, length, 0) : 0;
}

// Descriptors

static VkDescriptorType image_descriptor_type(const spvp_module* source, spvp_type image) {
  bool is_storage = spvp_image_sampled(source, image) == 2;
  switch (spvp_image_dim(source, image)) {
    case SpvDimBuffer:
      return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                        : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    case SpvDimSubpassData:
      return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    default:
      return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  }
}

static VkDescriptorType descriptor_type(const spvp_module* source, spvp_inst variable) {
  spvp_type type = spvp_without_arrays(source, spvp_data_type(source, variable));
  switch (spvp_opcode(source, type)) {
    case SpvOpTypeSampler:
      return VK_DESCRIPTOR_TYPE_SAMPLER;
    case SpvOpTypeImage:
      return image_descriptor_type(source, type);
    case SpvOpTypeSampledImage:
      return spvp_image_dim(source, spvp_sampled_image_type(source, type)) == SpvDimBuffer
                 ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
                 : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case SpvOpTypeAccelerationStructureKHR:
      return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    default:
      return spvp_storage_of(source, variable) == SpvStorageClassUniform &&
                     !spvp_decoration(source, type, SpvDecorationBufferBlock)
                 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                 : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  }
}

static descriptor descriptor_of(const spvp_module* source, spvp_inst variable) {
  uint64_t count = 1;
  for (spvp_type type = spvp_data_type(source, variable); spvp_without_arrays(source, type) != type;
       type = spvp_array_element(source, type)) {
    uint32_t length = default_count(source, type);
    count *= length ? length : UNSIZED_COUNT;
    if (count > MAX_DESCRIPTORS) count = MAX_DESCRIPTORS;
  }
  return (descriptor){spvp_decorated_value(source, variable, SpvDecorationDescriptorSet, 0),
                      spvp_decorated_value(source, variable, SpvDecorationBinding, 0),
                      (uint32_t)count, descriptor_type(source, variable)};
}

static descriptor* find_descriptor(descriptor_list list, descriptor like) {
  spvp_foreach_item (list, descriptor, d) {
    if (d->set == like.set && d->binding == like.binding) return d;
  }
  return NULL;
}

static bool is_part_of_combined(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
         type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

// HLSL gives an image and its sampler one binding, which is then a combined descriptor.
static void merge_descriptor(descriptor* into, descriptor d) {
  bool is_combined =
      into->type != d.type && is_part_of_combined(into->type) && is_part_of_combined(d.type);
  into->type = is_combined ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : d.type;
  if (d.count > into->count) into->count = d.count;
}

static bool add_descriptor(spvp_module* m, descriptor_list* list, descriptor d, char* problem) {
  if (d.set >= MAX_SETS)
    return fail_with(problem, "Only descriptor sets below %d are measured.", MAX_SETS);
  descriptor* known = find_descriptor(*list, d);
  if (known) {
    merge_descriptor(known, d);
  } else {
    spvp_append(m, list, d);
  }
  return true;
}

static bool reflect_descriptors(spvp_module* m, const spvp_module* source, descriptor_list* list,
                                char* problem) {
  spvp_foreach_in (source, SPVP_GLOBALS, variable) {
    if (spvp_decoration(source, variable, SpvDecorationBinding) &&
        !add_descriptor(m, list, descriptor_of(source, variable), problem))
      return false;
  }
  return true;
}

// Inputs and outputs

// A variable, or a member, element or column of one. Without a location it follows the one before.
typedef struct part {
  spvp_type type;
  uint32_t location, component;
  bool is_per_patch;
} part;

typedef SPVP_VECTOR(part) part_stack;

static void push_part(spvp_module* m, const spvp_module* source, part_stack* stack, part p,
                      spvp_inst target, uint32_t member) {
  if (spvp_member_decoration(source, target, member, SpvDecorationBuiltIn)) return;
  spvp_inst location = spvp_member_decoration(source, target, member, SpvDecorationLocation);
  spvp_inst component = spvp_member_decoration(source, target, member, SpvDecorationComponent);
  if (location) p.location = spvp_decoration_value(source, location);
  if (component) p.component = spvp_decoration_value(source, component);
  p.is_per_patch |= spvp_member_decoration(source, target, member, SpvDecorationPatch) != 0;
  spvp_append(m, stack, p);
}

static void add_varying(spvp_module* m, const spvp_module* source, varying_list* list, part p) {
  // Entry points may list a variable twice, and dual-source outputs share a location.
  spvp_foreach_item (*list, varying, known) {
    if (known->location == p.location && known->component == p.component) return;
  }
  number_kind kind = spvp_is_signed(source, p.type) ? NUMBER_SIGNED : NUMBER_UNSIGNED;
  spvp_append(
      m, list,
      (varying){p.location, p.component, spvp_is_float(source, p.type) ? NUMBER_FLOAT : kind,
                spvp_width(source, p.type), spvp_lanes(source, p.type), p.is_per_patch});
}

static bool add_varyings(spvp_module* m, const spvp_module* source, spvp_inst variable,
                         varying_list* list) {
  spvp_type type = spvp_data_type(source, variable);
  if (spvp_is_arrayed(source, variable)) type = spvp_array_element(source, type);
  part_stack stack = {0};
  push_part(m, source, &stack, (part){type, NO_LOCATION, 0, false}, variable, SPVP_NO_MEMBER);
  for (uint32_t next = 0, parts = 0; stack.count;) {
    part p = stack.items[--stack.count];
    if (p.location != NO_LOCATION) next = p.location;
    if (spvp_width(source, p.type)) {
      if (next >= MAX_LOCATIONS) return false;
      add_varying(m, source, list, (part){p.type, next, p.component, p.is_per_patch});
      next += (spvp_location_components(source, p.type) + 3) / 4;
      continue;
    }
    uint32_t count = default_count(source, p.type);
    if (!count || count > MAX_PARTS - parts) return false;
    parts += count;
    while (count--) {
      part inner = {spvp_element_type(source, p.type, count), NO_LOCATION, p.component,
                    p.is_per_patch};
      push_part(m, source, &stack, inner, p.type, count);
    }
  }
  return true;
}

static bool reflect_interface(spvp_module* m, const spvp_module* source, shader* s) {
  spvp_foreach_input (source, s->entry, variable) {
    SpvStorageClass storage = spvp_storage_of(source, variable);
    if (storage != SpvStorageClassInput && storage != SpvStorageClassOutput) continue;
    varying_list* list = storage == SpvStorageClassInput ? &s->inputs : &s->outputs;
    if (!add_varyings(m, source, variable, list)) return false;
  }
  spvp_foreach_item (s->outputs, varying, output) {
    if (s->model == SpvExecutionModelFragment && output->location >= MAX_TARGETS) return false;
  }
  return true;
}

bool reflect_shader(spvp_module* m, const spvp_module* source, shader* s, char* problem) {
  if (!choose_entry_point(source, s))
    return fail_with(problem,
                     "Mesh and ray-tracing shaders, kernels and libraries are not measured.");
  if (!reflect_descriptors(m, source, &s->descriptors, problem)) return false;
  return reflect_interface(m, source, s) ||
         fail_with(problem,
                   "Only inputs and outputs that are made of numbers are measured, at up to %d "
                   "locations or %d colour attachments.",
                   MAX_LOCATIONS, MAX_TARGETS);
}

static bool has_entry_point(const spvp_module* m, SpvExecutionModel model, const char* name) {
  spvp_foreach_entry_point (m, entry) {
    if (spvp_entry_model(m, entry) == model && !strcmp(spvp_entry_name(m, entry), name))
      return true;
  }
  return false;
}

static bool declares(const spvp_module* source, descriptor wanted) {
  spvp_foreach_in (source, SPVP_GLOBALS, variable) {
    if (!spvp_decoration(source, variable, SpvDecorationBinding)) continue;
    descriptor d = descriptor_of(source, variable);
    if (d.set == wanted.set && d.binding == wanted.binding && d.type == wanted.type) return true;
  }
  return false;
}

bool fit_shader(spvp_module* m, const spvp_module* source, shader* s, char* problem) {
  const char* name = spvp_entry_name(source, s->entry);
  if (!has_entry_point(m, s->model, name))
    return fail_with(problem, "It lacks the input's entry point \"%s\".", name);
  spvp_foreach_in (m, SPVP_GLOBALS, variable) {
    if (!spvp_decoration(m, variable, SpvDecorationBinding) || !spvp_is_used(m, variable)) continue;
    descriptor d = descriptor_of(m, variable), *known = find_descriptor(s->descriptors, d);
    // The input may have several types at one binding, of which the layout has taken one.
    if (known && known->type != d.type && declares(source, d)) continue;
    if (!add_descriptor(m, &s->descriptors, d, problem)) return false;
  }
  return true;
}
