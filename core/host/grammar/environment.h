// The target environments: which client API reads a module, and the newest SPIR-V that it takes.
#ifndef CORE_HOST_GRAMMAR_ENVIRONMENT_H
#define CORE_HOST_GRAMMAR_ENVIRONMENT_H

#include "core/host/grammar/grammar.h"

typedef enum environment_family {
  FAMILY_UNIVERSAL,
  FAMILY_VULKAN,
  FAMILY_OPENCL,
  FAMILY_OPENGL,
} environment_family;

typedef struct environment {
  char name[20];  // as --target-env takes it
  environment_family family;
  uint32_t family_version;  // written with SPIRV_VERSION: Vulkan 1.1 is SPIRV_VERSION(1, 1)
  uint32_t spirv_version;   // the highest
  bool embedded;            // OpenCL's embedded profile
} environment;

enum { ENVIRONMENT_COUNT = 26 };
extern const environment environments[ENVIRONMENT_COUNT];

// NULL for an unknown name.
const environment* environment_named(const char* name);
// The universal rules for a SPIR-V version; NULL for a version that does not exist.
const environment* environment_universal(uint32_t spirv_version);
// The universal rules for the newest version.
const environment* environment_newest(void);

#endif
