// Compiles a shader with a Vulkan driver, and reports what VK_KHR_pipeline_executable_properties
// says of the machine code. Nothing is run, so a driver that only pretends to have a GPU will do.
#include <ctype.h>
#include <math.h>

#include "plugins/driver/partner.h"
#include "plugins/driver/pipeline.h"

enum { MAX_EXECUTABLES = 16, MAX_TIMED_RUNS = 3 };
// A short compilation is repeated, as noise would be a large part of it, until this much is spent.
static const double repeat_seconds = 0.02;

// Vulkan does not say which way a statistic is better. These words name the occupancy.
static const char* const higher_is_better[] = {"subgroups per", "occupancy", "waves", "warps",
                                               "thread count"};

// `word` is in lower case.
static bool mentions(const char* name, const char* word) {
  char lower[VK_MAX_DESCRIPTION_SIZE] = "";
  for (size_t i = 0; i + 1 < sizeof lower && name[i]; i++)
    lower[i] = (char)tolower((unsigned char)name[i]);
  return strstr(lower, word) != NULL;
}

static double value_of(const VkPipelineExecutableStatisticKHR* statistic) {
  switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
      return statistic->value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
      return (double)statistic->value.i64;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
      return (double)statistic->value.u64;
    default:
      return statistic->value.f64;
  }
}

static void add_statistic(spvp_compilation* c, const VkPipelineExecutableStatisticKHR* from) {
  // A hash names the code, and measures nothing.
  if (mentions(from->name, "hash")) return;
  spvp_statistic* to = &c->statistics[c->statistic_count++];
  snprintf(to->name, sizeof to->name, "%.255s", from->name);
  snprintf(to->summary, sizeof to->summary, "%.255s", from->description);
  to->value = value_of(from);
  for (size_t i = 0; i < SPVP_COUNT(higher_is_better); i++) {
    if (mentions(from->name, higher_is_better[i])) to->flags = SPVP_STATISTIC_HIGHER_IS_BETTER;
  }
}

// Finds the first executable that has the shader's stage.
static bool find_executable(const pipeline_job* job, uint32_t* index) {
  VkPipelineInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = job->pipeline};
  VkPipelineExecutablePropertiesKHR executables[MAX_EXECUTABLES] = {0};
  uint32_t count = MAX_EXECUTABLES;
  for (uint32_t i = 0; i < count; i++)
    executables[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
  VkResult result =
      job->vk->GetPipelineExecutablePropertiesKHR(job->vk->handle, &info, &count, executables);
  char* problem = job->compilation->problem;
  if (!check_result(result, "vkGetPipelineExecutablePropertiesKHR", problem)) return false;
  for (*index = 0; *index < count; ++*index) {
    if (executables[*index].stages & job->shader->stage) return true;
  }
  return fail_with(problem, "The driver reports no machine code for the shader's stage.");
}

static bool read_statistics(const pipeline_job* job) {
  VkPipelineExecutableInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                      .pipeline = job->pipeline};
  if (!find_executable(job, &info.executableIndex)) return false;
  // The compile time takes the last place.
  VkPipelineExecutableStatisticKHR statistics[SPVP_MAX_STATISTICS - 1] = {0};
  uint32_t count = SPVP_COUNT(statistics);
  for (uint32_t i = 0; i < count; i++)
    statistics[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
  VkResult result =
      job->vk->GetPipelineExecutableStatisticsKHR(job->vk->handle, &info, &count, statistics);
  if (!check_result(result, "vkGetPipelineExecutableStatisticsKHR", job->compilation->problem))
    return false;
  for (uint32_t i = 0; i < count; i++) add_statistic(job->compilation, &statistics[i]);
  return true;
}

static bool measure(pipeline_job* job) {
  double least = INFINITY, spent = 0;
  for (int run = 0; run < MAX_TIMED_RUNS && spent < repeat_seconds; run++) {
    double seconds = 0;
    if (!create_pipeline(job, &seconds)) return false;
    least = fmin(least, seconds);
    spent += seconds;
  }
  if (!read_statistics(job)) return false;
  spvp_compilation* c = job->compilation;
  c->statistics[c->statistic_count++] = (spvp_statistic){
      "compile-time", "The CPU time that the driver took to make the pipeline, uncached.",
      SPVP_STATISTIC_SECONDS, least};
  return true;
}

static bool compile(spvp_module* m, spvp_compilation* c) {
  shader s;
  if (!reflect_shader(m, c->original, &s, c->problem) ||
      !fit_shader(m, c->original, &s, c->problem))
    return false;
  pipeline_job job = {.m = m, .vk = c->device->state, .compilation = c, .shader = &s};
  bool is_measured = prepare_pipeline(&job) && measure(&job);
  destroy_pipeline(&job);
  return is_measured;
}

static const spvp_compiler compiler = {open_device, build_partner, compile};

// The version is part of the key under which results are cached. Raise it when a change here gives
// the driver another pipeline.
SPVP_PLUGIN(.name = "driver", .version = "1.1", .compiler = &compiler);
