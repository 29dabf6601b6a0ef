// What a Vulkan pipeline has to provide for a shader: its descriptors, inputs and outputs.
#ifndef PLUGINS_DRIVER_REFLECT_H
#define PLUGINS_DRIVER_REFLECT_H

#include "plugins/driver/device.h"

enum { MAX_SETS = 32, MAX_LOCATIONS = 64, MAX_TARGETS = 8 };

typedef struct descriptor {
  uint32_t set, binding, count;
  VkDescriptorType type;
} descriptor;

typedef SPVP_VECTOR(descriptor) descriptor_list;

typedef enum number_kind { NUMBER_FLOAT, NUMBER_SIGNED, NUMBER_UNSIGNED } number_kind;

// A scalar or a vector in a stage's interface. Arrays, matrices and structs are made of several.
typedef struct varying {
  uint32_t location, component;
  number_kind kind;
  uint32_t width, lanes;
  bool is_per_patch;
} varying;

typedef SPVP_VECTOR(varying) varying_list;

typedef struct shader {
  spvp_inst entry;
  SpvExecutionModel model;
  VkShaderStageFlagBits stage;
  descriptor_list descriptors;
  varying_list inputs, outputs;  // without the built-ins
} shader;

// The execution mode of that kind that the shader has, or 0.
spvp_inst find_mode(const spvp_module* source, const shader* s, SpvExecutionMode kind);
// The control points that a tessellation shader's patches have.
uint32_t patch_size(const spvp_module* source, const shader* s);

// These read `source`, and take scratch memory from `m`.

// Reflects the first entry point of a stage that can be measured. False after writing the problem.
bool reflect_shader(spvp_module* m, const spvp_module* source, shader* s, char* problem);
// Gives `s`, the shader of `source`, the descriptors that a pass has added to `m` or moved in it. A
// driver does not check its layout, and might do anything with one that lacks them. False after
// writing why `m` cannot stand in a pipeline that is made for `s`.
bool fit_shader(spvp_module* m, const spvp_module* source, shader* s, char* problem);

#endif
