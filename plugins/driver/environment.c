// Sets, restores and hashes the variables that drivers read.
#include "plugins/driver/environment.h"

#include <stdlib.h>

#include "plugins/driver/system.h"

// A compile time means nothing if the driver has seen the shader before.
static const saved_variable caches_off[] = {
    {"MESA_SHADER_CACHE_DISABLE", "true"},
    {"ANV_ENABLE_PIPELINE_CACHE", "false"},
    {"AMD_VK_USE_PIPELINE_CACHE", "false"},
    {"__GL_SHADER_DISK_CACHE", "0"},
};

// If spvpass's own Vulkan layer is on, these would have it change the shaders that are measured,
// and capture them into the corpus.
static const char* const layer_variables[] = {"SPVPASS_PIPELINE", "SPVPASS_CAPTURE"};

// The second is the name that loaders before 1.3.207 know.
static const char* const manifest_variables[] = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"};

// The loader's, Mesa's and its drivers', and those of AMD's and NVIDIA's own drivers.
static const char* const steering_prefixes[] = {
    "VK_",  "MESA_", "NIR_", "RADV_", "radv_",    "ACO_", "ANV_", "INTEL_", "NVK_",
    "NAK_", "TU_",   "IR3_", "PAN",   "BIFROST_", "V3D",  "AGX_", "AMD",    "__GL_"};

// The texts one after the other, in scratch memory.
static const char* joined(spvp_module* m, const char* first, const char* second) {
  size_t size = strlen(first) + strlen(second) + 1;
  char* text = spvp_alloc(m, char, size);
  if (!text) return "";
  snprintf(text, size, "%s%s", first, second);
  return text;
}

static void set(spvp_module* m, saved_environment* saved, const char* name, const char* value) {
  const char* old = getenv(name);
  spvp_append(m, saved, (saved_variable){name, old ? joined(m, old, "") : NULL});
  system_set_variable(name, value);
}

saved_environment steer_environment(spvp_module* m, const char* manifest) {
  saved_environment saved = {0};
  for (size_t i = 0; i < SPVP_COUNT(caches_off); i++)
    set(m, &saved, caches_off[i].name, caches_off[i].value);
  for (size_t i = 0; i < SPVP_COUNT(layer_variables); i++) set(m, &saved, layer_variables[i], "");
  const char* options = getenv("RADV_DEBUG");
  set(m, &saved, "RADV_DEBUG", joined(m, "nocache,", options ? options : ""));
  for (size_t i = 0; manifest && i < SPVP_COUNT(manifest_variables); i++)
    set(m, &saved, manifest_variables[i], manifest);
  return saved;
}

void restore_environment(saved_environment saved) {
  spvp_foreach_item (saved, saved_variable, old) system_set_variable(old->name, old->value);
}

uint64_t hash_text(spvp_module* m, uint64_t seed, const char* text) {
  spvp_list words = {0};
  spvp_push_string(m, &words, text);
  return spvp_hash_words(m, seed, spvp_list_span(&words));
}

static bool starts_with_any(const char* text, const char* const* prefixes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (!strncmp(text, prefixes[i], strlen(prefixes[i]))) return true;
  }
  return false;
}

// It is a sum, so that the order of the variables does not matter. Neither does the way in which
// the driver was chosen, as the device has an identity of its own.
uint64_t hash_environment(spvp_module* m) {
  uint64_t sum = 0;
  for (const char* const* entry = system_variables(); *entry; entry++) {
    if (starts_with_any(*entry, steering_prefixes, SPVP_COUNT(steering_prefixes)) &&
        !starts_with_any(*entry, manifest_variables, SPVP_COUNT(manifest_variables)))
      sum += hash_text(m, 0, *entry);
  }
  return sum;
}
