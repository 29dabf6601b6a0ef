// The table of target environments.
#include "core/host/grammar/environment.h"

#include <string.h>

#define V SPIRV_VERSION
const environment environments[ENVIRONMENT_COUNT] = {
    {"spv1.0", FAMILY_UNIVERSAL, V(1, 0), V(1, 0), false},
    {"spv1.1", FAMILY_UNIVERSAL, V(1, 1), V(1, 1), false},
    {"spv1.2", FAMILY_UNIVERSAL, V(1, 2), V(1, 2), false},
    {"spv1.3", FAMILY_UNIVERSAL, V(1, 3), V(1, 3), false},
    {"spv1.4", FAMILY_UNIVERSAL, V(1, 4), V(1, 4), false},
    {"spv1.5", FAMILY_UNIVERSAL, V(1, 5), V(1, 5), false},
    {"spv1.6", FAMILY_UNIVERSAL, V(1, 6), V(1, 6), false},
    {"vulkan1.0", FAMILY_VULKAN, V(1, 0), V(1, 0), false},
    {"vulkan1.1", FAMILY_VULKAN, V(1, 1), V(1, 3), false},
    {"vulkan1.1spv1.4", FAMILY_VULKAN, V(1, 1), V(1, 4), false},
    {"vulkan1.2", FAMILY_VULKAN, V(1, 2), V(1, 5), false},
    {"vulkan1.3", FAMILY_VULKAN, V(1, 3), V(1, 6), false},
    {"vulkan1.4", FAMILY_VULKAN, V(1, 4), V(1, 6), false},
    {"opencl1.2", FAMILY_OPENCL, V(1, 2), V(1, 0), false},
    {"opencl1.2embedded", FAMILY_OPENCL, V(1, 2), V(1, 0), true},
    {"opencl2.0", FAMILY_OPENCL, V(2, 0), V(1, 0), false},
    {"opencl2.0embedded", FAMILY_OPENCL, V(2, 0), V(1, 0), true},
    {"opencl2.1", FAMILY_OPENCL, V(2, 1), V(1, 0), false},
    {"opencl2.1embedded", FAMILY_OPENCL, V(2, 1), V(1, 0), true},
    {"opencl2.2", FAMILY_OPENCL, V(2, 2), V(1, 2), false},
    {"opencl2.2embedded", FAMILY_OPENCL, V(2, 2), V(1, 2), true},
    {"opengl4.0", FAMILY_OPENGL, V(4, 0), V(1, 0), false},
    {"opengl4.1", FAMILY_OPENGL, V(4, 1), V(1, 0), false},
    {"opengl4.2", FAMILY_OPENGL, V(4, 2), V(1, 0), false},
    {"opengl4.3", FAMILY_OPENGL, V(4, 3), V(1, 0), false},
    {"opengl4.5", FAMILY_OPENGL, V(4, 5), V(1, 0), false},
};

const environment* environment_named(const char* name) {
  for (size_t i = 0; i < ENVIRONMENT_COUNT; i++) {
    if (!strcmp(environments[i].name, name)) return &environments[i];
  }
  return NULL;
}

const environment* environment_universal(uint32_t spirv_version) {
  for (const environment* e = environments; e->family == FAMILY_UNIVERSAL; e++) {
    if (e->spirv_version == spirv_version) return e;
  }
  return NULL;
}

const environment* environment_newest(void) { return environment_universal(SPIRV_VERSION_NEWEST); }
