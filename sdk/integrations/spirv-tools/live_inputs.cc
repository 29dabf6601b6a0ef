// Reads and writes the lists of analyze-live-input.
#include "sdk/integrations/spirv-tools/live_inputs.h"

#include <spirv/unified1/spirv.h>

#include <cstdlib>
#include <set>
#include <sstream>

namespace spvpass {
namespace {

// The built-ins that SPIRV-Tools' sets speak of. It takes all others for live.
constexpr std::pair<SpvBuiltIn, const char*> kWordsWhenDead[] = {
    {SpvBuiltInPointSize, "no-PointSize"},
    {SpvBuiltInClipDistance, "no-ClipDistance"},
    {SpvBuiltInCullDistance, "no-CullDistance"},
};

}  // namespace

std::string ListLiveInputs(LiveInputs live) {
  std::string list = "none";
  for (uint32_t location : std::set(live.locations->begin(), live.locations->end()))
    list += " " + std::to_string(location);
  for (auto [built_in, word] : kWordsWhenDead) {
    if (!live.built_ins->count(built_in)) list += std::string(" ") + word;
  }
  return list;
}

void AddLiveInputs(const std::string& list, LiveInputs live) {
  for (auto [built_in, word] : kWordsWhenDead) {
    if (list.find(word) == std::string::npos) live.built_ins->insert(built_in);
  }
  std::istringstream words(list);
  for (std::string word; words >> word;) {
    char* end = nullptr;
    unsigned long first = std::strtoul(word.c_str(), &end, 10);
    if (end == word.c_str()) continue;
    unsigned long last = *end == '-' ? std::strtoul(end + 1, nullptr, 10) : first;
    for (unsigned long at = first; at <= last; at++)
      live.locations->insert(static_cast<uint32_t>(at));
  }
}

}  // namespace spvpass
